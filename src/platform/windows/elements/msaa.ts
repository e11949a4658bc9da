// Microsoft Active Accessibility, for the controls that a program draws itself.
import type { Role } from '../../../desktop/elements.js';
import { oleacc, oleaut32 } from '../native/api.js';
import { iidOf, variantValue, type Com, type Scope } from '../native/com.js';
import * as C from '../native/constants.js';
import { sizeOf } from '../native/types.js';
import { keyByPlace } from './controls.js';
import { statesOf, type Found } from './reader.js';

/** A simple element has no object of its own, only a number within its parent's. */
export interface Accessible {
  object: Com<'IAccessible'>;
  child: { vt: number; llVal: number };
}

export type MsaaNode = Found & { source: Accessible };

const maxChildren = 1000;
const maxNodes = 5000;

const roles: Record<number, Role> = {
  [C.ROLE_SYSTEM_MENUBAR]: 'menubar',
  [C.ROLE_SYSTEM_SCROLLBAR]: 'scrollbar',
  [C.ROLE_SYSTEM_ALERT]: 'alert',
  [C.ROLE_SYSTEM_MENUPOPUP]: 'menu',
  [C.ROLE_SYSTEM_MENUITEM]: 'menuitem',
  [C.ROLE_SYSTEM_TOOLTIP]: 'tooltip',
  [C.ROLE_SYSTEM_DOCUMENT]: 'document',
  [C.ROLE_SYSTEM_DIALOG]: 'dialog',
  [C.ROLE_SYSTEM_GROUPING]: 'group',
  [C.ROLE_SYSTEM_SEPARATOR]: 'separator',
  [C.ROLE_SYSTEM_TOOLBAR]: 'toolbar',
  [C.ROLE_SYSTEM_STATUSBAR]: 'status',
  [C.ROLE_SYSTEM_TABLE]: 'table',
  [C.ROLE_SYSTEM_COLUMNHEADER]: 'columnheader',
  [C.ROLE_SYSTEM_ROWHEADER]: 'rowheader',
  [C.ROLE_SYSTEM_ROW]: 'row',
  [C.ROLE_SYSTEM_CELL]: 'cell',
  [C.ROLE_SYSTEM_LINK]: 'link',
  [C.ROLE_SYSTEM_LIST]: 'listbox',
  [C.ROLE_SYSTEM_LISTITEM]: 'option',
  [C.ROLE_SYSTEM_OUTLINE]: 'tree',
  [C.ROLE_SYSTEM_OUTLINEITEM]: 'treeitem',
  [C.ROLE_SYSTEM_PAGETAB]: 'tab',
  [C.ROLE_SYSTEM_PROPERTYPAGE]: 'tabpanel',
  [C.ROLE_SYSTEM_GRAPHIC]: 'img',
  [C.ROLE_SYSTEM_STATICTEXT]: 'text',
  [C.ROLE_SYSTEM_TEXT]: 'textbox',
  [C.ROLE_SYSTEM_PUSHBUTTON]: 'button',
  [C.ROLE_SYSTEM_CHECKBUTTON]: 'checkbox',
  [C.ROLE_SYSTEM_RADIOBUTTON]: 'radio',
  [C.ROLE_SYSTEM_COMBOBOX]: 'combobox',
  [C.ROLE_SYSTEM_PROGRESSBAR]: 'progressbar',
  [C.ROLE_SYSTEM_SLIDER]: 'slider',
  [C.ROLE_SYSTEM_SPINBUTTON]: 'spinbutton',
  [C.ROLE_SYSTEM_BUTTONDROPDOWN]: 'button',
  [C.ROLE_SYSTEM_BUTTONMENU]: 'button',
  [C.ROLE_SYSTEM_PAGETABLIST]: 'tablist',
  [C.ROLE_SYSTEM_SPLITBUTTON]: 'button',
};

const withValue: Role[] = ['textbox', 'combobox', 'slider', 'spinbutton', 'progressbar', 'cell'];

function accessible(object: Com<'IAccessible'>, id: number = C.CHILDID_SELF): Accessible {
  return { object, child: { vt: C.VT_I4, llVal: id } };
}

