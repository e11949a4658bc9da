// Reads a flow's file, and refuses any mistake in it by its line.
import { statSync } from 'node:fs';
import { isElement, type Description, type Pair } from '../actions/targets/saved/description.js';
import { GlasshandError } from '../base/errors.js';
import { readTextFile } from '../base/json-file.js';
import { roles, type Role } from '../desktop/elements.js';
import { actions, formatVersion, limits, passingArguments } from './flow.js';
import type { Effects, Flow, Step, WindowDescription } from './flow.js';
import { fillIn, isParamName } from './params.js';
import { unknownWord, YamlFile, type Field } from './yaml-field.js';

export interface ReadStep extends Step {
  line: number;
  /** The line of each of its keys. */
  lines: Map<string, number>;
}

export interface ReadFlow extends Flow<ReadStep> {
  path: string;
}

type Fields = Map<string, Field>;

const stepKeys = ['do', 'window', 'target', 'toWindow', 'to', 'through', 'expect', 'optional', 'timeoutMs'];
const elementKeys = ['role', 'name', 'value', 'picture', 'row', 'in', 'under', 'after', 'at', 'of'];
const paintedKeys = ['text', 'words', 'picture'];

/** With `given`, every parameter has to get a value, from there or from its default. */
export function readFlow(path: string, given?: Map<string, string>): ReadFlow {
  const stats = statSync(path);
  if (!stats.isFile())
    throw new GlasshandError('invalid_argument', `${path} is no file`, { hint: "Name a flow's file." });
  if (stats.size > limits.fileBytes)
    throw new GlasshandError('too_large', `${path} is larger than 2 MB`, { hint: 'Split it into several flows.' });
  const file = new YamlFile(path, readTextFile(path).text);
  // The version comes first: a later one may have keys that this release does not know.
  checkVersion(file.root);
  const top = file.root.map(['version', 'params', 'windows', 'steps']);
  const params = readParams(top.get('params'), given);
  file.expand = (text, field) => fillIn(text, params, (problem) => field.refuse(problem));

  const windows = new Map([...(top.get('windows')?.map() ?? [])].map(([name, field]) => [name, readWindow(field)]));
  const steps = (top.get('steps') ?? file.root.refuse('steps is missing')).list();
  if (steps.length === 0) top.get('steps')!.refuse('there are no steps');
  steps[limits.steps]?.refuse(`a flow has at most ${limits.steps} steps`, 'too_large');
  return { path, params, windows, steps: steps.map((field) => readStep(field, [...windows.keys()])) };
}

function checkVersion(root: Field): void {
  const field = root.map().get('version') ?? root.refuse(`a flow begins with "version: ${formatVersion}"`);
  const version = field.number(1, 9999);
  if (version !== formatVersion)
    field.refuse(`this glasshand reads version ${formatVersion}; version ${version} needs a newer one`, 'unsupported');
}

function readParams(field: Field | undefined, given: Map<string, string> | undefined): Flow['params'] {
  const fields = field?.map() ?? new Map<string, Field>();
  if (fields.size > limits.params) field!.refuse(`a flow has at most ${limits.params} parameters`, 'too_large');
  const params: Flow['params'] = new Map();
  for (const [name, each] of fields) {
    if (!isParamName(name)) each.refuse("a parameter's name is a letter, and then letters, digits, _ and -");
    params.set(name, given?.get(name) ?? (each.isBlank ? undefined : each.text()));
  }
  const unknown = [...(given?.keys() ?? [])].find((name) => !params.has(name));
  const missing = given && [...params.keys()].find((name) => params.get(name) === undefined);
  if (unknown === undefined && !missing) return params;
  const problem =
    unknown === undefined
      ? `${missing} has no default, and was not given`
      : unknownWord('parameter', unknown, [...params.keys()]);
  throw new GlasshandError('invalid_argument', `In this flow, ${problem}`, {
    hint: 'Give each parameter by its name, with its value.',
  });
}

function readWindow(field: Field): WindowDescription {
  const fields = field.map(['app', 'title', 'titleHas']);
  if (fields.size === 0) field.refuse('a window needs app, title or titleHas');
  return {
    app: fields.get('app')?.text(),
    title: texts(fields.get('title')),
    titleHas: fields.get('titleHas')?.text(),
  };
}

function readStep(field: Field, windows: string[]): ReadStep {
  const fields = field.map();
  const tool = fields.get('do') ?? field.refuse('a step needs "do", with the name of a tool');
  const windowName = (each: Field): string =>
    windows.includes(each.text()) ? each.text() : each.refuse(unknownWord('window', each.text(), windows));
  const optionally = <Value>(key: string, read: (each: Field) => Value): Value | undefined =>
    fields.has(key) ? read(fields.get(key)!) : undefined;
  if (!actions.has(tool.text())) tool.refuse(unknownWord('step', tool.text(), [...actions.keys()]));
  for (const key of passingArguments)
    fields.get(key)?.refuse(`${key} does not last from one run to the next; name a window and a target`);

  const step: ReadStep = {
    do: tool.text(),
    window: optionally('window', windowName),
    target: optionally('target', readDescription),
    toWindow: optionally('toWindow', windowName),
    to: optionally('to', readDescription),
    through: optionally('through', (each) => each.list().map((point) => pair(point, -99_999))),
    args: Object.fromEntries(
      [...fields].flatMap(([key, each]) => (stepKeys.includes(key) ? [] : [[key, each.plain()]])),
    ),
    expect: optionally('expect', (each) => readEffects(each, windowName)),
    optional: optionally('optional', (each) => each.boolean()),
    timeoutMs: optionally('timeoutMs', (each) => each.number(0, limits.timeoutMs)),
    line: field.line,
    lines: new Map([...fields].map(([key, each]) => [key, each.line])),
  };
  checkParts(step, fields);
  return step;
}

