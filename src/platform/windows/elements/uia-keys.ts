// What a UI Automation element is known by, and how it is found again.
import { frameRect } from '../windows/hwnd.js';
import { Scope } from '../native/com.js';
import * as C from '../native/constants.js';
import { keyByPlace } from './controls.js';
import { cached, cachedAs, isExplorerCell, isPassword, isRow, rectOf, type Element } from './uia-node.js';

/** Each live element that is kept also keeps an object alive in its program. This many are, beside the largest tree. */
const spare = 5000;

function runtimeIdOf(element: Element): string | undefined {
  const id = cached(element, 'id');
  return Array.isArray(id) && id.length > 0 ? id.join('.') : undefined;
}

function looksOf(element: Element, window: number): string {
  const [{ x, y, w, h }, origin] = [rectOf(element), frameRect(window)];
  const place = [window, x - origin.x, y - origin.y, w, h];
  return JSON.stringify([cached(element, 'type'), cached(element, 'name'), isPassword(element), place]);
}

/** A list may hand a row's controls to another row, so their keys end in the row's. A field's row may be named after its text. */
export function keyInRow(element: Element, own: string, row: string | undefined): string {
  const isField = cached(element, 'type') === C.UIA_EditControlTypeId && !isExplorerCell(element);
  return row === undefined || isField ? own : keyByPlace(`${own}~`, 'in', row);
}

export function ownPartOf(key: string): string {
  return key.split('~')[0]!;
}

export class ElementKeys {
  /** Runtime ids that a program has given to more than one element. */
  private readonly shared = new Set<string>();
  /** Oldest first. One that has dropped out is found again by reading its window. */
  private readonly kept = new Map<string, Element>();
  private capacity = spare;

  /** Comes before any of a tree's elements is keyed or kept. */
  survey(elements: { element: Element }[], window: number): void {
    this.capacity = Math.max(this.capacity, elements.length + spare);
    const first = new Map<string, Element>();
    for (const { element } of elements) {
      const id = runtimeIdOf(element);
      const other = id === undefined ? undefined : first.get(id);
      if (id && !other) first.set(id, element);
      if (id && other && looksOf(other, window) !== looksOf(element, window)) this.shared.add(id);
    }
  }

  hasOwnId(element: Element): boolean {
    const id = runtimeIdOf(element);
    return id !== undefined && !this.shared.has(id);
  }

  /** Its runtime id. Without one of its own, as in Flutter, it is known by its type, name and place. */
  keyOf(element: Element, window: number): string {
    if (!this.hasOwnId(element)) return keyByPlace('at', 'place', looksOf(element, window));
    const id = runtimeIdOf(element)!;
    // A list numbers its rows by place, or reuses them, so after a change the same id is another row's.
    return isRow(element) ? keyByPlace(id, 'row', cachedAs('string', element, 'name') ?? '') : id;
  }

  find(window: number, key: string): Element | undefined {
    return this.kept.get(`${window} ${key}`);
  }

  keep(window: number, own: string, element: Element): void {
    // Two windows of a careless program may have the same runtime ids.
    const key = `${window} ${own}`;
    const older = this.kept.get(key);
    this.kept.delete(key);
    this.kept.set(key, new Scope().share(element));
    older?.scope.release();
    if (this.kept.size <= this.capacity) return;
    const [oldest, { scope }] = this.kept.entries().next().value!;
    this.kept.delete(oldest);
    scope.release();
  }

  close(): void {
    for (const { scope } of this.kept.values()) scope.release();
    this.kept.clear();
  }
}
