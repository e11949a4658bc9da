// Firefox and Thunderbird. Gecko fetches each kind of fact from a page only once it has been asked for one, and until
// then answers with nothing. No event says when it has them.
import { isDeepStrictEqual } from 'node:util';
import { poll, sleep } from '../../../../base/wait.js';
import type { Ref } from '../../../../desktop/elements.js';
import { isEmpty } from '../../../../desktop/geometry.js';
import { usualRole } from '../../bus/vocabulary.js';
import { fieldName } from '../../content/names.js';
import { utf16Offsets } from '../../content/text.js';
import { dprOf, unplace } from '../../layout/placement.js';
import type { Toolkit } from '../../model.js';
import { atk } from '../atk.js';
import { childrenWithRuns, factsOfRun, holdsRuns, isRun, withoutFillers } from './text-runs.js';

const fetchingMs = 150;
const mostFetches = 5;
const firstHitMs = 400;

export function gecko(): Toolkit {
  /** A page's boxes are in logical pixels, but its hit test and text extents are in ones this many times finer. */
  let pageScale = 1;
  const pagesRead = new Set<Ref>();

  return {
    ...atk,

    /** A page that is new to us is read until it stays the same. */
    async completeRead(first, readAgain) {
      const newPages = first.nodes.filter(({ role, ref }) => role === 'document' && !pagesRead.has(ref));
      let tree = first;
      for (let fetches = 0; newPages.length > 0 && fetches < mostFetches; fetches++) {
        await sleep(fetchingMs);
        const before = tree;
        tree = await readAgain();
        if (isDeepStrictEqual(before, tree)) break;
      }
      for (const { ref } of newPages) pagesRead.add(ref);
      return tree;
    },

    async pagePlacement(_page, { placement, window, host }) {
      pageScale = placement.scale * (await dprOf(window, host));
      return placement;
    },

    mayScroll: ({ kind }) => kind === 'menu' || undefined,

    /** A drop-down's options are shown outside the page, which keeps a copy of them without positions. */
    async isDrawn(object, parent) {
      // A menu bar that hides itself has no position, while its menus keep theirs.
      if (parent && !parent.scope.web && (await object.kind()) === 'toolBar') return !isEmpty(await object.extents());
      return parent?.scope.web && parent.kind === 'comboBox' && (await object.kind()) === 'menu' ? false : undefined;
    },

    /** The name of a text would repeat its runs, and the value of a field inside it. */
    role: (placed) => (usualRole(placed.kind) === 'text' && holdsRuns(placed) ? 'generic' : atk.role(placed)),

    /** The parts of a date have a text, and no number. */
    async nameAndValue(placed, role) {
      const value = role === 'spinbutton' && (await placed.object.attributes()).valuetext;
      return value ? { name: await fieldName(placed), value } : atk.nameAndValue(placed, role);
    },

    substituteText: (object) => (isRun(object) ? object.name() : undefined),
    cleanText: withoutFillers,
    embeddedChildren: (object) => object.children(),
    offsets: utf16Offsets,

    /** Of a control that a page has built itself, only the reported number would change. */
    canSetNumber: async (object) => (await object.attributes()).tag === 'input',

    knownFacts: (object) => factsOfRun(object, pageScale),
    childNodes: async (parent, web) =>
      (web && !isRun(parent)) || ['section', 'paragraph'].includes(await parent.kind())
        ? childrenWithRuns(parent)
        : parent.children(),

    /** A run's path gives only its position in its parent. */
    identifyingText: ({ object }) => (isRun(object) ? object.name() : undefined),

    async prepareHitTest({ object, scope: { placement } }, point) {
      const inPage = unplace(point, { ...placement, scale: placement.scale / pageScale });
      await poll(async () => ((await object.childAt(inPage)) ?? object) !== object, { timeoutMs: firstHitMs });
      return inPage;
    },

    /** A closed drop-down is hit in its list. */
    insteadOfHiddenHit: (hit) => hit.parent(),
  };
}
