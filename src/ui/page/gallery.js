import { ask, showError } from './api.js';
import { Cards } from './cards.js';
import { byId, setText } from './dom.js';
import { view } from './viewer.js';
import { say, size } from './words.js';

const typingPauseMs = 120;

const gallery = new Cards(byId('gallery'), view);
const desktops = new Cards(byId('desktops'), view);
/** For each page that was turned, the id below which the next one starts. */
let turned = [];
let shown = '';
let request;

export function showHistory(overview) {
  gallery.updateTimes();
  desktops.updateTimes();
  if (JSON.stringify(overview) === shown) return;
  shown = JSON.stringify(overview);
  if (overview.error) return setText('no-shots', `${overview.error.message}. ${overview.error.hint}`);
  const { count, bytes, pendingOcr } = overview;
  const totals = say(count === 1 ? 'totalsOfOne' : 'totals', count, size(bytes));
  setText('totals', pendingOcr ? `${totals} · ${say('pending', pendingOcr)}` : totals);
  byId('background').hidden = overview.desktops.length === 0;
  desktops.show(overview.desktops);
  load();
}

async function load() {
  request?.abort();
  request = new AbortController();
  const keyword = byId('keyword').value.trim();
  const query = new URLSearchParams({ keyword, ...(turned.length > 0 && { before: turned.at(-1) }) });
  try {
    const { shots, more } = await ask(`shots?${query}`, { signal: request.signal });
    gallery.show(shots, keyword);
    setText('no-shots', shots.length > 0 ? '' : keyword ? say('noMatches', keyword) : say('noShots'));
    byId('newer').disabled = turned.length === 0;
    byId('older').disabled = !more;
    byId('pages').hidden = turned.length === 0 && !more;
  } catch (error) {
    if (error.name !== 'AbortError') shown = '';
    showError(error);
  }
}

async function turnTo(pages) {
  turned = pages;
  await load();
  gallery.focus();
}

byId('older').addEventListener('click', () => turnTo([...new Set([...turned, gallery.shots.at(-1).id])]));
byId('newer').addEventListener('click', () => turnTo(turned.slice(0, -1)));

let typing;
byId('keyword').addEventListener('input', () => {
  clearTimeout(typing);
  turned = [];
  typing = setTimeout(load, typingPauseMs);
});
byId('keyword').addEventListener('keydown', (event) => {
  if (event.isComposing || !['Enter', 'ArrowDown'].includes(event.key)) return;
  event.preventDefault();
  clearTimeout(typing);
  turnTo([]);
});

addEventListener('keydown', (event) => {
  if (event.key !== '/' || event.target === byId('keyword') || byId('viewer').open) return;
  event.preventDefault();
  byId('keyword').focus();
  byId('keyword').select();
});
