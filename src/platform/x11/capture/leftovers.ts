// Pixels of a window can stay on the screen after it has moved, closed or been covered.
import { isSuspended } from '../../../base/process-state.js';
import { RecentMap } from '../../../base/recent-map.js';
import { poll, sleep } from '../../../base/wait.js';
import { boundsOf, grow, intersection, sameRect, type Rect } from '../../../desktop/geometry.js';
import type { Leftovers, TopLevel, WindowFilter } from '../../../desktop/windows.js';
import { selectionOwner } from '../clipboard/reader.js';
import type { Display } from '../display.js';
import type { XEvent } from '../protocol/connection.js';
import { EventCode } from '../protocol/core.js';
import { parseDisplay } from '../protocol/handshake.js';
import type { XWindow } from '../windows/window-reader.js';
import { onDamage } from './damage.js';
import { readRect, subtract } from './region.js';

interface Tracked {
  top: TopLevel;
  shown: boolean;
  /** The bounds of everywhere that it has been since the screen was last known to be clean. */
  trail: Rect;
  /** When it last appeared, vanished, moved or changed its place in the stack. Absent once the screen has caught up. */
  changedAt?: number;
}

/** A child of the root that no listing has named yet: a window manager lists a window some time after it shows it. */
interface Stranger {
  trail?: Rect;
  mappedAt?: number;
}

const { MapNotify, UnmapNotify, ConfigureNotify, CirculateNotify, DestroyNotify } = EventCode;
const changes: number[] = [MapNotify, UnmapNotify, ConfigureNotify, CirculateNotify, DestroyNotify];
/** No event marks the end of a compositor's animation. It counts as over after `least` and a pause, or after `most`. */
const animationMs = { least: 400, pause: 150, most: 5000, awaited: 1200 };
const answerMs = 500;
/** Toolkits answer a ping at once, and paint with their next frame. */
const frameMs = 40;
const newWindowMs = { interval: 50, most: 2000 };

export class LeftoverTracker {
  /** By frame. */
  private readonly tracked = new RecentMap<number, Tracked>(1000);
  private readonly strangers = new RecentMap<number, Stranger>(1000);
  private reading: NodeJS.Timeout | undefined;

  constructor(private readonly display: Display) {
    display.x.onEvent((event) => this.notice(event));
    this.readSoon();
  }

  async find(isSought: WindowFilter): Promise<Leftovers> {
    const windows = await this.refresh();
    const began = performance.now();
    const sources = this.disturbed(isSought);
    const areas = sources.length === 0 ? [] : await this.stillShowing(sources, windows);
    if (areas.length === 0) this.forgetChangesBefore(began, windows);
    const since = async (): Promise<Rect[]> => {
      await this.refresh();
      return this.disturbed(isSought, began).map(({ trail }) => trail);
    };
    return { areas, since };
  }

  /** Those that have changed, or that showed where another window has changed. */
  private disturbed(isSought: WindowFilter, after = -Infinity): Tracked[] {
    const all = [...this.tracked.values()];
    const changed = all.filter(({ changedAt }) => changedAt !== undefined && changedAt > after);
    if (changed.length === 0) return [];
    const tops = all.map(({ top }) => top);
    const touches = (one: Tracked): boolean =>
      changed.some((other) => other === one || (one.shown && intersection(one.trail, other.trail)));
    return all.filter((one) => touches(one) && isSought(one.top, tops));
  }

  private async stillShowing(sources: Tracked[], windows: XWindow[]): Promise<Leftovers['areas']> {
    const { x } = this.display;
    const trails = sources.map(({ trail }) => trail);
    if (await selectionOwner(x, `_NET_WM_CM_S${parseDisplay(x.display).screen}`)) {
      return (await this.animationEnds(trails)) ? [] : trails.map((rect) => ({ rect }));
    }
    // Without a compositor, a window shows whatever was there before until its program repaints.
    const shown = windows.filter(({ frame }) => frame.viewable);
    const parts = shown.map(async (window, index) => {
      const [own, now] = [this.tracked.get(window.frame.id), outline(window)];
      const met = trails.flatMap((trail) => intersection(trail, own?.trail ?? now) ?? []);
      if (met.length === 0 || sources.includes(own!) || (await this.repaints(window))) return [];
      // The server moves a window together with what it shows.
      const stale = own && !sameRect(own.trail, now) ? [now] : met;
      const covers = shown.slice(0, index).filter(({ top }) => top.kind !== 'popup');
      return subtract(stale, covers.map(outline)).map((rect) => ({ rect, hwnd: window.top.hwnd }));
    });
    return (await Promise.all(parts)).flat();
  }

