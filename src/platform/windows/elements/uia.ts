import type { NumberRange, Role, TextRange } from '../../../desktop/elements.js';
import type { Point } from '../../../desktop/geometry.js';
import { classOf, frameRect, inputOf, rootOf } from '../windows/hwnd.js';
import { kernel32, oleacc, user32 } from '../native/api.js';
import { elementGone, Scope, variantValue } from '../native/com.js';
import * as C from '../native/constants.js';
import { sizeOf } from '../native/types.js';
import { kindOf } from '../windows/window-list.js';
import { controlOf } from './controls.js';
import { holdsPopup, isBare, itemsShownIn, openerOf } from './popups.js';
import { unlessGone, type Found, type Reader, type WinEvent } from './reader.js';
import { UiaFetcher } from './uia-fetch.js';
import { ElementKeys, ownPartOf } from './uia-keys.js';
import {
  cached,
  cachedAs,
  describe,
  handleOf,
  isInPage,
  isModal,
  isPassword,
  isTitleBar,
  type Element,
} from './uia-node.js';
import { allText, patternOf, select, selectionOf, textPatternOf } from './uia-text.js';
import { isHidden, recordOf, treeOf, type UiaNode } from './uia-tree.js';
import { innermost } from './views.js';

const suggestions: Role[] = ['cell', 'listitem', 'menuitem', 'option', 'row', 'treeitem'];

/** Reads programs through UI Automation. */
export class UiaReader implements Reader {
  private readonly keys = new ElementKeys();
  private readonly woken = new Set<number>();
  /** The modal dialogs that were seen inside windows, each with its window. The latest is on top. */
  private readonly modals = new Map<string, number>();
  private lastFocus: string | undefined;
  /** The text field that was last asked about. */
  private lastField: { window: number; key: string } | undefined;
  /** Pop-ups whose items were found in their owner's tree. */
  private readonly barePopups = new Set<number>();

  /** `undefined` where the system has none. */
  static open(): UiaReader | undefined {
    const automation = new Scope().create('CUIAutomation8', 'IUIAutomation2');
    return automation && new UiaReader(new UiaFetcher(automation));
  }

  private constructor(private readonly fetch: UiaFetcher) {}

  close(): void {
    this.keys.close();
    this.fetch.automation.scope.release();
  }

  read(window: number, skipRows = false): Found[] {
    let found = this.readOnce(window, skipRows);
    if (this.woken.has(window) || !classOf(window).startsWith('Chrome_WidgetWin') || kindOf(window) !== 'normal')
      return found;
    this.woken.add(window);
    // Chromium and Electron build the page's tree only after they are first asked, and do not say when it is there.
    const hasPage = (): boolean =>
      found.some(({ role }, at) => role === 'document' && found[at + 1]?.parent === found[at]!.key);
    const end = performance.now() + 2000;
    while (!hasPage() && performance.now() < end) {
      kernel32.Sleep(100);
      found = this.readOnce(window, skipRows);
    }
    return found;
  }

  private readOnce(window: number, skipRows: boolean): Found[] {
    return Scope.run((scope) => {
      const own = this.treeIn(scope, window, skipRows);
      const owner = isBare(own) && openerOf(window);
      const items = owner ? itemsShownIn(this.treeIn(scope, owner, false), frameRect(window), own[0]?.key) : [];
      this.barePopups[items.length > 0 ? 'add' : 'delete'](window);
      return this.noted(window, [...own, ...items]);
    });
  }

  private treeIn(scope: Scope, window: number, skipRows: boolean): UiaNode[] {
    const fetched = this.fetch.tree(scope, window, skipRows);
    this.keys.survey(fetched, window);
    return treeOf(fetched, window, this.keys);
  }

  record(window: number): object | undefined {
    return Scope.run((scope) => recordOf(this.fetch.tree(scope, window, false)));
  }

  get(window: number, key: string): Found[] {
    const line = this.use(window, key, (element) => this.lineOf(element, window));
    const blocker = line.length > 1 ? this.modalIn(window) : undefined;
    // A dialog's menus and drop-downs need not lie inside it.
    const isFree = line.some((each) => ownPartOf(each.key) === blocker?.key || holdsPopup(each));
    return blocker && !isFree ? line.with(-1, { ...line.at(-1)!, blocker }) : line;
  }

