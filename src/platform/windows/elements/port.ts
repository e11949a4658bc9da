import type {
  Elements,
  NumberRange,
  ReadOptions,
  Ref,
  TextRange,
  UiEvent,
  UiNode,
  UiTree,
} from '../../../desktop/elements.js';
import type { Point } from '../../../desktop/geometry.js';
import type { Watch } from '../../../desktop/screens.js';
import type { TopLevel } from '../../../desktop/windows.js';
import type { MainThread } from '../threads/main.js';
import type { ProgramWorkers } from '../threads/program-workers.js';
import type { Inspector } from './inspector.js';
import { addressOf } from './refs.js';

const answerMs = 4000;
/** A program that has just shown that it answers may take this long over a large tree. */
const readMs = 45_000;
/** `get` does when this thread has not met the element yet. Each of its own requests has a shorter deadline. */
const mayReadAll = ['read', 'record', 'get'];

export class WindowsElements implements Elements {
  constructor(
    private readonly main: MainThread,
    private readonly workers: ProgramWorkers,
  ) {}

  async read(family: TopLevel[], { offscreen, skipRows }: ReadOptions): Promise<UiTree> {
    if (family.length === 0) return { nodes: [] };
    return this.ask(
      family[0]!.pid,
      'read',
      family.map(({ hwnd }) => hwnd),
      { offscreen, skipRows },
    );
  }

  record({ pid, hwnd }: TopLevel): Promise<object> {
    return this.ask(pid, 'record', hwnd);
  }

  get(ref: Ref): Promise<UiNode | undefined> {
    return this.ask(addressOf(ref).pid, 'get', ref);
  }

  at({ pid, hwnd }: TopLevel, point: Point): Promise<UiNode | undefined> {
    return this.ask(pid, 'at', hwnd, point);
  }

  focused({ pid, hwnd }: TopLevel): Promise<UiNode | 'none' | 'unknown'> {
    return this.ask(pid, 'focused', hwnd);
  }

  text(ref: Ref): Promise<string> {
    return this.ask(addressOf(ref).pid, 'text', ref);
  }

  selection(ref: Ref): Promise<(TextRange & { text: string }) | undefined> {
    return this.ask(addressOf(ref).pid, 'selection', ref);
  }

  range(ref: Ref): Promise<NumberRange | undefined> {
    return this.ask(addressOf(ref).pid, 'range', ref);
  }

  async watch({ pid, hwnd }: TopLevel): Promise<Watch<UiEvent>> {
    const id = await this.main.run('watchEvents', pid);
    return {
      take: async () => {
        const logged = await this.main.run('takeEvents', id);
        // A destroyed control no longer tells which window it was in.
        const events = logged.map((event) => ({ ...event, window: event.window || hwnd }));
        return events.length === 0 ? [] : this.ask(pid, 'interpret', events);
      },
      close: () => void this.main.run('closeEvents', id).catch(() => undefined),
    };
  }

  focus(ref: Ref): Promise<boolean> {
    return this.ask(addressOf(ref).pid, 'focus', ref);
  }

  scrollTo(ref: Ref): Promise<boolean> {
    return this.ask(addressOf(ref).pid, 'scrollTo', ref);
  }

  selectText(ref: Ref, range: TextRange): Promise<boolean> {
    return this.ask(addressOf(ref).pid, 'selectText', ref, range);
  }

  setNumber(ref: Ref, value: number): Promise<boolean> {
    return this.ask(addressOf(ref).pid, 'setNumber', ref, value);
  }

  private ask<Name extends keyof Inspector>(
    pid: number,
    method: Name,
    ...args: Parameters<Inspector[Name]>
  ): Promise<ReturnType<Inspector[Name]>> {
    const answer = this.workers.ask(pid, mayReadAll.includes(method) ? readMs : answerMs, 'inspect', method, args);
    return answer as Promise<ReturnType<Inspector[Name]>>;
  }
}
