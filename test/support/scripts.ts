import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { endGroup, type Display } from './display.js';

/** Runs a Python program from `fixtures/`. `printed` fills with its lines. */
export function runFixture(display: Display, file: string, args: string[] = [], env: Record<string, string> = {}) {
  const path = join(import.meta.dirname, '../fixtures', file);
  const child = display.start('/usr/bin/python3', [path, ...args], { env, stdio: ['ignore', 'pipe', 'ignore'] });
  const printed: string[] = [];
  createInterface(child.stdout!).on('line', (line) => printed.push(line));
  return { printed, stop: () => endGroup(child) };
}
