// The gate keeps agents off this page by its window's title, which lags behind the tab. An agent could switch to the tab,
// reopen it or go back to it, and press at once. So what only the owner may press is off until the title has caught up.
const titleSettlesMs = 1000;
let settling: number | undefined;

function setOff(off: boolean): void {
  for (const button of document.querySelectorAll<HTMLButtonElement>('button.guarded')) button.disabled = off;
}

function awaitTitle(): void {
  setOff(true);
  clearTimeout(settling);
  if (!document.hidden) settling = window.setTimeout(() => setOff(false), titleSettlesMs);
}

/** For a new button. It also starts off, since it may have appeared under a pointer that was about to click. */
export function guarded(button: HTMLButtonElement): HTMLButtonElement {
  button.disabled = true;
  setTimeout(() => {
    button.classList.add('guarded');
    button.disabled = document.querySelector<HTMLButtonElement>('#arm')!.disabled;
  }, titleSettlesMs);
  return button;
}

awaitTitle();
addEventListener('visibilitychange', awaitTitle);
