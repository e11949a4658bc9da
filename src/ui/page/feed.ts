import type { Activity, ActivityRow, CallRow } from '../wire.js';
import { get } from './api.js';
import { byId, element, setChildren, setText } from './dom.js';
import { showError } from './notices.js';
import { view, type Viewed } from './viewer.js';
import { chinese, locale, say, sayAny, span } from './words.js';

const pageLength = 200;

const scroller = byId('feed-scroll');
const list = byId('feed');
const refusedOnly = byId<HTMLInputElement>('refused-only');

let version = '';
let count = pageLength;
let request: AbortController | undefined;
let latest: Activity = { rows: [], more: false };
let shown = new Map<string, { row: ActivityRow; node: HTMLElement }>();

export function showActivity(latestVersion: string): void {
  if (latestVersion === version || request) return draw();
  version = latestVersion;
  void load();
}

async function load(): Promise<void> {
  request?.abort();
  const mine = (request = new AbortController());
  try {
    latest = await get<Activity>(`activity?count=${count}${refusedOnly.checked ? '&refused' : ''}`, mine.signal);
    draw(true);
  } catch (error) {
    version = '';
    showError(error);
  } finally {
    if (request === mine) request = undefined;
  }
}

function isBeingRead(): boolean {
  const selection = getSelection();
  const selected = selection?.isCollapsed === false && list.contains(selection.anchorNode);
  return scroller.scrollTop > 0 || list.matches(':hover, :has(:focus-visible)') || selected;
}

/** While someone reads the list, new rows wait behind a button, and only older ones are added. */
function draw(loaded = false, hold = isBeingRead()): void {
  if (!loaded && (hold || byId('feed-new').hidden)) return;
  const first = latest.rows.findIndex(({ key }) => shown.has(key));
  const waiting = !hold || shown.size === 0 ? 0 : first < 0 ? latest.rows.length : first;
  const kept = waiting > 0 ? [...shown.values()].map(({ row }) => row) : [];
  const rows = [...kept, ...latest.rows.slice(waiting)];
  shown = new Map(rows.map((row) => [row.key, shown.get(row.key) ?? { row, node: nodeOf(row) }]));
  setChildren(
    list,
    [...shown.values()].map(({ node }) => node),
  );
  byId('feed-new').hidden = waiting === 0;
  setText('feed-new', say('newRows', waiting));
  byId('feed-older').hidden = !latest.more;
  setText('no-activity', shown.size > 0 ? '' : say(refusedOnly.checked ? 'noRefusals' : 'noActivity'));
}

function nodeOf(row: ActivityRow): HTMLElement {
  const outcome = 'event' in row ? 'owner' : row.outcome;
  const when = new Date(row.time);
  const format: Intl.DateTimeFormatOptions =
    when.toDateString() === new Date().toDateString()
      ? { timeStyle: 'medium' }
      : { month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit' };
  const sign = Object.assign(element('span', 'sign'), { role: 'img', ariaLabel: say(outcome) });
  const time = element('time', '', when.toLocaleString(locale, { ...format, hourCycle: 'h23' }));
  if ('event' in row) {
    const said = element('span', 'said', say(`event_${row.event}`, span(row.minutes ?? 0)));
    const details = [row.message && say('quoted', row.message), row.desktop].filter(Boolean).join(' · ');
    return element('li', outcome, sign, said, time, details && element('span', 'details', details));
  }
  const said = element(row.picture ? 'button' : 'span', 'said', sentenceOf(row));
  if (row.picture) said.addEventListener('click', () => view(viewed(row)));
  return element(
    'li',
    outcome,
    sign,
    said,
    time,
    element('span', 'details', element('code', '', row.tool), row.desktop && ` · ${row.desktop}`),
    outcome !== 'done' && element('span', 'reason', verdictOf(row)),
  );
}

const sentenceOf = ({ said }: CallRow): string => (chinese ? said.zh : said.en);

function verdictOf({ outcome, result }: CallRow): string {
  return outcome === 'done' ? say('done') : `${say(outcome)} · ${sayAny(result)}`;
}

function viewed(row: CallRow): Viewed {
  const beside = (step: number): CallRow | undefined => {
    const traced = [...shown.values()].flatMap(({ row }) => ('picture' in row ? [row] : []));
    return traced[traced.findIndex(({ key }) => key === row.key) + step];
  };
  return {
    title: sentenceOf(row),
    time: row.time,
    facts: { tool: row.tool, result: verdictOf(row), desktop: row.desktop },
    picture: `activity/picture?name=${encodeURIComponent(row.picture!)}`,
    fileName: row.picture!,
    has: (step) => beside(step) !== undefined,
    async neighbour(step) {
      const next = beside(step);
      return next && viewed(next);
    },
    focus: () => shown.get(row.key)?.node.querySelector('button')?.focus(),
  };
}

refusedOnly.addEventListener('change', () => {
  count = pageLength;
  shown.clear();
  scroller.scrollTop = 0;
  void load();
});
byId('feed-older').addEventListener('click', () => {
  count = Math.max(count, shown.size) + pageLength;
  void load();
});
byId('feed-new').addEventListener('click', () => {
  scroller.scrollTop = 0;
  scroller.focus();
  draw(true, false);
});
