// Finds a program as the Run box would, and then among the Start menu's shortcuts and the Store apps.
import { readdirSync } from 'node:fs';
import { basename, extname, join, resolve } from 'node:path';
import { GlasshandError } from '../../../base/errors.js';
import { nearest, quote } from '../../../base/text.js';
import type { Command } from '../../../desktop/programs.js';
import { splitArguments } from './command-line.js';
import { variable } from './environment.js';
import { advapi32, kernel32 } from '../native/api.js';
import { Scope } from '../native/com.js';
import * as C from '../native/constants.js';
import { wideText } from '../native/types.js';
import { programName } from './process-info.js';
import { appsFolder, packageNamedBy, storeApps } from './store-apps.js';

type Target = Pick<Command, 'file' | 'args'>;

export function resolveCommand(app: string, args: string[], cwd: string, env: NodeJS.ProcessEnv): Command {
  if (packageNamedBy(app)) return storeApp(app, app, args, env);
  const isPath = /[\\/]/.test(app);
  const found = isPath
    ? atPath(resolve(cwd, app))
    : (onSearchPath(app, env) ?? registered(app) ?? inStartMenu(app, env));
  if (!found) {
    const listed = storeApps().find(({ name }) => name.toLowerCase() === app.toLowerCase());
    if (!listed) throw notFound(app, cwd, env);
    return storeApp(app, `${appsFolder}\\${listed.id}`, args, env);
  }
  const names = [...new Set([programName(app), programName(found.file)])];
  return { file: found.file, args: [...found.args, ...args], names };
}

function storeApp(app: string, path: string, args: string[], env: NodeJS.ProcessEnv): Command {
  if (args.length > 0) {
    throw new GlasshandError('invalid_argument', `${quote(app)} is a Store app, and takes no arguments`, {
      hint: 'Leave `args` out, or launch the command that the app has registered.',
    });
  }
  const file = join(variable(env, 'SystemRoot') ?? 'C:\\Windows', 'explorer.exe');
  return { file, args: [path], names: [app, packageNamedBy(path) ?? app] };
}

/** Not `stat`, which fails on the aliases that stand for Store apps. */
export function kindOfFile(path: string): 'file' | 'folder' | undefined {
  const attributes = kernel32.GetFileAttributesW(path);
  if (attributes === C.INVALID_FILE_ATTRIBUTES) return undefined;
  return attributes & C.FILE_ATTRIBUTE_DIRECTORY ? 'folder' : 'file';
}

function atPath(path: string): Target | undefined {
  if (/\.lnk$/i.test(path)) return shortcutTarget(path);
  const files = /\.(exe|com)$/i.test(path) ? [path] : [`${path}.exe`, `${path}.com`];
  const file = files.find((each) => kindOfFile(each) === 'file');
  return file ? { file, args: [] } : undefined;
}

/** Never the working folder, where anything may lie. */
function onSearchPath(name: string, env: NodeJS.ProcessEnv): Target | undefined {
  const system = variable(env, 'SystemRoot') ?? 'C:\\Windows';
  const listed = (variable(env, 'Path') ?? '').replaceAll('"', '').split(';');
  const folders = [join(system, 'System32'), system, ...listed.filter((folder) => /^([a-z]:|\\)\\/i.test(folder))];
  for (const folder of folders) {
    const found = atPath(join(folder, name));
    if (found) return found;
  }
}

function registered(name: string): Target | undefined {
  const key = `Software\\Microsoft\\Windows\\CurrentVersion\\App Paths\\${programName(name)}.exe`;
  for (const root of [C.HKEY_CURRENT_USER, C.HKEY_LOCAL_MACHINE]) {
    const value = Buffer.alloc(4096);
    if (advapi32.RegGetValueW(root, key, null, C.RRF_RT_REG_SZ, null, value, Uint32Array.of(value.length))) continue;
    const found = atPath(wideText(value).replaceAll('"', ''));
    if (found) return found;
  }
}

function startMenu(env: NodeJS.ProcessEnv): { name: string; path: string }[] {
  const shortcutsIn = (folder: string, depth: number): string[] => {
    try {
      return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
        const path = join(folder, entry.name);
        if (entry.isDirectory()) return depth > 0 ? shortcutsIn(path, depth - 1) : [];
        return /\.lnk$/i.test(path) ? [path] : [];
      });
    } catch {
      return [];
    }
  };
  return ['APPDATA', 'ProgramData']
    .flatMap((name) => variable(env, name) ?? [])
    .flatMap((root) => shortcutsIn(join(root, 'Microsoft/Windows/Start Menu/Programs'), 3))
    .map((path) => ({ name: basename(path, extname(path)), path }));
}

function inStartMenu(app: string, env: NodeJS.ProcessEnv): Target | undefined {
  const shortcut = startMenu(env).find(({ name }) => name.toLowerCase() === app.toLowerCase());
  return shortcut && shortcutTarget(shortcut.path);
}

function shortcutTarget(path: string): Target | undefined {
  return Scope.run((scope) => {
    const link = scope.create('ShellLink', 'IShellLinkW');
    if (!link || (link.as('IPersistFile')?.attempt('Load', path, C.STGM_READ) ?? -1) < 0) return undefined;
    const [target, line] = [Buffer.alloc(2048), Buffer.alloc(8192)];
    link.attempt('GetPath', target, 1024, null, 0);
    link.attempt('GetArguments', line, 4096);
    const file = wideText(target);
    // A Windows Installer shortcut names only the file that holds its icon.
    if (!/\.(exe|com)$/i.test(file) || /\\Installer\\\{/i.test(file) || kindOfFile(file) !== 'file') return undefined;
    return { file, args: splitArguments(wideText(line)) };
  });
}

function notFound(app: string, cwd: string, env: NodeJS.ProcessEnv): GlasshandError {
  if (kindOfFile(resolve(cwd, app)) === 'file') {
    return new GlasshandError('invalid_argument', `${quote(app)} is no program, and no shell is used`, {
      hint: 'Launch the program that opens it (cmd for a script, explorer for a document), with the file in `args`.',
    });
  }
  const names = [...new Set([...startMenu(env), ...storeApps()].map(({ name }) => name))];
  const similar = names.filter((name) => name.toLowerCase().includes(app.toLowerCase()));
  return new GlasshandError('not_found', `There is no program named ${quote(app)}`, {
    hint: 'Give a command, a name from the Start menu, or the path of an .exe. Its arguments go in `args`.',
    candidates: (similar.length > 0 ? similar : [nearest(app, names) ?? []].flat()).slice(0, 10),
  });
}
