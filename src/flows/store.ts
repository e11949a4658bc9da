// The flows folder.
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errnoOf, GlasshandError, messageOf } from '../base/errors.js';
import { isFolder, privateFolder, type Folders } from '../base/folders.js';
import { nearest, quote } from '../base/text.js';
import { limits } from './flow.js';
import { flowEnding, isFlowName } from './names.js';
import type { Param } from './params.js';
import { readFlow } from './read.js';

export interface ListedFlow {
  name: string;
  steps: number;
  /** With their defaults. */
  params: (Pick<Param, 'name'> & Partial<Param>)[];
  savedAt: string;
  /** The first mistake in its file. */
  problem?: string;
}

export class FlowStore {
  private readonly folder: string;

  constructor({ config }: Folders) {
    this.folder = join(config, 'flows');
  }

  /** Of a flow that exists. */
  pathOf(name: string): string {
    const files = this.files();
    const path = files.get(name);
    if (path) return path;
    const meant = nearest(name, [...files.keys()]);
    throw new GlasshandError('not_found', `There is no flow ${quote(name)} in ${this.folder}`, {
      hint: meant ? `Did you mean ${quote(meant)}?` : 'list_flows gives those that there are.',
      candidates: [...files.keys()].slice(0, 50),
    });
  }

  list(): ListedFlow[] {
    return [...this.files()].map(([name, path]) => {
      const savedAt = statSync(path).mtime.toISOString();
      try {
        const { steps, params } = readFlow(path);
        return { name, steps: steps.length, params: [...params].map(([name, value]) => ({ name, value })), savedAt };
      } catch (thrown) {
        return { name, steps: 0, params: [], savedAt, problem: messageOf(thrown) };
      }
    });
  }

  /** Gives the path. The file is whole or not there, and may hold typed text, so only its owner can read it. */
  save(name: string, text: string, { overwrite }: { overwrite: boolean }): string {
    const path = this.files().get(name) ?? join(this.folder, `${name}.yaml`);
    if (!overwrite && existsSync(path)) {
      throw new GlasshandError('invalid_argument', `There is a flow ${quote(name)} already`, {
        hint: 'Choose another name, or send overwrite: true.',
      });
    }
    if (Buffer.byteLength(text) > limits.fileBytes)
      throw new GlasshandError('too_large', 'The flow would be larger than 2 MB', {
        hint: 'Save fewer steps at a time.',
      });
    const draft = join(this.folder, `.${randomBytes(6).toString('hex')}`);
    try {
      privateFolder(this.folder);
      writeFileSync(draft, text, { mode: 0o600, flush: true });
      renameSync(draft, path);
      return path;
    } catch (thrown) {
      if (existsSync(draft)) rmSync(draft);
      throw new GlasshandError('storage_error', `${path} cannot be written (${errnoOf(thrown)})`, {
        hint: 'The steps are still remembered. Make room, or mend the folder, and save again.',
      });
    }
  }

  private files(): Map<string, string> {
    const files = new Map<string, string>();
    for (const file of isFolder(this.folder) ? readdirSync(this.folder).sort() : []) {
      const [name, path] = [file.replace(flowEnding, '').normalize(), join(this.folder, file)];
      if (flowEnding.test(file) && isFlowName(name) && !files.has(name) && existsSync(path)) files.set(name, path);
    }
    return files;
  }
}
