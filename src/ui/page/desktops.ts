// A card for each running desktop. One that is not in sight has no connection, and so costs nothing.
import type { Listing, RunningDesktop } from '../wire.js';
import { byId, element, setChildren, setText } from './dom.js';
import { Screen } from './screen.js';
import { openDesktop } from './take-over.js';
import { ago, say } from './words.js';

const cards = new Map<string, Card>();

class Card {
  readonly node;
  private readonly screen;
  private readonly badge = element('span', 'badge');
  private readonly problem = element('span', 'problem');
  private readonly name = element('strong', '');
  private readonly facts = element('span', 'facts');
  private readonly time = element('time', '');
  private readonly sight = new IntersectionObserver((entries) => {
    this.inSight = entries.at(-1)!.isIntersecting;
    this.update();
  });
  private inSight = false;

  constructor(
    public desktop: RunningDesktop,
    public asks = false,
  ) {
    const listeners = { changed: () => this.update(), remark: (text: string) => setText(this.problem, text) };
    this.screen = new Screen(desktop.name, listeners, true);
    // noVNC would keep clicks and the wheel from the card.
    this.screen.node.inert = true;
    const frame = element('span', 'frame', this.screen.node, this.problem, this.badge);
    const button = element('button', 'shot', frame, this.name, this.facts, this.time);
    button.addEventListener('click', () => openDesktop(this.desktop));
    this.node = element('li', '', button);
    this.sight.observe(this.node);
  }

  update(): void {
    const { name, title, profile, startedAt, takenOver, stalled, problem } = this.desktop;
    const covered = document.hidden || document.querySelector('dialog[open]') !== null;
    // What is typed in another tab's take-over must not show in this one, whose title does not keep agents from reading it.
    this.screen.setMode(this.inSight && !covered && !problem && !takenOver ? 'watch' : 'off');
    const live = this.screen.connected ? 'live' : covered ? 'paused' : 'connecting';
    const state = takenOver ? 'takenOver' : stalled ? 'stalled' : this.asks ? 'needsYou' : problem ? 'noView' : live;
    this.badge.dataset.state = state;
    setText(this.badge, say(state));
    if (problem || !this.screen.connected) setText(this.problem, problem ? `${problem.message}. ${problem.hint}` : '');
    setText(this.name, title || say('emptyDesktop'));
    setText(this.facts, profile ? `${name} · ${say('profile', profile)}` : name);
    setText(this.time, ago(startedAt));
  }

  close(): void {
    this.sight.disconnect();
    this.screen.setMode('off');
  }
}

export function showDesktops({ desktops, requests }: Listing): void {
  for (const [name, card] of cards) {
    if (desktops.some((desktop) => desktop.name === name)) continue;
    card.close();
    cards.delete(name);
  }
  const shown = desktops.map((desktop) => {
    const card = cards.get(desktop.name) ?? new Card(desktop);
    cards.set(desktop.name, card);
    Object.assign(card, { desktop, asks: requests.some((request) => request.desktop === desktop.name) }).update();
    return card.node;
  });
  setChildren(byId('desktops'), shown);
  if (byId('background').hidden !== (shown.length === 0)) byId('background').hidden = shown.length === 0;
}

const updateAll = (): void => cards.forEach((card) => card.update());
addEventListener('visibilitychange', updateAll);
new MutationObserver(updateAll).observe(byId('live'), { attributeFilter: ['open'] });
