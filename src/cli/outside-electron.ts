// Claude Desktop runs a bundle's script inside Electron. There `koffi.view` throws, and `process.execPath` starts the
// client again instead of a side process. So the work goes to a real Node, and this process only relays its streams.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { GlasshandError } from '../base/errors.js';
import { packageFile } from '../base/folders.js';

/** Keeps a `node` that is itself Electron from starting another. */
const relayed = 'RELAYED_BY_GLASSHAND';

/** Gives the exit code. */
export async function relayToNode(args: string[]): Promise<number> {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  const node = folders
    .map((folder) => join(folder, process.platform === 'win32' ? 'node.exe' : 'node'))
    .find(existsSync);
  if (!node || process.env[relayed]) {
    throw new GlasshandError('unavailable', 'glasshand was started inside Electron, and found no Node on PATH', {
      hint: 'Install Node 20.15 or later (on Windows for Arm, the x64 build), and restart the client.',
    });
  }
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined, [relayed]: '1' };
  // An MSIX client unpacks the bundle into its private AppData. Only the real path holds outside the package.
  const script = realpathSync.native(packageFile('dist', 'glasshand.js'));
  // Piped, because an Electron host may stand in for these streams without any file behind them.
  const child = spawn(node, [script, ...args], { env, windowsHide: true });
  process.stdin.pipe(child.stdin.on('error', () => undefined));
  child.stdout.pipe(process.stdout);
  child.stderr.pipe(process.stderr);
  const [code] = (await once(child, 'close')) as [number | null];
  process.stdin.destroy();
  return code ?? 1;
}
