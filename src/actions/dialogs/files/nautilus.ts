// GNOME's file chooser from version 47. It has no Cancel button, and takes the folder and the name in two places.
import { basename, dirname, resolve } from 'node:path';
import { GlasshandError, ignoring } from '../../../base/errors.js';
import { isFolder } from '../../../base/folders.js';
import { quote } from '../../../base/text.js';
import { timeLimits } from '../../../base/time-limits.js';
import { poll } from '../../../base/wait.js';
import type { UiNode } from '../../../desktop/elements.js';
import { parseChord } from '../../../desktop/keys.js';
import type { Delivery } from '../../../safety/hands.js';
import type { ControlCall } from '../../call.js';
import { subtreeOf } from '../../elements/control.js';
import { clickNode } from '../../targets/element.js';
import { writeText } from '../../typing/field.js';
import { dialogWithin, readDialog, type Dialog } from '../dialog.js';
import { means, saying } from '../words.js';
import { locationField, questionOf, writePathInto } from './by-elements.js';
import type { FileDialog, Purpose } from './file-dialog.js';

const [headerHeight, bottomBarHeight] = [50, 70];
/** Back, Forward, the path and the view's options. No other dialog of Nautilus has so many. */
const leastHeaderButtons = 4;
/** The name is a button until it is clicked, and much wider than the bar's other buttons. */
const leastNameWidth = 200;

function bottomBarOf({ window: { rect }, nodes }: Dialog): { accept?: UiNode; name?: UiNode } {
  const bar = nodes.filter((node) => node.rect.y >= rect.y + rect.h - bottomBarHeight);
  const [accept, ...others] = bar
    .filter(({ role }) => role === 'button' || role === 'textbox')
    .sort((a, b) => b.rect.x - a.rect.x);
  return { accept, name: others.find((node) => node.role === 'textbox' || node.rect.w >= leastNameWidth) };
}

/** The sidebar, which has a marked row too, is no table. Later versions add the kind to a name: "a.txt. File". */
function marksOnly({ nodes }: Dialog, names: string[]): boolean {
  const files = nodes.filter(({ role }) => role === 'table').flatMap((table) => subtreeOf(table, nodes));
  const marked = files.filter(({ states }) => states.includes('selected')).map(({ name }) => `${name}. `);
  return marked.length === names.length && names.every((name, index) => marked[index]!.startsWith(`${name}. `));
}

export function nautilusChooser(call: ControlCall, dialog: Dialog): FileDialog | undefined {
  const { window } = dialog;
  const { accept, name } = bottomBarOf(dialog);
  const inHeader = (node: UiNode): boolean => node.rect.y < window.rect.y + headerHeight;
  if (window.app !== 'nautilus' || !accept) return undefined;
  if (dialog.nodes.filter((node) => node.role === 'button' && inHeader(node)).length < leastHeaderButtons)
    return undefined;
  if (window.owner === undefined && !means(accept.name, 'open', 'save', 'choose', 'ok', 'replace')) return undefined;
  const picksFolder = means(window.title, 'folder') || means(accept.name, 'choose');
  const purpose: Purpose = name ? 'save' : picksFolder ? 'folder' : 'open';
  const press = (key: string): Promise<Delivery> => call.hands.press(parseChord(key), { window });
  const read = (): Promise<Dialog> => readDialog(call, window);
  const isLocation = (node: UiNode): boolean => node.states.includes('editable') && inHeader(node);
  const location = (): Promise<UiNode> => locationField(call, window, isLocation);
  /** What has to be marked in the list for the button to choose the path, and whether Enter has followed that. */
  let wanted: { marked: string[]; entered: boolean } | undefined;

  async function awaitPart<Part>(failure: string, look: () => Promise<Part | undefined | false>): Promise<Part> {
    const part = await poll(look, { timeoutMs: timeLimits.chooserFolder, signal: call.signal });
    if (part) return part;
    throw new GlasshandError('not_delivered', `The file dialog ${failure}`, {
      hint: 'It is still open. Look at it with read_window_text.',
    });
  }

  /** The path bar shortens a path, and the location field has all of it. It is left open: a late Escape would cancel. */
  async function shownFolder(): Promise<string> {
    return resolve(await call.eyes.elements.text(await location()));
  }

  async function enter(path: string): Promise<Delivery> {
    const delivery = await writePathInto(call, await location(), path);
    await press('Enter');
    return delivery;
  }

  async function goTo(folder: string): Promise<Delivery> {
    const delivery = await enter(folder.replace(/\/?$/, '/'));
    const failure = `did not go to ${quote(folder)}`;
    await awaitPart(failure, async () => {
      const focus = await call.eyes.elements.focused(window);
      return typeof focus !== 'object' || !isLocation(focus);
    });
    const arrived = async (): Promise<boolean> => (await shownFolder()) === resolve(folder);
    await awaitPart(failure, () => arrived().catch(ignoring('stale_element', 'not_actionable')));
    return delivery;
  }

  /** Coming up from a folder below, Nautilus marks that one, and the button would choose it. */
  async function enterUnmarked(folder: string): Promise<Delivery> {
    const shown = await shownFolder();
    if (shown.startsWith(`${resolve(folder)}/`)) await goTo('/');
    return goTo(folder);
  }

  async function nameField(): Promise<UiNode> {
    const shown = await awaitPart('shows no name', async () => bottomBarOf(await read()).name);
    if (shown.role === 'textbox') return shown;
    await clickNode(call, shown);
    return awaitPart('shows no field for the name', async () => {
      const field = bottomBarOf(await read()).name;
      return field?.role === 'textbox' && field;
    });
  }

  return {
    window,
    purpose,
    async currentName() {
      const text = name?.role === 'textbox' ? await call.eyes.elements.text(name) : name?.name;
      return text ? { name: text, listed: means(accept.name, 'replace') } : undefined;
    },
    async writePath(path) {
      if (isFolder(path)) {
        wanted = { marked: [], entered: true };
        if (purpose !== 'save') return enterUnmarked(path);
        throw new GlasshandError('invalid_argument', `${quote(path)} is a folder`, { hint: 'Add the file’s name.' });
      }
      if (purpose === 'save') {
        if (basename(path) !== basename(path).trim()) {
          throw new GlasshandError('invalid_argument', 'This dialog drops the spaces around a file’s name', {
            hint: 'Choose a name without them.',
          });
        }
        await goTo(dirname(path));
        return writeText(call, await nameField(), basename(path));
      }
      wanted = { marked: [basename(path)], entered: false };
      // Version 51 marks no file in a folder that it has yet to open.
      await goTo(dirname(path));
      return writePathInto(call, await location(), path);
    },
    async pressAccept() {
      if (wanted?.entered === false) {
        wanted.entered = true;
        return press('Enter');
      }
      // Enter may only have marked the file in its folder.
      const failure = 'does not offer that path. It may want another type, or not show hidden files (ctrl+h)';
      const button = await awaitPart(failure, async () => {
        const now = await read();
        const { accept } = bottomBarOf(now);
        const agrees = !wanted || marksOnly(now, wanted.marked);
        return agrees && !accept?.states.includes('disabled') && accept;
      });
      return clickNode(call, button);
    },
    async pressCancel() {
      const close = (await read()).nodes.findLast((node) => node.role === 'button' && saying('acknowledge')(node));
      return close ? clickNode(call, close) : press('Escape');
    },
    readQuestion: async (over) => questionOf(call, await readDialog(call, over)),
    async questionWithin() {
      const now = await read();
      const inner = dialogWithin({ ...now, nodes: now.nodes.slice(1) });
      return inner && questionOf(call, inner);
    },
  };
}
