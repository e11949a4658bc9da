import type { Socket } from 'node:net';
import { basename, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { GlasshandError, ignoring, type ErrorCode } from '../../../base/errors.js';
import { packageFile } from '../../../base/folders.js';
import { Lazy } from '../../../base/lazy.js';
import type { Selection } from '../../../desktop/clipboard.js';
import type { Rect } from '../../../desktop/geometry.js';
import type { Chord } from '../../../desktop/keys.js';
import type { WindowChange } from '../../../desktop/windows.js';
import { keysymOf } from '../../linux/keysyms.js';
import { dial, Questions } from '../channel.js';
import { keysymName, type KeyboardState } from '../portal/layout.js';
import { worksWithoutShell } from '../portal/shell.js';
import type { Described } from '../windows.js';

/** What `gnome-extension/lib/service.js` offers. Bytes travel as base64. */
interface Api {
  protocol(): number;
  /** `prompt` marks a dialog of the shell's own, such as the one that asks for a password. */
  windows(): (Described & { prompt?: boolean })[];
  elsewhere(): Described[];
  pointer(): [number, number];
  watchChord(accelerator: string): void;
  keyboard(): KeyboardState;
  bypassInputMethod(on: boolean): void;
  watchDevices(): void;
  devices(): { keyboard: boolean; hardware: boolean }[];
  activate(hwnd: number): void;
  change(hwnd: number, change: WindowChange): void;
  capture(hwnd: number, covered: boolean): { png: string; rect: Rect };
  commit(hwnd: number, text: string): void;
  clipboardFormats(): string[];
  /** `program` is `null` for the shell's own content, and absent if that is older than the extension's start. */
  origin(selection: Selection): { program?: Pick<Described, 'pid' | 'appId'> | null; marked: boolean };
  readClipboard(format: string): string;
  writeClipboard(format: string, content: string): void;
  showPin(key: string, png: string, rect: Rect): Described;
  removePin(key: string): Described | undefined;
}

interface Reply {
  id: number;
  value?: unknown;
  error?: { code: ErrorCode; message: string };
  chord?: string;
}

const protocol = 1;
const peer = 'The GNOME Shell extension';
const modifierNames = { Control: '<Control>', Alt: '<Alt>', Shift: '<Shift>', Meta: '<Super>' };

export function installStep(): string {
  return `Run \`node ${JSON.stringify(packageFile('gnome-extension', 'install.mjs'))}\`, then log out and in again.`;
}

/** Our extension in GNOME Shell. It comes and goes: the lock screen, for one, switches all extensions off. */
export class Extension {
  private readonly link = new Lazy(
    () => this.connect(),
    ({ socket }) => !socket.destroyed,
  );
  private readonly chords = new Map<string, (() => void)[]>();
  private closed = false;

  constructor(private readonly display: string) {}

  /** As last seen. */
  get connected(): boolean {
    return this.link.peek()?.socket.destroyed === false;
  }

  async present(): Promise<boolean> {
    return Boolean(await this.link.get().catch(ignoring('unsupported')));
  }

  /** Throws `unsupported` without the extension. */
  async require(): Promise<void> {
    await this.link.get();
  }

  async call<Name extends keyof Api>(method: Name, ...args: Parameters<Api[Name]>): Promise<ReturnType<Api[Name]>> {
    return (await ask((await this.link.get()).questions, method, args)) as ReturnType<Api[Name]>;
  }

  /** The listener is kept even if this throws, for when the extension appears. */
  async onChord({ modifiers, key }: Chord, listener: () => void): Promise<void> {
    const accelerator = `${modifiers.map((name) => modifierNames[name]).join('')}${keysymName(keysymOf(key))}`;
    this.chords.set(accelerator, [...(this.chords.get(accelerator) ?? []), listener]);
    await this.call('watchChord', accelerator);
  }

  async close(): Promise<void> {
    this.closed = true;
    (await this.link.take())?.socket.destroy();
  }

  private async connect(): Promise<{ socket: Socket; questions: Questions<Reply> }> {
    const path = join(dirname(this.display), 'glasshand-shell', basename(this.display));
    const socket = await dial(peer, path).catch(() => Promise.reject(this.missing('is not running')));
    const questions = new Questions<Reply>(peer, socket);
    createInterface(socket)
      .on('error', () => socket.destroy())
      .on('line', (line) => {
        try {
          const reply = JSON.parse(line) as Reply;
          if (reply.chord) this.chords.get(reply.chord)?.forEach((listener) => listener());
          else questions.answer(reply.id, reply);
        } catch {
          socket.destroy();
        }
      });
    try {
      if ((await ask(questions, 'protocol', [])) !== protocol) throw this.missing('is of another version');
      for (const chord of this.chords.keys())
        await ask(questions, 'watchChord', [chord]).catch(ignoring('unsupported'));
    } catch (thrown) {
      socket.destroy();
      throw thrown;
    }
    socket.once('close', () => this.reconnect());
    return { socket, questions };
  }

  /** The stop key has to work again after the lock screen, even if no call comes. Nothing announces the extension's return. */
  private reconnect(): void {
    if (this.closed || this.chords.size === 0) return;
    setTimeout(() => void (this.closed || this.link.get().catch(() => this.reconnect())), 2000).unref();
  }

  private missing(why: string): GlasshandError {
    return new GlasshandError('unsupported', `This needs glasshand’s GNOME Shell extension, which ${why}`, {
      hint: `Ask the user to install it. ${installStep()} ${worksWithoutShell}`,
    });
  }
}

async function ask(questions: Questions<Reply>, method: string, args: unknown[]): Promise<unknown> {
  const { value, error } = await questions.ask((id) => `${JSON.stringify({ id, method, args })}\n`, 10_000);
  if (!error) return value;
  throw new GlasshandError(error.code, error.message, {
    hint: 'Look at the screen, and try again if that still makes sense.',
  });
}
