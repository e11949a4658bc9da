import type { TopLevel } from '../../../desktop/windows.js';
import { Program, rootPath } from '../bus/program.js';
import type { FrameTraits, Host } from '../host.js';
import type { Accessible, Frame, Reading, Toolkit } from '../model.js';
import { bestScale, fitInside, least, misfit, place, type Placement } from './placement.js';
import { findPopupFrames } from './popups.js';

/** In pixels of misfit. Title bars and shadows stay well below it. */
const tolerance = 250;

/** A cost within this of another does not tell two pairings apart. */
const margin = 15;

/** The frames of some of one process's windows, and all its pop-ups. */
export interface ProgramWindows {
  frames: Frame[];
  popups: TopLevel[];
}

/** Is given the frame that the window had last, if that is known. */
export type WindowFilter = (window: TopLevel, frame: Accessible | undefined) => boolean;

type Fit = Frame & { cost: number };

/** `undefined` if the process is not on the bus. Windows that are not wanted are asked nothing once they are paired. */
export async function windowsOf(
  reading: Reading,
  pid: number,
  host: Host,
  wanted: WindowFilter,
  search = true,
): Promise<ProgramWindows | undefined> {
  const [programs, all] = await Promise.all([reading.bus.programsOf(pid), host.windows.list()]);
  if (programs.length === 0) return undefined;
  const owned = await Promise.all(all.map((window) => programs[0]!.runsAs(window.pid)));
  const windows = all.filter((_, index) => owned[index]);
  const known = knownFrames(reading, programs, windows);
  const sought = new Set(windows.filter((window) => wanted(window, known.get(window))));
  const fits = await confirmFrames(known, sought, host);
  if (host.findPopup || fits.length < sought.size) {
    const taken = new Set(known.values());
    const objects = (await topObjectsOf(reading, programs)).filter((object) => !taken.has(object));
    fits.push(
      ...(await pair(
        objects,
        windows.filter((window) => !known.has(window)),
        host,
      )),
    );
    if (search && (await findPopupFrames(objects, fits, host))) return windowsOf(reading, pid, host, wanted, false);
  }
  const frames = fits.filter(({ window }) => sought.has(window));
  await Promise.all(
    frames.map(async (frame) => (frame.loading = (await frame.object.toolkit.waitForContent?.(frame)) === false)),
  );
  return { frames, popups: windows.filter(({ kind }) => kind === 'popup') };
}

export async function topObjectsOf(reading: Reading, programs: Program<Toolkit>[]): Promise<Accessible[]> {
  const tops = programs.map(async ({ name }) => {
    const root = reading.object([name, rootPath]);
    return [...new Set([...(await root.children()), ...((await root.toolkit.unlistedFrames?.(root)) ?? [])])];
  });
  return (await Promise.all(tops)).flat();
}

function knownFrames(reading: Reading, programs: Program<Toolkit>[], windows: TopLevel[]): Map<TopLevel, Accessible> {
  const byHwnd = new Map(windows.map((window) => [window.hwnd, window]));
  const known = new Map<TopLevel, Accessible>();
  for (const { name, framesByWindow } of programs) {
    for (const [hwnd, { path }] of framesByWindow) {
      const window = byHwnd.get(hwnd);
      if (window) known.set(window, reading.object([name, path]));
      else framesByWindow.delete(hwnd);
    }
  }
  return known;
}

/** The known frames that fit as well as they did. The others are forgotten, and removed from `known`. */
async function confirmFrames(known: Map<TopLevel, Accessible>, sought: Set<TopLevel>, host: Host): Promise<Fit[]> {
  const fits = await Promise.all(
    [...known].flatMap(([window, object]) => (sought.has(window) ? fit(object, window, host) : [])),
  );
  return fits.filter(({ object: { program }, window, cost }) => {
    if (cost <= (program.framesByWindow.get(window.hwnd)?.cost ?? 0) + margin) return true;
    program.framesByWindow.delete(window.hwnd);
    known.delete(window);
    return false;
  });
}

