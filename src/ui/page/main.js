import { ask, clearError, enter, Locked, showError } from './api.js';
import { byId } from './dom.js';
import { feedVersion, showFeed } from './feed.js';
import { showHistory } from './gallery.js';
import { showSwitch } from './switch.js';
import { chinese, locale, say } from './words.js';

const refreshMs = 1000;
const root = document.documentElement;

root.lang = locale;
// The title keeps its English words: they are how the gate knows to send no input here.
if (chinese) document.title += ` · ${say('control')}`;
for (const node of document.querySelectorAll('[data-text]')) node.textContent = say(node.dataset.text);
for (const node of document.querySelectorAll('[data-label]')) node.setAttribute('aria-label', say(node.dataset.label));
byId('keyword').placeholder = say('search');

byId('language').addEventListener('click', () => {
  localStorage.language = chinese ? 'en' : 'zh';
  location.reload();
});

const prefersDark = matchMedia('(prefers-color-scheme: dark)');
const applyTheme = () => (root.dataset.theme = localStorage.theme ?? (prefersDark.matches ? 'dark' : 'light'));
applyTheme();
prefersDark.addEventListener('change', applyTheme);
byId('theme').addEventListener('click', () => {
  const dark = root.dataset.theme !== 'dark';
  if (dark === prefersDark.matches) localStorage.removeItem('theme');
  else localStorage.theme = dark ? 'dark' : 'light';
  applyTheme();
});

// A new link pasted into this tab changes only the fragment.
addEventListener('hashchange', () => location.reload());

async function refresh() {
  const asked = performance.now();
  const state = await ask(`state?feed=${feedVersion()}`);
  document.querySelector('main').hidden = false;
  clearError();
  showSwitch(state.switch, asked);
  showFeed(state.feed);
  showHistory(state.history);
}

await enter().catch(showError);
for (;;) {
  try {
    await refresh();
  } catch (error) {
    showError(error);
    if (error instanceof Locked) break;
  }
  await new Promise((resolve) => setTimeout(resolve, refreshMs));
  if (document.hidden) await new Promise((resolve) => addEventListener('visibilitychange', resolve, { once: true }));
}
