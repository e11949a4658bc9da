// A display and a server for one program.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Point, Rect } from '../src/desktop/geometry.js';
import { automation, bin, connect } from '../test/support/client.js';
import { startDisplay } from '../test/support/display.js';

export type Rig = Awaited<ReturnType<typeof startRig>>;

const xtestPointer = 'Virtual core XTEST pointer';

/** `files` are written into the home folder, by their paths in it. The programs inherit `env`. */
export async function startRig(files: Record<string, string>, { scale = 1, env = {} } = {}) {
  const [width, height] = [1400 * scale, 1000 * scale];
  const display = await startDisplay({ size: `${width}x${height}` });
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(display.folder, path)), { recursive: true });
    writeFileSync(join(display.folder, path), content);
  }
  // The programs inherit the server's network namespace, which has no interface that is up.
  const offline = ['unshare', ...(process.getuid!() === 0 ? [] : ['--map-current-user']), '--net'];
  const agent = await connect({
    // Java takes its home folder from the user database.
    env: { ...display.env, ...env, JAVA_TOOL_OPTIONS: `-Duser.home=${display.folder}` },
    command: [...offline, process.execPath, bin],
    flags: [...automation, '--image-size', 'full', '--image-format', 'png'],
  });
  const xdotool = (...args: string[]): Promise<string> => display.run('xdotool', ...args);
  const numbersIn = (text: string, name: string): number[] =>
    [...text.matchAll(new RegExp(`^${name}=(-?\\d+)`, 'gm'))].map((match) => Number(match[1]));

  async function pointer(): Promise<Point> {
    const shell = await xdotool('getmouselocation', '--shell');
    return { x: numbersIn(shell, 'X')[0], y: numbersIn(shell, 'Y')[0] };
  }

  /** All that the X server shows, pop-ups included, by window id. */
  async function surfaces(): Promise<Map<number, Rect>> {
    const search = ['search', '--onlyvisible', '--maxdepth', '1', '--name', ''];
    // It fails when a window closes under it.
    const shell = await xdotool(...search, 'getwindowgeometry', '--shell', '%@').catch(() => '');
    const [ids, x, y, w, h] = ['WINDOW', 'X', 'Y', 'WIDTH', 'HEIGHT'].map((name) => numbersIn(shell, name));
    const all = ids.map((id, at) => [id, { x: x[at], y: y[at], w: w[at], h: h[at] }] as const);
    return new Map(all.filter(([, rect]) => rect.w > 10 && rect.h > 10));
  }

  /** Runs `work` while the X server drops every press of the left button, so that a click only shows where it aims. */
  async function withoutPresses<T>(work: () => Promise<T>): Promise<T> {
    await display.run('xinput', 'set-button-map', xtestPointer, '0');
    try {
      return await work();
    } finally {
      await display.run('xinput', 'set-button-map', xtestPointer, '1');
    }
  }

  return {
    agent,
    home: display.folder,
    pointer,
    surfaces,
    withoutPresses,
    escape: () => xdotool('key', 'Escape'),
    /** Moves the pointer to where it raises no tooltip. */
    park: () => xdotool('mousemove', `${width - 1}`, `${height - 1}`),
    async stop() {
      await agent.close();
      await display.stop();
    },
  };
}
