import { readFile } from 'node:fs/promises';
import { homedir, hostname } from 'node:os';
import { join } from 'node:path';

export const cookieScheme = 'MIT-MAGIC-COOKIE-1';
const family = { local: 256, any: 65535 };

export interface AuthorityEntry {
  family: number;
  address: string;
  display: string;
  scheme: string;
  cookie: Buffer;
}

/** The entries of an Xauthority file, up to the first that is cut short. */
export function parseAuthority(file: Buffer): AuthorityEntry[] {
  const entries: AuthorityEntry[] = [];
  for (let offset = 0; offset + 2 <= file.length;) {
    const kind = file.readUInt16BE(offset);
    const fields: Buffer[] = [];
    for (offset += 2; fields.length < 4;) {
      const end = offset + 2 + (offset + 2 <= file.length ? file.readUInt16BE(offset) : 0);
      if (end > file.length) return entries;
      fields.push(file.subarray(offset + 2, end));
      offset = end;
    }
    const [address, display, scheme] = fields.map((field) => field.toString('latin1')) as [string, string, string];
    entries.push({ family: kind, address, display, scheme, cookie: fields[3]! });
  }
  return entries;
}

/** The cookie for a display. `remote` is the server's IPv4 address, where it is on another machine. */
export async function findCookie(env: NodeJS.ProcessEnv, number: number, remote?: string): Promise<Buffer | undefined> {
  const file = await readFile(env.XAUTHORITY || join(env.HOME ?? homedir(), '.Xauthority')).catch(() => undefined);
  const entries = (file ? parseAuthority(file) : []).filter(
    ({ scheme, display }) => scheme === cookieScheme && (display === '' || display === String(number)),
  );
  const address = remote ? String.fromCharCode(...remote.split('.').map(Number)) : hostname();
  const exact = entries.find((entry) => entry.family === family.any || entry.address === address);
  // A machine that was renamed since the login keeps its cookie under the old name.
  return (exact ?? entries.find((entry) => !remote && entry.family === family.local))?.cookie;
}
