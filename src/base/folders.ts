import { existsSync, lstatSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { errnoOf, GlasshandError } from './errors.js';
import { windowsFolders, windowsHomeName } from './windows-folders.js';

/** Where one user's things are kept. Naming a folder does not create it, except to carry over an older version's state. */
export interface Folders {
  /** Holds `config.json`. */
  config: string;
  /** What the user has stored. */
  data: string;
  /** Holds `history`, with the database and the internal copies. It is `data`, unless an older version kept that elsewhere. */
  historyHome: string;
  /** The master switch, the audit log, tokens and counters. */
  state: string;
  /** The default for the user's originals. */
  pictures: string;
}

export function userFolders(env: NodeJS.ProcessEnv): Folders {
  if (env.GLASSHAND_HOME) {
    const home = absolutePath(env.GLASSHAND_HOME, process.cwd());
    return { config: home, data: home, historyHome: home, state: home, pictures: join(home, 'pictures') };
  }
  if (process.platform === 'win32') return windowsFolders(env);
  const base = (variable: string, fallback: string): string => {
    const value = env[variable];
    return value && isAbsolute(value) ? value : join(homedir(), fallback);
  };
  const configHome = base('XDG_CONFIG_HOME', '.config');
  const data = join(base('XDG_DATA_HOME', '.local/share'), 'glasshand');
  return {
    config: join(configHome, 'glasshand'),
    data,
    historyHome: data,
    state: join(base('XDG_STATE_HOME', '.local/state'), 'glasshand'),
    pictures: join(xdgPictures(configHome), 'glasshand'),
  };
}

/** The pictures folder has a translated name, such as `图片`, on a desktop in another language. */
function xdgPictures(configHome: string): string {
  const file = join(configHome, 'user-dirs.dirs');
  const named = existsSync(file) ? /^XDG_PICTURES_DIR="(.+)"/m.exec(readFileSync(file, 'utf8'))?.[1] : undefined;
  return resolve(homedir(), named?.replace('$HOME', '.') ?? 'Pictures');
}

/** Resolves a path that a person typed. No shell has expanded the `~` of one that comes from a client's config. */
export function absolutePath(path: string, base: string): string {
  return /^~($|[\\/])/.test(path) ? join(homedir(), path.slice(1)) : resolve(base, path);
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/**
 * Creates a folder that only its owner can enter, with its parents.
 * Node's own recursive mkdir spins for ever below a folder, such as /proc, that answers ENOENT for new names.
 */
export function privateFolder(path: string, withParents = true): string {
  try {
    mkdirSync(path, 0o700);
  } catch (error) {
    if (isFolder(path)) return path;
    if (errnoOf(error) !== 'ENOENT' || !withParents || dirname(path) === path) throw error;
    privateFolder(dirname(path));
    privateFolder(path, false);
  }
  return path;
}

/**
 * This user's folder for sockets and for files that processes share while they run.
 * It ignores the environment, which clients strip in different ways: every process has to find the same one.
 */
export function runtimeFolder(): string {
  const uid = process.getuid?.();
  if (uid === undefined) return privateFolder(join(userInfo().homedir, windowsHomeName, 'run'));
  const folder = privateFolder(existsSync(`/run/user/${uid}`) ? `/run/user/${uid}/glasshand` : `/tmp/glasshand-${uid}`);
  const stats = lstatSync(folder);
  if (!stats.isDirectory() || stats.uid !== uid || stats.mode & 0o077) {
    throw new GlasshandError('storage_error', `${folder} is not private to this user`, { hint: 'Remove that folder.' });
  }
  return folder;
}

/** A file of the installed package, found alike from `src/` and from `dist/`. */
export function packageFile(...path: string[]): string {
  let folder = import.meta.dirname;
  while (!existsSync(join(folder, 'package.json')) && dirname(folder) !== folder) folder = dirname(folder);
  return join(folder, ...path);
}
