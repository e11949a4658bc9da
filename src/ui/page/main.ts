import type { Listing, Overview } from '../wire.js';
import { enter, get, Locked, Refused } from './api.js';
import { showDesktops } from './desktops.js';
import { byId, pause } from './dom.js';
import { showActivity } from './feed.js';
import { showHistory } from './gallery.js';
import './header.js';
import { isLocked, showError, showOffline } from './notices.js';
import { showRequests } from './requests.js';
import { showSwitch, showSwitchUnknown } from './switch.js';
import { showListing } from './take-over.js';

const refreshMs = 1000;
/** For a hidden tab, which still puts a request into its title, and for what an open desktop covers. */
const slowRefreshMs = 5000;
const openDesktopRefreshMs = 2000;
/** Past this, what the page shows may no longer be so. */
const staleMs = 3000;

const live = byId<HTMLDialogElement>('live');

// A new link pasted into this tab changes only the fragment.
addEventListener('hashchange', () => location.reload());

function cutOff(): void {
  if (isLocked()) return;
  showOffline(true);
  showSwitchUnknown();
}

async function refreshOverview(): Promise<void> {
  if (document.hidden) return;
  const asked = performance.now();
  const stale = setTimeout(cutOff, staleMs);
  const overview = await get<Overview>('overview').finally(() => clearTimeout(stale));
  if (isLocked()) return;
  byId('main').hidden = false;
  showOffline(false);
  showSwitch(overview.switch, asked);
  showActivity(overview.activity);
  showHistory(overview.history);
}

async function refreshDesktops(): Promise<void> {
  const listing = await get<Listing>('desktops');
  showRequests(listing);
  showDesktops(listing);
  showListing(listing);
}

async function repeat(refresh: () => Promise<void>, whileDesktopOpenMs: number): Promise<void> {
  while (!isLocked()) {
    await refresh().catch((error) =>
      error instanceof Locked || error instanceof Refused ? showError(error) : cutOff(),
    );
    const over = new AbortController();
    await Promise.race([
      pause(document.hidden ? slowRefreshMs : live.open ? whileDesktopOpenMs : refreshMs),
      new Promise((resolve) => live.addEventListener('close', resolve, { signal: over.signal })),
      new Promise((resolve) => addEventListener('visibilitychange', resolve, { signal: over.signal })),
    ]);
    over.abort();
  }
}

await enter().catch(cutOff);
await Promise.all([repeat(refreshOverview, slowRefreshMs), repeat(refreshDesktops, openDesktopRefreshMs)]);
