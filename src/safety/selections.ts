// What is on the clipboard, or selected, may be a secret or come from a denied program.
import { ignoring } from '../base/errors.js';
import { timeLimits } from '../base/time-limits.js';
import { within } from '../base/wait.js';
import type { ClipboardContent, Selection } from '../desktop/clipboard.js';
import type { Desktop } from '../desktop/desktop.js';
import { everyWindow } from '../desktop/windows.js';
import { isHiddenProgram, type AppLists } from './apps.js';

const markedSecret = 'A password manager marked the content as secret';

/** How long to wait for the program that holds the content. `brief` is for input that is most likely no paste. */
export type Patience = 'full' | 'brief';

/** Why the content may be neither read nor pasted, if so. */
export async function whyWithheld(
  desktop: Desktop,
  lists: AppLists,
  selection: Selection,
  patience: Patience,
): Promise<string | undefined> {
  const origin = await desktop.clipboard.origin(selection).catch(ignoring('unsupported'));
  if (!origin) return undefined;
  const { programs } = origin;
  const suspects = programs === 'unknown' ? await everyWindow(desktop.windows) : programs;
  if (suspects.some((program) => isHiddenProgram(program, lists))) {
    return `The content ${programs === 'unknown' ? 'may come' : 'comes'} from a password manager or a program on the --deny-app list`;
  }
  const asking = origin.isMarked();
  const marked = await (patience === 'full'
    ? asking
    : within(
        timeLimits.bestEffort,
        asking.catch(() => false),
        () => false,
      ));
  return marked ? markedSecret : undefined;
}

/** `withheld` says why there is neither text nor picture. */
export async function readClipboard(
  desktop: Desktop,
  lists: AppLists,
): Promise<Omit<ClipboardContent, 'secret'> & { withheld?: string }> {
  const ask = (): Promise<string | undefined> => whyWithheld(desktop, lists, 'clipboard', 'full');
  const before = await ask();
  if (before && before !== markedSecret) return { formats: [], withheld: before };
  const { secret, ...content } = await desktop.clipboard.read();
  // Something else may have been copied meanwhile.
  const withheld = before ?? (secret ? markedSecret : await ask());
  return withheld ? { formats: content.formats, withheld } : content;
}
