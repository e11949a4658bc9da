// Chromium, and what is built on it, such as Electron.
import { poll, sleep } from '../../../base/wait.js';
import { isEmpty } from '../../../desktop/geometry.js';
import { dprOf, unplace } from '../layout/placement.js';
import type { Toolkit } from '../model.js';
import { manyChildren } from '../tree/long-lists.js';
import { atk } from './atk.js';

/** The page is named to the frame within this time of the first question, if there is one. */
const wakingMs = 400;
const buildingMs = 3000;
/** Chromium answers a hit test with a guess while it asks the page, and sends no event when the page has answered. */
const hitTestMs = 30;

export function chromium(): Toolkit {
  /** When the wait for a page began, by path, so that no second call waits as long again. */
  const firstSeen = new Map<string, number>();
  const msSince = (key: string): number => {
    if (!firstSeen.has(key)) firstSeen.set(key, performance.now());
    return performance.now() - firstSeen.get(key)!;
  };

  return {
    peerAddress: (ask) => atk.peerAddress(ask),

    /** A page's tree is built only once a client asks the frame for more than names. Until then the page is empty. */
    async waitForContent({ object, window }) {
      if (window.kind === 'popup') return true;
      const look = async (): Promise<{ built: boolean } | false> => {
        const [page] = await object.afresh().related('embeds');
        if (!page) return msSince('') > wakingMs && { built: true };
        return isEmpty(await page.extents()) ? msSince(page.path) > buildingMs && { built: false } : { built: true };
      };
      return (await poll(look, { timeoutMs: buildingMs }))?.built ?? false;
    },

    /** A page is in physical pixels, and the browser around it in logical ones. */
    async pagePlacement(page, { placement, window, host }) {
      if (!host.relative) return { scale: 1, x: 0, y: 0 };
      return page.w > window.rect.w
        ? { ...placement, scale: placement.scale / (await dprOf(window, host)) }
        : placement;
    },

    /** A drop-down's options lack SHOWING where its pop-up reaches beyond the page. */
    visibility: (flags, { inner }) => ({
      visible: flags.has('visible'),
      showing: flags.has('showing') || (inner.web && inner.window.kind === 'popup'),
    }),

    /** Outside a page, what lacks SHOWING is hidden. */
    mayScroll: () => false,

    selectionEnds: undoSecondConversion,

    /** The time of GetChildren grows with the square of their number, so one call for thousands would pass its deadline. */
    async children(object) {
      const count = await object.childCount();
      if (count > manyChildren) return object.childrenAt([...Array(count).keys()]);
      return count > 0 ? object.reportedChildren() : [];
    },

    tooManyChildren: async (object, limit) => (await object.childCount()) > limit,

    ownsAnnouncedFocus: () => true,

    /** A page goes on claiming the focus after the address bar has taken it. */
    async chooseFocus(holders) {
      const kinds = await Promise.all(holders.map((holder) => holder.kind()));
      return holders[kinds.indexOf('entry')];
    },

    async prepareHitTest({ object, scope }, point) {
      const inPage = unplace(point, scope.placement);
      await object.childAt(inPage);
      await sleep(hitTestMs);
      return inPage;
    },
  };
}

/**
 * Chromium turns the ends of a selection from UTF-16 units into code points twice, and gives 0 for both where the second
 * time hits the middle of a pair. The caret, which is right, is at one end.
 */
function undoSecondConversion(text: string, ends: number[], caret: number): number[] | undefined {
  const middles = [...text.matchAll(/[\u{10000}-\u{10ffff}]/gu)].map(({ index }) => index + 1);
  if (middles.length === 0) return ends;
  if (ends.some(Boolean)) {
    const undone = ends.map((end) => [...text].slice(0, end).join('').length);
    return undone.includes(caret) ? undone : ends;
  }
  return middles.length === 1 && middles[0] !== caret ? [middles[0]!, caret] : undefined;
}
