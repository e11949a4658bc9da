import { existsSync, readdirSync, readFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { GlasshandError } from '../../../base/errors.js';
import { Lazy } from '../../../base/lazy.js';
import { within } from '../../../base/wait.js';
import type { Point } from '../../../desktop/geometry.js';
import type { Chord } from '../../../desktop/keys.js';
import type { WindowChange } from '../../../desktop/windows.js';
import { keysymOf } from '../../linux/keysyms.js';
import { dial, unreachable } from '../channel.js';
import type { Described, Placed } from '../windows.js';
import { withOwners, type Compositor } from './compositor.js';
import { hyprlang, lua, type Commands } from './hyprland-commands.js';
import { lockerRuns } from './lockers.js';

interface Client {
  address: string;
  mapped: boolean;
  hidden: boolean;
  at: [number, number];
  size: [number, number];
  workspace: { id: number; name: string };
  floating: boolean;
  fullscreen: number | boolean;
  class: string;
  title: string;
  pid: number;
  xwayland: boolean;
  focusHistoryID: number;
}

type Monitor = { focused: boolean } & Record<'activeWorkspace' | 'specialWorkspace', { id: number }>;

/** Hyprland cannot minimize, so this workspace stands in. */
const shelf = 'special:minimized';
const modifierNames = { Control: 'CTRL', Alt: 'ALT', Shift: 'SHIFT', Meta: 'SUPER' };

export class Hyprland implements Compositor {
  readonly name = 'Hyprland';
  readonly limits = ['The stop key is a Hyprland binding, which stays until the configuration is reloaded.'];
  /** In the order in which they were first seen. */
  private readonly addresses = new Map<number, string>();
  private readonly eventSockets: Socket[] = [];
  /** A release from before Lua answers `unknown request`. */
  private readonly commands = new Lazy<Commands>(async () =>
    /"configProvider":\s*"lua"/.test(await this.request('j/status')) ? lua : hyprlang,
  );

  constructor(
    private readonly folder: string,
    private readonly socket: string,
  ) {}

  /** Each instance has a folder, with a lock file that starts with its pid. */
  static find(socket: string, pid: number): Hyprland | undefined {
    const parent = join(dirname(socket), 'hypr');
    const folder = (existsSync(parent) ? readdirSync(parent) : [])
      .map((name) => join(parent, name, 'hyprland.lock'))
      .find((lock) => existsSync(lock) && parseInt(readFileSync(lock, 'utf8')) === pid);
    return folder ? new Hyprland(dirname(folder), socket) : undefined;
  }

  elsewhere(): Promise<Described[]> {
    return this.windows({ elsewhere: true });
  }

  async windows({ elsewhere = false } = {}): Promise<Described[]> {
    const [clients, monitors, active] = await Promise.all([
      this.query<Client[]>('clients'),
      this.query<Monitor[]>('monitors'),
      this.query<Partial<Client>>('activewindow'),
    ]);
    const shown = monitors.flatMap(({ activeWorkspace, specialWorkspace }) => [
      activeWorkspace.id,
      specialWorkspace.id,
    ]);
    const windows = clients
      .filter(
        ({ mapped, workspace }) => mapped && (shown.includes(workspace.id) || workspace.name === shelf) !== elsewhere,
      )
      .map((client) => {
        const hwnd = Number((BigInt(client.address) >> 4n) & 0x7fffffffn);
        this.addresses.set(hwnd, client.address);
        const minimized = !shown.includes(client.workspace.id);
        const height = [
          !minimized && !client.hidden,
          client.workspace.name.startsWith('special'),
          client.floating,
          client.fullscreen,
        ];
        return {
          hwnd,
          title: client.title,
          appId: client.class,
          pid: Math.max(0, client.pid),
          rect: { x: client.at[0], y: client.at[1], w: client.size[0], h: client.size[1] },
          active: client.address === active.address,
          minimized,
          maximized: Boolean(client.fullscreen),
          shown: !minimized && !client.hidden,
          xwayland: client.xwayland,
          kind: 'normal' as const,
          floating: client.floating,
          age: [...this.addresses.keys()].indexOf(hwnd),
          depth: height.reduce<number>((sum, above) => 2 * sum + (above ? 0 : 1), 0) * 1e6 + client.focusHistoryID,
        };
      });
    return withOwners(windows.sort((a, b) => a.depth - b.depth).map(({ depth: _, ...window }) => window));
  }

  async activate(window: Placed): Promise<void> {
    const [target, commands] = [this.selector(window), await this.commands.get()];
    if (window.minimized) {
      const monitor = (await this.query<Monitor[]>('monitors')).find(({ focused }) => focused);
      await this.run(commands.sendTo(target, String(monitor?.activeWorkspace.id)));
    }
    await this.run(...commands.raise(target));
  }

  async change(window: Placed, change: WindowChange): Promise<void> {
    const [target, commands] = [this.selector(window), await this.commands.get()];
    if (change.action === 'close') return this.run(commands.close(target));
    if (change.action === 'minimize') return this.run(commands.sendTo(target, shelf));
    const toggle = (change.action === 'maximize') !== window.maximized;
    // Only the focused window can be maximized.
    if (toggle || window.minimized) await this.activate(window);
    if (toggle) await this.run(commands.toggleMaximized);
    if (change.action === 'place') await this.run(...commands.place(target, change.rect));
  }

  cursor(): Promise<Point> {
    return this.query('cursorpos');
  }

  async locked(): Promise<boolean> {
    const answer = await this.request('j/locked');
    return answer.includes('"locked"') ? answer.includes('true') : lockerRuns(this.socket);
  }

  async onChord({ modifiers, key }: Chord, listener: () => void): Promise<void> {
    const held = modifiers.map((name) => modifierNames[name]);
    const keysym = `0x${keysymOf(key).toString(16)}`;
    const event = `glasshand-stop-${held.join('_')}-${keysym}`;
    const bind = async (): Promise<void> => {
      if ((await this.request('j/binds')).includes(event)) return;
      await this.run((await this.commands.get()).bind({ modifiers: held, keysym, event }));
    };
    await bind();
    const events = await dial('Hyprland', join(this.folder, '.socket2.sock'));
    this.eventSockets.push(events);
    createInterface(events)
      .on('error', () => events.destroy())
      .on('line', (line) => {
        if (line === `custom>>${event}`) listener();
        if (line.startsWith('configreloaded>>')) bind().catch(() => undefined);
      });
  }

  async close(): Promise<void> {
    for (const socket of this.eventSockets) socket.destroy();
  }

  private selector({ hwnd }: Placed): string {
    return `address:${this.addresses.get(hwnd)}`;
  }

  /** Hyprland stands still while a connection is open, so each question has its own. */
  private async request(question: string): Promise<string> {
    const socket = await dial('Hyprland', join(this.folder, '.socket.sock'));
    socket.write(question);
    const answer = await within(5000, text(socket), () => undefined).catch(() => undefined);
    socket.destroy();
    if (answer) return answer;
    throw unreachable('Hyprland', 'it does not answer');
  }

  private async query<Answer>(what: string): Promise<Answer> {
    return JSON.parse(await this.request(`j/${what}`)) as Answer;
  }

  private async run(...commands: string[]): Promise<void> {
    for (const command of commands) {
      const answer = (await this.request(`/${command}`)).trim();
      if (answer === 'ok') continue;
      throw new GlasshandError('unsupported', `Hyprland refused: ${answer}`, {
        hint: 'Use Hyprland’s own key bindings with press_key, or click the window.',
      });
    }
  }
}
