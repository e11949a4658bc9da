// npm run -s desktop -- gnome|gnome-next|kde [--scale N] -- COMMAND…
import { once } from 'node:events';
import { constants } from 'node:os';
import { startGnome } from '../../test/support/gnome.js';
import { startKde } from '../../test/support/kde.js';

/** GNOME offers only the scales that divide the screen into whole pixels. */
const screen = (scale: number) => ({ scale, size: scale === 1 ? '1920x1080' : `${1280 * scale}x${800 * scale}` });

const desktops = new Map<string, (scale: number) => ReturnType<typeof startGnome | typeof startKde>>([
  ['gnome', (scale) => startGnome({ suite: 'trixie', ...screen(scale) })],
  ['gnome-next', (scale) => startGnome({ suite: 'sid', ...screen(scale) })],
  ['kde', (scale) => startKde({ suite: 'sid', scale })],
]);

const words = process.argv.slice(2);
const end = words.indexOf('--');
const [, name = '', scale = '1'] =
  /^(\S+)(?: --scale[ =]([1-4](?:\.(?:0|25|5|75))?))?$/.exec(words.slice(0, end).join(' ')) ?? [];
const [command, ...args] = words.slice(end + 1);
const start = desktops.get(name);
if (!start || end < 0 || !command) {
  console.error(`Usage: npm run -s desktop -- ${[...desktops.keys()].join('|')} [--scale 1|1.25|1.5|…|4] -- COMMAND…`);
  process.exit(2);
}

const desktop = await start(Number(scale));
// The rest of the caller's environment would lead to the caller's own desktop.
const passedOn = Object.entries(process.env).filter(([variable]) => /^(GLASSHAND_|TERM$)/.test(variable));
const child = desktop.start(command, args, { stdio: 'inherit', detached: false, env: Object.fromEntries(passedOn) });
for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal));
const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
await desktop.stop();
process.exit(code ?? 128 + constants.signals[signal]);
