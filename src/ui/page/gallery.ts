import type { ListedShot, Overview, ShotPage } from '../wire.js';
import { get } from './api.js';
import { Cards, nameOf } from './cards.js';
import { byId, setText } from './dom.js';
import { showError } from './notices.js';
import { view, type Viewed } from './viewer.js';
import { say, size } from './words.js';

const typingPauseMs = 120;

const cards = new Cards(byId('gallery'), (shot) => view(viewed(shot)));
const search = byId<HTMLInputElement>('keyword');
/** For each page that was turned, the id below which the next one starts. */
let turned: number[] = [];
let more = false;
let pendingOcr = 0;
let shown = '';
let request: AbortController | undefined;

export function showHistory(history: Overview['history']): void {
  cards.updateTimes();
  // A page that is being loaded is not interrupted. The next look finds the history changed.
  if (JSON.stringify(history) === shown || request) return;
  shown = JSON.stringify(history);
  if ('error' in history) return setText('no-shots', `${history.error.message}. ${history.error.hint}`);
  pendingOcr = history.pendingOcr;
  const totals = say(history.count === 1 ? 'totalsOfOne' : 'totals', history.count, size(history.bytes));
  setText('totals', pendingOcr ? `${totals} · ${say('pending', pendingOcr)}` : totals);
  void load();
}

async function load(pages = turned): Promise<void> {
  request?.abort();
  const mine = (request = new AbortController());
  const keyword = search.value.trim();
  const query = new URLSearchParams({ keyword, ...(pages.length > 0 && { before: String(pages.at(-1)) }) });
  try {
    const page = await get<ShotPage>(`shots?${query}`, mine.signal);
    // Deleting and pruning can empty a later page.
    if (page.shots.length === 0 && pages.length > 0) return await load(pages.slice(0, -1));
    [turned, more] = [pages, page.more];
    cards.show(page.shots, keyword);
    const none = keyword ? say(pendingOcr ? 'noMatchesYet' : 'noMatches', keyword) : say('noShots');
    setText('no-shots', page.shots.length > 0 ? '' : none);
    byId<HTMLButtonElement>('newer').disabled = turned.length === 0;
    byId<HTMLButtonElement>('older').disabled = !more;
    byId('pages').hidden = turned.length === 0 && !more;
  } catch (error) {
    if (!mine.signal.aborted) shown = '';
    showError(error);
  } finally {
    if (request === mine) request = undefined;
  }
}

const olderPages = (): number[] => [...turned, cards.shots.at(-1)!.id];
const newerPages = (): number[] => turned.slice(0, -1);

function viewed(shot: ListedShot): Viewed {
  const beside = (step: number): ListedShot | undefined =>
    step > 0 ? cards.shots.find(({ id }) => id < shot.id) : cards.shots.findLast(({ id }) => id > shot.id);
  const has = (step: number): boolean => beside(step) !== undefined || (step > 0 ? more : turned.length > 0);
  return {
    title: nameOf(shot),
    time: shot.createdAt,
    facts: {
      shot: `#${shot.id} · ${say(shot.kind)}`,
      program: shot.app,
      size: `${shot.width} × ${shot.height}`,
      file: shot.fileName,
    },
    picture: `shots/${shot.id}/picture`,
    fileName: shot.fileName.replace(/\.\w+$/, '.png'),
    shot: { id: shot.id, deleted: load },
    has,
    async neighbour(step) {
      while (!beside(step) && has(step)) {
        const from = turned.length;
        await load(step > 0 ? olderPages() : newerPages());
        if (turned.length === from) break;
      }
      const next = beside(step);
      return next && viewed(next);
    },
    focus: () => cards.focus((cards.shots.find(({ id }) => id <= shot.id) ?? cards.shots.at(-1))?.id),
  };
}

function turnTo(pages: number[]): void {
  void load(pages).then(() => cards.focus());
}

byId('older').addEventListener('click', () => turnTo(olderPages()));
byId('newer').addEventListener('click', () => turnTo(newerPages()));

let typing: number | undefined;
search.addEventListener('input', () => {
  clearTimeout(typing);
  turned = [];
  typing = window.setTimeout(() => void load([]), typingPauseMs);
});
search.addEventListener('keydown', (event) => {
  if (event.isComposing || !['Enter', 'ArrowDown'].includes(event.key)) return;
  event.preventDefault();
  clearTimeout(typing);
  turnTo([]);
});

addEventListener('keydown', (event) => {
  if (event.key !== '/' || event.target === search || document.querySelector('dialog[open]')) return;
  event.preventDefault();
  search.focus();
  search.select();
});
