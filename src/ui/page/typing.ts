// A canvas takes no paste, no input method and no phone's keyboard. A text field does, and passes each character on.

// prettier-ignore
const keysyms = new Map(Object.entries({
  Backspace: 0xff08, Enter: 0xff0d, Delete: 0xffff, ArrowLeft: 0xff51, ArrowUp: 0xff52, ArrowRight: 0xff53, ArrowDown: 0xff54,
  '\t': 0xff09,
}));

/** Latin-1 characters are their own keysyms, and all others have an offset. */
function keysymOf(character: string): number {
  const code = character.codePointAt(0)!;
  return keysyms.get(character) ?? (code < 0x100 ? code : 0x1000000 + code);
}

/** The field is emptied at once, so that neither it nor the browser's undo list or form history keeps anything. */
export function forwardTyping(field: HTMLInputElement, picture: HTMLElement, press: (keysym: number) => void): void {
  const flush = (): void => {
    for (const character of field.value) press(keysymOf(character));
    field.value = '';
  };
  field.addEventListener('input', (event) => event.isComposing || flush());
  field.addEventListener('compositionend', flush);
  field.addEventListener('keydown', (event) => {
    const keysym = keysyms.get(event.key);
    if (event.isComposing || keysym === undefined) return;
    event.preventDefault();
    press(keysym);
  });
  // For letters such as Cyrillic ones noVNC has X11's older keysyms, which our server does not read.
  const sendAsUnicode = (event: KeyboardEvent): void => {
    if (!/^[\u0100-\u{10ffff}]$/u.test(event.key) || (event.ctrlKey && !event.altKey)) return;
    event.stopPropagation();
    event.preventDefault();
    press(keysymOf(event.key));
  };
  picture.addEventListener('keydown', sendAsUnicode, { capture: true });
}
