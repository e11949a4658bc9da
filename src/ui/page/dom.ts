export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found;
}

type Child = Node | string | false | undefined;

/** A string among the children becomes text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter((child): child is Node | string => Boolean(child)));
  return made;
}

/** Leaves unchanged text alone, so that a screen reader does not say it again and a selection survives. */
export function setText(target: string | Element, text: string): void {
  const node = typeof target === 'string' ? byId(target) : target;
  if (node.textContent !== text) node.textContent = text;
}

/** Moves no child that is in its place already, since that would cost it the focus. */
export function setChildren(parent: Element, children: Element[]): void {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/** Whatever lies under the second click of a double click was not meant. */
export function onSingleClick(target: string | HTMLElement, act: () => unknown): void {
  const node = typeof target === 'string' ? byId(target) : target;
  node.addEventListener('click', ({ detail }) => void (detail <= 1 && act()));
}

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** `text` with the first `keyword` in it marked. As in the search, spaces do not count in Chinese. */
export function marked(text: string, keyword: string): (Node | string)[] {
  const characters = [...keyword.replace(/\s/g, '')].map((each) => each.replace(/[\\^$.*+?()[\]{}|/]/, '\\$&'));
  const match = characters.length > 0 && new RegExp(characters.join(' ?'), 'iu').exec(text);
  if (!match) return [text];
  const before = [...text.slice(0, match.index)];
  const lead = before.length > 10 ? `…${before.slice(-9).join('')}` : before.join('');
  return [lead, element('mark', '', match[0]), text.slice(match.index + match[0].length)];
}
