import { Lazy } from '../../../base/lazy.js';
import { centerOf, type Point } from '../../../desktop/geometry.js';
import type { InputClock, Presence } from '../../../desktop/input.js';
import type { Chord } from '../../../desktop/keys.js';
import { ChordWatch } from './chord-watch.js';
import { readClock } from './clock.js';
import type { XEvent } from '../protocol/connection.js';
import type { Display } from '../display.js';
import { queryPointer, type Pointer } from '../input/pointer.js';
import { EventCode } from '../protocol/core.js';
import { pack } from '../protocol/wire.js';
import { Xkb } from '../input/xkb.js';
import { Fake } from '../input/xtest.js';

const selectEvents = 46;
const allDevices = 0;
/** A raw event's type is the core event's code plus this. */
const rawOffset = 11;
const rawKeys = 0b11 << 13;
/** Keys, buttons, motion and touch. */
const rawInput = (0b11111 << 13) | (0b111 << 22);

/**
 * Tells our input from anyone else's. Ours is the first raw event that bears the sequence number of the request that
 * made it. A pointer warp makes no raw event, so the pointer's place is compared too.
 */
export class X11Presence implements Presence {
  readonly limits: string[] = [];
  private readonly readClock: Lazy<() => Promise<InputClock>>;
  private readonly chords: ChordWatch[] = [];
  private readonly claims = new Map<number, { type: number; detail: number }>();
  private acting = false;
  private disturbed = false;
  /** Where the pointer may be, oldest first: it lags behind our moves while a window manager holds back a click. */
  private trail: Point[] = [];
  private focused: number | undefined;

  constructor(private readonly display: Display) {
    this.readClock = new Lazy(() => readClock(display.x, display.extensions));
    display.x.onEvent((event) => event.code === EventCode.Generic && this.hear(event));
  }

  async clock(): Promise<InputClock> {
    return (await this.readClock.get())();
  }

  async interrupted(): Promise<boolean> {
    if (this.acting) await this.expect((await queryPointer(this.display.x)).point);
    return this.disturbed;
  }

  async onChord(chord: Chord, listener: () => void): Promise<void> {
    const { x, extensions } = this.display;
    this.chords.push(new ChordWatch(new Xkb(x, extensions), chord, listener));
    this.select();
    await x.sync();
  }

  async begin(): Promise<void> {
    this.acting = true;
    this.disturbed = false;
    this.claims.clear();
    this.select();
    const [{ point }, { active }] = await Promise.all([queryPointer(this.display.x), this.display.windows.current()]);
    this.trail = [point];
    this.focused = active?.top.hwnd;
  }

  end(): void {
    this.acting = false;
    this.select();
  }

  /** Notes that the request with this sequence number makes an event of ours. */
  claim(sequence: number, type: Fake, detail: number): number {
    this.claims.set(sequence, { type, detail });
    return sequence;
  }

  /** Looks just before our move, which would hide a warp, and just after, since a grab may confine the pointer. */
  async moving(to: Point, move: () => void): Promise<Pointer> {
    const { x } = this.display;
    const before = queryPointer(x);
    move();
    const [{ point: from }, reached] = await Promise.all([before, queryPointer(x)]);
    await this.expect(from);
    this.trail.push(reached.point, to);
    return reached;
  }

  private async expect(point: Point): Promise<void> {
    const index = this.trail.findIndex(({ x, y }) => x === point.x && y === point.y);
    if (index >= 0) this.trail.splice(0, index);
    else if (await this.followedFocus(point)) this.trail = [point];
    else this.disturbed = true;
  }

  /** Tiling window managers put the pointer in the middle of a window when they focus it. */
  private async followedFocus(point: Point): Promise<boolean> {
    const { active } = await this.display.windows.current();
    if (!active || active.top.hwnd === this.focused) return false;
    const middles = [active.client, active.frame].map(({ rect }) => centerOf(rect));
    return middles.some(({ x, y }) => Math.hypot(x - point.x, y - point.y) <= 2);
  }

  /** Between actions only keys are heard, and only for a chord, so that a moving pointer costs nothing. */
  private select(): void {
    const { x, extensions } = this.display;
    const mask = this.acting ? rawInput : this.chords.length > 0 ? rawKeys : 0;
    x.send(extensions.get('XInputExtension').opcode, selectEvents, pack('I Hxx HH I', x.root, 1, allDevices, 1, mask));
  }

  private hear({ sequence, bytes }: XEvent): void {
    const [device, source] = [bytes.readUInt16LE(10), bytes.readUInt16LE(20)];
    // Each event comes again from the master device: late, if a window manager has frozen that one.
    if (device !== source) return;
    const [type, detail] = [bytes.readUInt16LE(8) - rawOffset, bytes.readUInt32LE(16)];
    const claim = this.claims.get(sequence);
    const ours = claim?.type === type && claim.detail === detail;
    if (ours) this.claims.delete(sequence);
    else if (this.acting) this.disturbed = true;
    if (type !== Fake.keyDown && type !== Fake.keyUp) return;
    for (const chord of this.chords) chord.hear({ device, keycode: detail, down: type === Fake.keyDown, ours });
  }
}
