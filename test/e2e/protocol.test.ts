import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OldStdio } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as OldHttp } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { automation, bin, connect } from '../support/client.js';
import { startDisplay, type Display } from '../support/display.js';
import { startHttpServer } from '../support/http-server.js';
import { openProbe, type Probe } from '../support/probe.js';

let display: Display;
let probe: Probe;
let env: Record<string, string>;
let http: Awaited<ReturnType<typeof startHttpServer>>;

beforeAll(async () => {
  display = await startDisplay({ size: '800x600' });
  probe = await openProbe(display);
  env = { ...display.env, GLASSHAND_HOME: join(display.folder, 'home'), GLASSHAND_NO_INDEX: '1' };
  http = await startHttpServer(env, automation);
});
afterAll(async () => {
  await http.stop();
  await display.stop();
});

const info = { name: 'test', version: '0' };
const stdio = () => ({ command: process.execPath, args: [bin, ...automation], env });
const withToken = () => ({ requestInit: { headers: { authorization: `Bearer ${http.token}` } } });
const current = () => new Client(info, { versionNegotiation: { mode: { pin: '2026-07-28' } } });

test.each([
  ['1.x on stdio', () => [new OldClient(info), new OldStdio(stdio())]],
  ['1.x on HTTP', () => [new OldClient(info), new OldHttp(http.url, withToken())]],
  ['2.x with the current revision on stdio', () => [current(), new StdioClientTransport(stdio())]],
  [
    '2.x with the current revision on HTTP',
    () => [current(), new StreamableHTTPClientTransport(http.url, withToken())],
  ],
])('%s: lists, captures, reports progress and cancels', async (_, make) => {
  const [client, transport] = make();
  await client.connect(transport);
  const call = (name, args, options?) =>
    client instanceof OldClient
      ? client.callTool({ name, arguments: args }, undefined, options)
      : client.callTool({ name, arguments: args }, options);
  try {
    expect((await client.listTools()).tools).toHaveLength(68);
    expect(client.getInstructions()).toMatch(/Elements[^]*Text[^]*Marks[^]*Coordinates/);
    const shot = await call('screenshot_fullscreen', {});
    expect(shot.content).toMatchObject([
      { text: expect.stringMatching(/together with shot: \d+/) },
      { type: 'image', mimeType: 'image/png' },
    ]);
    expect(shot.structuredContent).toBeUndefined();

    const cancel = new AbortController();
    const { x, y } = { x: 200, y: 150 };
    const dragging = call(
      'drag',
      { x, y, toX: x + 200, toY: y, durationMs: 30_000 },
      { signal: cancel.signal, onprogress: () => probe.held().length > 0 && cancel.abort() },
    );
    await expect(dragging).rejects.toThrow();
    expect(cancel.signal.aborted).toBe(true);
    await expect.poll(probe.held).toEqual([]);
  } finally {
    await client.close();
  }
});

describe('tools/list', () => {
  async function toolsWith(flags: string[]) {
    const home = join(display.folder, 'untouched');
    const agent = await connect({ env: { GLASSHAND_HOME: home, DISPLAY: 'none' }, flags });
    const { tools } = await agent.client.listTools();
    await agent.close();
    expect(existsSync(home)).toBe(false);
    return tools;
  }

  test('needs no display, touches nothing, and is small and flat', async () => {
    const tools = await toolsWith([]);
    const text = JSON.stringify({ tools });
    expect(Buffer.byteLength(text)).toBeLessThan(40_000);
    expect(text).not.toMatch(/"(\$ref|anyOf|oneOf|allOf|prefixItems|outputSchema)"|"type":\[/);
    const check = (schema) => {
      if (schema.type === 'integer')
        expect([schema.minimum, schema.maximum].every((bound) => Math.abs(bound) <= 2 ** 32)).toBe(true);
      if (schema.type === 'array') check(schema.items);
      Object.values(schema.properties ?? {}).forEach(check);
    };
    for (const { inputSchema } of tools) check(inputSchema);
  });

  test('--tools narrows it', async () => {
    const core = await toolsWith(['--tools', 'core']);
    expect(core).toHaveLength(20);
    expect(Buffer.byteLength(JSON.stringify({ tools: core }))).toBeLessThan(14_000);
    expect((await toolsWith(['--tools', 'dialogs,extra'])).map(({ name }) => name).sort()).toEqual([
      'ask_user',
      'dismiss_dialog',
      'handle_file_dialog',
      'run_steps',
      'select_menu_item',
    ]);
  });
});

test('a request past 4 MB, or for a tool that is left out, is refused and the next one works', async () => {
  const agent = await connect({ env, flags: [...automation, '--tools', 'text,history,extra'] });
  expect((await agent.refusal('clipboard_set', { text: 'x'.repeat(12_000_000) })).code).toBe('too_large');
  expect((await agent.refusal('run_steps', { steps: [{ tool: 'click' }] })).hint).toMatch(/--tools/);
  expect((await agent.attempt('count_shots')).result.structuredContent).toEqual({ count: expect.any(Number) });
  await agent.close();
});

test('when the client vanishes in the middle of a drag, the server lets go and exits', async () => {
  const server = spawn(process.execPath, [bin, ...automation], { env });
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  server.stdin.write('no JSON\n');
  send({ id: 1, method: 'initialize', params: { protocolVersion: '2024-11-05', capabilities: {}, clientInfo: info } });
  send({
    id: 2,
    method: 'tools/call',
    params: { name: 'drag', arguments: { x: 200, y: 150, toX: 400, toY: 150, durationMs: 30_000 } },
  });
  await expect.poll(probe.held).toEqual(['left']);
  server.stdout.destroy();
  server.stdin.destroy();
  expect(await once(server, 'exit')).toEqual([0, null]);
  await expect.poll(probe.held).toEqual([]);
});

describe('HTTP', () => {
  async function statusWith(headers: Record<string, string>) {
    const json = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
    const sent = request(http.url, { method: 'POST', headers: { ...json, ...headers } });
    const [response] = await once(sent.end('{"jsonrpc":"2.0","id":1,"method":"tools/list"}'), 'response');
    return response.resume().statusCode;
  }

  test('needs the token, and a Host and Origin on loopback', async () => {
    const authorization = `Bearer ${http.token}`;
    expect(await statusWith({})).toBe(401);
    expect(await statusWith({ authorization: `${authorization}x` })).toBe(401);
    expect(await statusWith({ authorization, origin: 'http://localhost.example' })).toBe(403);
    expect(await statusWith({ authorization, origin: 'null' })).toBe(403);
    expect(await statusWith({ authorization, host: 'rebound.example' })).toBe(403);
    expect(await statusWith({ authorization, origin: http.url.origin })).toBe(200);
  });

  test('a generated token is kept for its owner alone, and GLASSHAND_TOKEN replaces it', async () => {
    const file = join(env.GLASSHAND_HOME, 'http-token');
    expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o077]).toEqual([http.token, 0]);
    const other = await startHttpServer({ ...env, GLASSHAND_TOKEN: 'mine' });
    const status = async (token: string) =>
      (await fetch(new URL('/', other.url), { headers: { authorization: `Bearer ${token}` } })).status;
    expect([await status(http.token), await status('mine')]).toEqual([401, 404]);
    await other.stop();
  });
});
