import type { Switch } from '../wire.js';
import { change, Locked, Refused } from './api.js';
import { byId, element, pause, setText } from './dom.js';
import './guard.js';
import { showError } from './notices.js';
import { say } from './words.js';

/** A Disarm that takes longer than this is reported as not through. */
const promptMs = 1500;
const retryMs = 500;

let shownAt = 0;
let arming: Promise<unknown> | undefined;
let disarming = false;

/** `asked` is when the state was asked for: a slow answer must not overwrite a later one. */
export function showSwitch({ armed, until, stopped, stopKey }: Switch, asked: number): void {
  if (asked < shownAt) return;
  shownAt = asked;
  showState(armed ? 'armed' : stopped ? 'stopped' : 'disarmed');
  setText('switch-left', until ? say('left', clock(Date.parse(until) - Date.now())) : '');
  if (byId('stop-key').firstChild) return;
  const keys = stopKey.split(/\+(?=.)/).map((key) => key.charAt(0).toUpperCase() + key.slice(1));
  byId('stop-key').append(...keys.map((key) => element('kbd', '', key)));
}

export function showSwitchUnknown(): void {
  showState('unknown');
  setText('switch-left', '');
}

function showState(state: 'armed' | 'disarmed' | 'stopped' | 'unknown'): void {
  if (byId('switch').dataset.state === state) return;
  byId('switch').dataset.state = state;
  setText('switch-state', say(state));
  setText('switch-meaning', say(`${state}Meaning`));
  setText('arm', say(state === 'armed' ? 'rearm' : 'arm'));
}

function clock(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const rest = [Math.floor(seconds / 60) % 60, seconds % 60].map((part) => String(part).padStart(2, '0'));
  return [...(seconds >= 3600 ? [Math.floor(seconds / 3600)] : []), ...rest].join(':');
}

async function flip(path: string): Promise<void> {
  showSwitch(await change<Switch>(path), performance.now());
}

/** Tries until the server has answered, and says so for as long as it has not. */
async function disarm(): Promise<void> {
  if (disarming) return;
  disarming = true;
  const late = setTimeout(() => setText('disarm-notice', say('disarmLate')), promptMs);
  try {
    // An Arm that is still on its way could arrive after the first.
    for (const earlier of arming ? [undefined, arming] : [undefined]) {
      await earlier;
      while (!(await flip('disarm').then(() => true, unlessAnswered))) await pause(retryMs);
    }
    setText('disarm-notice', '');
  } catch (error) {
    setText('disarm-notice', say('disarmLost'));
    showError(error);
  } finally {
    clearTimeout(late);
    disarming = false;
  }
}

function unlessAnswered(error: unknown): false {
  if (error instanceof Locked || error instanceof Refused) throw error;
  return false;
}

byId('disarm').addEventListener('click', () => void disarm());
byId('arm').addEventListener('click', () => {
  if (disarming) return;
  const minutes = byId('durations').querySelector<HTMLInputElement>(':checked')!.value;
  arming ??= flip(`arm?minutes=${minutes}`)
    .catch(showError)
    .finally(() => (arming = undefined));
});
