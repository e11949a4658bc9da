// test/fixtures/subject.py: a form that plays a protected program, on the user's desktop or a background one.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { vi } from 'vitest';
import { endGroup, type Display } from './display.js';

export const python = '/usr/bin/python3';
const script = join(import.meta.dirname, '../fixtures/subject.py');

export type Subject = Awaited<ReturnType<typeof attach>>;

export interface Received {
  hwnd: number;
  active: boolean;
  /** Key and button presses, turns of the wheel, drops, requests to close, and answers to its dialogs. */
  events: string[];
  /** How often what it copied was fetched. */
  fetched: number;
  notes: string;
  password: string;
  selected: boolean;
  scrolled: boolean;
  place: number[];
  minimized: boolean;
}

/** The arguments for Python, and the way to reach the program that is started with them. */
export function planSubject(display: Display, title: string, x: number, y: number) {
  const path = join(display.folder, randomUUID().slice(0, 8));
  return { args: [script, path, title, String(x), String(y)], attach: () => attach(path) };
}

export async function openSubject(display: Display, title: string, x: number, y: number) {
  const plan = planSubject(display, title, x, y);
  const child = display.start(python, plan.args);
  return { ...(await plan.attach()), pid: child.pid!, stop: () => endGroup(child) };
}

async function attach(path: string) {
  const dial = async () => {
    const socket = connect(path);
    await once(socket, 'connect');
    return socket;
  };
  const socket = (await vi.waitFor(dial, { timeout: 60_000, interval: 25 })).on('error', () => undefined);
  const lines = createInterface(socket).on('error', () => undefined);
  const answers = lines[Symbol.asyncIterator]();

  /** It takes in all input that was sent before, and only then answers. */
  async function tell(...command: unknown[]): Promise<Received> {
    socket.write(`${JSON.stringify(command)}\n`);
    return JSON.parse((await answers.next()).value);
  }

  const { hwnd } = await tell('state');
  return {
    hwnd,
    tell,
    /** The app lists know a program by its window class too. */
    become: (name: string) => tell('xdotool', 'set_window', '--class', name, 'HWND'),
    async activate() {
      if (!(await tell('state')).active) await tell('xdotool', 'windowactivate', 'HWND');
      await vi.waitUntil(async () => (await tell('state')).active, { timeout: 15_000, interval: 5 });
    },
  };
}
