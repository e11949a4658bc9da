import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { hasCode } from '../base/errors.js';
import { shorten } from '../base/text.js';
import { Copies } from './copies.js';
import { Database } from './database.js';
import { discard, fileNameOf, saveOriginal, sweepDrafts, type Original } from './originals.js';
import * as rows from './rows.js';
import { index, search, type FoundShot } from './search.js';
import type { NewShot, Recognised, Retention, Shot, ShotDetails } from './shot.js';
import { loadDriver } from './sqlite.js';
import { adviceOn } from './errors.js';

export type { FoundShot } from './search.js';
export type { NewShot, Recognised, Retention, Shot, ShotKind, ShotPlace } from './shot.js';

export interface Added {
  shot: Shot;
  /** Of the original, if it was saved. */
  path?: string;
  warnings: string[];
}

/** How long pruning may keep this process, and the other writers, waiting at a time. */
const pruneSliceMs = 20;

/** The stored shots of one user. Any number of processes may have it open. */
export class History {
  private readonly sweptFolders = new Set<string>();

  private constructor(
    private readonly database: Database,
    private readonly copies: Copies,
  ) {}

  static async open(dataFolder: string): Promise<History> {
    const folder = join(dataFolder, 'history');
    const copies = new Copies(folder);
    const database = new Database(await loadDriver(), folder, (db) => rows.catchUp(db, copies));
    database.read(rows.totals, 'The history could not be opened');
    return new History(database, copies);
  }

  /** Stores a shot, and its original in `saveDir`. When it throws, it has left neither behind. */
  async add(newShot: NewShot, saveDir: string | undefined): Promise<Added> {
    const createdAt = new Date(newShot.createdAt ?? Date.now()).toISOString();
    const warnings: string[] = [];
    let original: Original | undefined;
    try {
      if (saveDir) original = await saveOriginal(newShot.png, saveDir, createdAt);
    } catch (error) {
      warnings.push(adviceOn(error));
    }
    if (saveDir && original && !this.sweptFolders.has(saveDir)) {
      this.sweptFolders.add(saveDir);
      await sweepDrafts(saveDir);
    }
    try {
      const fileName = original?.fileName ?? newShot.fileName ?? fileNameOf(createdAt);
      const shot = this.store({ ...newShot, original: original?.path }, fileName, createdAt);
      return { shot, ...(original && { path: original.path }), warnings: [...warnings, ...this.takeNotices()] };
    } catch (error) {
      if (original) await discard(original.path);
      throw error;
    }
  }

  get(id: number): Shot & Omit<ShotDetails, 'digest' | 'original'> {
    const { shot, details } = this.database.read((db) => rows.requireShot(db, id));
    const { digest, original, ...known } = details;
    return { ...shot, ...known };
  }

  async png(id: number): Promise<Buffer> {
    return this.copies.png(this.get(id).id);
  }

  /** The original that was saved with a shot, unless it has been changed since. An older record leaves it to `saveDir`. */
  async originalOf(id: number, saveDir: string): Promise<string | undefined> {
    const { shot, details } = this.database.read((db) => rows.requireShot(db, id));
    if (shot.kind === 'imported') return undefined;
    const path = details.original ?? join(saveDir, shot.fileName);
    const [saved, copy] = await Promise.all([readFile(path), this.png(id)]).catch(() => []);
    return copy && saved?.equals(copy) ? path : undefined;
  }

  /** Newest first. */
  recent(count: number, beforeId = rows.noBound): Shot[] {
    return this.database.read((db) => rows.recentShots(db, count, beforeId));
  }

  count(): number {
    return this.database.read(rows.totals).shots;
  }

  /** The size of all internal copies. */
  bytes(): number {
    return this.database.read(rows.totals).bytes;
  }

  search(keyword: string, limit: number, beforeId = rows.noBound): FoundShot[] {
    return this.database.read((db) => search(db, keyword, limit, beforeId));
  }

  /** The newest shot of each desktop whose key starts with `prefix`, newest first. */
  latestOfDesktops(prefix: string, limit: number): (Shot & { desktop: string })[] {
    const query = `SELECT json_set(shot, '$.desktop', desktop) AS value FROM shots
      WHERE id IN (SELECT max(id) FROM shots WHERE desktop >= ?1 AND desktop < ?1 || char(1114111) GROUP BY desktop)
      ORDER BY id DESC LIMIT ?2`;
    return this.database.read((db) => db.all(query, prefix, limit));
  }

