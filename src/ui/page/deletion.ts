import type { OriginalFile } from '../wire.js';
import { change, get } from './api.js';
import { byId, onSingleClick, setText } from './dom.js';
import { reasonOf } from './notices.js';
import { say } from './words.js';

const dialog = byId<HTMLDialogElement>('deletion');
const withOriginal = byId<HTMLInputElement>('delete-original');
let asked: { id: number; deleted: () => void } | undefined;

/** Asks first, and says what stays. */
export async function offerDeletion(id: number, deleted: () => void): Promise<void> {
  const { path } = await get<OriginalFile>(`shots/${id}/original`).catch((): OriginalFile => ({}));
  asked = { id, deleted };
  withOriginal.checked = false;
  byId('original').hidden = path === undefined;
  setText('original-path', path ?? '');
  setText('deletion-help', say(path === undefined ? 'deletionOfCopy' : 'deletionKeepsOriginal'));
  setText('deletion-error', '');
  if (!dialog.open) dialog.showModal();
}

onSingleClick('deletion-cancel', () => dialog.close());
onSingleClick('deletion-confirm', async () => {
  const { id, deleted } = asked!;
  try {
    await change(`shots/${id}?original=${withOriginal.checked}`, 'DELETE');
    dialog.close();
    deleted();
  } catch (error) {
    setText('deletion-error', reasonOf(error));
  }
});
// On a narrow screen the box can lie under the second click of a double click on Delete.
byId('original').addEventListener('click', (event) => event.detail > 1 && event.preventDefault());
