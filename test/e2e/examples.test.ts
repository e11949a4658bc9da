import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { pages } from '../../scripts/reference.js';
import { bin } from '../support/client.js';
import { startDisplay, type Display } from '../support/display.js';
import { pixelsOf } from '../support/pictures.js';
import { openProbe } from '../support/probe.js';

const root = join(import.meta.dirname, '../..');
let display: Display;

beforeAll(async () => {
  display = await startDisplay({ size: '640x480' });
  mkdirSync(join(display.folder, 'bin'));
  symlinkSync(bin, join(display.folder, 'bin/glasshand'));
});
afterAll(() => display.stop());

async function run(command: string, ...args: string[]) {
  const { folder } = display;
  const own = {
    GLASSHAND_HOME: join(folder, 'home'),
    GLASSHAND_NO_INDEX: '1',
    GLASSHAND_SHELL_IDLE_MS: '15000',
    TMPDIR: folder,
  };
  const env = { ...display.env, ...own, PATH: `${folder}/bin:${process.env.PATH}` };
  return (await promisify(execFile)(command, args, { cwd: root, env })).stdout;
}

test('the demo replays its job, and ends with the path of an annotated screenshot', async () => {
  const [flow, , , path] = (await run(process.execPath, 'examples/demo.mjs')).trim().split('\n').slice(-4);
  expect(readFileSync(flow, 'utf8')).toContain('path: ${file}');
  expect(readFileSync(join(flow, '../../again.txt'), 'utf8')).toBe('No model typed this. 再见');
  expect((await pixelsOf(path)).data.includes(Buffer.from('0a84ff0a84ff0a84ff', 'hex'))).toBe(true);
});

test('the library example runs', async () => {
  expect(await run(process.execPath, 'examples/library.mjs')).toMatch(
    /typed: confirmed\ncaptured: image\/png.*\nrefused: invalid_argument/,
  );
});

test('a script that never closes the library still ends', async () => {
  const script = `import { open } from 'glasshand';
    const hand = await open({});
    console.log((await hand.call('get_presence_state')).value.mode);`;
  const probe = await openProbe(display);
  onTestFinished(probe.close);
  expect(await run(process.execPath, '--input-type=module', '-e', script)).toBe('standard\n');
});

test('the shell example runs', async () => {
  const picture = join(display.folder, 'hello.png');
  expect(await run('sh', 'examples/shell.sh', picture)).toContain('"value":"Hello 你好"');
  expect(await pixelsOf(picture)).toMatchObject({ width: 1280, height: 720 });
});

test('the generated reference is current', () => {
  for (const { page, current, fresh } of pages()) expect(current, `${page} is stale: run npm run docs`).toBe(fresh);
});

test('server.json describes this package', () => {
  const read = (file: string) => JSON.parse(readFileSync(join(root, file), 'utf8'));
  const { name, mcpName, version, description } = read('package.json');
  expect(read('server.json')).toMatchObject({
    name: mcpName,
    version,
    description,
    packages: [{ identifier: name, version }],
  });
});
