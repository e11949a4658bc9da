type Name = 'language' | 'theme';

/** This tab's own choice, else the one that the server has kept and written into the page. */
export function preference(name: Name): string | undefined {
  return (
    sessionStorage.getItem(name) || document.documentElement.dataset[name] || localStorage.getItem(name) || undefined
  );
}
