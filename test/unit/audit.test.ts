import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { AuditLog } from '../../src/safety/audit.js';
import { MasterSwitch } from '../../src/safety/master-switch.js';

let folder: string;
beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'glasshand-state-'))));
afterEach(() => rmSync(folder, { recursive: true }));

test('the audit log is bounded, and keeps the newest entries', () => {
  const log = new AuditLog(folder);
  const args = { args: Array(20).fill('x'.repeat(500)) };
  for (let ms = 0; ms < 3000; ms++) log.append({ tool: 'launch_app', args, result: 'ok', ms });
  const bytes = readdirSync(folder).reduce((sum, file) => sum + statSync(join(folder, file)).size, 0);
  expect(bytes).toBeLessThan(4_100_000);
  expect(log.recent(400).map(({ ms }) => ms)).toEqual(Array.from({ length: 400 }, (_, back) => 2999 - back));
});

test('a switch that cannot be read counts as stopped', () => {
  const masterSwitch = new MasterSwitch(folder);
  expect(masterSwitch.state(masterSwitch.lastDisarm).armed).toBe(true);
  writeFileSync(join(folder, 'switch.json'), '{"armedUn');
  expect(masterSwitch.state(masterSwitch.lastDisarm)).toEqual({ armed: false, stopped: true });
  masterSwitch.arm();
  expect(masterSwitch.state().armed).toBe(true);
});
