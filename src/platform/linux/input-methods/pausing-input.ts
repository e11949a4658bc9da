import { GlasshandError, ignoring } from '../../../base/errors.js';
import type { Guardian } from '../../../base/guardian.js';
import { Lazy } from '../../../base/lazy.js';
import type { Point } from '../../../desktop/geometry.js';
import type { Button, Direction, Input, Pace } from '../../../desktop/input.js';
import { isModifier, type Key } from '../../../desktop/keys.js';
import type { Windows } from '../../../desktop/windows.js';
import { isTerminal } from '../clipboard/paste-targets.js';
import { Connection } from '../dbus/connection.js';
import { childrenOf } from '../proc.js';
import { findInputMethod, keysPassed, pingBus, type PendingResumption } from './find.js';
import type { InputMethod, Resumption } from './input-method.js';

const undoKind = 'input-method';
/** A key that next to no program uses. */
const inertKey = 'F24';

interface Parts {
  input: Input;
  windows: Pick<Windows, 'active'>;
  env: NodeJS.ProcessEnv;
  guardian: Guardian;
  /** The desktop's key. */
  key: string;
}

/** A back end's input, with Fcitx or IBus paused for as long as characters go out. */
export class PausingInput implements Input {
  private readonly input: Input;
  private readonly session: Lazy<Connection>;
  /** Looked for once between `begin` and `end`. */
  private readonly method = new Lazy(() => this.find());
  /** What pausing came to, until input is sent that may move the focus. */
  private plain: boolean | undefined;
  private resumption: Resumption | undefined;
  private readonly shortcutModifiers = new Set<Key>();
  /** Whether the latest key event was a modifier going down. */
  private modifierAlone = false;

  constructor(private readonly parts: Parts) {
    this.input = parts.input;
    this.session = new Lazy(
      () => Connection.toBus(parts.env.DBUS_SESSION_BUS_ADDRESS!),
      (bus) => bus.alive,
    );
  }

  begin(): Promise<void> {
    return this.input.begin();
  }

  async end(): Promise<void> {
    this.shortcutModifiers.clear();
    this.modifierAlone = false;
    try {
      await this.input.end();
    } finally {
      await this.resume().finally(async () => (await this.method.take())?.close());
    }
  }

  move(point: Point): Promise<void> {
    return this.input.move(point);
  }

  async button(button: Button, down: boolean): Promise<void> {
    await this.beforePointerActs();
    await this.input.button(button, down);
  }

  async scroll(direction: Direction): Promise<void> {
    await this.beforePointerActs();
    await this.input.scroll(direction);
  }

  async key(key: Key, down: boolean): Promise<void> {
    if (isModifier(key) && key !== 'Shift') this.shortcutModifiers[down ? 'add' : 'delete'](key);
    if (down && (typeof key === 'string' || this.shortcutModifiers.size > 0)) await this.beforeFocusMoves();
    else if (down) await this.requirePlain();
    await this.input.key(key, down);
    this.modifierAlone = down && isModifier(key);
  }

  async type(text: string, pace: Pace): Promise<void> {
    await this.requirePlain();
    await this.input.type(text, pace);
  }

  settle(): Promise<void> {
    return this.input.settle();
  }

  async prefersPaste(text: string): Promise<boolean> {
    if (await this.input.prefersPaste(text)) return true;
    // Only trying tells whether it can be paused.
    if (await this.pause()) return false;
    const window = await this.parts.windows.active();
    return window !== undefined && !isTerminal(window);
  }

  async inputMethodPids(): Promise<number[]> {
    const method = await this.method.get();
    return method ? [method.pid, ...childrenOf(method.pid)] : [];
  }

  async close(): Promise<void> {
    (await this.session.take())?.close();
  }

  private async find(): Promise<InputMethod | undefined> {
    const { env } = this.parts;
    if (!env.DBUS_SESSION_BUS_ADDRESS) return undefined;
    const finding = this.session.get().then((session) => findInputMethod(session, env));
    return finding.catch(ignoring('unavailable', 'unsupported'));
  }

  private async requirePlain(): Promise<void> {
    if (await this.pause()) return;
    throw new GlasshandError(
      'unsupported',
      'The input method would turn the keys into other text, and cannot be paused',
      {
        hint: 'Use clipboard_set and paste, or ask the user to put a plain keyboard first in the input method’s list.',
      },
    );
  }

  /** Says whether keys now arrive as they are sent. */
  private async pause(): Promise<boolean> {
    const method = await this.method.get();
    if (!method || this.plain !== undefined) return this.plain ?? true;
    // It has to have heard of the latest move of the focus.
    if (method.perField) await this.drain(method);
    const resumption = await method.composing();
    if (!resumption) return (this.plain = true);
    const { guardian, key, env } = this.parts;
    guardian.register(undoKind, key, { env, resumption, pid: await this.focusedPid() } satisfies PendingResumption);
    this.resumption = resumption;
    return (this.plain = await method.pause());
  }

  /** An input method sees no clicks, so it would take the Shift of a Shift+click for the tap that switches its mode. */
  private async beforePointerActs(): Promise<void> {
    await this.beforeFocusMoves();
    if (!this.modifierAlone) return;
    this.modifierAlone = false;
    if (!(await (await this.method.get())?.hasModes())) return;
    for (const down of [true, false]) await this.input.key(inertKey, down).catch(ignoring('unsupported'));
  }

  private async beforeFocusMoves(): Promise<void> {
    if (this.method.peek()?.perField) await this.resume();
  }

  private async resume(): Promise<void> {
    const { resumption } = this;
    const method = this.method.peek();
    this.plain = this.resumption = undefined;
    if (!resumption || !method) return;
    await this.drain(method).catch(ignoring('app_unresponsive', 'unavailable'));
    // After a failure the guardian still has its note, and tries when this process ends.
    await method.resume(resumption);
    this.parts.guardian.unregister(undoKind, this.parts.key);
  }

  private async drain(method: InputMethod): Promise<void> {
    const [pid, session] = await Promise.all([this.focusedPid(), this.session.get(), this.input.settle()]);
    // X11's own input protocol, which xterm and Java use, goes through the display server.
    await keysPassed(method, pid, () => Promise.all([pingBus(session), this.focusedPid()]));
  }

  private async focusedPid(): Promise<number> {
    return (await this.parts.windows.active())?.pid ?? 0;
  }
}
