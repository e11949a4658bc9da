import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { privateFolder } from '../base/folders.js';
import { lock } from '../base/lock.js';
import { serveOnHttp } from '../mcp/http.js';
import { peerSession } from '../platform/linux/tcp-peer.js';
import type { Session } from '../runtime/session.js';

export async function start(session: Session, port: number): Promise<void> {
  const given = process.env.GLASSHAND_TOKEN?.trim();
  const { state } = session.caller.settings.folders;
  const token = given || (await storedToken(state));
  const url = await serveOnHttp(session, port, token, peerSession);
  const source = given ? 'GLASSHAND_TOKEN' : `${token} (kept in ${join(state, 'http-token')})`;
  process.stderr.write(`glasshand is at ${url}\nBearer token: ${source}\n`);
}

/** It is made once, so that a client's config stays right from one start to the next. */
async function storedToken(stateFolder: string): Promise<string> {
  const file = join(privateFolder(stateFolder), 'http-token');
  const unlock = await lock(file);
  try {
    const stored = existsSync(file) ? readFileSync(file, 'utf8').trim() : '';
    const token = stored || randomBytes(32).toString('base64url');
    if (!stored) writeFileSync(file, token, { mode: 0o600 });
    return token;
  } finally {
    unlock();
  }
}
