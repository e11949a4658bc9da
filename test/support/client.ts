// The built server behind the official MCP client.
import { execFile } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { removeFolder } from './remove.js';

export const bin = join(import.meta.dirname, '../../dist/glasshand.js');

/** Flags for a server that acts at once. */
export const automation = ['--mode', 'automation', '--armed', '--presence-idle', '0'];

export type Agent = Awaited<ReturnType<typeof connect>>;

interface Options {
  /** Usually a display's. Without GLASSHAND_HOME in it, the server gets a home of its own, removed by `close`. */
  env?: Record<string, string>;
  flags?: string[];
  /** Off for the compact rendering, which has no `value`. */
  json?: boolean;
  /** Recognising shots in the background costs CPU that most tests have no use for. */
  index?: boolean;
  command?: string[];
  /** What `cli` runs, if not this machine's Node with our program. */
  cliCommand?: string[];
}

export async function connect({
  env = {},
  flags = automation,
  json = true,
  index = false,
  command = [process.execPath, bin],
  cliCommand,
}: Options = {}) {
  const home = env.GLASSHAND_HOME ?? mkdtempSync(join(tmpdir(), 'glasshand-home-'));
  const serverEnv = { GLASSHAND_INDEX: String(index), ...env, GLASSHAND_HOME: home };
  const transport = new StdioClientTransport({
    command: command[0],
    args: [...command.slice(1), ...flags, ...(json ? ['--json'] : [])],
    env: serverEnv,
  });
  const client = new Client({ name: 'test', version: '0' });
  await client.connect(transport);

  /** The whole reply, failed or not. */
  async function attempt(name: string, args: Record<string, unknown> = {}, options = {}) {
    const result = await client.callTool({ name, arguments: args }, options);
    const text = result.content.find((block) => block.type === 'text')!.text;
    const image = result.content.find((block) => block.type === 'image');
    const value = json ? JSON.parse(text) : undefined;
    return { result, text, value, error: value?.error, picture: image && Buffer.from(image.data, 'base64') };
  }

  /** The value of a call that has to succeed. */
  async function call(name: string, args: Record<string, unknown> = {}) {
    const { result, text, value } = await attempt(name, args);
    if (result.isError) throw new Error(`${name} failed: ${text}`);
    return value;
  }

  /** The error of a call that has to fail. */
  async function refusal(name: string, args: Record<string, unknown> = {}) {
    const { result, text, error } = await attempt(name, args);
    if (!result.isError) throw new Error(`${name} succeeded: ${text}`);
    return error;
  }

  async function close() {
    await client.close();
    if (!env.GLASSHAND_HOME) await removeFolder(home);
  }

  const cli = (...args: string[]) => runCli(args, serverEnv, cliCommand);
  return { client, home, pid: transport.pid!, attempt, call, refusal, cli, close };
}

export function runCli(args: string[], env: Record<string, string>, [file, ...words] = [process.execPath, bin]) {
  return new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
    const options = { env: { PATH: process.env.PATH, GLASSHAND_INDEX: 'false', ...env }, maxBuffer: 1 << 28 };
    execFile(file, [...words, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error ? Number(error.code) : 0, stdout, stderr }),
    );
  });
}
