// Pictures going into and out of the history as ordinary files.
import { createHash } from 'node:crypto';
import { isUtf8 } from 'node:buffer';
import { lstat, readdir, readFile, stat, utimes, writeFile } from 'node:fs/promises';
import { basename, join, parse, sep } from 'node:path';
import { errnoOf, GlasshandError, hasCode, messageOf } from '../base/errors.js';
import { decode, encodePng } from '../image/codec.js';
import type { History, NewShot, Shot } from './history.js';
import { discard, makeFolder } from './originals.js';
import { storageError } from './errors.js';

export interface Skipped {
  file: string;
  reason: string;
}

export interface ImportReport {
  imported: number;
  /** Files with the same content as one imported before. */
  known: number;
  skipped: Skipped[];
}

export interface ExportReport {
  exported: number;
  skipped: Skipped[];
}

export type Progress = (done: number, total: number) => void;

const maxFileBytes = 500_000_000;

/** Stores every picture at or below `path`, oldest first. The files stay as they are. */
export async function importPictures(history: History, path: string, progress: Progress): Promise<ImportReport> {
  const report: ImportReport = { imported: 0, known: 0, skipped: [] };
  const files = (await findPictures(Buffer.from(path), report.skipped)).sort(
    (a, b) => a.time.getTime() - b.time.getTime(),
  );
  for (const [done, { file, time }] of files.entries()) {
    progress(done, files.length);
    let shot: NewShot | undefined;
    try {
      shot = await readShot(history, file, time);
    } catch (thrown) {
      if (hasCode(thrown, 'storage_error', 'unavailable')) throw thrown;
      report.skipped.push({ file: readable(file), reason: messageOf(thrown) });
      continue;
    }
    if (shot) await history.add(shot, undefined);
    report[shot ? 'imported' : 'known']++;
  }
  progress(files.length, files.length);
  return report;
}

async function readShot(history: History, file: Buffer, createdAt: Date): Promise<NewShot | undefined> {
  const bytes = await readFile(file);
  const digest = createHash('sha256').update(bytes).digest('base64url');
  if (history.hasDigest(digest)) return undefined;
  const { data, ...size } = await decode(bytes);
  const png = await encodePng({ data, ...size });
  return { png, ...size, kind: 'imported', fileName: basename(readable(file)), createdAt, digest };
}

/** Paths are bytes, since a name that is not UTF-8 does not survive as a string. */
async function findPictures(path: Buffer, skipped: Skipped[]): Promise<{ file: Buffer; time: Date }[]> {
  try {
    const stats = await stat(path);
    if (!stats.isDirectory()) {
      if (!stats.isFile() || stats.size > maxFileBytes) throw new Error('It is no ordinary file of at most 500 MB');
      return [{ file: path, time: stats.mtime }];
    }
    const found = [];
    for (const name of (await readdir(path, 'buffer')).sort((a, b) => String(a).localeCompare(String(b)))) {
      // A link to a folder is not followed, and hidden folders hold thumbnails.
      if (String(name).startsWith('.')) continue;
      const entry = Buffer.concat([path, Buffer.from(path.toString().endsWith(sep) ? '' : sep), name]);
      const wanted =
        /\.(png|jpe?g|webp)$/i.test(String(name)) || (await lstat(entry).catch(() => undefined))?.isDirectory();
      if (wanted) found.push(await findPictures(entry, skipped));
    }
    return found.flat();
  } catch (thrown) {
    skipped.push({ file: readable(path), reason: messageOf(thrown) });
    return [];
  }
}

/** A name that is not UTF-8 is shown as Latin-1, in which every byte is a character. */
function readable(path: Buffer): string {
  const names = path
    .toString('latin1')
    .split(sep)
    .map((name) => Buffer.from(name, 'latin1'));
  return names.map((name) => name.toString(isUtf8(name) ? 'utf8' : 'latin1')).join(sep);
}

/** Writes each shot as a picture, and a JSON file with its facts and text. It replaces no file. */
export async function exportShots(
  history: History,
  shots: readonly Shot[],
  folder: string,
  progress: Progress,
): Promise<ExportReport> {
  const report: ExportReport = { exported: 0, skipped: [] };
  await makeFolder(folder).catch(fail);
  for (const [done, shot] of shots.entries()) {
    progress(done, shots.length);
    const stem = join(folder, `${shot.id}_${portableStem(shot.fileName)}`);
    try {
      await writeNew(`${stem}.png`, await history.png(shot.id), shot);
      await writeNew(
        `${stem}.json`,
        `${JSON.stringify({ ...shot, snippet: undefined, ...history.ocr(shot.id) }, null, 2)}\n`,
        shot,
      );
      report.exported++;
    } catch (thrown) {
      const exists = errnoOf(thrown) === 'EEXIST';
      if (!exists && !(thrown instanceof GlasshandError)) fail(thrown);
      report.skipped.push({ file: `${stem}.png`, reason: exists ? 'It is there already' : messageOf(thrown) });
    }
  }
  progress(shots.length, shots.length);
  return report;
}

/** Without control characters, which a terminal would obey, marks that reorder text, and what Windows forbids. */
function portableStem(fileName: string): string {
  const safe = fileName.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}<>:"/\\|?*]/gu, '_');
  return [...parse(safe).name].slice(0, 56).join('');
}

async function writeNew(path: string, content: Buffer | string, { createdAt }: Shot): Promise<void> {
  await writeFile(path, content, { flag: 'wx', mode: 0o600 }).catch(async (thrown: unknown) => {
    // Half a file would count as exported the next time.
    if (errnoOf(thrown) !== 'EEXIST') await discard(path);
    throw thrown;
  });
  await utimes(path, new Date(), new Date(createdAt));
}

function fail(thrown: unknown): never {
  throw storageError('The export stopped', thrown);
}
