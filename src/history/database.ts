import { readdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errnoOf, GlasshandError } from '../base/errors.js';
import { privateFolder } from '../base/folders.js';
import { Reserve } from './reserve.js';
import { checkFormat, migrate } from './schema.js';
import { Sqlite, type Driver } from './sqlite.js';
import { isDamage, isFull, storageError } from './errors.js';

const busyMs = 5000;

interface Opened {
  db: Sqlite;
  generation: number;
  inode: bigint;
}

/**
 * The current database of a history's folder. A damaged one is followed by the next generation under a new name,
 * which every process arrives at by itself, and which works where an open file cannot be renamed.
 */
export class Database {
  private opened: Opened | undefined;
  private closed = false;
  private readonly reserve;
  /** What the user should hear about, for whoever can tell them. */
  readonly notices: string[] = [];

  /** `onOpen` runs as the only writer, on each new connection. */
  constructor(
    private readonly driver: Driver,
    private readonly folder: string,
    private readonly onOpen: (db: Sqlite) => void,
  ) {
    this.reserve = new Reserve(join(folder, 'reserve'));
  }

  read<T>(work: (db: Sqlite) => T, failed = 'The history could not be read'): T {
    return this.attempt(failed, work, true);
  }

  /** Writes what makes the history smaller, which has to work on a full disk too. */
  shrink<T>(failed: string, work: (db: Sqlite) => T): T {
    return this.attempt(failed, asOnlyWriter(work), true);
  }

  grow<T>(failed: string, work: (db: Sqlite) => T): T {
    const result = this.attempt(failed, asOnlyWriter(work), false);
    this.reserve.keep();
    return result;
  }

  close(): void {
    this.closed = true;
    this.disconnect();
  }

  /** `work` runs a second time if it meets damage, or a full disk on which room can be made. */
  private attempt<T>(failed: string, work: (db: Sqlite) => T, mayTakeReserve: boolean): T {
    if (this.closed) throw new GlasshandError('storage_error', 'The history is closed', { hint: 'Open it again.' });
    try {
      const generation = this.newestGeneration();
      try {
        return work(this.connect(generation));
      } catch (error) {
        if (isDamage(error)) this.setAside(generation);
        else if (!(mayTakeReserve && isFull(error) && this.reserve.release())) throw error;
        return work(this.connect(this.newestGeneration()));
      }
    } catch (error) {
      // A failed statement can keep its snapshot of the database, which the next call must not inherit.
      if (!(error instanceof GlasshandError)) this.disconnect();
      throw storageError(failed, error);
    }
  }

  private disconnect(): void {
    this.opened?.db.close();
    this.opened = undefined;
  }

  private pathOf(generation: number): string {
    return join(this.folder, `index-${generation}.db`);
  }

  private newestGeneration(): number {
    const generations = readdirSync(privateFolder(this.folder)).map((name) => {
      const [, number, damaged] = /^index-(\d+)\.(damaged\.)?db$/.exec(name) ?? [];
      return Number(number ?? 1) + (damaged ? 1 : 0);
    });
    return Math.max(1, ...generations);
  }

  private connect(generation: number): Sqlite {
    const path = this.pathOf(generation);
    const inode = (): bigint | undefined => statSync(path, { bigint: true, throwIfNoEntry: false })?.ino;
    if (this.opened?.generation === generation && this.opened.inode === inode()) return this.opened.db;
    this.disconnect();
    create(path);
    const db = new Sqlite(this.driver, path);
    this.opened = { db, generation, inode: inode()! };
    try {
      configure(db);
      migrate(db);
      db.transaction(() => this.onOpen(db));
      return db;
    } catch (error) {
      if (!isDamage(error)) this.disconnect();
      throw error;
    }
  }

  private setAside(generation: number): void {
    create(this.pathOf(generation + 1));
    const name = `index-${generation}.damaged.db`;
    for (const suffix of ['', '-wal', '-shm']) {
      try {
        renameSync(this.pathOf(generation) + suffix, join(this.folder, name + suffix));
      } catch {
        // Another process was first, or Windows refuses. The name is a courtesy: the new generation is what counts.
      }
    }
    // Only now, because closing a database that is still in its place writes to it.
    this.disconnect();
    this.notices.push(`The history's database was damaged. It was set aside as ${name} and rebuilt from the shots.`);
  }
}

function asOnlyWriter<T>(work: (db: Sqlite) => T): (db: Sqlite) => T {
  return (db) =>
    db.transaction(() => {
      // A newer glasshand may have migrated it since it was opened.
      checkFormat(db);
      return work(db);
    });
}

/** SQLite gives its other files the permissions of this one. */
function create(path: string): void {
  try {
    writeFileSync(path, '', { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if (errnoOf(error) !== 'EEXIST') throw error;
  }
}

function configure(db: Sqlite): void {
  db.exec(`PRAGMA busy_timeout = ${busyMs}`);
  checkFormat(db);
  // Two processes that switch a new database at once get SQLITE_BUSY straight away, whatever the timeout.
  for (const end = Date.now() + busyMs; ;) {
    try {
      db.exec('PRAGMA journal_mode = WAL');
      break;
    } catch (error) {
      if (!errnoOf(error)?.startsWith('SQLITE_BUSY') || Date.now() > end) throw error;
    }
  }
  db.exec('PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 8000000');
}
