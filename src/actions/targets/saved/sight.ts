// Takes note of what is at a target, just before it is acted on.
import { timeLimits } from '../../../base/time-limits.js';
import { sleep, within } from '../../../base/wait.js';
import type { Role, UiNode } from '../../../desktop/elements.js';
import { centerOf, grow, intersection, type Point, type Rect } from '../../../desktop/geometry.js';
import type { View } from '../../../desktop/screens.js';
import { isListed } from '../../../desktop/windows.js';
import { compare } from '../../../image/compare.js';
import { decode, encodePng } from '../../../image/codec.js';
import { Lazy } from '../../../base/lazy.js';
import type { SeenWindow } from '../../../safety/seen-window.js';
import type { DesktopCall, ToolServices } from '../../call.js';
import { captureArea } from '../../capture/views.js';
import { inView, isOperable, visiblePart } from '../../elements/control.js';
import { sideBySide } from '../../elements/reading-order.js';
import { Reading } from '../../reading/ocr.js';
import { listedOwner } from '../../windows/find.js';
import { sighted, type Described, type Sighting, type SightOptions } from './description.js';
import { describeBeside, describePaintedAt, iconPicture, withPoint } from './painted.js';
import { shownBy, Surroundings } from './surroundings.js';

/** Where in these a press lands decides what it does. */
const surfaces = new Set<Role>(['canvas', 'scrollbar', 'slider', 'spinbutton', 'terminal']);
/** Beside the controls, these are one thing wherever they are pressed. */
const items = new Set<Role>(['cell', 'heading', 'listitem', 'rowheader', 'text']);
/** What is kept around a point when there is no time to capture its window: enough for its label and its row. */
const strip = { w: 900, h: 56 };

/** The nodes that a description is sought among: the window's own and its pop-ups', but not its dialogs'. */
export function ownNodes(nodes: readonly UiNode[], window: SeenWindow, all: SeenWindow[]): UiNode[] {
  const others = new Set(all.filter((each) => isListed(each) && each.hwnd !== window.hwnd).map(({ hwnd }) => hwnd));
  return nodes.filter(({ hwnd }) => !others.has(hwnd));
}

/**
 * Whether each of the anchors still says what it said, and is level with `node` if it was. A list may give its rows other
 * content, or move its labels, and keep its buttons.
 */
export async function stillStand(call: DesktopCall, anchors: UiNode[], node: UiNode): Promise<boolean> {
  if (anchors.length === 0) return true;
  const [own, ...now] = await Promise.all([node, ...anchors].map(({ ref }) => call.eyes.elements.get(ref)));
  return anchors.every((then, index) => {
    const anchor = now[index];
    if (!own || anchor?.ref !== then.ref || shownBy(anchor) !== shownBy(then)) return false;
    return sideBySide(anchor.rect, own.rect) || !sideBySide(then.rect, node.rect);
  });
}

export async function sightElement(call: DesktopCall, node: UiNode, { sought }: SightOptions): Promise<Sighting> {
  return sighted(await describeElement(call, node, sought));
}

/** A bare point is what lies there: an element, a text, an icon, or else a place beside a text or in its window. */
export async function sightPoint(
  call: DesktopCall,
  window: SeenWindow | undefined,
  point: Point,
  options: SightOptions,
): Promise<Sighting | undefined> {
  if (!window || window.denied || window.kind === 'shell') return undefined;
  const whole = window.frame ?? window.rect;
  if (options.observed) {
    const node = await nodeAt(call, window, point);
    const element = node && (await describeAt(call, node, point, options));
    if (element && !isMereHolder(node)) return sighted(element);
    return new PaintedSighting(
      call.services,
      await captureArea(call, whole),
      point,
      options,
      element ?? inWindow(window, point),
    );
  }

  const near = { ...strip, x: point.x - strip.w / 2, y: point.y - strip.h / 2 };
  const before = await captureArea(call, intersection(near, whole) ?? near);
  const sighting = new PaintedSighting(call.services, before, point, options, inWindow(window, point));
  sighting.afterwards = async () => {
    // The sighting outlives the call, and must not keep its pixels and windows alive.
    sighting.afterwards = undefined;
    // No event says that the program has dealt with the action, and a question would hold that up.
    await sleep(timeLimits.calm);
    const node = await nodeAt(call, window, point);
    if (!node || isMereHolder(node)) return;
    const isSame = async (): Promise<boolean> => isSameAround(before, await captureArea(call, before.rect), node);
    const element = (await isSame()) && (await describeAt(call, node, point, options));
    if (element && (await isSame())) sighting.element = element;
  };
  return sighting;
}

/** Pixels around a point, kept as a PNG until they are asked about. */
class PaintedSighting implements Sighting {
  bytes = 0;
  afterwards: Sighting['afterwards'];
  /** What was found there afterwards, and was there before too. */
  element: Described | undefined;
  private readonly painted: Lazy<Described>;