  at(window: number, point: Point): Found[] {
    // UI Automation tests only what is on top.
    if (rootOf(user32.WindowFromPoint(point)) !== window || this.barePopups.has(window))
      return innermost(this.read(window), point);
    return Scope.run((scope) => {
      const element = this.fetch.fromPoint(scope, point);
      if (!element || isTitleBar(element)) return [];
      // The system's Close button is no node, and still covers what lies under it.
      const line = this.lineOf(element, window);
      return line.length > 0 || isHidden(element) ? line : [describe(element, this.keys.keyOf(element, window))];
    });
  }

  focused(window: number): Found[] | 'unknown' {
    return Scope.run((scope) => {
      const [element, focus] = [this.focusIn(scope, window), inputOf(window).hwndFocus];
      if (!element) return focus && controlOf(focus)?.states.includes('password') ? [controlOf(focus)!] : 'unknown';
      const node = describe(element, this.keys.keyOf(element, window));
      // A window that draws its own controls and describes none could be showing a password field.
      const opaque = handleOf(element) && ['window', 'generic', 'group'].includes(node.role);
      if (opaque && !node.states.includes('password')) return 'unknown';
      this.keys.keep(window, node.key, element);
      const line = this.lineOf(element, window);
      return this.fieldBehind(line, window) ?? (line.length > 0 ? line : [node]);
    });
  }

  keyOf({ event, hwnd, object, child }: WinEvent): string | undefined {
    // The runtime id of whatever has a window of its own, which also serves once that is gone.
    if (child === C.CHILDID_SELF && (object === C.OBJID_WINDOW || object === C.OBJID_CLIENT)) return `42.${hwnd | 0}`;
    // What is destroyed cannot be asked, and its number may be its neighbour's by now.
    if (event === C.EVENT_OBJECT_DESTROY) return undefined;
    return Scope.run((scope) => {
      const id = Buffer.alloc(sizeOf('VARIANT'));
      const source = scope.adopt('IAccessible', (out) =>
        oleacc.AccessibleObjectFromEvent(hwnd, object >>> 0, child >>> 0, out, id),
      );
      const element =
        source &&
        scope.adopt('IUIAutomationElement', (out) =>
          this.fetch.automation.attempt(
            'ElementFromIAccessibleBuildCache',
            source,
            variantValue(id) ?? 0,
            this.fetch.one,
            out,
          ),
        );
      const key = element && this.keys.keyOf(element, rootOf(hwnd));
      if (key) this.keys.keep(rootOf(hwnd), key, element);
      return key;
    });
  }

  text(window: number, key: string): string {
    return this.use(window, key, (element) => {
      if (isPassword(element)) return '';
      // The value of a web page is its address, and that of a long field may be cut short.
      const pattern = textPatternOf(element);
      const value = cachedAs('string', element, 'value');
      const whole =
        cached(element, 'type') !== C.UIA_DocumentControlTypeId && value !== undefined && value.length < 4000;
      return pattern && !whole ? allText(pattern) : (value ?? cachedAs('string', element, 'name') ?? '');
    });
  }

  selection(window: number, key: string): [string, string] | undefined {
    return this.use(window, key, (element) => {
      const pattern = isPassword(element) ? undefined : textPatternOf(element);
      return pattern && selectionOf(pattern);
    });
  }

  range(window: number, key: string): NumberRange | undefined {
    return this.use(window, key, (element) => {
      const [value, min = 0, max = 0, step] = (['number', 'min', 'max', 'step'] as const).map((name) =>
        cachedAs('number', element, name),
      );
      return value === undefined ? undefined : { value, min, max, step: step || 0 };
    });
  }

  focus(window: number, key: string): boolean {
    return this.use(window, key, (element) => element.attempt('SetFocus') >= 0);
  }

  scrollTo(window: number, key: string): boolean {
    return this.use(window, key, (element) => {
      // A label often cannot scroll itself into view, but the row that it is in can.
      for (let each: Element | undefined = element, up = 0; each && up < 4; each = this.fetch.parentOf(each), up++) {
        const pattern = patternOf(each, C.UIA_ScrollItemPatternId, 'IUIAutomationScrollItemPattern');
        if (pattern) return pattern.attempt('ScrollIntoView') >= 0;
      }
      return false;
    });
  }

