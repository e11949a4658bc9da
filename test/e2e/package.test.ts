// The package as a new user gets it, outside the checkout, and as the protocol's own checkers see it.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { cachedPackages } from '../support/cached-packages.js';
import { bin, connect } from '../support/client.js';
import { toolNames } from '../support/contract-tools.js';
import { startDisplay, type Display } from '../support/display.js';
import { startHttpServer } from '../support/http-server.js';
import { openProbe, type Probe } from '../support/probe.js';
import { acceptanceTest } from '../support/repeats.js';

const root = join(import.meta.dirname, '../..');
// npm unpacks every dependency and builds twice, which takes minutes on a busy machine.
const slow = { timeout: 900_000 };
let display: Display;
let probe: Probe;
let source: string;
let checkers: string;
let node24: string;

/** Without what `npm test` itself tells its children about this checkout. */
const userEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_config_local_prefix|NODE_ENV)$/.test(name)),
);
userEnv.npm_config_prefer_offline = 'true';
const run = async (cwd: string, command: string, ...args: string[]) =>
  (await promisify(execFile)(command, args, { cwd, env: userEnv })).stdout;

beforeAll(async () => {
  display = await startDisplay({ size: '800x600' });
  probe = await openProbe(display);
  // A copy, because packing builds anew, and the other tests are using dist/.
  source = join(display.folder, 'source');
  const files = (await run(root, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')).split('\0');
  for (const file of files) if (file && existsSync(join(root, file))) cpSync(join(root, file), join(source, file));
  await run(source, 'git', 'init');
  await run(source, 'git', 'add', '.');
  await run(source, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '-m', 'test');

  const node = `node-linux-${process.arch}`;
  checkers = await cachedPackages('checkers', {
    [node]: '24',
    '@modelcontextprotocol/inspector': '2.12.0',
    '@modelcontextprotocol/conformance': '0.1.16',
  });
  node24 = join(checkers, node, 'bin/node');
}, slow.timeout);
afterAll(() => display.stop());

async function installed(name: string, ...args: string[]) {
  const folder = join(display.folder, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
  await run(folder, 'npm', 'install', ...args);
  return folder;
}

async function capturesReadsAndClicks(folder: string) {
  for (const node of [process.execPath, node24]) {
    const env = { ...display.env, PATH: `${dirname(node)}:${process.env.PATH}` };
    const agent = await connect({ env, command: [join(folder, 'node_modules/.bin/glasshand')] });
    try {
      await probe.reset();
      await agent.call('type_text', { text: 'Installed 安装完成', title: 'probe' });
      let id: number;
      const shown = async () => {
        ({ id } = await agent.call('screenshot_window', { title: 'probe' }));
        return (await agent.call('get_shot_ocr_text', { id })).text;
      };
      // The program paints some time after it has the text.
      await expect.poll(shown, { timeout: 60_000 }).toMatch(/安装完/);
      const annotations = [{ type: 'text', x: 9, y: 9, text: '你好' }];
      expect((await agent.call('annotate_image', { id, annotations })).sourceId).toBe(id);
      await agent.call('click', { shot: id, x: 30, y: 40, observe: 'none' });
      await expect.poll(() => probe.received('button')).toMatchObject([{ x: 30, y: 40 }, { down: false }]);
    } finally {
      await agent.close();
    }
  }
}

acceptanceTest(
  'the tarball works without install scripts on Node 20 and 24, holds only what runs, and is typed',
  slow,
  async () => {
    const tarball = (await run(source, 'npm', 'pack', '--silent')).trim().split('\n').at(-1)!;
    const folder = await installed('from-tarball', '--ignore-scripts', join(source, tarball));
    await capturesReadsAndClicks(folder);

    const contents = readdirSync(join(folder, 'node_modules/glasshand'), { recursive: true }).map(String);
    expect(contents).toEqual(
      expect.arrayContaining(['LICENSE', 'THIRD-PARTY-NOTICES.md', 'dist/bundled-licences.txt']),
    );
    expect(
      contents.filter(
        (file) =>
          !/^(dist|glasshand\.desktop|gnome-extension|kwin-script|LICENSE|README|SKILL|THIRD-PARTY|package\.json)/.test(
            file,
          ),
      ),
    ).toEqual([]);

    cpSync(join(root, 'test/fixtures/typed-library.ts'), join(folder, 'check.ts'));
    const flags = [
      '--noEmit',
      '--strict',
      '--module',
      'nodenext',
      '--types',
      'node',
      '--typeRoots',
      join(root, 'node_modules/@types'),
    ];
    await expect(
      run(folder, join(root, 'node_modules/.bin/tsc'), ...flags, 'check.ts').catch(({ stdout }) => stdout),
    ).resolves.toBe('');
  },
);

acceptanceTest('an install from a git URL works on Node 20 and 24', slow, async () => {
  await capturesReadsAndClicks(await installed('from-git', `git+file://${source}`));
});

test("the Inspector's strict schema check is clean", async () => {
  const args = [join(checkers, '.bin/mcp-inspector'), '--cli', node24, bin, '--method', 'tools/list', '--strict'];
  const { stdout, stderr } = await promisify(execFile)(node24, args, { env: display.env, cwd: display.folder });
  expect([JSON.parse(stdout).tools.length, stderr]).toEqual([toolNames.length, '']);
});

test('the conformance scenarios for a tools-only server pass', slow, async () => {
  const http = await startHttpServer({ ...display.env, GLASSHAND_HOME: join(display.folder, 'home') });
  // The suite cannot send a token, so this adds it and passes all else on as it is.
  const proxy = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${http.token}` };
    const onward = request(http.url, { method: incoming.method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode!, answer.headers)),
    );
    incoming.pipe(onward.on('error', () => outgoing.destroy()));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  try {
    // Its other scenarios need prompts, resources, logging, or tools of its own with fixed names.
    for (const scenario of [
      'server-initialize',
      'ping',
      'tools-list',
      'dns-rebinding-protection',
      'server-sse-multiple-streams',
    ]) {
      const args = ['server', '--url', `http://127.0.0.1:${proxy.address().port}/mcp`, '--scenario', scenario];
      expect(await run(display.folder, node24, join(checkers, '.bin/conformance'), ...args), scenario).toMatch(
        /Passed: ([1-9]\d*)\/\1, 0 failed/,
      );
    }
  } finally {
    proxy.close();
    await http.stop();
  }
});
