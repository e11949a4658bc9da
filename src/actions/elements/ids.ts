import { closeSync, constants, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { GlasshandError } from '../../base/errors.js';
import { privateFolder } from '../../base/folders.js';
import { lock } from '../../base/lock.js';
import type { Ref, Role, State, UiNode } from '../../desktop/elements.js';
import type { Rect } from '../../desktop/geometry.js';

/** A control as tools return it. */
export interface Element {
  id: string;
  role: Role;
  name: string;
  value?: string;
  rect: Rect;
  states: State[];
  parent?: string;
}

export interface Known {
  desktop: string;
  ref: Ref;
}

const idsPerBlock = 100;
/** Past this, the ids that were used longest ago are forgotten, and turn stale. */
const mostKnown = 100_000;

/** Gives each control an id for life. No id is given twice, by this server or any other, before or after. */
export class ElementIds {
  private readonly byId = new Map<string, Known>();
  private readonly byControl = new Map<string, string>();
  private readonly unused: number[] = [];

  constructor(private readonly stateFolder: string) {}

  /** `parent` is set where the parent already has an id. */
  async publish(desktop: string, nodes: readonly UiNode[]): Promise<Element[]> {
    const missing = (): number => nodes.filter(({ ref }) => !this.idOf(desktop, ref)).length - this.unused.length;
    while (missing() > 0) await this.reserve(Math.ceil(missing() / idsPerBlock) * idsPerBlock);
    const elements = nodes.map(({ ref, role, name, value, rect, states, parent }): Element => {
      const parentId = parent === undefined ? undefined : this.idOf(desktop, parent);
      return {
        id: this.use({ desktop, ref }),
        role,
        name,
        ...(value !== undefined && !states.includes('password') && { value }),
        rect,
        states,
        ...(parentId && { parent: parentId }),
      };
    });
    for (const [id, { desktop, ref }] of this.byId) {
      if (this.byId.size <= mostKnown) break;
      this.byId.delete(id);
      this.byControl.delete(`${desktop} ${ref}`);
    }
    return elements;
  }

  idOf(desktop: string, ref: Ref): string | undefined {
    return this.byControl.get(`${desktop} ${ref}`);
  }

  lookUp(id: string): Known {
    const known = this.byId.get(id);
    if (!known) throw staleElement(id);
    return known;
  }

  private use(known: Known): string {
    const id = this.idOf(known.desktop, known.ref) ?? `e${this.unused.pop()}`;
    this.byControl.set(`${known.desktop} ${known.ref}`, id);
    // A map keeps the order of insertion, so this makes it the newest.
    this.byId.delete(id);
    this.byId.set(id, known);
    return id;
  }

  private async reserve(count: number): Promise<void> {
    const file = join(this.stateFolder, 'element-ids');
    const unlock = await lock(file);
    let last: number;
    try {
      privateFolder(this.stateFolder);
      last = advance(file, count);
    } catch {
      // Without the counter, the clock gives numbers far above any that it has counted or will count.
      last = Math.floor((performance.timeOrigin + performance.now()) * 1000);
    } finally {
      unlock();
    }
    for (let number = last; number > last - count; number--) this.unused.push(number);
  }
}

/** The number only grows, so it is written over the old one: no crash can leave the file empty. */
function advance(file: string, count: number): number {
  const descriptor = openSync(file, constants.O_RDWR | constants.O_CREAT, 0o600);
  try {
    const last = Number(readFileSync(descriptor, 'utf8')) + count;
    if (!Number.isSafeInteger(last)) throw new Error(`${file} is damaged`);
    writeSync(descriptor, String(last), 0);
    return last;
  } finally {
    closeSync(descriptor);
  }
}

export function staleElement(id: string): GlasshandError {
  return new GlasshandError('stale_element', `Element ${id} is gone`, {
    hint: 'Call list_ui_elements again, and use an id from there.',
  });
}
