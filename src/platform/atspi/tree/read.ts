import type { Omission, ReadOptions, Ref, UiNode, UiTree } from '../../../desktop/elements.js';
import { isEmpty } from '../../../desktop/geometry.js';
import type { TopLevel } from '../../../desktop/windows.js';
import type { Host } from '../host.js';
import { windowsOf } from '../layout/frames.js';
import type { Reading } from '../model.js';
import { topOf } from './locate.js';
import { omissionsIn } from './omissions.js';
import { mayHoldMenuBar, walk, type Branch, type WalkOptions } from './walk.js';

const instead = 'screenshot_with_marks and click_ocr_text work without.';
const notes = {
  absent: `This program is not on the accessibility bus. If it ran before accessibility was switched on, or before the bus was restarted, start it again with launch_app. Some toolkits, such as Tk, expose nothing; ${instead}`,
  empty: `This window exposes no controls: it may draw them itself. ${instead}`,
  denied: `This program's sandbox refuses glasshand's accessibility calls. A snap answers only a caller that AppArmor does not confine: start glasshand's client from outside any snap, with a Node that is no snap. Meanwhile, ${instead}`,
  unplaced:
    'This compositor does not tell where its windows are, so their elements cannot be located. find_ocr_text and click work without.',
  loading: 'The page is empty, or has not exposed its content yet. Try again in a moment.',
};

export async function readFamily(
  newReading: () => Reading,
  host: Host,
  family: TopLevel[],
  options: ReadOptions,
): Promise<UiTree> {
  const reading = newReading();
  if (options.forMenu) {
    const tree = await readOnce(reading, host, family, { ...options, into: mayHoldMenuBar });
    if (hasOpenMenu(tree, family)) return tree;
  }
  const readAgain = (): Promise<UiTree> => readOnce(newReading(), host, family, options);
  let tree = await readOnce(reading, host, family, options);
  for (const toolkit of reading.toolkits()) tree = (await toolkit.completeRead?.(tree, readAgain)) ?? tree;
  return tree;
}

/** A program may tell of a menu's items before its pop-up is listed. */
function hasOpenMenu({ nodes }: UiTree, family: TopLevel[]): boolean {
  const popups = family.filter(({ kind }) => kind === 'popup');
  if (popups.length > 0) return popups.every(({ hwnd }) => nodes.some((node) => node.hwnd === hwnd));
  return nodes.some(({ role, states }) => role === 'menuitem' && states.includes('expanded'));
}

async function readOnce(reading: Reading, host: Host, family: TopLevel[], options: WalkOptions): Promise<UiTree> {
  if (host.relative && family.length > 0 && family.every(({ rect }) => isEmpty(rect)))
    return { nodes: [], note: notes.unplaced };
  const pids = [...new Set(family.map(({ pid }) => pid))];
  // A pop-up can be both a frame and a part of its owner's tree. The owner's account says more, so it comes first.
  const hwnds = family.map(({ hwnd }) => hwnd).reverse();
  // A pop-up that had to be looked for was not listed when the family was.
  const belongs = ({ hwnd, kind, owner }: TopLevel): boolean =>
    hwnds.includes(hwnd) || (!!host.findPopup && kind === 'popup' && hwnds.includes(owner!));
  // Most pop-ups hang in the tree of the window that opened them.
  const onlyPopups = family.every(({ kind }) => kind === 'popup');
  const wanted = (window: TopLevel): boolean =>
    belongs(window) || (onlyPopups && (window.active || family.some(({ owner }) => owner === window.hwnd)));
  const found = await Promise.all(pids.map((pid) => windowsOf(reading, pid, host, wanted)));
  const processes = found.filter((windows) => windows !== undefined);
  if (processes.length === 0) return { nodes: [], note: notes.absent };
  const all = processes.flatMap((windows) => windows.frames.map((frame) => ({ windows, frame })));
  if (all.length === 0) {
    const programs = await Promise.all(pids.map((pid) => reading.bus.programsOf(pid)));
    if (programs.flat().some(({ denied }) => denied)) return { nodes: [], note: notes.denied };
  }
  const rank = ({ frame }: (typeof all)[number]): number =>
    hwnds.includes(frame.window.hwnd) ? hwnds.indexOf(frame.window.hwnd) : hwnds.length;
  const frames = all.sort((a, b) => rank(a) - rank(b));
  const trees = await Promise.all(
    frames.map(async ({ windows, frame }) =>
      walk(await topOf(frame, windows, host), { skipRows: onlyPopups, ...options }),
    ),
  );

  const nodes = new Map<Ref, UiNode>();
  const omissions: Promise<Omission[]>[] = [];
  const collect = (branch: Branch, parent?: Ref): void => {
    const { placed, children } = branch;
    const { node } = placed;
    if (node && nodes.has(node.ref)) return;
    const listed = node && belongs(placed.scope.window) && (options.offscreen || !placed.offscreen);
    if (listed) nodes.set(node.ref, node.parent === parent ? node : { ...node, parent });
    const holder = listed ? node.ref : parent;
    if (holder && belongs(placed.scope.window)) omissions.push(omissionsIn(branch, holder, options));
    for (const child of children) collect(child, holder);
  };
  for (const tree of trees) collect(tree);
  const note = frames.some(({ frame }) => frame.loading) ? notes.loading : nodes.size <= 1 && notes.empty;
  const omitted = (await Promise.all(omissions)).flat();
  return { nodes: [...nodes.values()], omitted, ...(note && { note }) };
}
