import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { bin } from '../support/client.js';
import { removeFolder } from '../support/remove.js';

function selftest(input: string, ...args: string[]) {
  const cwd = mkdtempSync(join(tmpdir(), 'glasshand-home-'));
  onTestFinished(() => removeFolder(cwd));
  const options = { cwd, input, env: { GLASSHAND_HOME: cwd }, encoding: 'utf8' } as const;
  const { status, stderr } = spawnSync(process.execPath, [bin, 'selftest', '--desktop', 'virtual', ...args], options);
  return { status, stderr, files: readdirSync(cwd) };
}

test.for(['', '\n', 'no\n'])('selftest does nothing after the answer %j', (answer) => {
  expect(selftest(answer)).toEqual({
    status: 1,
    stderr: expect.stringMatching(/Go on\?.*Nothing was done/),
    files: [],
  });
});

test('selftest does not begin if its report could not be written', () => {
  const refused = { status: 2, stderr: expect.stringContaining('cannot be written'), files: [] };
  expect(selftest('y\n', '--out', 'no/such/folder')).toEqual(refused);
});
