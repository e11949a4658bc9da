// A saved description as a `Target`.
import { GlasshandError } from '../../../base/errors.js';
import type { UiNode } from '../../../desktop/elements.js';
import {
  centerOf,
  contains,
  grow,
  intersection,
  mapRect,
  rectOf,
  type Point,
  type Rect,
} from '../../../desktop/geometry.js';
import type { View } from '../../../desktop/screens.js';
import { familyOf } from '../../../desktop/windows.js';
import { crop } from '../../../image/pixels.js';
import { toMatch, type Match } from '../../../ocr/lines.js';
import type { Delivery } from '../../../safety/hands.js';
import { describeWindow, type SeenWindow } from '../../../safety/seen-window.js';
import type { ControlCall, DesktopCall } from '../../call.js';
import { captureWindow } from '../../capture/views.js';
import { isOperable, lineageOf, unusable, visiblePart } from '../../elements/control.js';
import { readView, type Reading } from '../../reading/ocr.js';
import { retryOn } from '../../retry.js';
import { windowNow } from '../../windows/find.js';
import { ElementTarget } from '../element.js';
import { checkEnabled } from '../obstacles.js';
import type { Target, TargetAim } from '../target.js';
import { inWords, isElement, placeOf, type Described, type Description, type Pair } from './description.js';
import { findElement } from './find-element.js';
import { pointOf, scaleOf } from './offset.js';
import { paintedAnchors, picturesAlike, textsAlike } from './painted.js';
import { stillStand } from './sight.js';

const mostCandidates = 30;

/** What one look has found. */
interface Found extends Pick<Target, 'where' | 'node' | 'match' | 'label' | 'aim' | 'pickByKeys'> {
  rect: Rect;
}

/** Whatever stands in its way may pass, so it is looked for afresh until `timeoutMs` is over. */
export class SavedTarget implements Target {
  readonly limit;
  private aimed = false;

  private constructor(
    private readonly window: SeenWindow,
    private readonly description: Description,
    private found: Found,
    timeoutMs: number,
  ) {
    this.limit = { timeoutMs, intervalMs: 80 };
  }

  /** Looks once. `since` is as for `findElement`. */
  static async find(
    call: DesktopCall,
    window: SeenWindow,
    description: Description,
    { timeoutMs, since }: { timeoutMs: number; since?: number },
  ): Promise<SavedTarget> {
    return new SavedTarget(window, description, await look(call, window, description, since), timeoutMs);
  }

  get where(): SeenWindow | Point {
    return this.found.where;
  }

  get node(): UiNode | undefined {
    return this.found.node;
  }

  get match(): Match | undefined {
    return this.found.match;
  }

  get label(): string | undefined {
    return this.found.label;
  }

  /** How lengths around it have grown since it was described. */
  get scale(): Pair {
    return scaleOf(this.description, this.found.rect);
  }

  describe(): Described {
    return { description: this.description };
  }

  async pickByKeys(call: ControlCall): Promise<Delivery | undefined> {
    return this.found.pickByKeys?.(call);
  }

  async aim(call: ControlCall): Promise<TargetAim> {
    const mayPass = retryOn('not_found', 'not_actionable', 'stale_element', 'app_unresponsive');
    if (this.aimed) this.found = await look(call, this.window, this.description).catch(mayPass);
    this.aimed = true;
    const aim = await this.found.aim(call).catch(mayPass);
    return { ...aim, verify: async (there) => Promise.resolve(aim.verify?.(there)).catch(mayPass) };
  }
}

function look(call: DesktopCall, window: SeenWindow, description: Description, since?: number): Promise<Found> {
  return isElement(description)
    ? lookForElement(call, window, description, since)
    : lookInPixels(call, window, description);
}

async function lookForElement(
  call: DesktopCall,
  window: SeenWindow,
  description: Description,
  since: number | undefined,
): Promise<Found> {
  const { anchors, read, ...control } = await findElement(call, window, description, since);
  checkEnabled(control.node);
  const element = new ElementTarget(control);
  const aim = async (call: ControlCall): Promise<TargetAim> => {
    const own = await element.aim(call);
    const point = description.at ? await pointIn(call, control.window, own.node!, description) : own.point;
    const verify = async (there: SeenWindow | undefined): Promise<void> => {
      const [stands] = await Promise.all([stillStand(call, anchors, read), own.verify?.(there)]);
      if (!stands) throw changed(description);
    };
    return { ...own, point, verify };
  };
  const { node } = control;
  return { where: control.window, node, rect: node.rect, aim, pickByKeys: (call) => element.pickByKeys(call) };
}