/** Pairs frames with windows, the best fits first. AT-SPI has no id that would link them. */
async function pair(objects: Accessible[], windows: TopLevel[], host: Host): Promise<Fit[]> {
  // Equal windows whose frames give no position are paired in the order of their creation.
  const oldestFirst = windows.toSorted((a, b) => a.hwnd - b.hwnd);
  const all = await Promise.all(objects.flatMap((object) => oldestFirst.map((window) => fit(object, window, host))));
  const fits = all.filter(({ cost }) => cost < Infinity).sort((a, b) => a.cost - b.cost);
  const chosen = new Map<Accessible | TopLevel, Fit>();
  const doubtful = new Set<Fit>();
  for (const next of fits) {
    const rivals = [next.object, next.window].flatMap((part) => chosen.get(part) ?? []);
    if (rivals.length === 0) chosen.set(next.object, next).set(next.window, next);
    for (const rival of rivals) if (next.cost - rival.cost <= margin) doubtful.add(rival);
  }
  const frames = [...new Set(chosen.values())];
  for (const { object, window, cost } of frames.filter((frame) => !doubtful.has(frame))) {
    // Above this, a frame has neither the window's title nor its place, and the true one may be still to come.
    if (window.kind !== 'popup' && cost < 1.5 * tolerance)
      object.program.framesByWindow.set(window.hwnd, { path: object.path, cost });
  }
  return frames;
}

/** Of the newest frame with that title or, failing that, of a dialog that has a name of its own, as GTK's messages do. */
export async function traitsOf(reading: Reading, pid: number, title: string): Promise<FrameTraits | undefined> {
  const objects = await topObjectsOf(reading, await reading.bus.programsOf(pid));
  const frames = await Promise.all(
    objects.map(async (object) => ({ ...(await object.basics()), object, name: await object.name() })),
  );
  const visible = frames.filter(({ flags }) => flags.has('visible'));
  const isDialog = ({ kind }: { kind: string }): boolean => ['dialog', 'alert', 'fileChooser'].includes(kind);
  const frame = visible.findLast(({ name }) => name === title.trim()) ?? visible.findLast(isDialog);
  if (!frame) return undefined;
  const modal = frame.object.toolkit.isModal?.(frame) ?? frame.flags.has('modal');
  return { dialog: isDialog(frame), modal };
}

async function fit(object: Accessible, window: TopLevel, host: Host): Promise<Fit> {
  const [{ flags, extents, kind }, name] = await Promise.all([object.basics(), object.name()]);
  const placement = await placementOf(object, window, host);
  const off = misfit(place(extents, placement), window.rect) / Math.max(1, placement.scale);
  const titled = name !== '' && name === window.title.trim();
  const possible =
    window.kind === 'popup'
      ? off < tolerance / 5 && (kind !== 'frame' || name === '' || titled)
      : titled || off < tolerance;
  const extra = object.toolkit.pairingCost?.({ object, window, placement }, host) ?? 0;
  const cost = off + extra + (titled ? 0 : tolerance) + (flags.has('active') === window.active ? 0 : 10);
  return { object, window, placement, cost: possible && flags.has('visible') ? cost : Infinity };
}

/** No toolkit reports its scale, so it is worked out from the frame's extents and the window's rect. */
async function placementOf(frame: Accessible, window: TopLevel, host: Host): Promise<Placement> {
  const extents = await frame.extents();
  if (!host.relative) return frame.toolkit.placement?.(extents, window) ?? bestScale(extents, window);
  const content = (await frame.toolkit.withoutShadow?.(frame, false)) ?? extents;
  const scales = (await host.scalesOf?.(window)) ?? [1];
  const scale = least(scales, (option) => Math.abs(content.w * option - window.rect.w))!;
  return fitInside(window.rect, content, scale);
}
