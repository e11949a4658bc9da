// How text goes out: in bursts of keys, key by key, or through the clipboard.
import { GlasshandError } from '../../base/errors.js';
import { timeLimits } from '../../base/time-limits.js';
import type { UiNode } from '../../desktop/elements.js';
import { parseChord } from '../../desktop/keys.js';
import type { KeyDelivery, KeyTarget } from '../../safety/hands.js';
import type { Keyboard } from '../../safety/keyboard.js';
import { isPassword, type Focus } from '../../safety/passwords.js';
import type { ControlCall } from '../call.js';
import { FieldWatch } from './field-watch.js';
import { KeyByKey } from './key-by-key.js';
import { expectText } from './read-back.js';

export interface SendOptions extends KeyTarget {
  /** The field that has the focus. Line breaks and tabs are a part of its text, and no key goes anywhere else. */
  field?: UiNode;
  /** With `field`: paste, where that can be done. */
  atOnce?: boolean;
  /** Key by key, with this pause. */
  delayMs?: number;
  /** Checks each field that takes a part of the text, before Tab or Enter leaves it. */
  readBack?: boolean;
}

export interface Sent extends KeyDelivery {
  effect?: 'confirmed';
  warnings?: string[];
}

/** From this length on, text for a multi-line field is pasted with its line breaks, not a line at a time. */
const pasteWholeFrom = 1000;
/** No code or masked number is longer than this. */
const keyByKeyUpTo = 48;

/** `text` holds no control characters but line breaks and tabs, which act as Enter and Tab. */
export async function sendText(call: ControlCall, text: string, options: SendOptions = {}): Promise<Sent> {
  const warnings = new Set<string>();
  let effect: Sent['effect'];
  const delivery = await call.hands.withKeyboard(options, async (keyboard) => {
    const sender = new TextSender(call, keyboard, options, warnings);
    if (options.field) await sender.sendInto(options.field, text);
    else if (await sender.send(text)) effect = 'confirmed';
  });
  return { ...delivery, effect, ...(warnings.size > 0 && { warnings: [...warnings] }) };
}

class TextSender {
  private readonly keyByKey: KeyByKey;

  constructor(
    private readonly call: ControlCall,
    private readonly keyboard: Keyboard,
    private readonly options: SendOptions,
    private readonly warnings: Set<string>,
  ) {
    this.keyByKey = new KeyByKey(call, keyboard);
  }

  /** Says whether all of the text was read back, and exactly. */
  async send(text: string): Promise<boolean> {
    let exact = text !== '';
    for (let rest = text; rest !== '';) {
      const focus = await this.keyboard.focus({ evenPassword: /^[\t\r\n]/.test(rest) });
      const piece = nextPiece(rest, focus);
      rest = rest.slice(piece.length);
      const isText = isMultiline(focus) ? piece !== '\t' : !/^[\t\r\n]/.test(piece);
      const field = this.options.readBack && isText ? FieldWatch.of(this.call, focus) : undefined;
      const judge = field && (await expectText(this.call, field, piece));
      await this.sendPiece(piece, judge ? undefined : focus, rest === '');
      if (judge || rest === '') await this.keyboard.settle();
      const verdict = await judge?.(rest !== '');
      if (verdict && !verdict.exact && verdict.warning) this.warnings.add(verdict.warning);
      exact &&= verdict?.exact === true;
    }
    return exact;
  }

  /** Line breaks and tabs are pasted: as keys they could send a message, or leave the field. */
  async sendInto(field: UiNode, text: string): Promise<void> {
    this.keyboard.confineTo(field);
    if (this.options.atOnce && (await this.paste(text, await this.keyboard.focus())) === 'pasted') return;
    // Only the pause that was asked for is a reason to take the text apart.
    const parts = this.options.delayMs === undefined ? [text] : text.split(/([\t\r\n]+)/).filter(Boolean);
    for (const part of parts) {
      const focus = await this.keyboard.focus();
      if (!/[\t\r\n]/.test(part)) await this.sendRun(part, focus);
      else await this.pasteBreaks(part, focus);
    }
    await this.keyboard.settle();
  }