/** The saved point, unless it is scrolled out of view or a control has come to lie there. */
async function pointIn(call: DesktopCall, window: SeenWindow, node: UiNode, description: Description): Promise<Point> {
  const point = pointOf(description, node.rect);
  if (!contains(visiblePart(node), point)) throw unusable(node, 'does not show that point', 'Make the window larger.');
  const hit = await call.eyes.elements.at(window, point);
  if (!hit || hit.ref === node.ref) return point;
  const [fromHit, fromNode] = await Promise.all([lineageOf(call, hit), lineageOf(call, node)]);
  const cover = fromHit.find((each) => isOperable(each) && !fromNode.some(({ ref }) => ref === each.ref));
  if (cover) throw unusable(cover, `lies at that point of the ${inWords(description)}`, 'Look at the picture.');
  return point;
}

async function lookInPixels(call: DesktopCall, { hwnd }: SeenWindow, description: Description): Promise<Found> {
  const window = await windowNow(call, hwnd);
  if (!window) throw changed(description);
  const view = await captureWindow(call, window);
  const { picture, role, at } = description;
  const needsText = !picture || placeOf(description) !== '';
  const reading = needsText ? await readView(call, view) : undefined;
  const texts = picture || role ? [] : textsAlike(reading!, description);
  const alike = role ? [window.rect] : picture ? await picturesAlike(view, picture) : texts.map(({ rect }) => rect);
  const fitting = alike.filter((rect) => !reading || paintedAnchors(reading, rect, description));
  const [rect, second] = fitting;
  if (!rect || second) throw notOne(description, fitting, alike, reading);

  const point = at ? pointOf(description, rect) : centerOf(rect);
  const wasBlank = at && (role || !contains(grow(rect, rect.h / 3), point));
  const intruder = wasBlank && reading?.lines.find((line) => contains(line.rect, point));
  if (intruder) {
    throw new GlasshandError('not_found', `The place by the ${inWords(description)} was empty, and shows a text now`, {
      hint: 'If that is the right place, name that text in the flow.',
      candidates: [intruder],
    });
  }
  const witnesses = role
    ? []
    : [grow(rect, rect.h / 2), ...((reading && paintedAnchors(reading, rect, description)) ?? [])];
  const hit = texts.find((each) => each.rect === rect);
  const label = wasBlank ? undefined : hit?.label;
  const aim = async (call: ControlCall): Promise<TargetAim> => ({
    point,
    label,
    async verify(there) {
      await checkReachable(call, window, there, description);
      // Reading took time, in which rows may have changed places.
      const now = await captureWindow(call, window);
      if (!witnesses.every((area) => isUnchanged(view, now, area))) throw changed(description);
    },
  });
  return { where: point, rect, match: label === undefined ? undefined : toMatch(hit!), label, aim };
}

async function checkReachable(
  call: DesktopCall,
  window: SeenWindow,
  there: SeenWindow | undefined,
  description: Description,
): Promise<void> {
  const family = familyOf(window, await call.eyes.windows.list());
  const dialog = family.find(({ hwnd, kind }) => hwnd !== window.hwnd && kind !== 'popup');
  if (!dialog && family.some(({ hwnd }) => hwnd === there?.hwnd)) return;
  throw new GlasshandError(
    'not_actionable',
    `The ${inWords(description)} is behind ${describeWindow(dialog ?? there)}`,
    {
      hint: 'Close that window first.',
    },
  );
}

function isUnchanged(before: View, now: View, rect: Rect): boolean {
  const [then, part] = [before, now].map((view) => {
    const area = intersection(rect, view.rect);
    return area && crop(view.pixels, mapRect(area, view.rect, rectOf(view.pixels))).data;
  });
  return !!then && !!part && then.equals(part);
}

function notOne(
  description: Description,
  fitting: Rect[],
  alike: Rect[],
  reading: Reading | undefined,
): GlasshandError {
  const places = (rects: Rect[]): object[] => rects.slice(0, mostCandidates).map((rect) => ({ rect }));
  if (fitting.length > 1) {
    return new GlasshandError('ambiguous', `The window shows the ${inWords(description)} ${fitting.length} times`, {
      hint: 'Tell them apart in the flow, with row or under.',
      candidates: places(fitting),
    });
  }
  return new GlasshandError('not_found', `The window shows no ${inWords(description)}`, {
    hint: 'The candidates are what it shows.',
    candidates: reading?.lines.slice(0, mostCandidates).map(({ text, rect }) => ({ text, rect })) ?? places(alike),
  });
}

function changed(description: Description): GlasshandError {
  return new GlasshandError('stale_element', `The ${inWords(description)} keeps changing, so nothing was pressed`, {
    hint: 'Put a wait_for_ui_idle step before this one.',
  });
}
