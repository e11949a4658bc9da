// Firefox has no objects for the text of a page: it lies in its parent, between the marks that stand for children.
// Each such run gets a stand-in here, so that its page reads as Chromium's does.
import { Flags } from '../../bus/vocabulary.js';
import { embedded } from '../../content/text.js';
import type { Accessible, Facts, PlacedNode } from '../../model.js';

const runPath = /^(.+)\/run(\d+)$/;

/** A call to a stand-in would be answered by its parent. */
export function isRun({ path }: Accessible): boolean {
  return runPath.test(path);
}

export function holdsRuns({ object, scope }: PlacedNode): boolean {
  return scope.web && !isRun(object);
}

/** Firefox puts a filler after each character that takes two UTF-16 units. */
export function withoutFillers(text: string): string {
  return text.replace(/(?<=[\u{10000}-\u{10ffff}])\ufeff/gu, '');
}

/** Its children, and between them its runs that say something. */
export async function childrenWithRuns(object: Accessible): Promise<Accessible[]> {
  const [children, runs] = await Promise.all([object.children(), runsOf(object)]);
  const standIn = (index: number): Accessible[] =>
    runs[index]?.trim() ? [object.reading.object([object.program.name, `${object.path}/run${index}`])] : [];
  return [...standIn(0), ...children.flatMap((child, index) => [child, ...standIn(index + 1)])];
}

/** What a stand-in knows in place of asking. Nothing for a real object. */
export function factsOfRun({ reading, program, path }: Accessible, pageScale: number): Facts {
  const [, parentPath, number] = runPath.exec(path) ?? [];
  if (!parentPath) return {};
  const [parent, index] = [reading.object([program.name, parentPath]), Number(number)];
  const runs = runsOf(parent);
  const name = runs.then((all) => withoutFillers(all[index] ?? '').trim());
  const flags = Promise.all([parent.flags(), name]).then(([outer, text]) =>
    Flags.of(...(['visible', 'showing', 'enabled', 'defunct'] as const).filter((flag) => text && outer.has(flag))),
  );
  const reported = runs.then(async (all) => {
    const run = all[index] ?? '';
    const start = lengthOf([...all.slice(0, index), ''].join(embedded)) + lengthOf(/^\s*/.exec(run)![0]);
    const range = [start, start + lengthOf(run.trim())];
    const [x = 0, y = 0, w = 0, h = 0] =
      (await parent.call<number[]>('Text', 'GetRangeExtents', 'iiu', ...range, 0)) ?? [];
    const scaled = (value: number): number => value / pageScale;
    return { x: scaled(x), y: scaled(y), w: scaled(w), h: scaled(h) };
  });
  // A failure reaches the caller that awaits the fact. One that nobody awaits must not be an unhandled rejection.
  for (const fact of [name, flags, reported]) fact.catch(() => undefined);
  const known = <Fact>(fact: Fact): Promise<Fact> => Promise.resolve(fact);
  return {
    name,
    flags,
    reportedExtents: reported,
    kind: known('static'),
    parent: known(parent),
    children: known([]),
    count: known(0),
  };
}

const allRuns = new WeakMap<Accessible, Promise<string[]>>();

function runsOf(object: Accessible): Promise<string[]> {
  const ask = async (): Promise<string[]> => {
    if ((await object.kind()) === 'passwordText') return [];
    return (await object.ask<string>('Text', 'GetText', 'ii', 0, -1))?.split(embedded) ?? [];
  };
  if (!allRuns.has(object)) allRuns.set(object, ask());
  return allRuns.get(object)!;
}

function lengthOf(text: string): number {
  return [...text].length;
}
