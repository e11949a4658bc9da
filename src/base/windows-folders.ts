// What a child of an MSIX package, such as Claude Desktop, creates in AppData goes to a copy that only the package
// sees. A server and a terminal have to share the switch and the history, so those are kept outside AppData.
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

export const windowsHomeName = '.glasshand';

/** A config or history of version 0.1 is used where it lies. */
export function windowsFolders(
  env: NodeJS.ProcessEnv,
): Record<'config' | 'data' | 'historyHome' | 'state' | 'pictures', string> {
  const home = join(homedir(), windowsHomeName);
  const holding = (name: string, older: string[]): string =>
    [home, ...older].find((folder) => existsSync(join(folder, name))) ?? home;
  const [olderLocal, state] = [olderFolders(env, 'Local'), join(home, 'state')];
  if (olderLocal.length > 0 && !existsSync(state)) copyState(olderLocal, home, state);
  return {
    config: holding('config.json', olderFolders(env, 'Roaming')),
    data: home,
    historyHome: holding('history', olderLocal),
    state,
    pictures: join(homedir(), 'Pictures', 'glasshand'),
  };
}

/** Version 0.1 kept its history and state in `Local` and its config in `Roaming`. The real folder comes before its copies. */
export function olderFolders(env: NodeJS.ProcessEnv, kind: 'Local' | 'Roaming'): string[] {
  const packages = join(appData(env, 'Local'), 'Packages');
  const names = existsSync(packages) ? readdirSync(packages).filter((name) => name.startsWith('Claude_')) : [];
  const copies = names.map((name) => join(packages, name, 'LocalCache', kind));
  return [appData(env, kind), ...copies].map((folder) => join(folder, 'glasshand')).filter(existsSync);
}

function appData(env: NodeJS.ProcessEnv, kind: 'Local' | 'Roaming'): string {
  const named = kind === 'Local' ? env.LOCALAPPDATA : env.APPDATA;
  return named && isAbsolute(named) ? named : join(homedir(), 'AppData', kind);
}

/** The switch, audit log, token and id counter, all at once or not at all. The first folder that has a file wins. */
function copyState(older: string[], home: string, state: string): void {
  mkdirSync(home, { recursive: true });
  const draft = mkdtempSync(`${state}.`);
  try {
    for (const folder of older.toReversed()) {
      const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
      for (const { name } of files) copyFileSync(join(folder, name), join(draft, name));
    }
    renameSync(draft, state);
  } catch (thrown) {
    // Another process may have been quicker.
    if (!existsSync(state)) throw thrown;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
