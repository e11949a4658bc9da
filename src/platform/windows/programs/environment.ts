import koffi from 'koffi';
import { kernel32, userenv } from '../native/api.js';
import * as C from '../native/constants.js';
import { wideBytes, type Pointer } from '../native/types.js';
import { withToken } from './process-info.js';

/** Windows ignores the case of a variable's name. */
export function variable(env: NodeJS.ProcessEnv, name: string): string | undefined {
  return Object.entries(env).find(([other]) => other.toUpperCase() === name.toUpperCase())?.[1];
}

/** What Explorer would give a program. */
function loginEnvironment(): [string, string][] {
  const block: (Pointer | null)[] = [null];
  const access = C.TOKEN_QUERY | C.TOKEN_DUPLICATE;
  if (!withToken(kernel32.GetCurrentProcess(), access, (token) => userenv.CreateEnvironmentBlock(block, token, 0)))
    return [];
  const entries: [string, string][] = [];
  for (let at = block[0]!, line; (line = koffi.decode.string16(at)); at += BigInt(2 * line.length + 2)) {
    const equals = line.indexOf('=', 1);
    entries.push([line.slice(0, equals), line.slice(equals + 1)]);
  }
  userenv.DestroyEnvironmentBlock(block[0]);
  return entries;
}

/** `env`, with what the client stripped from it, and without our own settings or those of an Electron client's Node. */
export function programEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const all = new Map([...loginEnvironment(), ...Object.entries(env)].map((entry) => [entry[0].toUpperCase(), entry]));
  const kept = [...all].filter(([name]) => !/^(GLASSHAND_.*|ELECTRON_RUN_AS_NODE)$/.test(name));
  // CreateProcess wants them sorted.
  return Object.fromEntries(kept.sort(([a], [b]) => (a < b ? -1 : 1)).map(([, entry]) => entry));
}

export function environmentBlock(env: NodeJS.ProcessEnv): Buffer {
  return wideBytes(Object.entries(env).reduce((block, [name, value]) => `${block}${name}=${value}\0`, ''));
}
