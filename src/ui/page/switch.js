import { ask, showError } from './api.js';
import { byId, element, setText } from './dom.js';
import { say } from './words.js';

const titleSettlesMs = 1000;
let shownAt = 0;

/** `asked` is when the state was asked for: a slow answer must not overwrite a later one. */
export function showSwitch({ armed, until, stopped, stopKey }, asked) {
  if (asked < shownAt) return;
  shownAt = asked;
  const state = armed ? 'armed' : stopped ? 'stopped' : 'disarmed';
  byId('switch').dataset.state = state;
  setText('switch-state', say(state));
  setText('switch-meaning', say(`${state}Meaning`));
  setText('switch-left', armed ? say('left', clock(new Date(until) - Date.now())) : '');
  setText('arm', say(armed ? 'rearm' : 'arm'));
  const keys = stopKey.split(/\+(?=.)/).map((key) => element('kbd', '', key[0].toUpperCase() + key.slice(1)));
  if (!byId('stop-key').firstChild) byId('stop-key').append(...keys);
}

function clock(ms) {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const rest = [Math.floor(seconds / 60) % 60, seconds % 60].map((part) => String(part).padStart(2, '0'));
  return [...(seconds >= 3600 ? [Math.floor(seconds / 3600)] : []), ...rest].join(':');
}

function flip(path) {
  ask(path, { method: 'POST' }).then((state) => showSwitch(state, performance.now()), showError);
}

byId('disarm').addEventListener('click', () => flip('disarm'));
byId('arm').addEventListener('click', () => flip(`arm?minutes=${byId('durations').querySelector(':checked').value}`));

// An agent could switch to this tab, reopen it or go back to it, and press Arm before the window's title tells the gate.
let settling;
function awaitTitle() {
  byId('arm').disabled = true;
  clearTimeout(settling);
  if (!document.hidden) settling = setTimeout(() => (byId('arm').disabled = false), titleSettlesMs);
}
awaitTitle();
addEventListener('visibilitychange', awaitTitle);
