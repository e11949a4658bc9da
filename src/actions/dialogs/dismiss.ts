import { GlasshandError } from '../../base/errors.js';
import { quote } from '../../base/text.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import type { UiNode } from '../../desktop/elements.js';
import type { Delivery } from '../../safety/hands.js';
import { describeWindow, type SeenWindow } from '../../safety/seen-window.js';
import type { ControlCall } from '../call.js';
import { controlNow, publishOne } from '../elements/control.js';
import type { Element } from '../elements/ids.js';
import { clickNode } from '../targets/element.js';
import { awaitButtons, dialogsOver, dialogWithin, hasClosed, readDialog, wordingOf, type Dialog } from './dialog.js';
import { saying } from './words.js';

/** The button that only acknowledges, if the dialog asks nothing. */
export function harmlessButton({ nodes, buttons }: Pick<Dialog, 'nodes' | 'buttons'>): UiNode | undefined {
  const choices = buttons.filter((button) => !saying('aside')(button));
  const ok = choices.find(saying('ok'));
  if (!ok) return choices.some(saying('decide')) ? undefined : choices.findLast(saying('acknowledge'));
  const asks = nodes.some(
    ({ role, states }) =>
      states.includes('editable') || states.includes('password') || role === 'radio' || role === 'combobox',
  );
  return choices.length === 1 && !asks ? ok : undefined;
}

export async function dismissDialog(
  call: ControlCall,
  owner: SeenWindow,
): Promise<Delivery & { effect: 'confirmed'; target: Element; button: string; text: string }> {
  const dialog = await findDialog(call, owner);
  const { window } = dialog;
  const wording = await wordingOf(call, dialog);
  const button = harmlessButton(dialog);
  if (!button) {
    throw new GlasshandError('unsafe_dialog', 'This dialog asks for a decision, so nothing was pressed', {
      hint: 'Read it. If the user wants one of its answers, press that with click_text.',
      ...wording,
    });
  }
  const delivery = await call.hands.inWindow(window, () => clickNode(call, button));
  const gone = async (): Promise<boolean> => (await hasClosed(call, window, 0)) || !(await controlNow(call, button));
  if (await poll(gone, { timeoutMs: timeLimits.dismissal, signal: call.signal }))
    return {
      ...delivery,
      effect: 'confirmed',
      target: await publishOne(call, button),
      button: button.name,
      text: wording.text,
    };
  throw new GlasshandError('not_delivered', `${quote(button.name)} was pressed, but the dialog is still there`, {
    hint: 'Read it again: it may have gone on to its next message.',
    ...wording,
  });
}

async function findDialog(call: ControlCall, owner: SeenWindow): Promise<Dialog> {
  const [window = owner] = await dialogsOver(call, owner);
  const whole = await (window.kind === 'dialog' ? awaitButtons(call, window) : readDialog(call, window));
  if (whole.note) {
    const message = `The buttons of ${describeWindow(window)} cannot be read`;
    throw new GlasshandError('unsupported', message, { hint: whole.note });
  }
  const dialog = window.kind === 'dialog' || window.modal ? whole : dialogWithin(whole);
  if (dialog) return dialog;
  throw new GlasshandError('not_found', `${describeWindow(window)} shows no dialog`, {
    hint: 'Name the dialog by hwnd or title. To close a window, use window_control.',
    candidates: [],
  });
}
