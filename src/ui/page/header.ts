// The language and the theme.
import { change } from './api.js';
import { byId } from './dom.js';
import { showError } from './notices.js';
import { preference } from './preferences.js';
import { chinese, locale, sayAny } from './words.js';

const root = document.documentElement;
const prefersDark = matchMedia('(prefers-color-scheme: dark)');

function choose(name: 'language' | 'theme', value: string): Promise<unknown> {
  sessionStorage.setItem(name, value);
  return change(`preferences?${name}=${value}`).catch(showError);
}

function applyTheme(): void {
  const theme = preference('theme') ?? 'auto';
  root.dataset.theme = theme;
  root.classList.toggle('dark', theme === 'auto' ? prefersDark.matches : theme === 'dark');
}

root.lang = locale;
for (const node of document.querySelectorAll<HTMLElement>('[data-text]')) node.textContent = sayAny(node.dataset.text!);
for (const node of document.querySelectorAll<HTMLElement>('[data-label]')) {
  node.ariaLabel = sayAny(node.dataset.label!);
  if (node instanceof HTMLInputElement) node.placeholder = node.ariaLabel;
  else if (node instanceof HTMLButtonElement) node.title = node.ariaLabel;
}

byId('language').addEventListener('click', () => {
  void choose('language', chinese ? 'en' : 'zh').then(() => location.reload());
});

applyTheme();
prefersDark.addEventListener('change', applyTheme);
byId('theme').addEventListener('click', () => {
  const dark = !root.classList.contains('dark');
  void choose('theme', dark === prefersDark.matches ? 'auto' : dark ? 'dark' : 'light');
  applyTheme();
});
