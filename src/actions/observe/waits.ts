import { GlasshandError, hasCode, ignoring } from '../../base/errors.js';
import type { Role, UiNode, UiTree } from '../../desktop/elements.js';
import type { Window } from '../../desktop/windows.js';
import { shownWindow, type SeenWindow } from '../../safety/seen-window.js';
import type { DesktopCall } from '../call.js';
import { controlNow, publish, publishOne } from '../elements/control.js';
import { bestOf, describeQuery, matching, namesElement, noSuchElement, type ElementQuery } from '../elements/find.js';
import type { Element } from '../elements/ids.js';
import { paintedHits } from '../reading/painted.js';
import { retryUntilFound } from '../retry.js';
import { findWindow, type WindowQuery } from '../windows/find.js';

export const awaitedStates = ['visible', 'gone', 'enabled', 'focused', 'checked'] as const;

const rowContent: Role[] = ['cell', 'checkbox', 'img', 'link', 'listitem', 'option', 'row', 'text', 'treeitem'];

export interface WaitRequest extends WindowQuery, ElementQuery {
  id?: string;
  state: (typeof awaitedStates)[number];
  timeoutMs: number;
}

interface Found {
  element?: Element;
  window?: Window;
}

export async function awaitElement(call: DesktopCall, request: WaitRequest): Promise<Found & { waitedMs: number }> {
  const look = request.id === undefined && !namesElement(request) ? lookForWindow : lookForElement;
  return waitFor(call, request, () => look(call, request));
}

/** Looks until `look` stops throwing `not_found`. Past the limit, the last one becomes a `timeout`. */
export async function waitFor<Found extends object>(
  call: DesktopCall,
  { state, timeoutMs }: { state: string; timeoutMs: number },
  look: () => Promise<Found>,
): Promise<Found & { waitedMs: number }> {
  const start = performance.now();
  try {
    const found = await retryUntilFound(call, timeoutMs, look);
    return { ...found, waitedMs: Math.round(performance.now() - start) };
  } catch (thrown) {
    if (!hasCode(thrown, 'not_found')) throw thrown;
    const { candidates, hint } = thrown.details;
    const message = `Waited ${timeoutMs} ms for the state "${state}". ${thrown.message}`;
    throw new GlasshandError('timeout', message, { hint, lastSeen: candidates });
  }
}

async function lookForWindow(call: DesktopCall, request: WaitRequest): Promise<Found> {
  const finding = findWindow(call, request);
  const window = await (request.state === 'gone' ? finding.catch(ignoring('not_found')) : finding);
  if (!window) return {};
  const shown = shownWindow(window);
  if (request.state === 'gone' || (request.state === 'focused' && !window.active)) throw notYet('The window', [shown]);
  return { window: shown };
}

async function lookForElement(call: DesktopCall, request: WaitRequest): Promise<Found> {
  const { id, state, name } = request;
  let matches: UiNode[];
  if (id === undefined) {
    const finding = findWindow(call, request);
    const window = await (state === 'gone' ? finding.catch(ignoring('not_found')) : finding);
    const tree: UiTree = window ? await call.eyes.elements.read(window, { offscreen: true }) : { nodes: [] };
    matches = bestOf(matching(tree.nodes, request, 'numbers'), name);
    if (window && matches.length === 0 && !(state === 'gone' && (await isAbsent(call, window, tree, request))))
      throw await noSuchElement(call, tree, request);
  } else {
    const control = await controlNow(call, call.services.elementIds.lookUp(id));
    matches = control ? [control.node] : [];
  }
  if (state === 'gone' && matches.length === 0) return {};
  const node = matches.find(({ states }) =>
    state === 'enabled'
      ? !states.includes('disabled')
      : state === 'visible' || (state !== 'gone' && states.includes(state)),
  );
  if (node) return { element: await publishOne(call, node) };
  throw notYet(id ?? `The ${describeQuery(request)}`, await publish(call, matches.slice(0, 5)));
}

/** What the tree lacks is gone only if the parts that were not read cannot hold it. */
async function isAbsent(
  call: DesktopCall,
  window: SeenWindow,
  tree: UiTree,
  { name, role }: ElementQuery,
): Promise<boolean> {
  if (tree.note) return false;
  const inRows = role === undefined || rowContent.includes(role);
  if (inRows && tree.omitted?.some(({ kind }) => kind === 'rows')) return false;
  return name === undefined || role !== undefined || (await paintedHits(call, window, tree, name)).length === 0;
}

function notYet(what: string, candidates: object[]): GlasshandError {
  return new GlasshandError('not_found', `${what} ${candidates.length > 0 ? 'did not reach it' : 'is gone'}`, {
    hint: 'Wait again if the program is still at work, or look at the window.',
    candidates,
  });
}
