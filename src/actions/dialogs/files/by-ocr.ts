// A file dialog that exposes no elements, such as Tk's.
import { GlasshandError } from '../../../base/errors.js';
import { quote } from '../../../base/text.js';
import { timeLimits } from '../../../base/time-limits.js';
import { poll } from '../../../base/wait.js';
import { centerOf, contains, grow, type Point, type Rect } from '../../../desktop/geometry.js';
import { parseChord } from '../../../desktop/keys.js';
import type { Delivery } from '../../../safety/hands.js';
import type { SeenWindow } from '../../../safety/seen-window.js';
import type { ControlCall } from '../../call.js';
import { sideBySide } from '../../elements/reading-order.js';
import { readView } from '../../reading/ocr.js';
import { OcrTarget, type Choice } from '../../targets/ocr.js';
import { pointTarget } from '../../targets/point.js';
import { clickTarget } from '../../targets/reach.js';
import { sendText } from '../../typing/send.js';
import { closePopups } from '../../windows/popups.js';
import { means } from '../words.js';
import { acceptButton, purposeOf, type FileDialog } from './file-dialog.js';

const warning = 'The dialog exposes no elements, so it was worked by OCR and only the end of the path was checked.';

export async function fileDialogByOcr(call: ControlCall, window: SeenWindow): Promise<FileDialog | undefined> {
  const labels = await labelsIn(call, window);
  const cancel = labels.findLast(({ name }) => means(name, 'cancel'));
  // A line of prose may begin with "Open" too.
  const accept =
    cancel &&
    acceptButton(
      labels.filter(({ name }) => name.split(' ').length <= 2),
      cancel,
    );
  // Without its colon, "Name" is the heading of a column.
  const caption = labels.findLast(({ name }) => /[:：]/.test(name) && means(name.split(/[:：]/)[0]!, 'fileName'));
  const namesFiles = caption
    ? !/^name\b/i.test(caption.name) || means(accept?.name ?? '', 'open', 'save')
    : means(accept?.name ?? '', 'open');
  if (!cancel || !accept || !namesFiles) return undefined;
  return {
    window,
    purpose: purposeOf(accept.name, window.title, caption?.name.split(/[:：]/)[0]),
    warning,
    currentName: async () => undefined,
    writePath: (path) => writePath(call, window, { labels, caption }, path),
    async pressAccept() {
      await closePopups(call, window);
      return pressLabel(call, window, accept);
    },
    pressCancel: () => pressLabel(call, window, cancel),
    async readQuestion(over) {
      const shown = await labelsIn(call, over);
      const buttons = shown.filter(
        ({ name }) =>
          means(name, 'replace', 'no', 'cancel', 'ok', 'acknowledge') || (means(name, 'save') && !name.includes(' ')),
      );
      if (buttons.length === 0) return undefined;
      const text = shown.flatMap((label) => (buttons.includes(label) ? [] : label.name)).join('\n');
      const press = (button: string): Promise<Delivery> =>
        pressLabel(
          call,
          over,
          buttons.find(({ name }) => name === button)!,
        );
      return { window: over, wording: { text, buttons: buttons.map(({ name }) => name) }, press };
    },
  };
}

interface Label {
  name: string;
  rect: Rect;
}

/** An icon before a label is often read as a character. */
async function labelsIn(call: ControlCall, window: SeenWindow): Promise<Label[]> {
  const { lines } = await readView(call, await call.eyes.windows.capture(window));
  return lines.map(({ text, rect }) => ({ name: text.replace(/^(\S |[^\p{L}\p{N}\s])(?=\p{L})/u, ''), rect }));
}

/** The dialog may have moved its buttons a little since, but the same word far away is a file or a heading. */
async function pressLabel(call: ControlCall, window: SeenWindow, { name, rect }: Label): Promise<Delivery> {
  const choose: Choice = (reading) => {
    const hit = reading.hits(name).find(({ center, fit }) => fit !== 'part' && contains(grow(rect, rect.h), center));
    if (hit) return hit;
    throw new GlasshandError('not_found', `The dialog no longer shows ${quote(name)}`, {
      hint: 'Look at it.',
      candidates: [],
    });
  };
  return clickTarget(call, await OcrTarget.find(call, window, choose));
}

async function writePath(
  call: ControlCall,
  window: SeenWindow,
  { labels, caption }: { labels: Label[]; caption: Label | undefined },
  path: string,
): Promise<Delivery> {
  const press = (key: string): Promise<Delivery> => call.hands.press(parseChord(key), { window });
  if (caption) await clickTarget(call, await pointTarget(call, fieldBeside(caption, labels, window)));
  else await press('ctrl+l');
  // Ctrl+A moves the caret in Tk and Motif.
  for (const key of ['End', 'shift+Home']) await press(key);
  const sent = await sendText(call, path, { window });
  // An offered completion is selected, after the caret.
  await press('Delete');

  const fold = (text: string): string =>
    text
      .toLowerCase()
      .replace(/[il|]/g, '1')
      .replace(/o/g, '0')
      .replace(/[^\p{L}\p{N}]/gu, '');
  const ending = fold(path).slice(-12);
  const arrived = async (): Promise<boolean> => {
    const row = (await labelsIn(call, window)).filter(({ rect }) => !caption || sideBySide(rect, caption.rect));
    return fold(row.map(({ name }) => name).join('')).includes(ending);
  };
  if (await poll(arrived, { timeoutMs: timeLimits.value, signal: call.signal })) return sent;
  throw new GlasshandError(
    'not_delivered',
    'The path was typed, but OCR does not find it in the dialog, so it was not accepted',
    {
      hint: 'The dialog is still open. Take a screenshot, and if the path is right, press its button with click_text.',
    },
  );
}

/** The middle of the room between the caption and the window's edge or the next button. */
function fieldBeside({ name, rect }: Label, labels: Label[], window: SeenWindow): Point {
  const isButton = (label: Label): boolean => means(label.name, 'open', 'save', 'choose', 'ok', 'cancel');
  const button = labels.find((label) => label.rect.x > rect.x && sideBySide(label.rect, rect) && isButton(label));
  const left = rect.x + (rect.w * (name.search(/[:：]/) + 1)) / name.length;
  return { x: Math.round((left + (button?.rect.x ?? window.rect.x + window.rect.w)) / 2), y: centerOf(rect).y };
}
