import { within } from '../../base/wait.js';
import type { FrameTraits } from '../atspi/host.js';
import type { Described } from './windows.js';

/** How long, from when it is first seen, a window's program may hold up the list. */
const patienceMs = 1000;

/** Asks the program whether a dialog is modal and, where that was a guess, whether it is a dialog at all. */
export class DialogCheck {
  private asked = new Map<number, { traits: Promise<FrameTraits | undefined>; until: number }>();

  constructor(private readonly ask: (pid: number, title: string) => Promise<FrameTraits | undefined>) {}

  correct(windows: Described[]): Promise<Described[]> {
    const earlier = this.asked;
    this.asked = new Map();
    return Promise.all(
      windows.map(async (window): Promise<Described> => {
        if (window.kind !== 'dialog' || window.modal || !window.pid) return window;
        const question = earlier.get(window.hwnd) ?? {
          traits: this.ask(window.pid, window.title).catch(() => undefined),
          until: performance.now() + patienceMs,
        };
        this.asked.set(window.hwnd, question);
        const traits = await within(Math.max(0, question.until - performance.now()), question.traits, () => undefined);
        if (!traits) return window;
        const guessed = window.modal === undefined;
        return traits.dialog || traits.modal || !guessed
          ? { ...window, modal: traits.modal }
          : { ...window, kind: 'normal', owner: undefined };
      }),
    );
  }
}
