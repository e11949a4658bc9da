import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import { isListed } from '../../desktop/windows.js';
import type { Delivery } from '../../safety/hands.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { ControlCall } from '../call.js';
import { shownTarget, type Outcome } from '../observe/outcome.js';
import { retryUntilFound } from '../retry.js';
import { clickTarget } from '../targets/reach.js';
import type { Target } from '../targets/target.js';
import { closingPopupsOnError } from '../windows/popups.js';
import { Menus } from './items.js';

/** Clicks through a menu bar, an open context menu, or the menu of a button. */
export async function clickThroughMenu(
  call: ControlCall,
  window: SeenWindow,
  path: string[],
): Promise<Delivery & Pick<Outcome, 'target' | 'warnings'>> {
  const listed = async (): Promise<number> => (await call.eyes.windows.list()).filter(isListed).length;
  const before = await listed();
  const warnings = new Set<string>();
  const click = async (item: Target): Promise<Delivery> => {
    const { warnings: own = [], ...delivery } = await clickTarget(call, item);
    for (const warning of [...own, ...(item.match ? [foundByOcr] : [])]) warnings.add(warning);
    return delivery;
  };
  const [last, delivery] = await call.hands.inWindow(window, async () => {
    const menus = new Menus(call, window);
    let item = await retryUntilFound(call, timeLimits.firstMenuItem, () => menus.first(path));
    return closingPopupsOnError(call, window, async () => {
      for (const name of path.slice(1)) item = await menus.next(item, name, () => click(item));
      return [item, await click(item)] as const;
    });
  });
  // An ellipsis promises a dialog, and the caller's next step is in it.
  if (/\.{2}|…/.test(last.node?.name ?? last.label ?? ''))
    await awaitDialog(call, window, async () => (await listed()) !== before);
  return {
    ...delivery,
    target: await shownTarget(call, last),
    warnings: warnings.size > 0 ? [...warnings] : undefined,
  };
}

const foundByOcr =
  'The menu exposes no such element, so the item was found by OCR. Whether it is enabled is not known.';

async function awaitDialog(
  { eyes, signal }: ControlCall,
  window: SeenWindow,
  opened: () => Promise<boolean>,
): Promise<void> {
  if (await poll(opened, { timeoutMs: timeLimits.dialogAfterMenu, signal })) return;
  // A program that is still building the dialog answers only when it is done.
  const asked = performance.now();
  await eyes.elements.focused(window).catch(() => undefined);
  if (performance.now() - asked > timeLimits.calm)
    await poll(opened, { timeoutMs: timeLimits.dialogAfterMenu, signal });
}
