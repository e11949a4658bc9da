// What `doctor` says of the histories that version 0.1 left in AppData and in Claude Desktop's private copy of it.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { olderFolders, windowsFolders } from '../../base/windows-folders.js';
import type { Finding } from '../../desktop/desktop.js';

export function olderHistories(env: NodeJS.ProcessEnv): Finding[] {
  if (env.GLASSHAND_HOME) return [];
  const { data, historyHome } = windowsFolders(env);
  const histories = olderFolders(env, 'Local').map((folder) => join(folder, 'history'));
  return histories.filter(existsSync).map((history) => ({
    check: 'history folder',
    status: 'limited',
    ...(history === join(historyHome, 'history') ? inUse(history, data) : unused(history, data)),
  }));
}

function inUse(history: string, home: string): Pick<Finding, 'detail' | 'fix'> {
  return {
    detail: 'it is in AppData, where a client from the Store keeps the shots that it adds to itself',
    fix: `Close your MCP clients, and move "${history}" into "${home}".`,
  };
}

function unused(history: string, home: string): Pick<Finding, 'detail' | 'fix'> {
  const shots = join(history, 'shots');
  // A package that found the real history wrote to its index, and kept only the new files to itself.
  const hasOwnIndex = readdirSync(history).some((file) => file.endsWith('.db'));
  return {
    detail: `"${history}" has shots that are not in the history`,
    fix: hasOwnIndex
      ? `Run \`glasshand history import "${shots}"\`, and then delete "${history}".`
      : `Once the history is in "${home}", move "${shots}" into it, and then delete "${history}".`,
  };
}
