import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errnoOf } from '../base/errors.js';
import { privateFolder } from '../base/folders.js';

const mostPictures = 2000;
/** Listing the folder for every picture would cost more than writing it. */
const prunedEvery = 50;
const pictureName = /^\d{13}-[\da-f]{8}\.jpg$/;

/** The small pictures that `--trace` keeps, one for a line of the audit log. The oldest are dropped. */
export class TracePictures {
  private readonly folder: string;
  private added = 0;

  constructor(stateFolder: string) {
    this.folder = join(stateFolder, 'trace');
  }

  /** Gives the picture's name. */
  add(jpeg: Buffer): string {
    privateFolder(this.folder);
    if (this.added++ % prunedEvery === 0) this.prune();
    const name = `${Date.now()}-${randomBytes(4).toString('hex')}.jpg`;
    writeFileSync(join(this.folder, name), jpeg, { mode: 0o600 });
    return name;
  }

  /** The JPEG. `undefined` once it has been dropped, and for a name that `add` could not have given. */
  read(name: string): Buffer | undefined {
    try {
      return pictureName.test(name) ? readFileSync(join(this.folder, name)) : undefined;
    } catch (thrown) {
      if (errnoOf(thrown) !== 'ENOENT') throw thrown;
      return undefined;
    }
  }

  private prune(): void {
    const names = readdirSync(this.folder).filter((name) => pictureName.test(name));
    for (const name of names.sort().slice(0, prunedEvery - mostPictures))
      rmSync(join(this.folder, name), { force: true });
  }
}
