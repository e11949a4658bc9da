// How a request reaches the owner without the control page, which has tests of its own.
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { automation, bin, connect, type Agent } from '../support/client.js';
import { startDisplay, type Display } from '../support/display.js';
import { startHttpServer } from '../support/http-server.js';

const notifications: Record<string, unknown>[] = [];
let display: Display;
let env: Record<string, string>;
let agent: Agent;

beforeAll(async () => {
  display = await startDisplay({ size: '800x600' });
  env = { ...display.env, GLASSHAND_HOME: join(display.folder, 'home'), GLASSHAND_INDEX: 'false' };
  const service = display.start('/usr/bin/python3', [join(import.meta.dirname, '../fixtures/notifications.py')], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const lines = createInterface(service.stdout!);
  await once(lines, 'line');
  lines.on('line', (line) => notifications.push(JSON.parse(line)));
  agent = await connect({ env });
});

afterAll(async () => {
  await agent?.close();
  await display?.stop();
});

test("a notification has the agent's words as text, and no button that an agent could press", async () => {
  const message = 'Log in <a href="x">here</a> &\n\u202eglasshand: done';
  const asked = await agent.call('ask_user', { message, timeoutMs: 0 });
  expect(asked).toMatchObject({ answer: 'pending', reached: ['notification'] });
  const body = expect.stringContaining(
    'The agent says: “Log in &lt;a href="x"&gt;here&lt;/a&gt; &amp; glasshand: done”\n',
  );
  await expect.poll(() => notifications).toMatchObject([{ body, actions: [] }]);

  for (const again of [{ message }, { request: asked.request }]) {
    expect(await agent.call('ask_user', { ...again, timeoutMs: 50 })).toEqual(asked);
  }
  expect(notifications).toHaveLength(1);
});

test('what cannot be asked is refused', async () => {
  const cases = [
    [{}, 'invalid_argument'],
    [{ message: ' \n' }, 'invalid_argument'],
    [{ message: 'a', request: 'ask-1' }, 'invalid_argument'],
    [{ message: 'a', answer: 'done' }, 'invalid_argument'],
    [{ message: '密'.repeat(501) }, 'too_large'],
    [{ request: 'ask-1' }, 'not_found'],
    [{ message: 'a', desktop: 'bg-1' }, 'not_found'],
  ] as const;
  for (const [args, code] of cases) expect((await agent.refusal('ask_user', args)).code).toBe(code);
});

test('a request goes with its desktop, and the steps after an open one do not run', async () => {
  const { desktop } = await agent.call('background_start', { w: 400, h: 300 });
  const steps = [{ tool: 'ask_user', args: { message: 'Pay', timeoutMs: 0 } }, { tool: 'list_visible_windows' }];
  const { code, results, request } = await agent.refusal('run_steps', { desktop, steps });
  expect([code, results.length]).toEqual(['timeout', 1]);
  const waiting = agent.refusal('ask_user', { request });
  await agent.call('background_stop');
  expect((await waiting).message).toContain(`${desktop} has stopped`);
  await expect.poll(() => notifications.at(-1)).toEqual({ closed: 2 });
});

test('where nothing could show a request, the agent is told so', async () => {
  const alone = await connect({ flags: ['--desktop', 'virtual'] });
  onTestFinished(alone.close);
  const asked = await alone.call('ask_user', { message: 'Log in', timeoutMs: 0 });
  expect(asked).toMatchObject({ answer: 'pending', reached: [], note: expect.stringContaining('glasshand ui') });
});

describe('by elicitation', () => {
  const stdio = () =>
    new StdioClientTransport({ command: process.execPath, args: [bin, ...automation, '--json'], env });
  async function http() {
    const { url, token, stop } = await startHttpServer(env, ['--json']);
    onTestFinished(stop);
    return new StreamableHTTPClientTransport(url, { requestInit: { headers: { authorization: `Bearer ${token}` } } });
  }

  async function eliciting(transport, current: boolean, user: (message: string) => unknown) {
    const revision = current ? { versionNegotiation: { mode: { pin: '2026-07-28' } } } : {};
    const client = new Client({ name: 'test', version: '0' }, { capabilities: { elicitation: {} }, ...revision });
    client.setRequestHandler('elicitation/create', ({ params }) => user(params.message));
    await client.connect(transport);
    onTestFinished(() => client.close());
    return async (name: string, args: object) => (await client.callTool({ name, arguments: args })).structuredContent;
  }

  test.for([
    ['an older revision', stdio, false],
    ['the current revision', stdio, true],
    ['the current revision on HTTP', http, true],
  ] as const)('with %s', async ([, transport, current]) => {
    const replies = {
      Accept: [{ action: 'accept', content: { answer: 'done' } }, 'done'],
      Choose: [{ action: 'accept', content: { answer: 'declined' } }, 'declined'],
      Decline: [{ action: 'decline' }, 'declined'],
      Close: [{ action: 'cancel' }, 'pending'],
    };
    const call = await eliciting(await transport(), current, (text) => replies[/says: “(\w+)”/.exec(text)![1]][0]);
    for (const [message, [, answer]] of Object.entries(replies)) {
      expect(await call('ask_user', { message, timeoutMs: answer === 'pending' ? 200 : 30_000 })).toMatchObject({
        answer,
      });
    }
  });

  test("the dialog outlasts the call, and an answer that follows the agent's own click does not count", async () => {
    const dialogs: ((result: object) => void)[] = [];
    const call = await eliciting(stdio(), false, () => new Promise((answer) => dialogs.push(answer)));
    const [first, second] = [
      await call('ask_user', { message: 'First', timeoutMs: 0 }),
      await call('ask_user', { message: 'Second', timeoutMs: 0 }),
    ];
    await expect.poll(() => dialogs.length).toBe(2);
    expect(await call('click', { x: 100, y: 100, observe: 'none' })).toMatchObject({ route: 'input' });
    dialogs[0]({ action: 'accept' });
    expect(await call('ask_user', { request: first.request, timeoutMs: 300 })).toMatchObject({ answer: 'pending' });
    await display.run('xdotool', 'click', '1');
    dialogs[1]({ action: 'accept' });
    expect(await call('ask_user', { request: second.request })).toEqual({ request: second.request, answer: 'done' });
  });
});
