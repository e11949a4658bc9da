// What belongs to one caller does not reach another: its marks, its focus, its environment.
import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { automation, runCli } from '../support/client.js';
import { startDisplay, type Display } from '../support/display.js';
import { startHttpServer } from '../support/http-server.js';
import { openSubject, type Subject } from '../support/subject.js';

let display: Display, mine: Subject, theirs: Subject;
let env: Record<string, string>;
let http: Awaited<ReturnType<typeof startHttpServer>>;

beforeAll(async () => {
  display = await startDisplay({ size: '900x600' });
  [mine, theirs] = [await openSubject(display, 'Mine', 20, 20), await openSubject(display, 'Theirs', 450, 20)];
  env = { ...display.env, GLASSHAND_HOME: join(display.folder, 'home'), GLASSHAND_NO_INDEX: '1' };
  http = await startHttpServer(env, [...automation, '--json']);
});
afterAll(async () => {
  await http?.stop();
  await display?.stop();
});

const current = { versionNegotiation: { mode: { pin: '2026-07-28' } } } as const;

async function client(name: string, options: object, query = '') {
  const made = new Client({ name, version: '0' }, options);
  const requestInit = { headers: { authorization: `Bearer ${http.token}` } };
  await made.connect(new StreamableHTTPClientTransport(new URL(query, http.url), { requestInit }));
  onTestFinished(() => made.close());
  return async (tool: string, args = {}) =>
    (await made.callTool({ name: tool, arguments: args })).structuredContent as Record<string, never>;
}

/** Calls from a program in a session of its own, with nothing in the requests to tell it by. */
const inOwnSession = () => {
  const code = `
    for await (const line of (await import('node:readline')).createInterface(process.stdin)) {
      const headers = { authorization: 'Bearer ${http.token}', 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
      const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: JSON.parse(line) });
      console.log(/\\{.*/.exec(await (await fetch('${http.url}', { method: 'POST', headers, body })).text())[0]);
    }`;
  const child = display.start(process.execPath, ['--input-type=module', '-e', code], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const lines = createInterface(child.stdout!)[Symbol.asyncIterator]();
  return async (name: string, args = {}) => {
    child.stdin!.write(`${JSON.stringify({ name, arguments: args })}\n`);
    return JSON.parse((await lines.next()).value).result.structuredContent;
  };
};

describe.each([
  ['by their session ids', () => Promise.all([client('same', {}), client('same', {})])],
  ['by their names', () => Promise.all([client('a', current), client('b', current)])],
  [
    'by their addresses',
    () => Promise.all([client('same', current, '?client=a'), client('same', current, '?client=b')]),
  ],
  ['by their processes', async () => [inOwnSession(), inOwnSession()]],
])('two HTTP clients that differ %s', (_, open) => {
  test('have their own marks and their own focus', async () => {
    const [a, b] = await open();
    for (const subject of [mine, theirs]) await subject.tell('reset');
    const { marks } = await a('screenshot_with_marks', { hwnd: mine.hwnd, source: 'elements' });
    await b('screenshot_with_marks', { hwnd: theirs.hwnd, source: 'elements' });
    const { mark } = marks.find(({ name }) => name === 'Notes');
    await a('click_mark', { mark, observe: 'none' });
    expect([(await mine.tell('state')).events, (await theirs.tell('state')).events]).toEqual([['button-press'], []]);

    await b('click_mark', { mark, observe: 'none' });
    expect((await a('type_text', { text: 'from A' })).error.code).toBe('focus_changed');
    expect((await a('window_control', { action: 'close' })).error.code).toBe('focus_changed');
    await b('type_text', { text: 'B', observe: 'none' });
    await a('type_text', { text: 'A', hwnd: mine.hwnd, observe: 'none' });
    expect([(await mine.tell('state')).notes, (await theirs.tell('state')).notes]).toEqual(['A', 'B']);

    await b('click_text', { hwnd: mine.hwnd, text: 'Source', observe: 'none' });
    expect((await a('type_text', { text: 'into another field' })).error.code).toBe('focus_changed');
  });
});

test("a program launched from the shell gets that shell's environment, and its desktop's display", async () => {
  const [bin, seen] = [join(display.folder, 'bin'), join(display.folder, 'seen')];
  mkdirSync(bin);
  writeFileSync(join(bin, 'tool'), `#!/bin/sh\necho "$STAGE [$OLD] $DISPLAY" > ${seen}; exit 1\n`);
  chmodSync(join(bin, 'tool'), 0o755);
  const shell = { ...env, GLASSHAND_SHELL_IDLE_MS: '10000' };
  await runCli(['call', 'background_start', '{"w":640,"h":480}', ...automation], {
    ...shell,
    STAGE: 'production',
    OLD: 'old',
  });
  onTestFinished(async () => void (await runCli(['call', 'background_stop'], shell)));
  const launch = async (tool: string) => {
    await runCli(['call', tool, '{"app":"tool"}', ...automation], {
      ...shell,
      STAGE: 'test',
      PATH: `${bin}:${env.PATH}`,
    });
    return existsSync(seen) && readFileSync(seen, 'utf8');
  };
  expect(await launch('launch_app')).toBe(`test [] ${env.DISPLAY}\n`);
  expect(await launch('background_launch')).toMatch(new RegExp(`^test \\[\\] (?!${env.DISPLAY}\n):\\d+\n`));
});
