// What a back end has to bring to the shared suite, and what the suite's parts share.
import { expect, vi } from 'vitest';
import { automation, type Agent } from '../support/client.js';
import { read, type Pixels } from '../support/pictures.js';
import type { Probe } from '../support/probe.js';

export interface Point {
  x: number;
  y: number;
}

/** A running desktop, with a first screen of at least 1280×720. */
export interface Rig {
  /** Starts a server on it with these flags, and `--json`. */
  connect(flags: string[]): Promise<Agent>;
  /** Opens a program that looks and speaks as `test/fixtures/probe.py` does. */
  openProbe(options: { title: string; colour: string }): Promise<Probe>;
  /** Input from outside glasshand. Needed unless `yields` is false. */
  user?: {
    /** Presses and releases a key that types nothing. */
    pressKey(): Promise<unknown>;
    movePointer(to: Point): Promise<unknown>;
  };
  stop(): Promise<unknown>;
}

/** What a back end may declare that it cannot do. It then has to say `unsupported`, and the suite checks that it does. */
export type Ability =
  'capture' | 'covered capture' | 'minimized capture' | 'minimize' | 'maximize' | 'place' | 'clipboard';

export interface Backend {
  start(): Promise<Rig>;
  unsupported?: Ability[];
  /** False where the user's input cannot be seen, or cannot be played. */
  yields?: boolean;
}

export type Stage = Awaited<ReturnType<typeof setStage>>;

/** One agent and two probes, which all tests of a back end share. */
export async function setStage(rig: Rig, lacks: (ability: Ability) => boolean) {
  const agent = await rig.connect([...automation, '--image-size', 'full', '--image-format', 'png']);
  const other = await rig.openProbe({ title: 'Other probe', colour: 'abcdef' });
  const probe = await rig.openProbe({ title: 'Probe ü中', colour: '123456' });

  async function windowOf({ title }: { title: string }) {
    const { windows } = await agent.call('list_visible_windows', { includeMinimized: true });
    return windows.find((window: { title: string }) => window.title === title);
  }

  async function capture(tool: string, args: Record<string, unknown> = {}) {
    const { value, text, picture } = await agent.attempt(tool, args);
    if (!picture) throw new Error(`${tool} gave no picture: ${text}`);
    const pixels = await read(picture);
    const scale = pixels.width / value.rect.w;
    /** Of a desktop point, as RRGGBB. */
    const colourAt = ({ x, y }: Point) =>
      hexAt(pixels, Math.floor((x - value.rect.x) * scale), Math.floor((y - value.rect.y) * scale));
    return { ...value, pixels, scale, colourAt };
  }

  /** The pad is found by its red, since title bars differ. */
  async function cornerInPixels(target: Probe) {
    let corner!: Point;
    await expect
      .poll(async () => {
        const { pixels, rect, scale } = await capture('screenshot_window', { title: target.title });
        const index = pixels.data.indexOf(Buffer.alloc(300, 'ff0000', 'hex')) / 3;
        const [x, y] = [index % pixels.width, Math.floor(index / pixels.width)];
        corner = { x: rect.x + Math.round(x / scale), y: rect.y + Math.round(y / scale) };
        return index >= 0;
      })
      .toBe(true);
    return corner;
  }

  /** The user points at the pad, and the probe says where that is. */
  async function cornerByPointer(target: Probe) {
    const { rect } = await windowOf(target);
    const point = { x: rect.x + 10, y: rect.y + 100 };
    const lastMotion = () => target.received('motion').at(-1);
    await target.reset();
    await rig.user!.movePointer({ x: point.x + 9, y: point.y });
    await rig.user!.movePointer({ x: point.x + 8, y: point.y });
    await rig.user!.movePointer(point);
    await vi.waitUntil(() => target.received('motion').some(({ x }) => x === lastMotion()!.x + 8), 15_000);
    const { x, y } = lastMotion()!;
    await target.reset();
    return { x: point.x - x, y: point.y - y };
  }

  /** Gives the way from a point of the probe's pad to the desktop. */
  async function padOf(target: Probe) {
    const corner = await (lacks('capture') ? cornerByPointer : cornerInPixels)(target);
    return (x: number, y: number) => ({ x: corner.x + x, y: corner.y + y });
  }

  async function focus(target: Probe) {
    await agent.call('activate_window', { title: target.title, observe: 'none' });
    await target.reset();
  }

  for (const each of [other, probe]) await vi.waitUntil(() => windowOf(each), { timeout: 30_000 });
  return { rig, agent, probe, other, windowOf, capture, padOf, focus };
}

function hexAt({ data, width }: Pixels, x: number, y: number) {
  return data.toString('hex', (y * width + x) * 3, (y * width + x + 1) * 3);
}
