// What the Wayland rigs share: private folders, a private bus, and programs that end with the rig.
import { execFile, spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Rig } from '../contract/rig.js';
import { bin, connect } from './client.js';
import { endGroup } from './display.js';
import type { Gnome } from './gnome.js';
import type { Kde } from './kde.js';
import { enterDebian, type Suite } from './newer-debian.js';
import { openProbe } from './probe.js';
import type { Sway } from './sway.js';
import { removeFolder } from './remove.js';

export async function until<T>(what: string, look: () => T | Promise<T>, timeoutMs = 60_000) {
  let failure: unknown;
  for (const end = Date.now() + timeoutMs; Date.now() < end; await sleep(25)) {
    try {
      const found = await look();
      if (found) return found;
    } catch (thrown) {
      failure = thrown;
    }
  }
  throw new Error(`Waited in vain for ${what}`, { cause: failure });
}

/** The rig for the back ends' shared suite. */
export function contractRig(desktop: Sway | Gnome | Kde): Rig {
  return {
    connect: (flags) => desktop.connect(flags),
    openProbe: (options) => openProbe(desktop, options),
    user: { pressKey: () => desktop.user.press('F9'), movePointer: ({ x, y }) => desktop.user.move(x, y) },
    stop: desktop.stop,
  };
}

/** With a `suite`, everything runs in that Debian. */
export async function startSession(desktop: string, suite?: Suite) {
  const debian = suite && (await enterDebian(suite));
  const inside = (...command: string[]) => [...(debian?.prefix ?? []), ...command];
  const node = debian ? 'node' : process.execPath;
  // Not in TMPDIR, which another user may be unable to enter.
  const folder = mkdtempSync('/tmp/glasshand-test-');
  chmodSync(folder, 0o711);
  mkdirSync(join(folder, 'run'), { mode: 0o700 });
  const command = inside(node, bin);
  const env: Record<string, string> = {
    PATH: debian ? '/usr/local/bin:/usr/bin:/usr/sbin' : process.env.PATH!,
    HOME: folder,
    XDG_RUNTIME_DIR: join(folder, 'run'),
    XDG_CURRENT_DESKTOP: desktop,
    XDG_SESSION_TYPE: 'wayland',
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${folder}/run/bus`,
    DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${folder}/run/system-bus`,
    LANG: 'C.UTF-8',
    GDK_BACKEND: 'wayland',
    QT_QPA_PLATFORM: 'wayland',
    GSK_RENDERER: 'cairo',
    GSETTINGS_BACKEND: 'memory',
    GTK_USE_PORTAL: '0',
    GIO_USE_VFS: 'local',
  };
  const children: ChildProcess[] = [];

  function start(command: string, args: string[] = [], options: SpawnOptions = {}) {
    const [file, ...rest] = inside(command, ...args);
    const child = spawn(file, rest, {
      stdio: 'ignore',
      detached: true,
      ...options,
      env: { ...env, ...options.env },
    });
    children.push(child);
    return child;
  }

  async function run(command: string, ...args: string[]) {
    const [file, ...rest] = inside(command, ...args);
    return (await promisify(execFile)(file, rest, { env, maxBuffer: 1 << 28, timeout: 60_000 })).stdout;
  }

  function write(path: string, text: string) {
    mkdirSync(join(folder, path, '..'), { recursive: true });
    writeFileSync(join(folder, path), text);
    return join(folder, path);
  }

  /** Lets the bus start that service on demand. */
  function offer(name: string, command: string) {
    write(`services/${name}.service`, `[D-BUS Service]\nName=${name}\nExec=${command}\n`);
  }

  /** Resolves once the program has that name on the bus. `DESKTOP_LOG=1` shows its output. */
  async function service(name: string, command: string, ...args: string[]) {
    const child = start(command, args, process.env.DESKTOP_LOG ? { stdio: ['ignore', 2, 2] } : {});
    const exited = once(child, 'exit').then(() => Promise.reject(new Error(`${name} ended as it started`)));
    await Promise.race([run('gdbus', 'wait', '--session', '--timeout', '60', name), exited]);
    return child;
  }

  async function startPipeWire() {
    // Of the session manager's parts, only the one that links streams.
    if (!debian) {
      write('.config/wireplumber/main.lua.d/90-enable-all.lua', 'load_module("metadata")\ndefault_access.enable()\n');
      write('.config/wireplumber/bluetooth.lua.d/90-enable-all.lua', '');
    }
    start('pipewire');
    await until('PipeWire', () => existsSync(join(env.XDG_RUNTIME_DIR, 'pipewire-0')));
    start('wireplumber', debian ? ['--profile', 'policy'] : []);
  }

  /** Starts a Python fixture that answers each JSON list with a line of JSON. */
  function startPerson(fixture: string) {
    const person = start('/usr/bin/python3', ['-B', join(import.meta.dirname, '../fixtures', fixture)], {
      stdio: ['pipe', 'pipe', process.env.DESKTOP_LOG ? 'inherit' : 'ignore'],
    });
    const answers = createInterface(person.stdout!)[Symbol.asyncIterator]();
    return async (...request: unknown[]) => {
      person.stdin!.write(`${JSON.stringify(request)}\n`);
      return JSON.parse((await answers.next()).value);
    };
  }

  /** It starts only the accessibility bus and what was offered. The document portal, for one, would leave a mount behind. */
  async function startBus(address = env.DBUS_SESSION_BUS_ADDRESS) {
    offer('org.a11y.Bus', '/usr/libexec/at-spi-bus-launcher');
    const policy =
      '<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>';
    const config = `<type>session</type><listen>${address}</listen><servicedir>${folder}/services</servicedir>${policy}`;
    const args = ['--print-address', `--config-file=${write('bus.conf', `<busconfig>${config}</busconfig>`)}`];
    const bus = start('dbus-daemon', args, { stdio: ['ignore', 'pipe', 'ignore'] });
    await once(createInterface(bus.stdout!), 'line');
  }

  /** Services and clipboard owners leave their group, but keep this rig's folder in their environment. */
  function strays() {
    return readdirSync('/proc').filter((pid) => {
      try {
        return readFileSync(`/proc/${pid}/environ`, 'utf8').includes(`XDG_RUNTIME_DIR=${folder}/run\0`);
      } catch {
        return false;
      }
    });
  }

  function kill() {
    children.forEach(endGroup);
    for (const pid of strays()) {
      try {
        process.kill(Number(pid), 'SIGKILL');
      } catch {
        // It has ended already.
      }
    }
  }

  async function stop() {
    watchdog.kill();
    await until('the session to end', () => (kill(), strays().length === 0));
    debian?.leave();
    await removeFolder(folder);
  }

  // Should the test's process end without `stop`, this sees its pipe close.
  const sweep = `read _; kill -9 $(grep -las "XDG_RUNTIME_DIR=$0/run" /proc/[0-9]*/environ | cut -d/ -f3); rm -rf "$0"`;
  const watchdog = spawn('sh', ['-c', sweep, folder], { detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  watchdog.unref();
  (watchdog.stdin as Socket).unref();
  return {
    ...{ env, folder, node, debian, start, run, write, offer, service, startBus, startPipeWire, startPerson, stop },
    /** Starts a server on this desktop. */
    connect: (flags?: string[], more = {}) =>
      connect({ env: { ...env, ...more }, flags, command, cliCommand: command }),
  };
}
