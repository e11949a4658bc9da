import type { TopLevel } from '../../../desktop/windows.js';
import { Program, rootPath } from '../bus/program.js';
import type { FrameTraits, Host } from '../host.js';
import type { Accessible, Frame, Reading, Toolkit } from '../model.js';
import { bestScale, fitInside, misfit, place, type Placement } from './placement.js';

/** In pixels of misfit. Title bars and shadows stay well below it. */
const tolerance = 250;

export async function topObjectsOf(reading: Reading, programs: Program<Toolkit>[]): Promise<Accessible[]> {
  return (await Promise.all(programs.map(({ name }) => reading.object([name, rootPath]).children()))).flat();
}

/** Pairs a program's frames with its windows, the best fits first. AT-SPI has no id that would link them. */
export async function framesOf(objects: Accessible[], windows: TopLevel[], host: Host): Promise<Frame[]> {
  // Equal windows whose frames give no position are paired in the order of their creation.
  const oldestFirst = windows.toSorted((a, b) => a.hwnd - b.hwnd);
  const fits = await Promise.all(objects.flatMap((object) => oldestFirst.map((window) => fit(object, window, host))));
  const frames: Frame[] = [];
  for (const next of fits.filter(({ cost }) => cost < Infinity).sort((a, b) => a.cost - b.cost)) {
    if (!frames.some(({ object, window }) => object === next.object || window === next.window)) frames.push(next);
  }
  await Promise.all(
    frames.map(async (frame) => (frame.loading = (await frame.object.toolkit.waitForContent?.(frame)) === false)),
  );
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

async function fit(object: Accessible, window: TopLevel, host: Host): Promise<Frame & { cost: number }> {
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
  return fitInside(window.rect, content, (await host.scaleAt?.(window.rect)) ?? 1);
}
