import type { NumberRange, TextRange } from '../../../desktop/elements.js';
import { isEmpty, type Point } from '../../../desktop/geometry.js';
import { classOf, inputOf, rootOf } from '../windows/hwnd.js';
import { kernel32, oleacc, user32 } from '../native/api.js';
import { elementGone, Scope, variantValue, type Com } from '../native/com.js';
import * as C from '../native/constants.js';
import { sizeOf } from '../native/types.js';
import { kindOf } from '../windows/window-list.js';
import { controlOf } from './controls.js';
import type { Found, Reader, WinEvent } from './reader.js';
import { cached, cachedAs, describe, handleOf, isPassword, keyOf, properties, type Element } from './uia-node.js';
import { allText, patternOf, select, selectionOf, textPatternOf } from './uia-text.js';
import { innermost } from './views.js';

type CacheRequest = Com<'IUIAutomationCacheRequest'>;

/** Each live element that is kept also keeps an object alive in its program. */
const maxKept = 5000;
const maxDepth = 100;

/** Reads programs through UI Automation. An element's key is its runtime id. */
export class UiaReader implements Reader {
  private readonly one: CacheRequest;
  private readonly tree: CacheRequest;
  private readonly walker: Com<'IUIAutomationTreeWalker'>;
  /** Oldest first. One that has dropped out is found again by reading its window. */
  private readonly kept = new Map<string, Element>();
  private readonly woken = new Set<number>();

  /** `undefined` where the system has none. */
  static open(): UiaReader | undefined {
    const automation = new Scope().create('CUIAutomation8', 'IUIAutomation2');
    return automation && new UiaReader(automation);
  }

  private constructor(private readonly automation: Com<'IUIAutomation2'>) {
    automation.call('put_AutoSetFocus', 0);
    automation.call('put_ConnectionTimeout', 3000);
    automation.call('put_TransactionTimeout', 20_000);
    [this.one, this.tree] = [this.request(C.TreeScope_Element), this.request(C.TreeScope_Subtree)];
    this.walker = automation.object('IUIAutomationTreeWalker', 'get_ControlViewWalker')!;
  }

  close(): void {
    for (const { scope } of [...this.kept.values(), this.automation]) scope.release();
    this.kept.clear();
  }

  read(window: number): Found[] {
    let found = this.readOnce(window);
    if (this.woken.has(window) || !classOf(window).startsWith('Chrome_WidgetWin') || kindOf(window) !== 'normal')
      return found;
    this.woken.add(window);
    // Chromium and Electron build the page's tree only after they are first asked, and do not say when it is there.
    const hasPage = (): boolean =>
      found.some(({ role }, at) => role === 'document' && found[at + 1]?.parent === found[at]!.key);
    for (const end = performance.now() + 2000; !hasPage() && performance.now() < end; found = this.readOnce(window)) {
      kernel32.Sleep(100);
    }
    return found;
  }

  private readOnce(window: number): Found[] {
    return Scope.run((scope) => {
      const found = new Map<string, Found>();
      const attempt = (element: Element, parent?: string): void => {
        const key = keyOf(element);
        if ((key && found.has(key)) || isApart(element, window)) return;
        const node = key && this.describe(element, key);
        if (node) found.set(key, { ...node, parent });
        for (const child of itemsOf(element.object('IUIAutomationElementArray', 'GetCachedChildren'))) {
          attempt(child, node ? key : parent);
        }
      };
      const root = this.find(scope, 'ElementFromHandleBuildCache', window, this.tree);
      if (root) attempt(root);
      return [...found.values()];
    });
  }

  get(window: number, key: string): Found[] {
    return this.use(window, key, (element) => this.lineOf(element, window));
  }

  at(window: number, point: Point): Found[] {
    // UI Automation tests only what is on top.
    if (rootOf(user32.WindowFromPoint(point)) !== window) return innermost(this.read(window), point);
    return Scope.run((scope) => {
      const element = this.find(scope, 'ElementFromPointBuildCache', point, this.one);
      return element ? this.lineOf(element, window) : [];
    });
  }

