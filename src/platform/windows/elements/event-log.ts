import koffi from 'koffi';
import { rootOf } from '../windows/hwnd.js';
import { failure, plainHandle, user32 } from '../native/api.js';
import * as C from '../native/constants.js';
import type { WinEvent } from './reader.js';

export type LoggedEvent = WinEvent & { window: number };

const maxEvents = 200;
/** Leaves out changes of location, which come in floods. */
const ranges = [
  [C.EVENT_OBJECT_CREATE, C.EVENT_OBJECT_STATECHANGE],
  [C.EVENT_OBJECT_NAMECHANGE, C.EVENT_OBJECT_VALUECHANGE],
];

/** Collects the accessibility events of programs. It only notes them: what they mean has to be asked of the program. */
export class EventLog {
  private readonly logs = new Map<number, { hooks: number[]; events: Map<string, LoggedEvent> }>();
  private nextId = 0;

  private readonly procedure = koffi.register(
    (hook: number, event: number, hwnd: number, object: number, child: number) => {
      const events = [...this.logs.values()].find(({ hooks }) => hooks.includes(hook))?.events;
      if (!events || events.size >= maxEvents || object === C.OBJID_CARET || object === C.OBJID_CURSOR) return;
      const key = `${event} ${hwnd} ${object} ${child}`;
      events.delete(key);
      events.set(key, { event, hwnd: plainHandle(hwnd), object, child, window: rootOf(hwnd) });
    },
    'WINEVENTPROC',
  );

  open(pid: number): number {
    const hook = ([first, last]: number[]): number =>
      user32.SetWinEventHook(first, last, 0, this.procedure, pid, 0, C.WINEVENT_OUTOFCONTEXT);
    const hooks = ranges.map(hook);
    if (hooks.includes(0)) throw failure("The program's events cannot be watched");
    this.logs.set(this.nextId, { hooks, events: new Map() });
    return this.nextId++;
  }

  take(id: number): LoggedEvent[] {
    const events = this.logs.get(id)?.events;
    const taken = [...(events?.values() ?? [])];
    events?.clear();
    return taken;
  }

  close(id: number): void {
    for (const hook of this.logs.get(id)?.hooks ?? []) user32.UnhookWinEvent(hook);
    this.logs.delete(id);
  }
}
