import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Guardian } from '../../../base/guardian.js';
import { poll } from '../../../base/wait.js';
import type { Rect } from '../../../desktop/geometry.js';
import type { Chord } from '../../../desktop/keys.js';
import type { WindowChange } from '../../../desktop/windows.js';
import { keysymOf } from '../../linux/keysyms.js';
import { executableName } from '../../linux/proc.js';
import { cameToRest } from '../catch-up.js';
import type { Described, Placed } from '../windows.js';
import type { Compositor } from './compositor.js';
import { lockerRuns } from './lockers.js';
import { SwayIpc, type SwayEvent } from './sway-ipc.js';
import { nodesOf, windowsIn, type SwayNode } from './sway-tree.js';

const modifierNames = { Control: 'Control', Alt: 'Mod1', Shift: 'Shift', Meta: 'Mod4' };
const bindingFlags = '--locked --inhibited';
/** The binding is shared by all our processes. One that leaves removes it and says so, and the others put it back. */
const unboundTick = 'glasshand unbound';
/** sway lists a new layout at once, but shows it only when its programs have drawn, or after 200 ms. Two may queue. */
const layoutMs = 450;
const layoutChanges = ['new', 'close', 'move', 'floating', 'fullscreen_mode'];

/** Also for the guardian. */
export async function unbindStopKeys({ path, combos }: { path: string; combos: string[] }): Promise<void> {
  const ipc = await SwayIpc.open(path);
  try {
    await ipc.request('command', combos.map((combo) => `unbindsym ${bindingFlags} ${combo}`).join('; '));
    await ipc.request('tick', unboundTick);
  } finally {
    ipc.close();
  }
}

export class Sway implements Compositor {
  readonly name = 'sway';
  readonly limits = [
    'The stop key is a sway binding: the focused program does not receive it, and it works only in the default binding mode.',
  ];
  private readonly stopKeys = new Map<string, (() => void)[]>();
  /** The scratchpad makes a window float. */
  private readonly tiledBeforeMinimized = new Set<number>();
  private rearrangedAt = performance.now();

  private constructor(
    private readonly ipc: SwayIpc,
    private readonly path: string,
    private readonly socket: string,
    private readonly guardian: Guardian,
  ) {
    ipc.onEvent = (event) => this.notice(event);
  }

  /** By the compositor's pid, because SWAYSOCK may be missing, or belong to the sway that this one runs in. */
  static async find(
    socket: string,
    pid: number,
    env: NodeJS.ProcessEnv,
    guardian: Guardian,
  ): Promise<Sway | undefined> {
    const folder = dirname(socket);
    const name = readdirSync(folder).find((file) => file.startsWith('sway-ipc.') && file.endsWith(`.${pid}.sock`));
    const path = name ? join(folder, name) : executableName(pid) === 'sway' ? env.SWAYSOCK : undefined;
    if (!path) return undefined;
    const ipc = await SwayIpc.open(path);
    await ipc.request('subscribe', '["binding", "tick", "window", "workspace"]');
    return new Sway(ipc, path, socket, guardian);
  }

  get alive(): boolean {
    return this.ipc.alive;
  }

  async windows(): Promise<Described[]> {
    return windowsIn(await this.tree());
  }

  async elsewhere(): Promise<Described[]> {
    return windowsIn(await this.tree(), { elsewhere: true });
  }

  async settled(): Promise<void> {
    const shown = async (): Promise<boolean> => {
      // Its answer comes after the events that are on their way.
      await this.ipc.request('version');
      return performance.now() - this.rearrangedAt >= layoutMs;
    };
    await poll(shown, { timeoutMs: 3 * layoutMs });
  }

  async activate({ hwnd }: Placed): Promise<void> {
    await this.command(hwnd, this.tiledBeforeMinimized.delete(hwnd) ? 'focus, floating disable' : 'focus');
  }

  async change(window: Placed, change: WindowChange): Promise<void> {
    const { hwnd, minimized } = window;
    if (change.action === 'close') return this.command(hwnd, 'kill');
    if (change.action === 'minimize') {
      const node = nodesOf(await this.tree()).find(({ id }) => id === hwnd);
      if (node?.type === 'con') this.tiledBeforeMinimized.add(hwnd);
      return this.command(hwnd, 'move scratchpad');
    }
    if (minimized) await this.activate(window);
    if (change.action === 'place') return this.place(window, change.rect);
    await this.reshape(window, change.action === 'maximize' ? 'fullscreen enable' : 'fullscreen disable');
  }

  /** No node has the focus while a lock screen or a launcher has the keyboard. */
  async locked(): Promise<boolean> {
    return !nodesOf(await this.tree()).some(({ focused }) => focused) && lockerRuns(this.socket);
  }

  async onChord({ modifiers, key }: Chord, listener: () => void): Promise<void> {
    const combo = [...modifiers.map((name) => modifierNames[name]), `0x${keysymOf(key).toString(16)}`].join('+');
    this.stopKeys.set(combo, [...(this.stopKeys.get(combo) ?? []), listener]);
    this.guardian.register('sway-stop-key', this.path, { path: this.path, combos: [...this.stopKeys.keys()] });
    await this.bind();
  }

  async close(): Promise<void> {
    this.ipc.close();
    if (this.stopKeys.size === 0) return;
    // If sway has gone, so have its bindings.
    await unbindStopKeys({ path: this.path, combos: [...this.stopKeys.keys()] }).catch(() => undefined);
    this.guardian.unregister('sway-stop-key', this.path);
  }

  private tree(): Promise<SwayNode> {
    return this.ipc.request('tree');
  }

  private command(hwnd: number, command: string): Promise<void> {
    return this.ipc.run(`[con_id=${hwnd}] ${command}`);
  }

  /** sway reports the new size at once, but a floating window takes whichever size its program draws next. */
  private async reshape({ hwnd, pid }: Placed, command: string): Promise<void> {
    await this.command(hwnd, command);
    this.rearrangedAt = performance.now();
    await cameToRest(pid, () => this.ipc.request('version'));
  }

  /** sway sizes and moves the frame. Only a floating window has a place of its own. */
  private async place(placed: Placed, to: Rect): Promise<void> {
    await this.reshape(placed, 'fullscreen disable, floating enable');
    const window = (await this.windows()).find(({ hwnd }) => hwnd === placed.hwnd);
    if (!window?.frame) return;
    const { rect, frame } = window;
    const resize = `resize set ${to.w + frame.w - rect.w} px ${to.h + frame.h - rect.h} px`;
    const move = `move absolute position ${to.x + frame.x - rect.x} ${to.y + frame.y - rect.y}`;
    await this.reshape(placed, `${resize}, ${move}`);
  }

  private async bind(): Promise<void> {
    for (const combo of this.stopKeys.keys()) {
      await this.ipc.run(`bindsym --no-warn ${bindingFlags} ${combo} nop glasshand stop ${combo}`);
    }
  }

  private notice({ binding, change, payload }: SwayEvent): void {
    if (layoutChanges.includes(change ?? '')) this.rearrangedAt = performance.now();
    const combo = binding?.command.replace('nop glasshand stop ', '');
    for (const listener of this.stopKeys.get(combo ?? '') ?? []) listener();
    // This fails only when sway has gone.
    if (change === 'reload' || payload === unboundTick) this.bind().catch(() => undefined);
  }
}