  focused(window: number): Found[] | 'unknown' {
    const focus = inputOf(window).hwndFocus;
    return Scope.run((scope) => {
      // UI Automation knows the focus only of the window in front.
      const inFront = user32.GetForegroundWindow() === window;
      if (!inFront && !focus) return 'unknown';
      const element = scope.adopt('IUIAutomationElement', (out) =>
        inFront
          ? this.automation.attempt('GetFocusedElementBuildCache', this.one, out)
          : this.automation.attempt('ElementFromHandleBuildCache', focus, this.one, out),
      );
      const key = element && keyOf(element);
      if (!key) return focus && controlOf(focus)?.states.includes('password') ? [controlOf(focus)!] : 'unknown';
      this.keep(key, element);
      const node = describe(element, key);
      // A window that draws its own controls and describes none could be showing a password field.
      const opaque = handleOf(element) && ['window', 'generic'].includes(node.role);
      return opaque && !node.states.includes('password') ? 'unknown' : [node];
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
          this.automation.attempt('ElementFromIAccessibleBuildCache', source, variantValue(id) ?? 0, this.one, out),
        );
      const key = element && keyOf(element);
      if (key) this.keep(key, element);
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
      for (let each: Element | undefined = element, up = 0; each && up < 4; each = this.parentOf(each), up++) {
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

  /** Its filter is the control view unless another is set. */
  private request(treeScope: number): CacheRequest {
    const request = this.automation.object('IUIAutomationCacheRequest', 'CreateCacheRequest')!;
    for (const property of Object.values(properties)) request.call('AddProperty', property);
    request.call('put_TreeScope', treeScope);
    return request;
  }

  private find(
    scope: Scope,
    method: 'ElementFromHandleBuildCache' | 'ElementFromPointBuildCache',
    ...args: unknown[]
  ): Element | undefined {
    return scope.adopt('IUIAutomationElement', (out) => this.automation.call(method, ...args, out));
  }

  /** `work` gets the element with its properties as they are now. */
  private use<T>(window: number, key: string, work: (element: Element) => T): T {
    return Scope.run((scope) => {
      const own = /^42\.(-?\d+)$/.exec(key)?.[1];
      if (!this.kept.has(key) && !own) this.read(window);
      const known = this.kept.get(key);
      const element = known
        ? scope.share(known).object('IUIAutomationElement', 'BuildUpdatedCache', this.one)
        : own && user32.IsWindow(Number(own)) && this.find(scope, 'ElementFromHandleBuildCache', Number(own), this.one);
      // A list may hand the same object to another row.
      if (element && keyOf(element) === key) return work(element);
      throw elementGone();
    });
  }

  private keep(key: string, element: Element): void {
    const older = this.kept.get(key);
    this.kept.delete(key);
    this.kept.set(key, new Scope().share(element));
    older?.scope.release();
    if (this.kept.size <= maxKept) return;
    const [oldest, { scope }] = this.kept.entries().next().value!;
    this.kept.delete(oldest);
    scope.release();
  }

  /** `undefined` for what is hidden: it is off the screen, and has neither a place nor a way to be scrolled to. */
  private describe(element: Element, key: string): Found | undefined {
    const node = describe(element, key);
    if (isEmpty(node.rect) && !(node.states.includes('offscreen') && cached(element, 'scrollsIntoView')))
      return undefined;
    this.keep(key, element);
    if (node.role !== 'combobox' || node.value !== undefined) return node;
    const pattern = patternOf(element, C.UIA_SelectionPatternId, 'IUIAutomationSelectionPattern');
    const chosen = pattern?.scope.adopt('IUIAutomationElementArray', (out) =>
      pattern.attempt('GetCurrentSelection', out),
    );
    const [first] = itemsOf(chosen);
    const item = first?.scope.adopt('IUIAutomationElement', (out) => first.attempt('BuildUpdatedCache', this.one, out));
    return { ...node, value: item && cachedAs('string', item, 'name') };
  }

  private parentOf(element: Element): Element | undefined {
    return element.scope.adopt('IUIAutomationElement', (out) =>
      this.walker.attempt('GetParentElementBuildCache', element, this.one, out),
    );
  }

  private lineOf(element: Element, window: number): Found[] {
    const line: Found[] = [];
    for (let each: Element | undefined = element, up = 0; each && up < maxDepth; up++) {
      const key = keyOf(each);
      const node = key && this.describe(each, key);
      if (!node && up === 0) break;
      if (node && line[0]) line[0].parent = key;
      if (node) line.unshift(node);
      each = handleOf(each) === window ? undefined : this.parentOf(each);
    }
    return line;
  }
}

function itemsOf(array: Com<'IUIAutomationElementArray'> | undefined): Element[] {
  const length = array?.number('get_Length') ?? 0;
  return Array.from({ length }, (_, index) => array!.object('IUIAutomationElement', 'GetElement', index) ?? []).flat();
}

/** Dialogs and menus hang under their owner, but are read as windows of their own. A title bar's Close is no button of a dialog. */
function isApart(element: Element, window: number): boolean {
  const hwnd = handleOf(element);
  return (
    cached(element, 'type') === C.UIA_TitleBarControlTypeId || (!!hwnd && hwnd !== window && rootOf(hwnd) === hwnd)
  );
}
