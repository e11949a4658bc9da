import { randomBytes } from 'node:crypto';
import { constants, copyFile, link, mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { errnoOf, GlasshandError } from '../base/errors.js';
import { isRunning } from '../base/process-state.js';
import { within } from '../base/wait.js';
import { storageError } from './errors.js';

export interface Original {
  fileName: string;
  path: string;
}

/** The save folder may be on a network drive that has stopped answering. */
const saveMs = 15_000;

/** Such as `2026-03-01-140509-123.png`, in local time. A word in it would match every search for that word. */
export function fileNameOf(createdAt: string | Date): string {
  const time = new Date(createdAt);
  const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString();
  return `${local.slice(0, -1).replaceAll(':', '').replace(/[T.]/g, '-')}.png`;
}

/** Writes the user's original. It appears whole or not at all, and never replaces a file. */
export function saveOriginal(png: Buffer, saveDir: string, createdAt: string | Date): Promise<Original> {
  return within(saveMs, save(png, saveDir, createdAt), () => {
    throw new GlasshandError('storage_error', 'The original was not saved in time', {
      hint: 'Ask the user to check the drive that the save folder is on.',
    });
  });
}

async function save(png: Buffer, saveDir: string, createdAt: string | Date): Promise<Original> {
  const draft = join(saveDir, `.glasshand-${process.pid}-${randomBytes(4).toString('hex')}.part`);
  try {
    await makeFolder(saveDir);
    await writeFile(draft, png, { flag: 'wx', mode: 0o600 });
    for (let attempt = 1; ; attempt++) {
      const fileName = fileNameOf(createdAt).replace(/(?=\.png$)/, attempt > 1 ? `-${attempt}` : '');
      const path = join(saveDir, fileName);
      if (await publish(draft, path)) return { fileName, path };
    }
  } catch (error) {
    throw storageError('The original was not saved', error);
  } finally {
    await discard(draft);
  }
}

/** As `privateFolder`, without blocking on a slow drive. */
export async function makeFolder(path: string, withParents = true): Promise<void> {
  try {
    await mkdir(path, 0o700);
  } catch (error) {
    if (await stat(path).catch(() => undefined)) return;
    if (errnoOf(error) !== 'ENOENT' || !withParents || dirname(path) === path) throw error;
    await makeFolder(dirname(path));
    await makeFolder(path, false);
  }
}

/** False if the name is taken. */
async function publish(draft: string, path: string): Promise<boolean> {
  try {
    // FAT and some network drives have no links.
    await link(draft, path).catch(() => copyFile(draft, path, constants.COPYFILE_EXCL));
    return true;
  } catch (error) {
    if (errnoOf(error) === 'EEXIST') return false;
    throw error;
  }
}

/** Removes the drafts of processes that were killed while they saved. */
export async function sweepDrafts(saveDir: string): Promise<void> {
  for (const name of await readdir(saveDir).catch(() => [])) {
    const pid = /^\.glasshand-(\d+)-[\da-f]{8}\.part$/.exec(name)?.[1];
    if (pid && !isRunning(Number(pid))) await discard(join(saveDir, name));
  }
}

/** Tidying up must not hide the outcome of the work itself. */
export function discard(path: string): Promise<void> {
  return rm(path, { force: true }).catch(() => undefined);
}
