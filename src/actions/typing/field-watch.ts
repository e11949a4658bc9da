import { isDeepStrictEqual } from 'node:util';
import { ignoring } from '../../base/errors.js';
import { Lazy } from '../../base/lazy.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll, sleep } from '../../base/wait.js';
import type { TextRange, UiNode } from '../../desktop/elements.js';
import { grow } from '../../desktop/geometry.js';
import type { Pixels } from '../../desktop/screens.js';
import { isPassword, type Focus } from '../../safety/passwords.js';
import type { DesktopCall } from '../call.js';
import { captureArea } from '../capture/views.js';
import { lineageOf, visiblePart } from '../elements/control.js';
import { changeBetween } from '../observe/pixel-watch.js';

export interface FieldState {
  text: string;
  /** In code points. Absent where the program does not tell. */
  selection?: TextRange;
}

/** Reads a text field while keys go into it. */
export class FieldWatch {
  private readonly page: Lazy<boolean>;

  constructor(
    private readonly call: DesktopCall,
    readonly node: UiNode,
  ) {
    this.page = new Lazy(async () => (await lineageOf(call, node)).some(({ role }) => role === 'document'));
  }

  /** `undefined` unless the focus is in a field whose text follows the keys. */
  static of(call: DesktopCall, focus: Focus): FieldWatch | undefined {
    // A calculator's display has the focus too, and shows what came of the keys.
    if (typeof focus !== 'object' || !focus.states.includes('editable') || isPassword(focus)) return undefined;
    // Editors and terminals in a web page take keys through a tiny field that they keep emptying.
    return focus.rect.w < 20 || focus.rect.h < 8 ? undefined : new FieldWatch(call, focus);
  }

  /**
   * A browser answers for a page from a copy, so an answer does not show that the page has dealt with its keys.
   * And a page's scripts may go on working on a key in a timer.
   */
  inPage(): Promise<boolean> {
    return this.page.get();
  }

  /** `undefined` once the field is gone, or while its program does not answer. */
  async state(): Promise<FieldState | undefined> {
    const { elements } = this.call.eyes;
    const asking = Promise.all([elements.text(this.node), elements.selection(this.node)]);
    const [text, range] = (await asking.catch(ignoring('stale_element', 'app_unresponsive'))) ?? [];
    return text === undefined ? undefined : { text, selection: range && { start: range.start, end: range.end } };
  }

  /** Whether its text or caret becomes other than `before` within the time. */
  async changes(before: FieldState, timeoutMs: number): Promise<boolean> {
    const changed = async (): Promise<boolean> => !isDeepStrictEqual(await this.state(), before);
    return (await poll(changed, { timeoutMs, intervalMs: 4, signal: this.call.signal })) ?? false;
  }

  /** What it returns says whether a paste has arrived since. `undefined` for a field that does not tell its caret. */
  async watchForPaste(): Promise<(() => Promise<boolean>) | undefined> {
    // Without its border, whose focus ring may still be fading in.
    const inside = grow(visiblePart(this.node), -3);
    const picture = async (): Promise<Pixels | undefined> =>
      (await captureArea(this.call, inside).catch(ignoring('invalid_argument', 'unsupported')))?.pixels;
    const [before, drawn] = await Promise.all([this.state(), picture()]);
    if (!before?.selection) return undefined;
    return async () => {
      if (await this.changes(before, timeLimits.paste)) return true;
      // An editor may draw text that it does not report, and typing it again would double it.
      const now = await picture();
      return !drawn || !now || changeBetween(drawn, now, now.width / inside.w) !== undefined;
    };
  }

  /**
   * Waits until `isDone` holds, and gives the last state. It gives up once the field has not changed for `timeoutMs`;
   * in a page that `isUnderWay`, only after much longer.
   */
  async settled(
    timeoutMs: number,
    { isDone, isUnderWay }: Record<'isDone' | 'isUnderWay', (state: FieldState) => boolean | Promise<boolean>>,
  ): Promise<FieldState | undefined> {
    const start = performance.now();
    let [last, changedAt] = [await this.state(), start];
    while (last) {
      const done = await isDone(last);
      if (done && !(await this.inPage())) break;
      const stillMs = performance.now() - changedAt;
      if (done && stillMs >= timeLimits.pageTimers) break;
      const late = stillMs > timeoutMs && !((await isUnderWay(last)) && (await this.inPage()));
      if (
        late ||
        stillMs > timeLimits.stalledPage ||
        performance.now() - start > timeoutMs + 2 * timeLimits.stalledPage
      )
        break;
      await sleep(8, this.call.signal);
      const now = await this.state();
      if (!isDeepStrictEqual(now, last)) [last, changedAt] = [now, performance.now()];
    }
    return last;
  }
}

/**
 * Before the last key has landed, a field may already read as it should: it has closed a bracket, or offers a completion.
 * Its caret then stands elsewhere, or something is selected.
 */
export function hasCaretAfter({ selection }: FieldState, text: string): boolean {
  return !selection || (selection.start === selection.end && selection.end >= [...text].length);
}

/** An editor in a web page hardens spaces, and keeps a line break of its own at the end. */
export function reads(text: string, expected: string): boolean {
  return [evenOut(expected), `${evenOut(expected)}\n`].includes(evenOut(text));
}

export function evenOut(text: string): string {
  return text.replace(/\r\n?|[\u2028\u2029]/g, '\n').replaceAll('\u00a0', ' ');
}
