import { chmodSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { GlasshandError, messageOf } from '../base/errors.js';
import { privateFolder } from '../base/folders.js';
import { tryLock, type Release } from '../base/lock.js';
import { quote } from '../base/text.js';

export interface Profile {
  folder: string;
  release: Release;
}

/** Gives a profile's folder, new or not, to one desktop among all of this user's servers. */
export async function claimProfile(dataFolder: string, name: string): Promise<Profile> {
  const folder = profileFolder(dataFolder, name);
  const release = await tryLock(`profile ${folder}`);
  if (release) return { folder, release };
  throw new GlasshandError('unavailable', `Another desktop is using the profile ${quote(name)}`, {
    hint: 'One desktop uses a profile at a time. Work on that one, stop it with background_stop, or name another profile.',
  });
}

function profileFolder(dataFolder: string, name: string): string {
  try {
    const folder = privateFolder(join(dataFolder, 'profiles', name));
    // One that was copied back from a backup may be open to others.
    chmodSync(folder, 0o700);
    return realpathSync(folder);
  } catch (thrown) {
    throw new GlasshandError('storage_error', `The profile ${quote(name)} cannot be used: ${messageOf(thrown)}`, {
      hint: 'Ask the user to check that folder, or leave profile out.',
    });
  }
}
