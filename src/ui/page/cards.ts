import type { ListedShot } from '../wire.js';
import { getPicture, Locked, Refused } from './api.js';
import { element, marked, setChildren, setText } from './dom.js';
import { ago, say, whyNoPicture } from './words.js';

/** A browser has six connections to one server, and Disarm must never queue behind pictures. */
const loadsAtOnce = 2;
const retryMs = 2000;

const waiting: HTMLElement[] = [];
let loading = 0;

const nearView = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      nearView.unobserve(target);
      waiting.push(target as HTMLElement);
    }
    loadMore();
  },
  { rootMargin: '400px' },
);

function loadMore(): void {
  while (loading < loadsAtOnce && waiting.length > 0) {
    const frame = waiting.shift()!;
    if (!frame.isConnected) continue;
    loading++;
    void loadInto(frame).finally(() => {
      loading--;
      loadMore();
    });
  }
}

async function loadInto(frame: HTMLElement): Promise<void> {
  const picture = Object.assign(element('img', ''), { alt: '' });
  try {
    picture.src = URL.createObjectURL(await getPicture(`shots/${frame.dataset.id}/thumbnail`));
    await picture.decode();
    frame.replaceChildren(picture);
  } catch (error) {
    frame.textContent = whyNoPicture(error);
    if (error instanceof Refused || error instanceof Locked) return;
    setTimeout(() => frame.isConnected && nearView.observe(frame), retryMs);
  } finally {
    URL.revokeObjectURL(picture.src);
  }
}

export function nameOf(shot: ListedShot): string {
  return shot.title ?? (shot.kind === 'imported' ? shot.fileName : `${say(shot.kind)} ${shot.width} × ${shot.height}`);
}

/** A grid of shots that is one stop for Tab, and is walked with the arrow keys. */
export class Cards {
  shots: ListedShot[] = [];

  constructor(
    private readonly list: HTMLElement,
    open: (shot: ListedShot) => void,
  ) {
    list.addEventListener('click', ({ target }) => {
      const shot = this.shots[this.buttons().findIndex((button) => button.contains(target as Node))];
      if (shot) open(shot);
    });
    list.addEventListener('focusin', ({ target }) => this.makeStop(target));
    list.addEventListener('keydown', (event) => this.walk(event));
  }

  /** Cards that were there already keep their picture, and focus stays on its shot. */
  show(shots: ListedShot[], keyword: string): void {
    const old = new Map(this.buttons().map((button, at) => [this.shots[at]!.id, button]));
    const focused = this.buttons().findIndex((button) => button === document.activeElement);
    const stop = this.buttons().find((button) => button.tabIndex === 0);
    const buttons = shots.map((shot) => fill(old.get(shot.id) ?? newCard(shot), shot, keyword));
    for (const button of old.values()) if (!buttons.includes(button)) nearView.unobserve(button.firstElementChild!);
    this.shots = shots;
    setChildren(
      this.list,
      buttons.map((button) => button.parentElement ?? element('li', '', button)),
    );
    const kept = stop && buttons.includes(stop) ? stop : buttons[Math.min(Math.max(0, focused), buttons.length - 1)];
    this.makeStop(kept);
    if (focused >= 0) kept?.focus({ preventScroll: true });
  }

  /** The first card stands in for one that is not there. */
  focus(id?: number): void {
    const at = this.shots.findIndex((shot) => shot.id === id);
    this.buttons()[Math.max(0, at)]?.focus();
  }

  updateTimes(): void {
    for (const time of this.list.querySelectorAll('time')) setText(time, ago(time.dateTime));
  }

  private buttons(): HTMLButtonElement[] {
    return [...this.list.querySelectorAll('button')];
  }

  private makeStop(stop: unknown): void {
    for (const button of this.buttons()) button.tabIndex = button === stop ? 0 : -1;
  }

  private walk(event: KeyboardEvent): void {
    const buttons = this.buttons();
    const at = buttons.findIndex((button) => button === event.target);
    const columns = getComputedStyle(this.list).gridTemplateColumns.split(' ').length;
    const toEnd = buttons.length - 1 - at;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns, Home: -at, End: toEnd }[
      event.key
    ];
    if (step === undefined || event.altKey) return;
    event.preventDefault();
    buttons[at + step]?.focus();
  }
}

function newCard({ id }: ListedShot): HTMLButtonElement {
  const frame = element('span', 'frame');
  frame.dataset.id = String(id);
  nearView.observe(frame);
  return element('button', 'shot', frame);
}

function fill(button: HTMLButtonElement, shot: ListedShot, keyword: string): HTMLButtonElement {
  const time = Object.assign(element('time', '', ago(shot.createdAt)), { dateTime: shot.createdAt });
  const facts = shot.snippet ? marked(shot.snippet, keyword) : [`#${shot.id} · ${say(shot.kind)}`];
  const name = element('strong', '', nameOf(shot));
  setChildren(button, [button.firstElementChild!, name, element('span', 'facts', ...facts), time]);
  return button;
}
