// Windows' own controls, read by the messages that they have answered since before there was accessibility.
import { createHash } from 'node:crypto';
import type { NumberRange, Role } from '../../../desktop/elements.js';
import { baseClassOf, classOf, clientRect, fromEdges, inputOf, send, styleOf, windowRect } from '../windows/hwnd.js';
import { user32 } from '../native/api.js';
import * as C from '../native/constants.js';
import { sizeOf, wideText } from '../native/types.js';
import { maxValueLength, statesOf, type Found } from './reader.js';

const maxItems = 1000;
/** LB_GETTEXT cannot be told the size of its buffer, and an item may grow after its length was asked. */
const roomToGrow = 1 << 20;

export function isEdit(hwnd: number): boolean {
  return /^(Edit|RichEdit\w*)$/i.test(baseClassOf(hwnd)) || /\.EDIT\./.test(classOf(hwnd));
}

export function isListBox(hwnd: number): boolean {
  return /^(ListBox|ComboLBox)$/i.test(classOf(hwnd));
}

export function isSlider(hwnd: number): boolean {
  return classOf(hwnd) === 'msctls_trackbar32';
}

export function hidesText(hwnd: number): boolean {
  return isEdit(hwnd) && ((styleOf(hwnd) & C.ES_PASSWORD) !== 0 || send(hwnd, C.EM_GETPASSWORDCHAR) !== 0);
}

export function textOf(hwnd: number, maxLength = Infinity): string {
  const length = Math.min(send(hwnd, C.WM_GETTEXTLENGTH), maxLength) + 1;
  const text = Buffer.alloc(2 * length);
  send(hwnd, C.WM_GETTEXT, length, text);
  return wideText(text);
}

/** Without the ampersand that marks the key to press with Alt. */
function captionOf(hwnd: number): string {
  return textOf(hwnd, maxValueLength).replace(/&(.)/g, '$1');
}

/** By convention, a field's label is the static text just before it. */
function labelOf(hwnd: number): string {
  const before = user32.GetWindow(hwnd, C.GW_HWNDPREV);
  if (before) return /^Static$/i.test(classOf(before)) && user32.IsWindowVisible(before) ? captionOf(before) : '';
  // The field of a combo box goes by the box's label.
  const parent = user32.GetAncestor(hwnd, C.GA_PARENT);
  return /^ComboBox/i.test(classOf(parent)) ? labelOf(parent) : '';
}

export function rangeOf(slider: number): NumberRange {
  const ask = (message: number): number => send(slider, message);
  return {
    value: ask(C.TBM_GETPOS),
    min: ask(C.TBM_GETRANGEMIN),
    max: ask(C.TBM_GETRANGEMAX),
    step: ask(C.TBM_GETLINESIZE),
  };
}

const buttonRoles: Record<number, Role> = {
  [C.BS_CHECKBOX]: 'checkbox',
  [C.BS_AUTOCHECKBOX]: 'checkbox',
  [C.BS_3STATE]: 'checkbox',
  [C.BS_AUTO3STATE]: 'checkbox',
  [C.BS_RADIOBUTTON]: 'radio',
  [C.BS_AUTORADIOBUTTON]: 'radio',
  [C.BS_GROUPBOX]: 'group',
};

type Traits = Pick<Found, 'role' | 'name' | 'value'> & { flags?: Parameters<typeof statesOf>[0] };

function traitsOf(hwnd: number): Traits | undefined {
  const [kind, style] = [classOf(hwnd).toLowerCase(), styleOf(hwnd)];
  if (isEdit(hwnd)) {
    const password = hidesText(hwnd);
    const flags = { editable: !(style & C.ES_READONLY), multiline: style & C.ES_MULTILINE, password };
    return { role: 'textbox', name: labelOf(hwnd), value: password ? undefined : textOf(hwnd, maxValueLength), flags };
  }
  if (kind === 'button') {
    const check = send(hwnd, C.BM_GETCHECK);
    const flags = { checked: check === C.BST_CHECKED, mixed: check === C.BST_INDETERMINATE };
    return { role: buttonRoles[style & C.BS_TYPEMASK] ?? 'button', name: captionOf(hwnd), flags };
  }
  if (kind === 'static') {
    const type = style & C.SS_TYPEMASK;
    if (type === C.SS_ICON || type === C.SS_BITMAP) return { role: 'img', name: '' };
    return { role: 'text', name: style & C.SS_NOPREFIX ? textOf(hwnd, maxValueLength) : captionOf(hwnd) };
  }
  if (kind === 'combobox') {
    const flags = { expanded: send(hwnd, C.CB_GETDROPPEDSTATE) };
    return { role: 'combobox', name: labelOf(hwnd), value: textOf(hwnd, maxValueLength), flags };
  }
  if (isListBox(hwnd)) return { role: 'listbox', name: kind === 'listbox' ? labelOf(hwnd) : '' };
  return isSlider(hwnd) ? { role: 'slider', name: labelOf(hwnd), value: `${rangeOf(hwnd).value}` } : undefined;
}

/** `undefined` for a window of any other class. */
export function controlOf(hwnd: number): Found | undefined {
  const traits = traitsOf(hwnd);
  return traits && windowNode(hwnd, traits);
}

export function windowNode(hwnd: number, { flags, ...traits }: Traits): Found {
  const states = statesOf({
    focused: inputOf(hwnd).hwndFocus === hwnd,
    disabled: !user32.IsWindowEnabled(hwnd),
    ...flags,
  });
  return { ...traits, key: `${hwnd}`, rect: windowRect(hwnd), clips: true, states };
}

/** Something that has only its place to be known by. With its name in the key, it is not taken for what moves there later. */
export function keyByPlace(parent: string, place: number | string, name: string): string {
  return `${parent}/${place}-${createHash('sha256').update(name).digest('hex').slice(0, 12)}`;
}

/** Of a long list, those from the first in view on. */
export function optionsOf(list: number): Found[] {
  const count = send(list, C.LB_GETCOUNT);
  const first = count > maxItems ? send(list, C.LB_GETTOPINDEX) : 0;
  const [style, client] = [styleOf(list), clientRect(list)];
  const hasText = style & C.LBS_HASSTRINGS || !(style & (C.LBS_OWNERDRAWFIXED | C.LBS_OWNERDRAWVARIABLE));
  let text = Buffer.alloc(0);
  const nameOf = (index: number): string => {
    const needed = 2 * send(list, C.LB_GETTEXTLEN, index) + roomToGrow;
    if (text.length < needed) text = Buffer.alloc(needed + roomToGrow);
    return wideText(text.subarray(0, 2 * Math.max(send(list, C.LB_GETTEXT, index, text), 0)));
  };
  return Array.from({ length: Math.min(count - first, maxItems) }, (_, offset) => {
    const index = first + offset;
    const [name, edges] = [hasText ? nameOf(index) : '', Buffer.alloc(sizeOf('RECT'))];
    send(list, C.LB_GETITEMRECT, index, edges);
    const [left, top, right, bottom] = [0, 4, 8, 12].map((at) => edges.readInt32LE(at));
    const rect = fromEdges({ left, top, right, bottom });
    return {
      key: keyByPlace(`${list}`, index, name),
      parent: `${list}`,
      role: 'option',
      name,
      rect: { ...rect, x: rect.x + client.x, y: rect.y + client.y },
      states: statesOf({ selected: send(list, C.LB_GETSEL, index) > 0, offscreen: rect.y < 0 || rect.y >= client.h }),
    };
  });
}