  private async pasteBreaks(text: string, focus: Focus): Promise<void> {
    const result = await this.paste(text, focus);
    if (result === 'pasted') return;
    const why = result === 'ignored' ? 'and the program did not take a paste' : 'which cannot be borrowed here';
    const message = `Line breaks and tabs need the clipboard, ${why}`;
    throw new GlasshandError(result === 'ignored' ? 'not_delivered' : 'unsupported', message, {
      hint: 'Use type_text, in which they act as Enter and Tab.',
    });
  }

  /** `known` is the focus, if it has only just been checked. */
  private async sendPiece(piece: string, known: Focus | undefined, last: boolean): Promise<void> {
    if (piece.length >= pasteWholeFrom && /[\r\n]/.test(piece) && (await this.pasteLines(piece))) return;
    const runs = piece.split(/(\r\n?|\n|\t)/).filter(Boolean);
    for (const [index, run] of runs.entries()) {
      if (/^[\t\r\n]/.test(run)) {
        await this.keyboard.tabOrEnter(run, last && index === runs.length - 1);
        await this.keyboard.pause(this.options.delayMs ?? 0);
      } else await this.sendRun(run, (index === 0 && known) || (await this.keyboard.focus()));
    }
  }

  private async sendRun(run: string, focus: Focus): Promise<void> {
    const { delayMs } = this.options;
    if (delayMs !== undefined) return this.keyByKey.type(run, delayMs);
    const field = FieldWatch.of(this.call, focus);
    const result = (await this.suitsPaste(run, focus)) && (await this.paste(run, focus));
    if (result === 'pasted') return;
    // A page may move the focus or the caret in a timer after each key, which a burst would outrun.
    const short = !isMultiline(focus) && run.length <= keyByKeyUpTo;
    const onPage = typeof focus === 'object' && focus.role === 'document' && !field;
    if (short && (onPage || (await field?.inPage()))) return this.keyByKey.type(run, timeLimits.pageTimers);
    // What was to be pasted is what a burst would garble.
    return result === 'ignored' && field ? this.keyByKey.type(run, 0) : this.keyboard.type(run);
  }

  /** Ctrl+V means something else in some programs, so one that shows no text field gets it only where keys would be inexact. */
  private async suitsPaste(run: string, focus: Focus): Promise<boolean> {
    if (this.warnings.has(pasteIgnored)) return false;
    const inField = typeof focus === 'object' && (focus.states.includes('editable') || focus.role === 'terminal');
    if (inField) return this.keyboard.prefersPaste(run);
    // A short sample, so that length plays no part. Where nothing is known, Latin letters count too: a layout may lack them.
    const doubtful = run.match(focus === 'unknown' ? /[^ -~]|[a-z]/giu : /[^ -~]/gu) ?? [];
    const sample = [...new Set(doubtful)].sort().slice(-32).join('');
    return sample !== '' && this.keyboard.prefersPaste(sample);
  }

  private async pasteLines(block: string): Promise<boolean> {
    const focus = await this.keyboard.focus({ evenPassword: true });
    if (this.options.delayMs !== undefined || !isMultiline(focus) || isPassword(focus)) return false;
    return (
      (await this.suitsPaste(block.replace(/[\r\n]/g, ' '), focus)) && (await this.paste(block, focus)) === 'pasted'
    );
  }

  private async paste(text: string, focus: Focus): ReturnType<Keyboard['paste']> {
    const chord = parseChord(typeof focus === 'object' && focus.role === 'terminal' ? 'ctrl+shift+v' : 'ctrl+v');
    const watch = await FieldWatch.of(this.call, focus)?.watchForPaste();
    // A browser also fetches the clipboard unasked. Handed back then, it would paste the user's own content.
    const arrival = watch ?? (async (): Promise<boolean> => true);
    const result = await this.keyboard.paste(text, chord, arrival);
    if (result === 'ignored') this.warnings.add(pasteIgnored);
    return result;
  }
}

const pasteIgnored = 'The program did not take a paste, so the text was typed as keys after Ctrl+V.';

function isMultiline(focus: Focus): boolean {
  return typeof focus === 'object' && focus.role === 'textbox' && focus.states.includes('multiline');
}

/** As much of `text` as goes into the focused field, or else one Tab or Enter. A closing Enter may send what is before it. */
function nextPiece(text: string, focus: Focus): string {
  const pattern = isMultiline(focus) ? /^(\t|[^\t]*[^\t\r\n]|[\r\n]+)/ : /^(\t|\r\n?|\n|[^\t\r\n]+)/;
  return pattern.exec(text)![0];
}
