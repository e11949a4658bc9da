// Arguments that many tools share. The server's instructions explain them once, to keep `tools/list` small.
import { findShot } from '../actions/capture/shots.js';
import { observeLevels } from '../actions/observe/outcome.js';
import { lastMarkedShot } from '../actions/targets/mark.js';
import { GlasshandError } from '../base/errors.js';
import { roles } from '../desktop/elements.js';
import { parseModifier } from '../desktop/keys.js';
import { integer, list, oneOf, refuse, string } from './framework/argument.js';

export const coordinate = integer(-99_999, 99_999, { round: true });
export const extent = integer(1, 99_999, { round: true });
export const timeoutMs = integer(0, 50_000, { round: true }).default(10_000);
export const observe = oneOf(observeLevels).default('changes');
/** Picks one of several matches: from 0, in reading order. */
export const index = integer(0, 9999).optional();

export const shotId = integer(1, 2 ** 31 - 1);
/** The shot whose pixels a call's coordinates are in. */
export const shot = shotId.optional().remembers(async (id, call) => (await findShot(call, id)).place?.desktop);

export const elementId = string({ most: 40 })
  .map((id, name) =>
    /^e?\d+$/i.test(id.trim()) ? `e${id.replace(/\D/g, '')}` : refuse(name, 'an element id such as "e12"', id),
  )
  .remembers((id, { services }) => services.elementIds.lookUp(id).desktop);

export const within = elementId.optional().about('Only inside this element');

/** A window, by its number or its title. Without either, the active one. */
export const windowQuery = { hwnd: integer(1, 2 ** 32 - 1).optional(), title: string().optional() };

/** ARIA's word. The list would cost `tools/list` 400 bytes each time, so only a refusal gives it. */
export const role = string({ most: 40 })
  .map((word, name) => oneOf(roles).spec.read(word, name))
  .optional();
/** An element, by a part of its name and by its role. */
export const elementQuery = { name: string().optional(), role };

export const button = oneOf(['left', 'right', 'middle']).default('left');
export const modifiers = list(string({ most: 20 }).map(parseModifier), { most: 4 }).default([]);
export const press = { button, count: integer(1, 3).default(1), modifiers };
export const holdMs = integer(0, 10_000, { round: true }).optional().about('How long it stays down');
export const delayMs = integer(0, 1000, { round: true }).optional().about('Type key by key, with this pause');

/** Text for the keyboard. */
export const typedText = string({ most: 100_000, mayBeEmpty: true }).map((text, name) => {
  const control = /[^\P{Cc}\t\r\n]/u.exec(text)?.[0];
  if (control === undefined) return text;
  const code = control.charCodeAt(0).toString(16).padStart(4, '0').toUpperCase();
  throw new GlasshandError('invalid_argument', `${name} holds the control character U+${code}`, {
    hint: 'Only line breaks and tabs can be typed. For Escape, Backspace and the like, use press_key.',
  });
});

/** The string from `background_start`. It may be left out while only one desktop runs. */
export const backgroundDesktop = string({ most: 40 }).optional();

/** Text to look for on the screen. */
export const soughtText = string()
  .map((text, name) => (text.trim() ? text : refuse(name, 'some visible text', text)))
  .quotable();

export const markNumber = integer(1, 9999).remembers((_, call) => lastMarkedShot(call)?.desktop);

/** A place in a text. */
export const position = integer(0, 99_999_999);

/** Besides a point, the ways to name what the pointer goes to. `checkOneWay` refuses a mix of them. */
export const pointerTarget = {
  id: elementId.optional(),
  text: soughtText.optional(),
  index,
  ...windowQuery,
  mark: markNumber.optional(),
};
