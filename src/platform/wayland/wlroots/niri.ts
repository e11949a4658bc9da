import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { within } from '../../../base/wait.js';
import { dial, unreachable } from '../channel.js';
import type { Described } from '../windows.js';
import type { Wire } from '../wire/connection.js';
import { ForeignToplevels } from './toplevels.js';

interface NiriWindow {
  title: string | null;
  app_id: string | null;
  pid: number | null;
  is_focused: boolean;
}

/** niri's IPC adds whose each window is, which the password guard and the app lists need. It places no tiled window. */
export class Niri extends ForeignToplevels {
  override readonly name = 'niri';
  override readonly limits = [
    'The stop key does not work on niri. Bind a key of your own to `glasshand disarm`.',
    'niri does not tell where windows are, so the app lists and the protection of the client’s own windows apply to keys, but not to clicks and captures.',
  ];

  constructor(
    wire: Wire,
    socket: string,
    private readonly ipc: string,
  ) {
    super(wire, socket);
  }

  static find(wire: Wire, socket: string): Niri | undefined {
    const name = `niri.${basename(socket)}.${wire.pid}.sock`;
    const folder = dirname(socket);
    return readdirSync(folder).includes(name) ? new Niri(wire, socket, join(folder, name)) : undefined;
  }

  override async windows(): Promise<Described[]> {
    const [windows, known] = await Promise.all([super.windows(), this.ask()]);
    return windows.map((window) => ({ ...window, pid: pidOf(window, known) }));
  }

  private async ask(): Promise<NiriWindow[]> {
    const socket = await dial('niri', this.ipc);
    socket.end('"Windows"\n');
    const answer = await within(5000, text(socket), () => undefined).catch(() => undefined);
    socket.destroy();
    const windows = answer && (JSON.parse(answer) as { Ok?: { Windows: NiriWindow[] } }).Ok?.Windows;
    if (windows) return windows;
    throw unreachable('niri', 'it does not list its windows');
  }
}

/** The two lists share no id. 0 where windows of several processes look alike. */
export function pidOf(
  { title, appId, active }: Pick<Described, 'title' | 'appId' | 'active'>,
  known: NiriWindow[],
): number {
  const alike = known.filter((other) => (other.title ?? '') === title && (other.app_id ?? '') === appId);
  const closer = alike.filter((other) => other.is_focused === active);
  const [pid, ...others] = new Set((closer.length > 0 ? closer : alike).map((other) => other.pid));
  return others.length === 0 ? (pid ?? 0) : 0;
}