  constructor({ ocrWorker }: ToolServices, view: View, point: Point, options: SightOptions, otherwise: Described) {
    const { rect } = view;
    const png = pack(view).then((packed) => ((this.bytes = packed.length), packed));
    this.painted = new Lazy(async () => {
      const pixels = await decode(await png);
      const reading = new Reading({ pixels, rect }, await (await ocrWorker.get()).read(pixels));
      const there = await describePaintedAt(reading, point, options);
      const inElement = otherwise.description.role !== 'window';
      return there ?? (inElement ? otherwise : (describeBeside(reading, point) ?? otherwise));
    });
  }

  get known(): Described['description'] | undefined {
    return this.element?.description;
  }

  async described(): Promise<Described> {
    return this.element ?? this.painted.get();
  }
}

/** Waits a moment first, so that the action goes out before the work begins. */
async function pack({ pixels }: View): Promise<Buffer> {
  await sleep(timeLimits.calm);
  return encodePng(pixels);
}

async function describeElement(call: DesktopCall, node: UiNode, sought?: string): Promise<Described> {
  const all = await call.eyes.windows.list();
  const shownIn = all.find(({ hwnd }) => hwnd === node.hwnd);
  const window = shownIn && (listedOwner(shownIn, all) ?? shownIn);
  // The node is taken as that read has it: the window may have moved or scrolled since.
  const describeAmong = (nodes: readonly UiNode[]): { described: Described; stands: () => Promise<boolean> } => {
    const own = window ? ownNodes(nodes, window, all) : [];
    const read = own.find(({ ref }) => ref === node.ref);
    const around = new Surroundings(read ? own : [...own, node]);
    const described = around.describe(read ?? node, sought);
    const anchors = around.anchors(read ?? node, described.description) ?? [];
    const isSame = shownBy(read ?? node) === shownBy(node);
    return { described, stands: async () => isSame && stillStand(call, anchors, read ?? node) };
  };

  // The read that gave the caller its id is nearly always at hand, so that describing costs the action nothing.
  const recent = call.services.recentTrees.holding(call.desktopName, node);
  let found = recent && describeAmong(recent);
  if (!found || !(await found.stands())) {
    const reading = window && call.eyes.elements.read(window, { offscreen: !inView(node) });
    const tree = reading && (await within(timeLimits.newContent, reading, () => undefined));
    // Without what is around it, a button of one row would be saved as that of any row.
    if (!tree) throw new Error('its window could not be read in time');
    found = describeAmong(tree.nodes);
  }
  const { described } = found;
  if (!described.doubt || node.name !== '' || node.role !== 'button' || !inView(node)) return described;
  const face = visiblePart(node);
  const icon = await iconPicture(await captureArea(call, face), centerOf(face));
  return icon
    ? { ...described, description: { ...described.description, picture: icon.picture }, doubt: undefined }
    : described;
}

async function nodeAt(call: DesktopCall, window: SeenWindow, point: Point): Promise<UiNode | undefined> {
  const find = async (): Promise<UiNode | undefined> => {
    const node = await call.eyes.elements.at(window, point);
    const isPart = node?.parent !== undefined && (node.role === 'img' || node.role === 'text');
    const parent = isPart ? await call.eyes.elements.get(node.parent!) : undefined;
    return parent && isOperable(parent) ? parent : node;
  };
  const node = await within(
    timeLimits.bestEffort,
    find().catch(() => undefined),
    () => undefined,
  );
  return node?.parent === undefined || node.role === 'window' ? undefined : node;
}

async function describeAt(call: DesktopCall, node: UiNode, point: Point, { exact }: SightOptions): Promise<Described> {
  const described = await describeElement(call, node);
  const hasCaret = node.role === 'textbox' && (node.states.includes('multiline') || !!node.value);
  const isOneThing = (isOperable(node) || items.has(node.role)) && !surfaces.has(node.role) && !hasCaret;
  return isOneThing && !exact ? described : withPoint(described, point, node.rect);
}

/** A group or a page, in which something may be painted that has no element. */
function isMereHolder(node: UiNode): boolean {
  const isNamedPicture = node.role === 'img' && node.name !== '';
  return !isOperable(node) && !items.has(node.role) && !surfaces.has(node.role) && !isNamedPicture;
}

function inWindow({ rect }: SeenWindow, point: Point): Described {
  const doubt = 'Nothing is there to know it by, so it is kept as a place in its window, which has to keep its size.';
  return withPoint({ description: { role: 'window' }, doubt }, point, rect);
}

/**
 * Whether a node that was read after an action is what was there before it: nothing beside it has changed, and its own
 * face no more than a highlight changes it. A surface may have been drawn on.
 */
function isSameAround(before: View, after: View, node: UiNode): boolean {
  const scale = before.pixels.width / before.rect.w;
  const { x, y, w, h } = grow(node.rect, 4);
  const own: Rect = { x: (x - before.rect.x) * scale, y: (y - before.rect.y) * scale, w: w * scale, h: h * scale };
  const isInside = (region: Rect): boolean => intersection(region, own)?.w === region.w;
  const { regions } = compare(before.pixels, after.pixels, 64);
  return regions.length === 0 || ((surfaces.has(node.role) || node.role === 'textbox') && regions.every(isInside));
}
