// Fetches elements from UI Automation, with their properties cached.
import { subtract, type Point } from '../../../desktop/geometry.js';
import { classOf, frameRect, rootOf } from '../windows/hwnd.js';
import type { Com, Scope } from '../native/com.js';
import * as C from '../native/constants.js';
import { cachedAs, handleOf, holdsRows, properties, rectOf, type Element } from './uia-node.js';

type CacheRequest = Com<'IUIAutomationCacheRequest'>;

/** One of a list in which parents come first. */
export interface Fetched {
  element: Element;
  parent?: Fetched;
  /** It has children that were not fetched. */
  cut?: boolean;
}

const maxDepth = 100;
const maxElements = 50_000;
const requestMs = 3500;
const wholeTreeMs = 8000;
/** The limits of a walk, which takes a request for each element. */
const walk = { ms: 8000, children: 300, cells: 10_000 };
/** Asked for a whole tree, LibreOffice sets out to list every cell of a sheet, and answers nothing more. */
const endlessTrees = /^SAL\w*FRAME$/;

export class UiaFetcher {
  readonly one: CacheRequest;
  private readonly whole: CacheRequest;
  private readonly walker: Com<'IUIAutomationTreeWalker'>;
  /** Windows whose tree did not come in time. */
  private readonly slow = new Set<number>();

  constructor(readonly automation: Com<'IUIAutomation2'>) {
    automation.call('put_AutoSetFocus', 0);
    automation.call('put_ConnectionTimeout', 3000);
    automation.call('put_TransactionTimeout', requestMs);
    [this.one, this.whole] = [this.request(C.TreeScope_Element), this.request(C.TreeScope_Subtree)];
    this.walker = automation.object('IUIAutomationTreeWalker', 'get_ControlViewWalker')!;
  }

  /** In one request where that works, and else element by element. */
  tree(scope: Scope, window: number, skipRows: boolean): Fetched[] {
    const whole = this.wholeTree(scope, window);
    const root = whole ?? this.fromHandle(scope, window);
    const end = performance.now() + walk.ms;
    const all: Fetched[] = [];
    const visit = (fetched: Fetched, depth: number): void => {
      const { element } = fetched;
      all.push(fetched);
      if (skipRows && holdsRows(element)) return;
      if (!whole && cellsIn(element) > walk.cells) return void (fetched.cut = true);
      let count = 0;
      for (const child of whole ? cachedChildrenOf(element) : this.childrenOf(element)) {
        const walkedEnough = !whole && (count++ >= walk.children || performance.now() > end);
        if (walkedEnough || depth >= maxDepth || all.length >= maxElements) return void (fetched.cut = true);
        // Dialogs and menus hang under their owner, but are read as windows of their own.
        if (!isTopLevel(child)) visit({ element: child, parent: fetched }, depth + 1);
      }
    };
    if (root) visit({ element: root }, 0);
    return all;
  }

  /** The element after those of its ancestors that are in `window`. */
  line(element: Element, window: number): Fetched[] {
    const all = [element];
    for (let parent; all.length < maxDepth && !isTopLevel(all[0]!) && (parent = this.parentOf(all[0]!));)
      all.unshift(parent);
    // In WPF a pop-up's content hangs under the control that opened it, whose panes do not clip it.
    const frame = frameRect(window);
    const isOutside = (each: Element): boolean => each !== element && subtract(rectOf(each), frame).length > 0;
    const first = isTopLevel(all[0]!) && handleOf(all[0]!) !== window ? all.findLastIndex(isOutside) + 1 : 0;
    let last: Fetched | undefined;
    return all.slice(first).map((each) => (last = { element: each, parent: last }));
  }

  parentOf(element: Element): Element | undefined {
    return element.scope.adopt('IUIAutomationElement', (out) =>
      this.walker.attempt('GetParentElementBuildCache', element, this.one, out),
    );
  }

  /** What a field's `aria-controls` names. */
  controlledBy(field: Element): Element[] {
    const lists = field.scope.adopt('IUIAutomationElementArray', (out) =>
      field.attempt('get_CurrentControllerFor', out),
    );
    return itemsOf(lists).flatMap((list) => list.object('IUIAutomationElement', 'BuildUpdatedCache', this.one) ?? []);
  }

  fromHandle(scope: Scope, hwnd: number): Element | undefined {
    return scope.adopt('IUIAutomationElement', (out) =>
      this.automation.call('ElementFromHandleBuildCache', hwnd, this.one, out),
    );
  }

  fromPoint(scope: Scope, point: Point): Element | undefined {
    return scope.adopt('IUIAutomationElement', (out) =>
      this.automation.call('ElementFromPointBuildCache', point, this.one, out),
    );
  }

  private wholeTree(scope: Scope, window: number): Element | undefined {
    const request = (out: unknown[]): number => {
      this.automation.call('put_TransactionTimeout', wholeTreeMs);
      const result = this.automation.attempt('ElementFromHandleBuildCache', window, this.whole, out);
      this.automation.call('put_TransactionTimeout', requestMs);
      if (result >>> 0 === C.UIA_E_TIMEOUT) this.slow.add(window);
      return result;
    };
    // The request fails as a whole if one element goes away during it.
    for (let tries = 0; tries < 2 && !this.slow.has(window) && !endlessTrees.test(classOf(window)); tries++) {
      const root = scope.adopt('IUIAutomationElement', request);
      if (root) return root;
    }
  }

  private *childrenOf(parent: Element): Generator<Element> {
    const step = (method: `Get${'FirstChild' | 'NextSibling'}ElementBuildCache`, from: Element): Element | undefined =>
      parent.scope.adopt('IUIAutomationElement', (out) => this.walker.call(method, from, this.one, out));
    let child = step('GetFirstChildElementBuildCache', parent);
    for (; child; child = step('GetNextSiblingElementBuildCache', child)) yield child;
  }

  /** Its filter is the control view unless another is set. */
  private request(treeScope: number): CacheRequest {
    const request = this.automation.object('IUIAutomationCacheRequest', 'CreateCacheRequest')!;
    for (const property of Object.values(properties)) request.call('AddProperty', property);
    request.call('put_TreeScope', treeScope);
    return request;
  }
}

export function itemsOf(array: Com<'IUIAutomationElementArray'> | undefined): Element[] {
  const length = array?.number('get_Length') ?? 0;
  return Array.from({ length }, (_, index) => array!.object('IUIAutomationElement', 'GetElement', index) ?? []).flat();
}

function cachedChildrenOf(element: Element): Element[] {
  return itemsOf(element.object('IUIAutomationElementArray', 'GetCachedChildren'));
}

function cellsIn(element: Element): number {
  return (cachedAs('number', element, 'rows') ?? 0) * (cachedAs('number', element, 'columns') ?? 0);
}

function isTopLevel(element: Element): boolean {
  const hwnd = handleOf(element);
  return hwnd !== 0 && rootOf(hwnd) === hwnd;
}
