// The compact text of a value, for a model. It goes by shape, so it knows no tool.
import { quote, shorten } from '../base/text.js';

type Value = Record<string, unknown>;

/** Fields whose text is ours and plain. All other text may come from the screen, and is quoted. */
const words = new Set([
  'route',
  'effect',
  'kind',
  'mode',
  'blockedBy',
  'source',
  'sensitiveCheck',
  'createdAt',
  'desktop',
  'id',
  'tool',
  'removed',
  'request',
  'answer',
  'reached',
]);

export function render(value: Value): string {
  return lines(value).join('\n') || 'ok';
}

function lines({ error, results, ...value }: Value): string[] {
  if (isObject(error)) {
    const { code, message, hint, ...details } = error;
    return [`${code as string}: ${oneLine(message as string)}`, `hint: ${oneLine(hint as string)}`, ...lines(details)];
  }
  const steps = ((results ?? []) as { tool: string; value: Value }[]).flatMap((step, index) => [
    `steps[${index}] ${step.tool}`,
    ...indent(lines(step.value)),
  ]);
  const short: string[] = [];
  const long: string[] = [];
  for (const [key, field] of Object.entries(value)) {
    if (field === undefined || (key === 'truncated' && !field) || (key === 'desktop' && field === 'virtual')) continue;
    if (key === 'changes') long.push(...lines(withoutRepeats(field as Value)));
    else if (Array.isArray(field)) long.push(...listLines(key, field));
    else if (key === 'shot' && isObject(field)) long.push(...lines(field));
    else if (isObject(field) && !isGeometry(field))
      long.push(`${key}: ${item(field, key === 'element' ? Infinity : undefined)}`);
    else if (key === 'note' || key === 'more') long.push(`${key}: ${oneLine(field as string)}`);
    else if (typeof field === 'string' && field.length > 80) long.push(`${key}: ${quote(field)}`);
    else short.push(`${key}: ${scalar(key, field)}`);
  }
  return [...steps, ...(short.length > 0 ? [short.join(', ')] : []), ...long, ...advice(value)];
}

function advice({ effect, observedMs, image, id, desktop }: Value): string[] {
  const scaled = isObject(image) && `${image.width as number}x${image.height as number}`;
  return [
    effect === 'none' &&
      `It was delivered, but nothing changed within ${observedMs as number} ms. Look before you repeat it.`,
    scaled &&
      id !== undefined &&
      `To aim at this ${scaled} picture, send its own pixel coordinates together with shot: ${id as number}.`,
    desktop === 'virtual' && "This is a private virtual desktop, not the user's screen.",
  ].filter((line) => typeof line === 'string');
}

function listLines(key: string, items: unknown[]): string[] {
  if (items.length === 0) return [`${key}: none`];
  if (key === 'removed' && items.length > 8) return [`removed: ${items.length} elements`];
  if (!items.some(isObject)) return [`${key}: ${items.map((each) => scalar(key, each)).join(', ')}`];
  return [`${key}:`, ...items.map((each) => (isObject(each) ? item(each) : scalar(key, each)))];
}

/** One line for an element, a mark, a window, a match, or anything else. `most` limits an element's name and value. */
function item(value: Value, most = 200): string {
  if (isGeometry(value)) return geometry(value);
  const { rect, ...others } = value;
  const place = isObject(rect) && geometry(rect);
  const join = (...parts: unknown[]): string => parts.flat().filter(Boolean).join(' ');
  if ('states' in value || 'mark' in value) {
    const { mark, id, role, name, value: content, states, parent: _, ...more } = others;
    const label = name !== '' && quote(shorten(name as string, most));
    return join(
      'mark' in value && `#${mark as number}`,
      id,
      role,
      label,
      typeof content === 'string' && `=${quote(shorten(content, most))}`,
      !('mark' in value) && place,
      states,
      pairs(more),
    );
  }
  if ('hwnd' in value && 'title' in value) {
    const { hwnd, title, app, ...more } = others;
    return join(`hwnd ${hwnd as number}`, quote(title as string), `app=${quote(app as string)}`, place, pairs(more));
  }
  return join(pairs(others), place);
}

function pairs(value: Value): string[] {
  return Object.entries(value).flatMap(([key, field]) => {
    if (field === undefined || field === false) return [];
    return field === true ? key : `${key}=${scalar(key, field)}`;
  });
}

function scalar(key: string, field: unknown): string {
  if (typeof field === 'string') return words.has(key) && /^[\w:.-]+$/.test(field) ? field : quote(field);
  if (typeof field === 'number') return String(Number.isInteger(field) ? field : Number(field.toPrecision(3)));
  if (Array.isArray(field)) return `[${field.map((each) => scalar(key, each)).join(', ')}]`;
  return isObject(field) ? (isGeometry(field) ? geometry(field) : `(${item(field)})`) : String(field);
}

function isGeometry(value: Value): boolean {
  return ['x,y', 'h,w,x,y', 'height,width'].includes(Object.keys(value).sort().join());
}

function geometry(value: Value): string {
  const { x, y, w = value.width, h = value.height } = value;
  return [x !== undefined && `${x as number},${y as number}`, w !== undefined && `${w as number}x${h as number}`]
    .filter(Boolean)
    .join(' ');
}

function isObject(value: unknown): value is Value {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Of `changes`: an empty list says nothing, and the element that has the focus is shown once. */
function withoutRepeats(changes: Value): Value {
  const repeats = (each: unknown): boolean => isObject(each) && isObject(changes.focus) && each.id === changes.focus.id;
  return Object.fromEntries(
    Object.entries(changes).flatMap(([key, field]) => {
      const shown: unknown = Array.isArray(field) ? field.filter((each) => !repeats(each)) : field;
      return Array.isArray(shown) && shown.length === 0 ? [] : [[key, shown]];
    }),
  );
}

/** Our own sentences quote what they take from the screen. This is for what a system's error message may bring. */
function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]+/gu, ' ');
}

function indent(text: string[]): string[] {
  return text.map((line) => `  ${line}`);
}
