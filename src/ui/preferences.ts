import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GlasshandError } from '../base/errors.js';
import { privateFolder } from '../base/folders.js';

const choices = { language: ['en', 'zh'], theme: ['auto', 'light', 'dark'] };
type Name = keyof typeof choices;

/** The page's language and theme. A browser keeps its own storage by port, and the port changes with each start. */
export class Preferences {
  private readonly file;

  constructor(private readonly stateFolder: string) {
    this.file = join(stateFolder, 'page.json');
  }

  /** One of the choices, or empty. */
  get(name: Name): string {
    try {
      const stored = (JSON.parse(readFileSync(this.file, 'utf8')) as Record<Name, string>)[name];
      return choices[name].includes(stored) ? stored : '';
    } catch {
      return '';
    }
  }

  set(query: URLSearchParams): void {
    const chosen = (name: Name): string => {
      const value = query.get(name);
      if (value === null || choices[name].includes(value)) return value ?? this.get(name);
      throw new GlasshandError('invalid_argument', `There is no such ${name}`, {
        hint: `Use one of ${choices[name].join(', ')}.`,
      });
    };
    const text = JSON.stringify({ language: chosen('language'), theme: chosen('theme') });
    privateFolder(this.stateFolder);
    writeFileSync(this.file, text, { mode: 0o600 });
  }
}
