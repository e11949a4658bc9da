import { constants, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { errnoOf } from '../base/errors.js';
import { privateFolder } from '../base/folders.js';
import type { ShotRecord } from './shot.js';
import { brokenCopy, storageError } from './errors.js';

const shotsPerFolder = 1000;

/**
 * The internal copies: a picture and a record for each shot, from which the database can be rebuilt.
 * They change only while the database's write lock is held, so whoever holds it never sees another's work half done.
 */
export class Copies {
  /** In case the whole folder is removed while a conversation still holds its ids. */
  private seenId = 0;

  constructor(private readonly folder: string) {}

  /** The highest id ever given out. It is kept outside the database, to outlive it. */
  lastId(): number {
    const path = join(this.folder, 'last-id');
    const stored = existsSync(path) ? Number(/^\d{1,15}/.exec(readFileSync(path, 'latin1'))?.[0] ?? 0) : 0;
    return Math.max(stored, this.seenId);
  }

  write(record: ShotRecord, png: Buffer): void {
    const { id } = record.shot;
    // Overwritten in place, so that it is never empty and needs no free space.
    const inPlace = { flag: constants.O_WRONLY | constants.O_CREAT, mode: 0o600 };
    writeFileSync(join(this.folder, 'last-id'), `${id}\n`, inPlace as { mode: number });
    this.seenId = id;
    privateFolder(dirname(this.pathOf(id, 'png')));
    try {
      writeFileSync(this.pathOf(id, 'png'), png, { mode: 0o600 });
      // Last, so that a whole record vouches for a whole picture.
      writeFileSync(this.pathOf(id, 'json'), JSON.stringify(record), { mode: 0o600 });
    } catch (error) {
      this.remove(id);
      throw error;
    }
  }

  async png(id: number): Promise<Buffer> {
    const png = await readFile(this.pathOf(id, 'png')).catch((error: unknown) => {
      if (errnoOf(error) !== 'ENOENT') throw storageError(`The picture of shot ${id} could not be read`, error);
    });
    if (png && isWhole(png)) return png;
    throw brokenCopy(id, png ? 'damaged' : 'gone');
  }

  /** The size of the picture, or 0 without one. */
  bytes(id: number): number {
    return statSync(this.pathOf(id, 'png'), { throwIfNoEntry: false })?.size ?? 0;
  }

  /** `undefined` where writing the shot was cut short. */
  record(id: number): ShotRecord | undefined {
    try {
      const record = JSON.parse(readFileSync(this.pathOf(id, 'json'), 'utf8')) as Partial<ShotRecord> | null;
      const whole = record?.shot?.id === id && Date.parse(record.shot.createdAt) > -Infinity && record.details;
      return whole && this.bytes(id) ? (record as ShotRecord) : undefined;
    } catch (error) {
      if (error instanceof SyntaxError || errnoOf(error) === 'ENOENT') return undefined;
      throw error;
    }
  }

  /** What a whole picture says about itself, for a shot whose record was lost along with the database. */
  salvage(id: number): ShotRecord | undefined {
    const path = this.pathOf(id, 'png');
    const png = existsSync(path) ? readFileSync(path) : undefined;
    if (!png || !isWhole(png)) return undefined;
    const size = { width: png.readUInt32BE(16), height: png.readUInt32BE(20) };
    const createdAt = statSync(path).mtime.toISOString();
    return { shot: { id, fileName: basename(path), createdAt, kind: 'imported', ...size }, details: {} };
  }

  remove(id: number): void {
    for (const type of ['png', 'json'] as const) rmSync(this.pathOf(id, type), { force: true });
  }

  /** The ids above `id` that have a file, in order. */
  idsAbove(id: number): number[] {
    const root = join(this.folder, 'shots');
    const folders = existsSync(root) ? readdirSync(root) : [];
    const ids = folders
      .filter((name) => Number(name) >= Math.floor(id / shotsPerFolder))
      .flatMap((name) => readdirSync(join(root, name)))
      .map((name) => Number(/^(\d+)\.(png|json)$/.exec(name)?.[1]));
    return [...new Set(ids.filter((found) => found > id))].sort((a, b) => a - b);
  }

  private pathOf(id: number, type: 'png' | 'json'): string {
    return join(this.folder, 'shots', String(Math.floor(id / shotsPerFolder)), `${id}.${type}`);
  }
}

function isWhole(png: Buffer): boolean {
  return png.toString('latin1', 12, 16) === 'IHDR' && png.subarray(-8, -4).toString() === 'IEND';
}
