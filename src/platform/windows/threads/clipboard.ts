// The thread that talks to the clipboard. A read waits for the program that copied, and a loan has to answer at any time.
import * as store from '../clipboard/store.js';
import { user32 } from '../native/api.js';
import * as C from '../native/constants.js';
import { wideBytes, wideText } from '../native/types.js';
import { appOf } from '../programs/process-info.js';
import { pidOf } from '../windows/hwnd.js';
import { createWindow, windowClass } from '../windows/own-window.js';

export interface RawContent {
  formats: string[];
  secret?: boolean;
  text?: string;
  png?: Uint8Array;
  dib?: Uint8Array;
}

export interface ClipboardApi {
  read(): RawContent;
  write(content: { text: string } | { png: Uint8Array; dib: Uint8Array }): void;
  /** `app` is absent once the program that copied has ended, or if it named no window of its own. */
  origin(): { empty: boolean; app?: string };
  isMarked(): boolean;
  copyAll(): store.Entry[];
  /** Promises the text, and hands it over only when a program asks. That is how a paste is seen. */
  offer(text: string): void;
  fetched(): boolean;
  /** Ends the offer. What the user has copied since stays. */
  giveBack(entries: store.Entry[]): void;
}

export function serve(): ClipboardApi {
  let promised: string | undefined;
  const render = (_hwnd: number, message: number): number | undefined => {
    if (message !== C.WM_RENDERFORMAT || promised === undefined) return undefined;
    store.put([C.CF_UNICODETEXT, wideBytes(promised)]);
    promised = undefined;
    return 0;
  };
  const owner = createWindow(windowClass(render), { parent: C.HWND_MESSAGE });
  const png = store.formatNamed('PNG');
  const opened = <T>(work: () => T): T => store.whileOpen(owner, work);

  function read(): RawContent {
    const formats = store.formatsOnOffer().map(store.nameOf);
    if (store.holdsSecret()) return { formats, secret: true };
    const [text, picture] = [store.dataOf(C.CF_UNICODETEXT), store.dataOf(png)];
    return { formats, text: text && wideText(text), png: picture, dib: picture ? undefined : store.dataOf(C.CF_DIB) };
  }

  function offer(text: string): void {
    const marks = [store.loanMark, ...store.secretMarks];
    store.replaceWith(marks.map((mark) => [store.formatNamed(mark), Buffer.alloc(4)]));
    promised = text;
    user32.SetClipboardData(C.CF_UNICODETEXT, 0);
  }

  return {
    read: () => opened(read),
    origin() {
      const copier = user32.GetClipboardOwner();
      return { empty: user32.CountClipboardFormats() === 0, app: copier ? appOf(pidOf(copier)) : undefined };
    },
    isMarked: () => store.holdsSecret(opened),
    write: (content) =>
      opened(() =>
        store.replaceWith(
          'text' in content
            ? [[C.CF_UNICODETEXT, wideBytes(content.text)]]
            : [
                [png, content.png],
                [C.CF_DIB, content.dib],
              ],
        ),
      ),
    copyAll: () => opened(store.copyAll),
    offer: (text) => opened(() => offer(text)),
    fetched: () => promised === undefined,
    giveBack: (entries) => opened(() => void (user32.GetClipboardOwner() === owner && store.replaceWith(entries))),
  };
}
