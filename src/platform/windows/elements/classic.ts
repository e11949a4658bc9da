import type { NumberRange, Role, TextRange } from '../../../desktop/elements.js';
import { contains, isEmpty, type Point } from '../../../desktop/geometry.js';
import {
  childrenOf,
  classOf,
  clientRect,
  inputOf,
  rootOf,
  send,
  styleOf,
  titleOf,
  windowRect,
} from '../windows/hwnd.js';
import { user32 } from '../native/api.js';
import { elementGone, Scope } from '../native/com.js';
import * as C from '../native/constants.js';
import { attachedTo } from '../windows/window-control.js';
import { kindOf } from '../windows/window-list.js';
import * as controls from './controls.js';
import { readMsaa, type Accessible } from './msaa.js';
import { lineOf, rawPrefix, type Found, type Reader, type WinEvent } from './reader.js';
import { innermost } from './views.js';

/** What these are, where MSAA does not say. */
const containerRoles: Record<string, Role> = {
  SysListView32: 'list',
  SysTreeView32: 'tree',
  SysTabControl32: 'tablist',
  ToolbarWindow32: 'toolbar',
  msctls_statusbar32: 'status',
};

type Part = Found & { source?: Accessible };

/** Reads a program window by window: Windows' own controls by their messages, and all others through MSAA. A key starts with a window's handle. */
export class ClassicReader implements Reader {
  read(window: number): Found[] {
    return treeOf(window, isShowing);
  }

  get(window: number, key: string): Found[] {
    const hwnd = parseInt(key);
    if (rootOf(hwnd) !== window || !isShowing(hwnd)) return [];
    return Scope.run((scope) => {
      const line = lineOf(partsOf(scope, hwnd), key).map(withoutSource);
      return line.length === 0 ? [] : [...ancestorsOf(hwnd), ...line];
    });
  }

  at(window: number, point: Point): Found[] {
    return innermost(
      treeOf(window, (hwnd) => isShowing(hwnd) && contains(windowRect(hwnd), point)),
      point,
    );
  }

  focused(window: number): Found[] | 'unknown' {
    const hwnd = inputOf(window).hwndFocus;
    if (!hwnd) return [];
    if (rootOf(hwnd) !== window) return 'unknown';
    const control = controls.controlOf(hwnd);
    if (control) return [...ancestorsOf(hwnd), { ...control, parent: parentKey(hwnd) }];
    return Scope.run((scope) => {
      const parts = partsOf(scope, hwnd);
      const focused = parts.findLast(({ states }) => states.includes('focused'));
      // A window that draws its own controls and describes none could be showing a password field.
      if (!focused || ['generic', 'group', 'window'].includes(focused.role)) return 'unknown';
      return [...ancestorsOf(hwnd), ...lineOf(parts, focused.key).map(withoutSource)];
    });
  }

  keyOf({ hwnd, object }: WinEvent): string | undefined {
    return object === C.OBJID_WINDOW || object === C.OBJID_CLIENT ? `${hwnd}` : undefined;
  }

  text(window: number, key: string): string {
    return use(window, key, ({ states, value, name }, hwnd) => {
      if (states.includes('password')) return '';
      return hwnd && controls.isEdit(hwnd) ? controls.textOf(hwnd) : (value ?? name);
    });
  }

  selection(window: number, key: string): [string, string] | undefined {
    return use(window, key, (_, hwnd) => {
      if (!isPlainEdit(hwnd)) return undefined;
      const [start, end, text] = [Buffer.alloc(4), Buffer.alloc(4), countedText(hwnd)];
      send(hwnd, C.EM_GETSEL, start, end);
      return [text.slice(0, start.readUInt32LE()), text.slice(start.readUInt32LE(), end.readUInt32LE())];
    });
  }

  range(window: number, key: string): NumberRange | undefined {
    return use(window, key, (_, hwnd) => (controls.isSlider(hwnd) ? controls.rangeOf(hwnd) : undefined));
  }

  focus(window: number, key: string): boolean {
    return use(window, key, ({ source }, hwnd) => {
      if (!hwnd) return !!source && source.object.attempt('accSelect', C.SELFLAG_TAKEFOCUS, source.child) === 0;
      attachedTo(hwnd, () => user32.SetFocus(hwnd));
      return inputOf(hwnd).hwndFocus === hwnd;
    });
  }

  scrollTo(window: number, key: string): boolean {
    const [list, index] = key.split('/').map((part) => parseInt(part)) as [number, number?];
    return use(
      window,
      key,
      () => index !== undefined && controls.isListBox(list) && send(list, C.LB_SETTOPINDEX, index) >= 0,
    );
  }

  selectText(window: number, key: string, { start, end }: TextRange): boolean {
    return use(window, key, (_, hwnd) => {
      if (!isPlainEdit(hwnd)) return false;
      const text = countedText(hwnd);
      send(hwnd, C.EM_SETSEL, rawPrefix(text, start).length, rawPrefix(text, end).length);
      return true;
    });
  }

