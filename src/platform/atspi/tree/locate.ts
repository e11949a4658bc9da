import type { TopLevel } from '../../../desktop/windows.js';
import { rootPath } from '../bus/program.js';
import { describe } from '../content/describe.js';
import type { Host } from '../host.js';
import { framesOf, topObjectsOf } from '../layout/frames.js';
import { placeChild, placeFrame } from '../layout/place-child.js';
import { findPopupFrames } from '../layout/popups.js';
import type { Accessible, DescribedNode, Frame, Reading } from '../model.js';
import { maxDepth } from './walk.js';

const maxAncestries = 256;

/** The frames of one process, and its pop-ups. */
export interface ProgramWindows {
  frames: Frame[];
  popups: TopLevel[];
}

export async function windowsOf(
  reading: Reading,
  pid: number,
  host: Host,
  search = true,
): Promise<ProgramWindows | undefined> {
  const [programs, all] = await Promise.all([reading.bus.programsOf(pid), host.windows.list()]);
  if (programs.length === 0) return undefined;
  const windows = all.filter((window) => window.pid === pid);
  const objects = await topObjectsOf(reading, programs);
  const frames = await framesOf(objects, windows, host);
  if (search && (await findPopupFrames(objects, frames, host))) return windowsOf(reading, pid, host, false);
  return {
    frames,
    popups: windows.filter(({ kind }) => kind === 'popup'),
  };
}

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
  const pid = await ancestry[0]!.program.pid();
  const windows = pid === undefined ? undefined : await windowsOf(object.reading, pid, host);
  if (!windows) return undefined;
  const holdsIt = (frame: Frame): boolean => ancestry.includes(frame.object);
  if (!windows.frames.some(holdsIt) && object.toolkit.repairAncestry) {
    await object.toolkit.repairAncestry(
      ancestry,
      windows.frames.map((frame) => frame.object),
    );
    ancestry = await ancestryOf(object);
  }
  const frame = windows.frames.find(holdsIt);
  if (!frame) return undefined;
  let placed = await topOf(frame, windows, host);
  for (const next of ancestry.slice(ancestry.indexOf(frame.object) + 1)) {
    const child = await placeChild(placed, next, true);
    if (!child) return undefined;
    placed = await describe(child);
  }
  return placed;
}
