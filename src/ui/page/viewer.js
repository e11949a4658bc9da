import { ask, showError } from './api.js';
import { nameOf } from './cards.js';
import { byId, element, setText } from './dom.js';
import { locale, say } from './words.js';

const [dialog, picture, deleteButton] = ['viewer', 'viewer-picture', 'viewer-delete'].map(byId);
/** The shot on show, and the cards that it came from. */
let current;

export async function view(cards, shot) {
  current?.request.abort();
  const { request } = (current = { cards, shot, request: new AbortController() });
  const facts = {
    shot: `#${shot.id} · ${say(shot.kind)}`,
    taken: new Date(shot.createdAt).toLocaleString(locale, { dateStyle: 'medium', timeStyle: 'medium' }),
    program: shot.app,
    size: `${shot.width} × ${shot.height}`,
    file: shot.fileName,
  };
  const known = Object.entries(facts).filter(([, value]) => value);
  byId('viewer-facts').replaceChildren(
    ...known.flatMap(([name, value]) => [element('dt', '', say(name)), element('dd', '', value)]),
  );
  setText('viewer-title', nameOf(shot));
  setText('viewer-text', '');
  askFirst(false);
  showPicture(undefined);
  if (!dialog.open) dialog.showModal();

  const [details, blob] = await Promise.allSettled(
    ['', '/picture'].map((part) => ask(`shots/${shot.id}${part}`, { signal: request.signal })),
  );
  if (request.signal.aborted) return;
  showPicture(blob.value, blob.value ? nameOf(shot) : say('noPicture'));
  byId('viewer-save').download = shot.fileName.replace(/\.\w+$/, '.png');
  const text = details.value?.text;
  setText('viewer-text', details.reason?.message ?? (text === undefined ? say('notRead') : text || say('noText')));
}

function showPicture(blob, description = '') {
  URL.revokeObjectURL(picture.src);
  picture.removeAttribute('src');
  byId('viewer-save').removeAttribute('href');
  picture.alt = description;
  if (blob) picture.src = byId('viewer-save').href = URL.createObjectURL(blob);
}

function askFirst(asking) {
  deleteButton.classList.toggle('danger', asking);
  deleteButton.textContent = say(asking ? 'reallyDelete' : 'delete');
}

deleteButton.addEventListener('click', async () => {
  if (!deleteButton.classList.contains('danger')) return askFirst(true);
  const { cards, shot } = current;
  try {
    await ask(`shots/${shot.id}`, { method: 'DELETE' });
    cards.show(cards.shots.filter(({ id }) => id !== shot.id));
  } catch (error) {
    showError(error);
  }
  dialog.close();
});

dialog.addEventListener('keydown', ({ key, altKey }) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const { cards, shot } = current;
  const next = cards.shots[cards.shots.findIndex(({ id }) => id === shot.id) + step];
  if (next && !altKey) view(cards, next);
});
dialog.addEventListener('click', ({ target }) => target === dialog && dialog.close());
byId('viewer-close').addEventListener('click', () => dialog.close());
dialog.addEventListener('close', () => {
  if (dialog.open) return;
  current.request.abort();
  showPicture(undefined);
  // The browser gives focus back to the card that was opened, but the arrow keys may have moved on from there.
  const free = document.activeElement === document.body || dialog.contains(document.activeElement);
  if (free || current.cards.list.contains(document.activeElement)) current.cards.focus(current.shot.id);
});
