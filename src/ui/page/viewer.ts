import type { ShotFacts } from '../wire.js';
import { get, getPicture, Refused } from './api.js';
import { offerDeletion } from './deletion.js';
import { byId, element, onSingleClick, pause, setText } from './dom.js';
import { reasonOf } from './notices.js';
import { locale, say, sayAny, whyNoPicture } from './words.js';
import { zoom, zoomTo } from './zoom.js';

/** A shot or a trace picture, and its place among its kind. A `step` of 1 leads to an older one. */
export interface Viewed {
  title: string;
  time: string;
  /** By the word that names each. */
  facts: Record<string, string | undefined>;
  picture: string;
  fileName: string;
  shot?: { id: number; deleted(): Promise<void> };
  has(step: number): boolean;
  neighbour(step: number): Promise<Viewed | undefined>;
  /** Puts the focus on what stands for it in the page. */
  focus(): void;
}

const retryMs = 1000;

const dialog = byId<HTMLDialogElement>('viewer');
const picture = byId<HTMLImageElement>('viewer-picture');
let current: Viewed;
let loading = new AbortController();
/** Steps wait for each other, since one may have to turn a page first. */
let stepping = Promise.resolve();

export function view(viewed: Viewed): void {
  current = viewed;
  loading.abort();
  const { signal } = (loading = new AbortController());
  const taken = new Date(viewed.time).toLocaleString(locale, { dateStyle: 'medium', timeStyle: 'medium' });
  const facts = Object.entries({ taken, ...viewed.facts }).filter(([, value]) => value);
  byId('viewer-facts').replaceChildren(
    ...facts.flatMap(([name, value]) => [element('dt', '', sayAny(name)), element('dd', '', value)]),
  );
  setText('viewer-title', viewed.title);
  setText('viewer-text', '');
  dialog.classList.toggle('trace', !viewed.shot);
  // Not `disabled`, which would take the focus from the button that was just pressed.
  byId('viewer-previous').ariaDisabled = String(!viewed.has(-1));
  byId('viewer-next').ariaDisabled = String(!viewed.has(1));
  showPicture(undefined);
  if (!dialog.open) dialog.showModal();
  void retrying(
    signal,
    () => loadPicture(viewed, signal),
    (error) => showPicture(undefined, whyNoPicture(error)),
  );
  const { shot } = viewed;
  if (shot)
    void retrying(
      signal,
      () => loadText(shot.id, signal),
      (error) => setText('viewer-text', reasonOf(error)),
    );
}

/** Until `load` has all that there is, or the server refuses. */
async function retrying(signal: AbortSignal, load: () => Promise<boolean>, failed: (error: unknown) => void) {
  for (; !signal.aborted; await pause(retryMs)) {
    try {
      if (await load()) return;
    } catch (error) {
      if (!signal.aborted) failed(error);
      if (error instanceof Refused) return;
    }
  }
}

async function loadPicture(viewed: Viewed, signal: AbortSignal): Promise<boolean> {
  showPicture(await getPicture(viewed.picture, signal));
  return true;
}

async function loadText(id: number, signal: AbortSignal): Promise<boolean> {
  const { text } = await get<ShotFacts>(`shots/${id}`, signal);
  setText('viewer-text', text === undefined ? say('notRead') : text || say('noText'));
  return text !== undefined;
}

function showPicture(blob: Blob | undefined, problem = ''): void {
  URL.revokeObjectURL(picture.src);
  if (blob) Object.assign(picture, { src: URL.createObjectURL(blob), alt: current.title });
  else picture.removeAttribute('src');
  picture.hidden = !blob;
  byId('viewer-save').ariaDisabled = String(!blob);
  setText('viewer-problem', problem);
  zoomTo(undefined);
}

function step(by: number): void {
  stepping = stepping.then(async () => {
    const next = await current.neighbour(by);
    if (next && dialog.open) view(next);
  });
}

const keys: Record<string, () => void> = {
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  '+': () => zoom(1),
  '=': () => zoom(1),
  '-': () => zoom(-1),
  '0': () => zoomTo(undefined),
};

// On the window, so that the keys work wherever the focus has gone.
addEventListener('keydown', (event) => {
  if (!dialog.open || byId<HTMLDialogElement>('deletion').open || event.altKey || event.ctrlKey || event.metaKey)
    return;
  const panning = event.key.startsWith('Arrow') && (event.target as Element).matches('.zoomed');
  if (panning || !Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]!();
});

byId('viewer-previous').addEventListener('click', () => step(-1));
byId('viewer-next').addEventListener('click', () => step(1));
onSingleClick('viewer-close', () => dialog.close());
onSingleClick('viewer-save', () => {
  if (!picture.hidden) Object.assign(element('a', ''), { href: picture.src, download: current.fileName }).click();
});
onSingleClick('viewer-delete', () => {
  const shot = current.shot!;
  return offerDeletion(shot.id, () => void shot.deleted().then(() => dialog.close()));
});
dialog.addEventListener('click', ({ target, detail }) => target === dialog && detail <= 1 && dialog.close());
dialog.addEventListener('close', () => {
  if (dialog.open) return;
  loading.abort();
  showPicture(undefined);
  // The browser gives focus back to what was opened, but the arrow keys may have moved on from there.
  if (!(document.activeElement instanceof HTMLInputElement)) current.focus();
});
