// The programs that make up an empty private desktop. The bus starts AT-SPI when it is first asked for.
import { randomBytes, randomInt } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Size } from '../../../desktop/geometry.js';
import { xSocket } from '../../linux/display-servers.js';
import { cookieScheme } from '../protocol/authority.js';

/** Starts a program, and resolves once it has printed something. */
export type StartService = (program: string, args: string[]) => Promise<void>;

/** Far from the low numbers, which logins and `xvfb-run` expect to find free. */
export function freeDisplay(): number {
  for (;;) {
    const display = randomInt(1000, 50_000);
    if (!existsSync(xSocket(display))) return display;
  }
}

export async function startServices(
  folder: string,
  size: Size,
  env: NodeJS.ProcessEnv,
  start: StartService,
): Promise<void> {
  const settings = join(folder, 'openbox.xml');
  writeFileSync(settings, openboxSettings);
  writeFileSync(env.XAUTHORITY!, authority(env.DISPLAY!.slice(1)), { mode: 0o600 });
  withholdServices(env);
  const screen = ['-screen', '0', `${size.width}x${size.height}x24`, '-dpi', '96', '-s', '0'];
  const access = ['-auth', env.XAUTHORITY!, '-nolisten', 'tcp'];
  await Promise.all([
    // GLX loads a software renderer, which takes more time and memory than all the rest.
    start('Xvfb', [env.DISPLAY!, '-displayfd', '1', '-noreset', '-extension', 'GLX', ...screen, ...access]).then(() =>
      start('openbox', ['--sm-disable', '--config-file', settings, '--startup', 'echo ready']),
    ),
    start('dbus-daemon', ['--session', '--nofork', '--print-address', `--address=${env.DBUS_SESSION_BUS_ADDRESS}`]),
  ]);
}

/**
 * The portals would start half a dozen daemons and mount a file system, and a keyring would ask for a password, which
 * the agent may not type. Programs do without both. The bus looks in this folder before the system's.
 */
function withholdServices(env: NodeJS.ProcessEnv): void {
  const folder = join(env.XDG_RUNTIME_DIR!, 'dbus-1/services');
  mkdirSync(folder, { recursive: true });
  for (const name of ['portal.Desktop', 'portal.Documents', 'secrets'].map((end) => `org.freedesktop.${end}`)) {
    writeFileSync(join(folder, `${name}.service`), `[D-BUS Service]\nName=${name}\nExec=/bin/false\n`);
  }
}

/** An Xauthority file with a new cookie, good under any host name. */
function authority(display: string): Buffer {
  const fields = [Buffer.alloc(0), Buffer.from(display), Buffer.from(cookieScheme), randomBytes(16)];
  return Buffer.concat([Buffer.of(0xff, 0xff), ...fields.flatMap((field) => [Buffer.of(0, field.length), field])]);
}

const bind = (button: string, on: string, ...actions: string[]): string =>
  `<mousebind button="${button}" action="${on}">${actions.map((name) => `<action name="${name}"/>`).join('')}</mousebind>`;

/** One workspace, and none of the usual shortcuts, which would take keys and the wheel from the programs. */
const openboxSettings = `<?xml version="1.0"?>
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <desktops><number>1</number></desktops>
  <theme><animateIconify>no</animateIconify></theme>
  <keyboard><keybind key="A-F4"><action name="Close"/></keybind></keyboard>
  <mouse>
    <context name="Client">${['Left', 'Middle', 'Right'].map((button) => bind(button, 'Press', 'Focus', 'Raise')).join('')}</context>
    <context name="Titlebar">
      ${bind('Left', 'Press', 'Focus', 'Raise')}${bind('Left', 'Drag', 'Move')}${bind('Left', 'DoubleClick', 'ToggleMaximize')}
    </context>
    <context name="Top Bottom Left Right TLCorner TRCorner BLCorner BRCorner">${bind('Left', 'Drag', 'Resize')}</context>
    <context name="Iconify">${bind('Left', 'Click', 'Iconify')}</context>
    <context name="Maximize">${bind('Left', 'Click', 'ToggleMaximize')}</context>
    <context name="Close">${bind('Left', 'Click', 'Close')}</context>
  </mouse>
</openbox_config>
`;
