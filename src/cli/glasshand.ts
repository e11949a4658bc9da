#!/usr/bin/env node
import { errnoOf, GlasshandError } from '../base/errors.js';
import { userFolders } from '../base/folders.js';
import { version } from '../base/version.js';
import { loadSettings } from '../settings/load.js';
import { print } from './command.js';
import { help, parseCommandLine } from './command-line.js';
import { commands } from './commands.js';

async function main(): Promise<number | void> {
  // As plain Node, Electron can start the side processes, and only the Windows back end always needs `koffi.view`.
  if (process.versions.electron && (process.platform === 'win32' || !process.env.ELECTRON_RUN_AS_NODE))
    return (await import('./outside-electron.js')).relayToNode(process.argv.slice(2));
  const { command, ...invocation } = parseCommandLine(process.argv.slice(2));
  if (invocation.options.version) return print(version);
  if (invocation.options.help) return print(help());
  // No mistake in the settings may stand between a person and stopping the agent.
  if (command === commands.disarm) (await import('./switch.js')).switchOff(userFolders(process.env));
  const settings = await loadSettings(invocation.given, process.env, command.defaults);
  return (await command.load()).run({ ...invocation, settings });
}

// Output piped into `head` is no fault.
process.stdout.on('error', (error) => errnoOf(error) === 'EPIPE' || process.stderr.write(`${String(error)}\n`));
process.stderr.on('error', () => undefined);

process.exitCode = await main().then(
  (code) => code ?? 0,
  (thrown: unknown) => {
    const { code, message, hint, cause } = GlasshandError.from(thrown);
    process.stderr.write(`glasshand: ${cause instanceof Error ? cause.stack : message}\n${hint}\n`);
    return code === 'invalid_argument' ? 2 : 1;
  },
);
