// One desktop at full size, to watch or to take over.
import type { Answer, Listing, RunningDesktop } from '../wire.js';
import { change } from './api.js';
import { byId, element, onSingleClick, pause, setText } from './dom.js';
import { reasonOf } from './notices.js';
import { Screen } from './screen.js';
import { setTitle } from './title.js';
import { forwardTyping } from './typing.js';
import { say } from './words.js';

/** For the window's title to tell every server that this page must not be read. */
const titleSettlesMs = 300;

const dialog = byId<HTMLDialogElement>('live');
let listing: Listing = { desktops: [], requests: [] };
let desktop: RunningDesktop;
let screen: Screen | undefined;
let phase: 'watching' | 'taking' | 'controlling' | 'handing' = 'watching';
/** Whether the last listing that told of a take-over told of this tab's own. */
let justLeft = false;

export function openDesktop(opened: RunningDesktop, { takeOver = false } = {}): void {
  desktop = opened;
  screen?.setMode('off');
  screen = new Screen(opened.name, { changed, remark: (text) => setText('live-remark', text) });
  byId('live-stage').replaceChildren(screen.node);
  byId('live-size').ariaPressed = 'false';
  setText('live-remark', '');
  phase = 'watching';
  dialog.showModal();
  if (takeOver) void begin();
  else draw();
}

export function showListing(latest: Listing): void {
  listing = latest;
  if (!running()?.takenOver) justLeft = false;
  if (dialog.open) draw();
}

const running = (): RunningDesktop | undefined => listing.desktops.find(({ name }) => name === desktop?.name);

function draw(): void {
  if (!screen) return;
  const now = running();
  desktop = now ?? desktop;
  const usable = now !== undefined && !now.problem;
  const elsewhere = phase === 'watching' && desktop.takenOver && !justLeft;
  if (phase === 'watching') screen.setMode(usable && !elsewhere && !document.hidden ? 'watch' : 'off');
  const watching = elsewhere ? 'takenOver' : desktop.stalled ? 'stalled' : screen.connected ? 'live' : 'connecting';
  const state = !now ? 'ended' : now.problem ? 'noView' : phase === 'watching' ? watching : phase;
  const mine = phase === 'controlling' || phase === 'handing';
  dialog.dataset.state = byId('live-badge').dataset.state = state;
  setTitle({ takenOver: phase !== 'watching' });
  setText('live-badge', say(state));
  setText('live-title', desktop.title || say('emptyDesktop'));
  setText('live-name', desktop.profile ? `${desktop.name} · ${say('profile', desktop.profile)}` : desktop.name);
  setText('live-help', say(mine ? 'controllingHelp' : elsewhere ? 'elsewhereHelp' : 'watchingHelp'));
  if (now?.problem) setText('live-remark', `${now.problem.message}. ${now.problem.hint}`);
  if (mine && now?.undelivered) setText('live-remark', say('undelivered', now.undelivered));
  setText('live-switch', say(mine ? 'handBack' : 'takeOver'));
  byId('live-switch').ariaDisabled = String(!usable || phase === 'taking' || phase === 'handing');
  byId('live-typing').hidden = !mine;
  drawRequests();
}

function drawRequests(): void {
  const messages = listing.requests.filter((request) => request.desktop === desktop.name).map(({ message }) => message);
  const quotes = byId('live-messages');
  if (quotes.textContent !== messages.join('')) {
    quotes.replaceChildren(...messages.map((message) => element('blockquote', '', message)));
  }
  byId('live-request').hidden = messages.length === 0;
}

async function begin(): Promise<void> {
  const mine = screen;
  if (running()?.problem) return draw();
  phase = 'taking';
  setText('live-remark', '');
  draw();
  await pause(titleSettlesMs);
  if (mine === screen) screen?.setMode('control');
}

function changed(): void {
  if (phase === 'taking' && screen?.mode === 'control' && screen.connected) {
    phase = 'controlling';
    screen.focus();
  } else if ((phase === 'taking' || phase === 'controlling') && screen?.mode === 'off') {
    phase = 'watching';
    if (running()) setText('live-remark', say('controlLost'));
  }
  draw();
}

async function handBack(answer: Answer): Promise<void> {
  const before = phase;
  if (phase === 'controlling') phase = 'handing';
  draw();
  try {
    await change(`hand-back?desktop=${encodeURIComponent(desktop.name)}&answer=${answer}`);
    listing.requests = listing.requests.filter((request) => request.desktop !== desktop.name);
    [phase, justLeft] = ['watching', true];
    byId('live-switch').focus();
  } catch (error) {
    phase = screen?.mode === 'control' ? before : 'watching';
    setText('live-remark', reasonOf(error));
  }
  draw();
}

onSingleClick('live-switch', () => {
  if (byId('live-switch').ariaDisabled === 'true') return;
  return phase === 'watching' ? begin() : handBack('done');
});
onSingleClick('live-decline', () => handBack('declined'));
onSingleClick('live-close', () => dialog.close());
byId('live-size').addEventListener('click', () => {
  const real = byId('live-size').ariaPressed !== 'true';
  byId('live-size').ariaPressed = String(real);
  screen?.setFitted(!real);
  if (phase === 'controlling') screen?.focus();
});
forwardTyping(byId('live-typing'), byId('live-stage'), (keysym) => screen?.press(keysym));

// Every other key, Tab and Escape included, goes to the desktop.
byId('live-stage').addEventListener(
  'keydown',
  (event) => {
    if (event.key !== 'F8') return;
    event.stopPropagation();
    byId('live-switch').focus();
  },
  { capture: true },
);
dialog.addEventListener('keydown', (event) => {
  if (phase !== 'controlling') return;
  if (event.key === 'F8') screen?.focus();
  if (event.key === 'Escape') event.preventDefault();
});
dialog.addEventListener('close', () => {
  if (dialog.open) return;
  screen?.setMode('off');
  screen = undefined;
  byId('live-stage').replaceChildren();
  setTitle({ takenOver: false });
});
addEventListener('visibilitychange', draw);