  setNumber(window: number, key: string, value: number): boolean {
    return use(window, key, (_, hwnd) => {
      if (!controls.isSlider(hwnd)) return false;
      send(hwnd, C.TBM_SETPOS, 1, Math.round(value));
      // A slider that is set by a message tells nobody. Its program is told as after a drag.
      const message = styleOf(hwnd) & C.TBS_VERT ? C.WM_VSCROLL : C.WM_HSCROLL;
      for (const code of [C.TB_THUMBPOSITION | (Math.round(value) << 16), C.TB_ENDTRACK]) {
        send(user32.GetAncestor(hwnd, C.GA_PARENT), message, code >>> 0, hwnd);
      }
      return true;
    });
  }
}

function treeOf(window: number, wanted: (control: number) => boolean): Found[] {
  const all = (scope: Scope, hwnd: number): Part[] => [
    ...partsOf(scope, hwnd),
    ...childrenOf(hwnd)
      .filter(wanted)
      .flatMap((child) => all(scope, child)),
  ];
  return Scope.run((scope) => all(scope, window).map(withoutSource));
}

function isShowing(hwnd: number): boolean {
  return user32.IsWindowVisible(hwnd) !== 0;
}

function isPlainEdit(hwnd: number): boolean {
  return controls.isEdit(hwnd) && !controls.hidesText(hwnd);
}

/** The text as the field counts its positions: a rich one takes a line break for one character. */
function countedText(hwnd: number): string {
  const text = controls.textOf(hwnd);
  return /rich/i.test(classOf(hwnd)) ? text.replaceAll('\r\n', '\r') : text;
}

function withoutSource({ source: _, ...found }: Part): Found {
  return found;
}

function parentKey(hwnd: number): string | undefined {
  return rootOf(hwnd) === hwnd ? undefined : `${user32.GetAncestor(hwnd, C.GA_PARENT)}`;
}

function containerOf(hwnd: number): Found {
  const top = rootOf(hwnd) === hwnd;
  const inner = containerRoles[classOf(hwnd)] ?? (user32.GetWindow(hwnd, C.GW_CHILD) ? 'group' : 'generic');
  const role = top ? (kindOf(hwnd) === 'dialog' ? 'dialog' : 'window') : inner;
  return { ...controls.windowNode(hwnd, { role, name: top ? titleOf(hwnd) : '' }), parent: parentKey(hwnd) };
}

/** One of Windows' own lists or bars, whose items MSAA has not given. A tab control also lies under its page. */
function painted(hwnd: number, found: Found): Found {
  const tabRows = found.role === 'tablist' ? send(hwnd, C.TCM_GETROWCOUNT) : 0;
  const h = tabRows > 0 ? tabRows * (user32.GetSystemMetrics(C.SM_CYMENU) + 2) : found.rect.h;
  return { ...found, rect: { ...found.rect, h: Math.min(h, found.rect.h) }, content: { painted: true } };
}

/** They are needed only for their rects. */
function ancestorsOf(hwnd: number): Found[] {
  const parent = Number(parentKey(hwnd));
  return parent ? [...ancestorsOf(parent), containerOf(parent)] : [];
}

/** The window itself, and then what it shows that has no window of its own. */
function partsOf(scope: Scope, hwnd: number): Part[] {
  const [key, parent, control] = [`${hwnd}`, parentKey(hwnd), controls.controlOf(hwnd)];
  if (control && controls.isListBox(hwnd))
    return [{ ...control, parent, content: { total: send(hwnd, C.LB_GETCOUNT) } }, ...controls.optionsOf(hwnd)];
  if (control) return [{ ...control, parent }];
  const [client, ...inside] = readMsaa(scope, hwnd, C.OBJID_CLIENT, key);
  const described = client && client.role !== 'generic' && !isEmpty(client.rect);
  const own = described ? { ...client, parent } : containerOf(hwnd);
  // A list's header is a window, of which MSAA may say nothing.
  const hasItems = inside.some(({ role, name }) => role !== 'generic' || name !== '');
  if (!described && !hasItems && classOf(hwnd) in containerRoles) return [painted(hwnd, own)];
  return [own, ...(!parent && user32.GetMenu(hwnd) ? menuBarOf(scope, hwnd) : []), ...inside];
}

/** A bar that exposes no items is still drawn, just above the client area. */
function menuBarOf(scope: Scope, hwnd: number): Part[] {
  const [key, parent] = [`${hwnd}/menu`, `${hwnd}`];
  const [bar, ...menus] = readMsaa(scope, hwnd, C.OBJID_MENU, key);
  if (bar && menus.length > 0) return [{ ...bar, parent }, ...menus];
  const [client, h] = [clientRect(hwnd), user32.GetSystemMetrics(C.SM_CYMENU)];
  const rect = { ...client, y: client.y - h, h };
  return [{ key, parent, role: 'menubar', name: '', rect, states: [], content: { painted: true } }];
}

/** `work` also gets the element's window, or 0 if it has none of its own. */
function use<T>(window: number, key: string, work: (part: Part, hwnd: number) => T): T {
  const hwnd = parseInt(key);
  return Scope.run((scope) => {
    const part = rootOf(hwnd) === window && partsOf(scope, hwnd).find((each) => each.key === key);
    if (!part) throw elementGone();
    return work(part, key === `${hwnd}` ? hwnd : 0);
  });
}