/** One part of a window, such as its client area or its menu bar, under `key`, and then what is in it. */
export function readMsaa(scope: Scope, hwnd: number, part: number, key: string): MsaaNode[] {
  const root = scope.adopt('IAccessible', (out) =>
    oleacc.AccessibleObjectFromWindow(hwnd, part >>> 0, iidOf('IAccessible'), out),
  );
  const nodes: MsaaNode[] = [];
  const attempt = (source: Accessible, place: number, depth: number, parent?: string): void => {
    const node = nodes.length < maxNodes && depth < 64 && describe(source);
    if (!node) return;
    const own = parent === undefined ? key : keyByPlace(parent, place, `${node.role} ${node.name}`);
    const found: MsaaNode = { ...node, key: own, parent, source };
    nodes.push(found);
    // An open menu is read as the window that it is.
    if (source.child.llVal !== C.CHILDID_SELF || node.role === 'menuitem') return;
    const children = childrenOf(source.object);
    children.forEach((child, index) => child && attempt(child, index, depth + 1, own));
    if (children.length === maxChildren || (children.length > 0 && nodes.length === maxNodes))
      found.content = { cut: true };
  };
  if (root) attempt(accessible(root), 0, 0);
  return nodes;
}

function childrenOf(object: Com<'IAccessible'>): (Accessible | undefined)[] {
  const [count, obtained, size] = [[0], new Int32Array(1), sizeOf('VARIANT')];
  if (object.attempt('get_accChildCount', count) < 0 || count[0]! <= 0) return [];
  const variants = Buffer.alloc(size * Math.min(count[0]!, maxChildren));
  if (oleacc.AccessibleChildren(object.pointer, 0, variants.length / size, variants, obtained) < 0) return [];
  return Array.from({ length: obtained[0]! }, (_, index) => {
    const variant = variants.subarray(index * size, (index + 1) * size);
    const id = variantValue(variant);
    const own =
      variant.readUInt16LE() === C.VT_DISPATCH
        ? object.scope.query(variant.readBigUInt64LE(8), 'IAccessible')
        : undefined;
    oleaut32.VariantClear(variant);
    return own ? accessible(own) : typeof id === 'number' && id !== C.CHILDID_SELF ? accessible(object, id) : undefined;
  });
}

/** `undefined` for what is hidden, and for a child window, which is read by itself. */
function describe({ object, child }: Accessible): Omit<Found, 'key'> | undefined {
  const [kind, state] = [object.value('get_accRole', child), Number(object.value('get_accState', child) ?? 0)];
  const offscreen = state & C.STATE_SYSTEM_OFFSCREEN;
  if (kind === C.ROLE_SYSTEM_WINDOW || (state & C.STATE_SYSTEM_INVISIBLE && !offscreen)) return undefined;
  const role = roles[Number(kind)] ?? 'generic';
  const password = state & C.STATE_SYSTEM_PROTECTED;
  const place = [[0], [0], [0], [0]];
  object.attempt('accLocation', ...place, child);
  const [x, y, w, h] = place.flat() as [number, number, number, number];
  return {
    role,
    name: object.text('get_accName', child) ?? '',
    value: withValue.includes(role) && !password ? (object.text('get_accValue', child) ?? '') : undefined,
    rect: { x, y, w, h },
    clips: ['document', 'listbox', 'tree', 'table'].includes(role),
    states: statesOf({
      focused: state & C.STATE_SYSTEM_FOCUSED,
      disabled: state & C.STATE_SYSTEM_UNAVAILABLE,
      checked: state & C.STATE_SYSTEM_CHECKED,
      mixed: state & C.STATE_SYSTEM_MIXED,
      selected: state & C.STATE_SYSTEM_SELECTED,
      expanded: state & C.STATE_SYSTEM_EXPANDED,
      collapsed: state & C.STATE_SYSTEM_COLLAPSED,
      editable: takesText(role, { object, child }) && !(state & C.STATE_SYSTEM_READONLY),
      password,
      offscreen,
    }),
  };
}

/** A web page's search box is a combobox with nothing in it. One that is picked from holds its list or its button. */
function takesText(role: Role, { object, child }: Accessible): boolean {
  if (role !== 'combobox') return role === 'textbox';
  return child.llVal === C.CHILDID_SELF && childrenOf(object).length === 0;
}
