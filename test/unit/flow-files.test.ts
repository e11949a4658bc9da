import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { escaped, Templates } from '../../src/flows/params.js';
import { readFlow } from '../../src/flows/read.js';
import { writeFlow } from '../../src/flows/write.js';

const folder = mkdtempSync(join(tmpdir(), 'glasshand-flows-'));
afterAll(() => rmSync(folder, { recursive: true }));

function read(content: string | Buffer, params: Record<string, string> = {}) {
  const path = join(folder, 'flow.yaml');
  writeFileSync(path, content);
  return readFlow(path, new Map(Object.entries(params)));
}

const format1 = readFileSync(join(import.meta.dirname, '../fixtures/flow-format-1.yaml'), 'utf8');
const oneStep = (step: string) => `version: 1\nwindows: { main: { app: a } }\nsteps:\n  - ${step}\n`;

test.each([
  ['a byte order mark', `\ufeff${format1}`],
  ['CRLF', format1.replaceAll('\n', '\r\n')],
  ['CR', format1.replaceAll('\n', '\r')],
  ['UTF-16', Buffer.from(`\ufeff${format1}`, 'utf16le')],
  ['spaces at the ends of its lines', format1.replaceAll('\n', '  \n')],
])('a file with %s is the same flow', (_, content) => {
  const params = { log: 'a', program: 'b' };
  expect(read(content, params)).toEqual(read(format1, params));
});

test('any typed text and any value of a parameter come back as they were', () => {
  const unit = fc.constantFrom(...'ab7 \t\r\n${}#:-"\'\\*&|>你🙂\u2028\u0085\ufeff', '${x}', 'no', '007');
  const text = fc.string({ unit, maxLength: 12 });
  const property = fc.property(text, text, text, (before, after, value) => {
    const params = new Map([['x', '@@@']]);
    const steps = [escaped(before + after), new Templates(params).given(`${before}@@@${after}`)];
    const flow = { params, windows: new Map(), steps: steps.map((text) => ({ do: 'type_text', args: { text } })) };
    const typed = read(writeFlow(flow, new Map()), { x: value }).steps.map(({ args }) => args.text);
    expect(typed).toEqual([before + after, before + value + after]);
  });
  fc.assert(property, { seed: 17, numRuns: 300 });
});

test('a value becomes a parameter as a whole word or number, and a path also as its name in a title', () => {
  const templates = new Templates(new Map(Object.entries({ who: 'Al', sum: '50', file: '/tmp/in.csv' })));
  expect(templates.shown('Save All for Al: 3.50 or 50')).toBe('Save All for ${who}: 3.50 or ${sum}');
  expect(templates.title('in.csv - Calc')).toBe('${file.name} - Calc');
});

test.each([
  ['steps: []', /line 1: .*version: 1/],
  ['version: 2\nloops: 1', /line 1: .*needs a newer one/],
  ['version: 1\nsteps:\n\t- do: click', /line 3/],
  [oneStep('do: click\n    window: mian\n    target: { name: a }'), /line 5: .*did you mean main/],
  [oneStep('do: click\n    window: main\n    target: { nmae: a }'), /line 6: .*did you mean name/],
  [oneStep('do: click\n    window: main\n    target: { name: a }\n    x: 3'), /line 7: x does not go with a target/],
  [oneStep('do: click\n    id: e12'), /line 5: id does not last/],
  [oneStep('do: type_text\n    text: a\n    text: b'), /line 6: .*twice/],
  [oneStep('do: type_text\n    text: #1 fan'), /line 5: .*quotes/],
  [oneStep('do: type_text\n    text: ${who}'), /line 5: .*no parameter/],
  [oneStep('do: run_flow'), /line 4: there is no step/],
])('a mistake names its line: %j', (content, message) => {
  expect(() => read(content)).toThrow(message);
});

test('5,000 steps are read, and what is past a limit is refused', () => {
  const steps = (count: number) => `version: 1\nsteps:\n${'  - { do: press_key, key: Tab }\n'.repeat(count)}`;
  expect(read(steps(5000)).steps).toHaveLength(5000);
  const aliases = Array.from({ length: 12 }, (_, n) => `    k${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(9)}]`).join(
    '\n',
  );
  for (const content of [
    steps(5001),
    `${steps(1)}#${' '.repeat(2 ** 21)}`,
    oneStep(`do: launch_app\n    args: ${'['.repeat(100_000)}`),
    oneStep(`do: launch_app\n    k0: &a0 x\n${aliases}`),
  ])
    expect(() => read(content)).toThrow(expect.objectContaining({ code: 'too_large' }));
});
