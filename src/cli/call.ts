import { statSync, writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { GlasshandError, messageOf } from '../base/errors.js';
import { SharedProcess } from '../base/shared-process.js';
import { version } from '../base/version.js';
import { callerOf } from './caller.js';
import { print, type Invocation } from './command.js';
import type { DaemonApi } from './daemon.js';

/** Calls go through one long-lived server, so that element ids, marks and background desktops last between them. */
export async function run({ words: [tool = '', json = '{}'], options, settings }: Invocation): Promise<number> {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  // After an upgrade, a server from before it is left to idle out.
  const build = [import.meta.filename, statSync(import.meta.filename).mtimeMs, version];
  const key = JSON.stringify([build, settings.folders, DISPLAY, WAYLAND_DISPLAY]);
  const caller = { ...callerOf(settings), env: { ...process.env } };
  let server: SharedProcess<DaemonApi> | undefined;
  try {
    const args = parse(json === '-' ? await text(process.stdin) : json);
    server = await SharedProcess.reach<DaemonApi>('cli-daemon', key);
    const { value, picture } = await server.call('call', caller, tool, args);
    print(JSON.stringify(value));
    if (typeof options.out === 'string') return save(options.out, picture?.data);
    return 0;
  } catch (thrown) {
    print(JSON.stringify({ error: GlasshandError.from(thrown) }));
    return 1;
  } finally {
    server?.close();
  }
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (thrown) {
    throw new GlasshandError('invalid_argument', `The arguments are no JSON: ${messageOf(thrown)}`, {
      hint: `Quote them for the shell, as in '{"x": 10, "y": 20}', or pass - and send them on stdin.`,
    });
  }
}

/** The call itself has succeeded and its value is printed, so an error here goes to stderr. */
function save(file: string, picture: Buffer | undefined): number {
  try {
    if (!picture) throw new Error('this call returned no picture');
    writeFileSync(file, picture);
    return 0;
  } catch (thrown) {
    process.stderr.write(`glasshand: ${file} was not written: ${messageOf(thrown)}\n`);
    return 1;
  }
}