  private async repaints(window: XWindow): Promise<boolean> {
    if (!window.answersPings) return !isSuspended(window.top.pid);
    for (let pauses = 0; await this.display.ping(window, answerMs); pauses++) {
      if (pauses === 2) return true;
      await sleep(frameMs);
    }
    return false;
  }

  private async animationEnds(areas: Rect[]): Promise<boolean> {
    const { x, extensions } = this.display;
    const near = [...this.tracked.values()].filter(({ trail }) => areas.some((area) => intersection(area, trail)));
    const changedAt = Math.max(...near.map((one) => one.changedAt ?? -Infinity));
    let drawnAt = performance.now();
    if (drawnAt - changedAt > animationMs.most) return true;
    if (!extensions.has('DAMAGE')) return false;
    const stop = onDamage(x, extensions, x.root, (drawn) => {
      if (areas.some((area) => intersection(area, drawn))) drawnAt = performance.now();
    });
    const ended = async (): Promise<boolean> => {
      await x.sync();
      return performance.now() > Math.max(changedAt + animationMs.least, drawnAt + animationMs.pause);
    };
    return (await poll(ended, { timeoutMs: animationMs.awaited }).finally(stop)) ?? false;
  }

  private forgetChangesBefore(time: number, windows: XWindow[]): void {
    const present = new Map(windows.map((window) => [window.frame.id, window]));
    for (const [frame, one] of this.tracked) {
      if (one.changedAt === undefined || one.changedAt > time) continue;
      const window = present.get(frame);
      if (window) Object.assign(one, { trail: outline(window), changedAt: undefined });
      else this.tracked.delete(frame);
    }
  }

  /** Gives the windows of every workspace, those of the current one first and topmost first. */
  private async refresh(): Promise<XWindow[]> {
    const { windows, elsewhere } = await this.display.windows.current();
    const all = [...windows, ...elsewhere];
    for (const window of all) {
      const known = this.tracked.get(window.frame.id);
      const before = (known ?? this.strangers.get(window.frame.id))?.trail;
      this.strangers.delete(window.frame.id);
      this.tracked.set(window.frame.id, {
        top: { ...window.top, active: false },
        shown: window.frame.viewable,
        trail: boundsOf([outline(window), ...(before ? [before] : [])]),
        // Nothing is known of what happened before it was first seen.
        changedAt: known ? known.changedAt : performance.now(),
      });
    }
    return all;
  }

  private notice({ code, bytes }: XEvent): void {
    if (!changes.includes(code) || bytes.readUInt32LE(4) !== this.display.x.root) return;
    const frame = bytes.readUInt32LE(8);
    const place = code === ConfigureNotify ? readRect(bytes, 16) : undefined;
    const one = this.tracked.get(frame);
    if (!one) return this.followStranger(frame, code, place);
    one.changedAt = performance.now();
    if (place) one.trail = boundsOf([one.trail, place]);
  }

  private followStranger(frame: number, code: number, place: Rect | undefined): void {
    if (code === DestroyNotify) return void this.strangers.delete(frame);
    let { trail, mappedAt } = this.strangers.get(frame) ?? {};
    if (place) trail = trail && mappedAt !== undefined ? boundsOf([trail, place]) : place;
    if (code === MapNotify) mappedAt = performance.now();
    this.strangers.set(frame, { trail, mappedAt });
    if (code === MapNotify) this.readSoon();
  }

  /** A window may close again before the next call, and nobody can then be asked whose it was. */
  private readSoon(): void {
    this.reading ??= setTimeout(() => {
      this.reading = undefined;
      const isNew = ({ mappedAt = -Infinity }: Stranger): boolean => performance.now() - mappedAt < newWindowMs.most;
      this.refresh().then(
        () => [...this.strangers.values()].some(isNew) && this.readSoon(),
        () => undefined,
      );
    }, newWindowMs.interval).unref();
  }
}

function outline({ frame }: XWindow): Rect {
  return grow(frame.rect, frame.border);
}
