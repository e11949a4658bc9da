import { release } from 'node:os';
import { join } from 'node:path';
import { GlasshandError } from '../../base/errors.js';
import type { Guardian } from '../../base/guardian.js';
import type { Finding, Platform } from '../../desktop/desktop.js';
import { olderHistories } from './older-histories.js';
import { kindOfFile } from './programs/commands.js';
import { openHost, startPrivate } from './desktop.js';
import { notify } from './notification.js';
import { onBattery } from './power.js';
import { variable } from './programs/environment.js';
import { isElevated } from './programs/process-info.js';
import { isInteractive } from './session.js';
import { ProgramWorkers } from './threads/program-workers.js';

/** Windows 10 1703, the first with per-monitor scaling as it is used here. */
const oldestBuild = 15063;

export function windowsPlatform(env: NodeJS.ProcessEnv, guardian: Guardian): Platform {
  if (process.arch === 'ia32' || Number(release().split('.')[2]) < oldestBuild) {
    throw new GlasshandError(
      'unsupported',
      `glasshand does not run on Windows ${release()} with ${process.arch} Node`,
      {
        hint: 'It needs Windows 10 1703 or later, and a 64-bit Node.',
      },
    );
  }
  return {
    openHost: async () => (isInteractive() ? openHost(env, guardian) : undefined),
    startPrivate: async (_size, profile) => startPrivate(env, guardian, profile),
    notify,
    onBattery,
    diagnose: async () => [await automation(), elevation(), runtime(env), processor(), ...olderHistories(env)],
  };
}

async function automation(): Promise<Finding> {
  const workers = new ProgramWorkers();
  const present = await workers.ask(0, 10_000, 'hasAutomation').finally(() => workers.close());
  return present
    ? { check: 'UI Automation', status: 'ok', detail: 'available' }
    : { check: 'UI Automation', status: 'limited', detail: 'absent: elements come from Win32 controls and MSAA' };
}

function elevation(): Finding {
  if (isElevated()) return { check: 'elevated programs', status: 'ok', detail: 'glasshand runs as administrator' };
  return {
    check: 'elevated programs',
    status: 'limited',
    detail: 'programs that run as administrator take no input from glasshand',
    fix: 'Only if you need to control one: start the MCP client as administrator.',
  };
}

function runtime(env: NodeJS.ProcessEnv): Finding {
  const system = join(variable(env, 'SystemRoot') ?? 'C:\\Windows', 'System32');
  const check = 'Visual C++ runtime';
  if (['msvcp140.dll', 'vcruntime140.dll'].every((file) => kindOfFile(join(system, file)))) {
    return { check, status: 'ok', detail: 'installed' };
  }
  const fix = `winget install Microsoft.VCRedist.2015+.${process.arch}`;
  return { check, status: 'failed', detail: 'missing, and OCR and the history need it', fix };
}

function processor(): Finding {
  const check = 'processor';
  if (process.arch === 'x64') return { check, status: 'ok', detail: 'x64 Node' };
  const detail = `the history's database has no build for ${process.arch}`;
  return { check, status: 'failed', detail, fix: 'Install the x64 build of Node, and then glasshand again.' };
}