  selectText(window: number, key: string, range: TextRange): boolean {
    return this.use(window, key, (element) => {
      const pattern = isPassword(element) ? undefined : textPatternOf(element);
      return pattern !== undefined && select(pattern, range);
    });
  }

  setNumber(window: number, key: string, value: number): boolean {
    return this.use(window, key, (element) => {
      const pattern = patternOf(element, C.UIA_RangeValuePatternId, 'IUIAutomationRangeValuePattern');
      return pattern !== undefined && pattern.attempt('SetValue', value) >= 0;
    });
  }

  /** `work` gets the element with its properties as they are now. */
  private use<T>(window: number, wholeKey: string, work: (element: Element) => T): T {
    const key = ownPartOf(wholeKey);
    return Scope.run((scope) => {
      const own = /^42\.(-?\d+)$/.exec(key)?.[1];
      if (!this.keys.find(window, key) && !own) this.read(window);
      const known = this.keys.find(window, key);
      const element = known
        ? scope.share(known).object('IUIAutomationElement', 'BuildUpdatedCache', this.fetch.one)
        : own && user32.IsWindow(Number(own)) && this.fetch.fromHandle(scope, Number(own));
      // A list may hand the same object to another row.
      if (element && this.keys.keyOf(element, window) === key) return work(element);
      throw elementGone();
    });
  }

  private focusIn(scope: Scope, window: number): Element | undefined {
    const { automation, one } = this.fetch;
    // UI Automation knows the focus only of the window in front.
    if (user32.GetForegroundWindow() === window)
      return scope.adopt('IUIAutomationElement', (out) => automation.attempt('GetFocusedElementBuildCache', one, out));
    const focus = inputOf(window).hwndFocus;
    if (!focus) return undefined;
    return scope.adopt('IUIAutomationElement', (out) =>
      automation.attempt('ElementFromHandleBuildCache', focus, one, out),
    );
  }

  /** Empty for an element that is no node. */
  private lineOf(element: Element, window: number): Found[] {
    const line = treeOf(this.fetch.line(element, window), window, this.keys);
    const found = this.noted(window, line);
    if (line.at(-1)?.element !== element) return [];
    if (found.at(-1)!.states.includes('editable')) this.lastField = { window, key: found.at(-1)!.key };
    return found;
  }

  /** A browser reports the focus on a field's `aria-activedescendant`, while the keys still go to the field. */
  private fieldBehind(focus: Found[], window: number): Found[] | undefined {
    if (this.lastField?.window !== window || !suggestions.includes(focus.at(-1)?.role ?? 'generic')) return undefined;
    const isAboveFocus = (list: Element): boolean =>
      focus.some(({ key }) => ownPartOf(key) === this.keys.keyOf(list, window));
    const line = unlessGone(() =>
      this.use(window, this.lastField!.key, (field) =>
        isInPage(field) && this.fetch.controlledBy(field).some(isAboveFocus) ? this.lineOf(field, window) : [],
      ),
    );
    const field = line?.at(-1);
    if (!field) this.lastField = undefined;
    return field && line!.with(-1, { ...field, states: [...new Set([...field.states, 'focused' as const])] });
  }

  private noted(window: number, nodes: UiaNode[]): Found[] {
    return nodes.map(({ element, ...found }) => {
      const key = ownPartOf(found.key);
      this.keys.keep(window, key, element);
      if (found.role === 'dialog' && found.parent && isModal(element)) this.modals.set(key, window);
      return found;
    });
  }

  /** A dialog that has opened since the last read has taken the focus, and so is found without reading the tree. */
  private modalIn(window: number): Found['blocker'] {
    Scope.run((scope) => {
      const focus = this.focusIn(scope, window);
      const key = focus && this.keys.keyOf(focus, window);
      if (focus && key !== this.lastFocus) this.lineOf(focus, window);
      this.lastFocus = key;
    });
    for (const [key] of [...this.modals].filter(([, its]) => its === window).reverse()) {
      const shown = (element: Element): Found | undefined => (isHidden(element) ? undefined : describe(element, key));
      const dialog = unlessGone(() => this.use(window, key, shown));
      if (dialog && !dialog.states.includes('offscreen')) return { key, name: dialog.name };
      this.modals.delete(key);
    }
  }
}
