// How text goes out: as keys or through the clipboard.
import { GlasshandError, ignoring } from '../../base/errors.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import type { UiNode } from '../../desktop/elements.js';
import { parseChord } from '../../desktop/keys.js';
import type { KeyDelivery, KeyTarget } from '../../safety/hands.js';
import type { Keyboard } from '../../safety/keyboard.js';
import { isPassword, type Focus } from '../../safety/passwords.js';
import type { ControlCall } from '../call.js';

export interface SendOptions extends KeyTarget {
  /** The field that has the focus. Line breaks and tabs are a part of its text, and no key goes anywhere else. */
  field?: UiNode;
  /** With `field`: paste, where that can be done. */
  atOnce?: boolean;
}

/** From this length on, text for a multi-line field is pasted with its line breaks, not a line at a time. */
const pasteWholeFrom = 1000;

/** `text` holds no control characters but line breaks and tabs, which act as Enter and Tab. */
export function sendText(
  call: ControlCall,
  text: string,
  { field, atOnce = false, ...target }: SendOptions = {},
): Promise<KeyDelivery> {
  return call.hands.withKeyboard(target, (keyboard) => {
    const sender = new TextSender(call, keyboard);
    return field ? sender.sendInto(field, text, atOnce) : sender.send(text);
  });
}

class TextSender {
  constructor(
    private readonly call: ControlCall,
    private readonly keyboard: Keyboard,
  ) {}

  async send(text: string): Promise<void> {
    const blocks = text.split(/(\t)/).filter(Boolean);
    for (const [index, block] of blocks.entries()) {
      if (block.length >= pasteWholeFrom && /[\r\n]/.test(block) && (await this.pasteLines(block))) continue;
      const runs = block.split(/(\r\n?|\n)/).filter(Boolean);
      for (const [position, run] of runs.entries()) {
        const last = index === blocks.length - 1 && position === runs.length - 1;
        await (/^[\t\r\n]/.test(run) ? this.keyboard.tabOrEnter(run, last) : this.sendRun(run));
      }
    }
    await this.keyboard.settle();
  }

  /** Line breaks and tabs are pasted: as keys they could send a message, or leave the field. */
  async sendInto(field: UiNode, text: string, atOnce: boolean): Promise<void> {
    this.keyboard.confineTo(field);
    const needsPaste = /[\t\r\n]/.test(text);
    if ((needsPaste || atOnce) && (await this.paste(text, await this.keyboard.focus()))) return;
    if (!needsPaste) return this.send(text);
    throw new GlasshandError('unsupported', 'Line breaks and tabs need the clipboard, which cannot be borrowed here', {
      hint: 'Use type_text, in which they act as Enter and Tab.',
    });
  }

  private async sendRun(run: string): Promise<void> {
    const focus = await this.keyboard.focus();
    if ((await this.suitsPaste(run, focus)) && (await this.paste(run, focus))) return;
    await this.keyboard.type(run);
  }

  /** Ctrl+V means something else in some programs, so one that shows no text field gets it only where keys would be inexact. */
  private async suitsPaste(run: string, focus: Focus): Promise<boolean> {
    const inField = typeof focus === 'object' && (focus.states.includes('editable') || focus.role === 'terminal');
    if (inField) return this.keyboard.prefersPaste(run);
    // A short sample, so that length plays no part. Where nothing is known, Latin letters count too: a layout may lack them.
    const doubtful = run.match(focus === 'unknown' ? /[^ -~]|[a-z]/giu : /[^ -~]/gu) ?? [];
    const sample = [...new Set(doubtful)].sort().slice(-32).join('');
    return sample !== '' && this.keyboard.prefersPaste(sample);
  }

  private async pasteLines(block: string): Promise<boolean> {
    const focus = await this.keyboard.focus({ evenPassword: true });
    if (typeof focus !== 'object' || focus.role !== 'textbox' || !focus.states.includes('multiline')) return false;
    if (isPassword(focus) || !(await this.suitsPaste(block.replace(/[\r\n]/g, ' '), focus))) return false;
    return this.paste(block, focus);
  }

  /** False if the clipboard could not be borrowed. Nothing was sent then. */
  private async paste(text: string, focus: Focus): Promise<boolean> {
    const chord = parseChord(typeof focus === 'object' && focus.role === 'terminal' ? 'ctrl+shift+v' : 'ctrl+v');
    const caret = await this.caretIn(focus);
    // A browser also fetches the clipboard unasked. Handed back then, it would paste the user's own content.
    const moved = async (): Promise<boolean> => !caret || (await this.caretIn(focus)) !== caret;
    const arrival = (): Promise<unknown> =>
      poll(moved, { timeoutMs: timeLimits.paste, intervalMs: 10, signal: this.call.signal });
    const result = await this.keyboard.paste(text, chord, arrival);
    if (result !== 'ignored') return result === 'pasted';
    throw new GlasshandError('not_delivered', 'The program did not take the pasted text', {
      hint: 'Click into an editable field first, then look before you type again.',
    });
  }

  /** Where the caret is, if the focused field tells. An editor in a web page takes keys through a tiny one that does not. */
  private async caretIn(focus: Focus): Promise<string | undefined> {
    if (typeof focus !== 'object' || !focus.states.includes('editable') || focus.rect.w < 20) return undefined;
    const { elements } = this.call.eyes;
    const asking = Promise.all([elements.selection(focus), elements.text(focus)]);
    const [range, text] = (await asking.catch(ignoring('stale_element', 'app_unresponsive'))) ?? [];
    return range && `${range.start}-${range.end} of ${text?.length}`;
  }
}