/** No key of a step may go unused. */
function checkParts({ do: tool, window, target, toWindow, to, through, expect }: Step, fields: Fields): void {
  const action = actions.get(tool)!;
  const refuse = (key: string, problem: string): never => fields.get(key)!.refuse(problem);
  if (target && !action.target) refuse('target', `${tool} takes no target`);
  for (const key of ['x', 'y', 'name', 'role', 'index', ...(action.target === 'any' ? ['text', 'title'] : [])])
    if (target && fields.has(key) && !(tool === 'select_text' && key === 'index'))
      refuse(key, `${key} does not go with a target`);
  if (target && !window) refuse('target', 'a target needs a window');
  if (target && action.target === 'element' && (!isElement(target) || target.at))
    refuse('target', `${tool} needs a whole element, by its role and name`);
  if (window && !target && !to && !action.window)
    refuse('window', action.target ? `${tool} needs a target in that window` : `${tool} takes no window`);
  for (const key of ['to', 'toWindow', 'through'])
    if (fields.has(key) && tool !== 'drag') refuse(key, `only drag takes ${key}`);
  if (to && !(toWindow ?? window)) refuse('to', 'to needs window or toWindow');
  if (toWindow && !to) refuse('toWindow', 'toWindow needs to');
  if (through && through.length > 500) refuse('through', 'a drag goes through at most 500 points');
  if (expect?.checked !== undefined && !(target && isElement(target)))
    refuse('expect', 'checked needs an element for a target');
  if (expect?.shows && !window) refuse('expect', 'shows needs a window');
}

function readEffects(field: Field, windowName: (field: Field) => string): Effects {
  const fields = field.map(['opens', 'closes', 'checked', 'shows']);
  const shows = fields.has('shows') ? readDescription(fields.get('shows')!) : undefined;
  if (shows && !isElement(shows))
    fields.get('shows')!.refuse('shows needs an element; for a text, add a wait_for_text step');
  return {
    opens: fields.get('opens')?.oneOrMore().map(windowName),
    closes: fields.get('closes')?.oneOrMore().map(windowName),
    checked: fields.get('checked')?.boolean(),
    shows,
  };
}

function readDescription(field: Field): Description {
  const fields = field.map([...new Set([...elementKeys, ...paintedKeys])]);
  const text = (key: string): string | undefined => fields.get(key)?.text();
  const role = text('role')?.toLowerCase() as Role | undefined;
  if (role && !roles.includes(role)) fields.get('role')!.refuse(unknownWord('role', role, roles));
  if (fields.has('at') !== fields.has('of')) field.refuse('at and of go together');
  const description: Description = {
    role,
    name: text('name'),
    value: text('value'),
    text: text('text'),
    words: text('words'),
    picture: fields.has('picture') ? readPicture(fields.get('picture')!) : undefined,
    row: texts(fields.get('row')),
    in: text('in'),
    under: text('under'),
    after: texts(fields.get('after')),
    at: fields.has('at') ? pair(fields.get('at')!, -99_999) : undefined,
    of: fields.has('of') ? pair(fields.get('of')!, 1) : undefined,
  };
  const painted = paintedKeys.find((key) => fields.has(key));
  if (role === 'window' && !description.at) field.refuse('a window is a target only with at and of');
  if (!role && !isElement(description) && !painted)
    field.refuse('a target needs role, name, value, text, words or picture');
  const [kind, usable] = isElement(description)
    ? ['an element', elementKeys]
    : role
      ? ['a window', ['role', 'at', 'of']]
      : [painted, [painted, 'row', 'under', 'at', 'of']];
  for (const [key, each] of fields) if (!usable.includes(key)) each.refuse(`${key} does not go with ${kind}`);
  return description;
}

function readPicture(field: Field): string {
  const picture = field.text().replace(/\s/g, '');
  const bytes = Buffer.from(picture, 'base64');
  const isPng = bytes.length > 32 && bytes.toString('latin1', 0, 4) === '\x89PNG' && bytes.includes('IEND');
  if (!isPng || Math.max(bytes.readUInt32BE(16), bytes.readUInt32BE(20)) > 256)
    field.refuse('picture has to be a PNG of at most 256 pixels a side, in base64');
  return picture;
}

function texts(field: Field | undefined): string[] | undefined {
  return field?.oneOrMore().map((each) => each.text());
}

function pair(field: Field, least: number): Pair {
  const numbers = field.list().map((each) => each.number(least, 99_999));
  return numbers.length === 2
    ? (numbers as Pair)
    : field.refuse(`${field.name} has to be two numbers, such as [20, 10]`);
}