  hasDigest(digest: string): boolean {
    return this.database.read((db) => db.one('SELECT 1 AS value FROM shots WHERE digest = ?', digest) === 1);
  }

  async delete(id: number): Promise<{ freedBytes: number }> {
    const freedBytes = this.copies.bytes(this.get(id).id);
    this.database.shrink(`Shot ${id} was not deleted`, (db) => rows.deleteShot(db, this.copies, id));
    this.scrubLog();
    return { freedBytes };
  }

  /** Deletes the oldest shots until the rest is within `retain`, or `forMs` is up. Cheap when there is nothing to do. */
  async prune(retain: Retention, forMs = Infinity): Promise<{ deleted: number; freedBytes: number }> {
    const result = { deleted: 0, freedBytes: 0 };
    const deadline = performance.now() + forMs;
    while (this.database.read((db) => rows.oldestExcess(db, retain))) {
      this.database.shrink('The history was not pruned', (db) => {
        const end = performance.now() + pruneSliceMs;
        for (let id = rows.oldestExcess(db, retain); id; id = rows.oldestExcess(db, retain)) {
          result.freedBytes += rows.deleteShot(db, this.copies, id);
          result.deleted++;
          if (performance.now() > end) break;
        }
      });
      if (performance.now() >= deadline) break;
      await nextTurn();
    }
    if (result.deleted) this.scrubLog();
    return result;
  }

  /** Drops the last traces of deleted shots from the index, and gives unused space back. It takes seconds. */
  compact(): void {
    const compact = `INSERT INTO grams (grams) VALUES ('optimize'); VACUUM`;
    this.database.read((db) => db.exec(compact), 'The shots were deleted, but the database was not compacted');
    this.scrubLog();
  }

  /** How many shots wait for their text to be recognised. */
  pendingOcr(): number {
    return this.database.read((db) => db.one<number>('SELECT count(*) AS value FROM pending')!);
  }

  /** Newest first. */
  pendingIds(limit: number): number[] {
    return this.database.read((db) => db.all('SELECT id AS value FROM pending ORDER BY id DESC LIMIT ?', limit));
  }

  ocr<Line = unknown>(id: number): Recognised<Line> | undefined {
    const query = `SELECT json_object('text', text, 'lines', json(lines)) AS value FROM recognised WHERE id = ?`;
    return this.database.read((db) => db.one(query, id));
  }

  /** Does nothing for a shot that was deleted meanwhile. */
  setOcr(id: number, recognised: Recognised): void {
    this.database.grow(`The text of shot ${id} was not stored`, (db) => {
      const shot = rows.findShot(db, id);
      if (shot) rows.storeText(db, shot, recognised);
    });
  }

  /** What happened to the history that the user should hear about, once. */
  takeNotices(): string[] {
    return this.database.notices.splice(0);
  }

  close(): void {
    this.database.close();
  }

  private store(newShot: NewShot, fileName: string, createdAt: string): Shot {
    const { png, kind, width, height, title, app, place, marks, digest, original } = newShot;
    const names = { ...(title && { title: shorten(title, 1000) }), ...(app && { app }) };
    let written: number | undefined;
    try {
      return this.database.grow('The shot could not be written', (db) => {
        // A first try that met damage left its files, and the rebuilt database has taken them in.
        const taken = written && rows.findShot(db, written);
        if (taken) return taken;
        const lastId = this.copies.lastId();
        if (lastId > rows.highestId(db)) rows.catchUp(db, this.copies);
        const id = Math.max(lastId, rows.highestId(db)) + 1;
        const shot = { id, fileName, createdAt, kind, width, height, ...names };
        const record = { shot, details: { place, marks, digest, original } };
        this.copies.write(record, png);
        written = id;
        rows.insertShot(db, record, png.length);
        index(db, shot);
        return shot;
      });
    } catch (error) {
      if (written) this.copies.remove(written);
      throw error;
    }
  }

  /** Deleted text is overwritten in the database, but lives on in the write-ahead log until that is emptied. */
  private scrubLog(): void {
    try {
      this.database.read((db) => db.exec('PRAGMA wal_checkpoint(TRUNCATE)'));
    } catch (error) {
      // On a full disk the database cannot take the log in. The deletion holds, and a later one empties the log.
      if (!hasCode(error, 'storage_error')) throw error;
    }
  }
}
