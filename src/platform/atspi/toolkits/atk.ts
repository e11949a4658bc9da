// What the toolkits that reach the bus through ATK have in common: GTK 2 and 3, Gecko, LibreOffice and Java.
import type { Role, State } from '../../../desktop/elements.js';
import { boundsOf, contains, isEmpty, type Rect } from '../../../desktop/geometry.js';
import { rootPath } from '../bus/program.js';
import { nameAndText } from '../content/names.js';
import { bestScale } from '../layout/placement.js';
import { shownParts } from '../layout/popups.js';
import type { Accessible, Toolkit } from '../model.js';

const wholeScales = [1, 2, 3, 4];
/** Their children are only the parts that draw them, unless a pop-up is open. */
const simpleControls = new Set<Role>(['button', 'checkbox', 'radio', 'switch', 'text', 'columnheader']);

export const atk = {
  async peerAddress(ask) {
    return (
      await ask({ path: rootPath, interface: 'org.a11y.atspi.Application', member: 'GetApplicationBusAddress' })
    )?.[0];
  },

  placement: (extents, window) => bestScale(extents, window, wholeScales),

  /** A window that GTK 3 decorates counts its shadow as a part of its frame. */
  async withoutShadow(frame, popup) {
    const extents = await frame.extents();
    const parts = popup ? await shownParts(frame) : await partsInside(frame, extents);
    const content = parts.length > 0 ? boundsOf(parts) : extents;
    // A shadow is deeper below than above. What is even all round is the window's own padding.
    return popup || content.y - extents.y < extents.y + extents.h - (content.y + content.h) ? content : extents;
  },

  async role({ kind, object, scope, flags }): Promise<Role | undefined> {
    if (scope.web) return undefined;
    // The item that opens a menu is the menu.
    if (kind === 'menu' && flags.has('selectable')) return 'menuitem';
    return kind === 'toggleButton' && (await object.ask('Action', 'GetName', 'i', 0)) === 'toggle'
      ? 'switch'
      : undefined;
  },

  nameAndValue: ({ object, scope }, role) => (role === 'paragraph' && !scope.web ? nameAndText(object) : undefined),

  partOfName: (object, kind) => (kind === 'tableCell' ? object.name() : undefined),

  /** A cell may be made of several, of which one is a check box. */
  async states({ object, scope }, { role, states }): Promise<State[]> {
    if (role !== 'cell' || scope.web || (await object.name()) !== '') return states;
    const parts = await Promise.all((await object.children()).map((part) => part.flags()));
    return parts.some((part) => part.has('checked')) ? [...states, 'checked'] : states;
  },

  isElement({ scope, parent }, role, name) {
    // An unnamed panel right under the frame may be a popover, which covers what is behind it.
    if (role === 'group' && name === '') return parent?.parent === undefined || undefined;
    // A tab's page is its child, and no part of its name.
    return (scope.owner?.role === 'tab' && (name !== '' || role === 'img' || role === 'cell')) || undefined;
  },

  isLeaf({ role, scope }): boolean | undefined {
    return (!scope.web && (role === 'cell' || (simpleControls.has(role) && scope.popups.length === 0))) || undefined;
  },

  stopsSearch: ({ kind, flags }) => kind === 'menu' && !flags.has('selected'),
} satisfies Toolkit;

async function partsInside(frame: Accessible, extents: Rect): Promise<Rect[]> {
  const parts = await Promise.all((await frame.children()).map((child) => child.extents()));
  return parts.filter((part) => !isEmpty(part) && contains(extents, part));
}
