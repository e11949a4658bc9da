import type { Display } from '../display.js';
import type { Keyboard } from './keyboard.js';
import { keysymOf } from '../../linux/keysyms.js';
import { isChromium, isTerminal } from '../../linux/clipboard/paste-targets.js';
import { getWords } from '../protocol/properties.js';
import { Op } from '../protocol/core.js';
import { words } from '../protocol/wire.js';

/** About what a toolkit takes in within a few seconds, key by key. */
const longText = 2500;
/** Every program on the display reloads the keymap for each 70 or so characters that the layout lacks. */
const manyLacking = 200;

export async function prefersPaste(display: Display, keyboard: Keyboard, text: string): Promise<boolean> {
  const [{ active }, composing] = await Promise.all([
    display.windows.current(),
    hasInputMethod(display),
    keyboard.prepare({ unlock: false }),
  ]);
  if (!active || isTerminal(active.top)) return false;
  const characters = [...text];
  if (characters.length > longText || composing) return true;
  const typable = (character: string): boolean => character < ' ' || keyboard.inLayout(keysymOf({ character }));
  const lacking = characters.filter((character) => !typable(character));
  if (lacking.length === 0) return false;
  if (lacking.length > manyLacking) return true;
  // Chromium answers a ping before it has taken in a new keymap.
  return !keyboard.canLend || (!active.answersPings && active.top.pid === 0) || (await isChromium(active.top.pid));
}

/** An input method may turn letters into something else. IBus and Fcitx are left out, since they get paused. */
async function hasInputMethod({ x }: Display): Promise<boolean> {
  const servers = await getWords(x, x.root, await x.atom('XIM_SERVERS'));
  const running = await Promise.all(
    servers.map(async (server) => {
      const [name, owner] = await Promise.all([x.atomName(server), x.request(Op.GetSelectionOwner, 0, words(server))]);
      return owner.readUInt32LE(8) !== 0 && !/^@server=(ibus|fcitx)/.test(name);
    }),
  );
  return running.includes(true);
}
