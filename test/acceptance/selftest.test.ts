// `glasshand selftest` on X11, with the real programs.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runCli } from '../support/client.js';
import { startDisplay } from '../support/display.js';
import { openProbe } from '../support/probe.js';

test('every job holds, and no other window is in the report', { timeout: 400_000 }, async () => {
  const display = await startDisplay();
  onTestFinished(() => display.stop());
  const bystander = await openProbe(display, { title: 'My diary' });
  const [report, browser] = ['report.json', 'chromium'].map((name) => join(display.folder, name));
  // Chromium refuses to run as root with its sandbox.
  writeFileSync(browser, '#!/bin/sh\nexec /usr/bin/chromium --no-sandbox "$@"\n', { mode: 0o755 });
  const env = { ...display.env, GLASSHAND_HOME: display.folder, PATH: `${display.folder}:${process.env.PATH}` };
  const { code, stdout } = await runCli(['selftest', '--yes', '--out', report], env);
  expect(code, stdout).toBe(0);
  expect(stdout).not.toContain('skipped');
  const text = readFileSync(report, 'utf8');
  expect(JSON.parse(text).records).toHaveLength(5);
  expect([text.includes('My diary'), bystander.text()]).toEqual([false, '']);
});
