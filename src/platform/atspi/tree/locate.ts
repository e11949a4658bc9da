import { rootPath } from '../bus/program.js';
import type { RefParts } from '../bus/refs.js';
import { describe } from '../content/describe.js';
import type { Host } from '../host.js';
import { topObjectsOf, windowsOf, type ProgramWindows } from '../layout/frames.js';
import { placeChild, placeFrame } from '../layout/place-child.js';
import type { Accessible, DescribedNode, Frame, Reading } from '../model.js';
import { maxDepth, stopsSearch } from './walk.js';

const maxAncestries = 256;

export async function topOf(frame: Frame, { popups }: ProgramWindows, host: Host): Promise<DescribedNode> {
  return describe(await placeFrame(frame, popups, host));
}

/** Gives its parent, and meanwhile asks what the way back down will need. */
async function prefetch(object: Accessible): Promise<Accessible | undefined> {
  return (await Promise.all([object.parent(), object.basics(), object.toolkit.prefetch?.(object)]))[0];
}

/** From its frame down to itself. */
async function ancestryOf(object: Accessible): Promise<Accessible[]> {
  const { program, reading, path } = object;
  await Promise.all(reading.all(program.ancestries.get(path)).map(prefetch));
  const ancestry = [];
  for (let at: Accessible | undefined = object; at && ancestry.length < maxDepth;) {
    ancestry.unshift(at);
    const parent: Accessible | undefined = await prefetch(at);
    // A program that is embedded in another has the other's object for a parent, not a root.
    at = parent?.path === rootPath ? undefined : parent;
  }
  if (program.ancestries.size >= maxAncestries) program.ancestries.clear();
  program.ancestries.set(
    path,
    ancestry.map(({ address }) => address),
  );
  const sizes = await Promise.all(ancestry.map((one) => one.extents()));
  return ancestry.filter((one, index) => one === object || !one.toolkit.isSkippedAncestor?.(sizes[index]!));
}

/** One object, just as a walk would find it. `undefined` if it is gone or hidden. */
export async function locate(object: Accessible, host: Host): Promise<DescribedNode | undefined> {
  let ancestry = await ancestryOf(object);
  const top = ancestry[0]!;
  const pid = await top.program.pid();
  if (pid === undefined) return undefined;
  const holdsIt = (frame: Frame): boolean => ancestry.includes(frame.object);
  const isPaired = [...top.program.framesByWindow.values()].some(({ path }) => path === top.path);
  let windows = await windowsOf(object.reading, pid, host, (_, frame) => !isPaired || frame === top);
  if (isPaired && windows?.frames.length === 0) windows = await windowsOf(object.reading, pid, host, () => true);
  if (!windows) return undefined;
  if (!windows.frames.some(holdsIt) && !(await topObjectsOf(object.reading, [top.program])).includes(top)) {
    await Promise.all(windows.frames.map((frame) => findTrueParent(ancestry, frame.object)));
    ancestry = await ancestryOf(object);
  }
  // A root pane may name the frame as its parent, and skip the panels between them.
  if ((await ancestry[1]?.kind()) === 'rootPane' && !(await ancestry[0]!.children()).includes(ancestry[1]!)) {
    await findTrueParent([ancestry[1]!], ancestry[0]!);
    ancestry = await ancestryOf(object);
  }
  const found = await descend(ancestry, windows, host);
  if (found || windows.popups.length === 0) return found;
  // A pop-up may be shown although the widget that it names as its parent is not.
  const popups = await windowsOf(object.reading, pid, host, ({ kind }) => kind === 'popup');
  return popups && descend(ancestry, popups, host);
}

async function descend(
  ancestry: Accessible[],
  windows: ProgramWindows,
  host: Host,
): Promise<DescribedNode | undefined> {
  const frame = ancestry.flatMap((one) => windows.frames.find(({ object }) => object === one) ?? [])[0];
  if (!frame) return undefined;
  let placed = await topOf(frame, windows, host);
  for (const next of ancestry.slice(ancestry.indexOf(frame.object) + 1)) {
    const child = await placeChild(placed, next, true);
    if (!child) return undefined;
    placed = await describe(child);
  }
  return placed;
}

/** A widget that a program has made accessible itself may name no parent, or a wrong one. This searches from above. */
async function findTrueParent(orphans: Accessible[], parent: Accessible, depth = 0): Promise<void> {
  if (depth > maxDepth || !(await parent.flags()).has('visible') || (await stopsSearch(parent))) return;
  if ((await parent.kind()) === 'documentWeb') return;
  const children = await parent.children();
  const found = children.find((child) => orphans.includes(child));
  if (found) found.program.trueParents.set(found.path, parent.address);
  else await Promise.all(children.map((child) => findTrueParent(orphans, child, depth + 1)));
}

/** The object that a ref was made for. It may be gone. */
export async function objectOf(reading: Reading, { address, cell, index }: RefParts): Promise<Accessible | undefined> {
  const object = reading.object(address);
  if (cell) return object.cellAt(cell.row, cell.column);
  return index === undefined ? object : (await object.childrenAt([index]))[0];
}
