import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { harmlessButton } from '../../src/actions/dialogs/dismiss.js';
import { bestOf, matching } from '../../src/actions/elements/find.js';
import { inReadingOrder } from '../../src/actions/elements/reading-order.js';
import { pageOf } from '../../src/actions/reading/window-text.js';
import type { Role, UiNode } from '../../src/desktop/elements.js';
import { plainLabel } from '../../src/desktop/labels.js';

function node(role: Role, name: string, x = 0, y = 0, h = 20): UiNode {
  return { ref: `${role} ${name} ${x} ${y}`, hwnd: 1, role, name, rect: { x, y, w: 80, h }, states: [] };
}

test.each([
  ['Save As...      ', 'save as'],
  ['Save As…\tCtrl+Shift+S', 'save as'],
  ['Paste Ctrl+V', 'paste'],
  ['Move Here\tShift', 'move here'],
  ['Löschen\tEntf', 'löschen'],
  ['Zoom In\t+', 'zoom in'],
  ['Pay\t3.50', 'pay 3.50'],
  ['另存为(A)…', '另存为'],
  ['文件名(N)：', '文件名'],
  ['Don’t  Save', "don't save"],
  ['Use Excel 2007–365 “Format”', 'use excel 2007-365 "format"'],
  ['Plan (B)', 'plan (b)'],
  ['...', '...'],
])('the label %j is said as %j', (label, plain) => expect(plainLabel(label)).toBe(plain));

describe('the button that dismisses a dialog', () => {
  test.each([
    ['OK', 'OK'],
    ['OK|Help|Show Details...', 'OK'],
    ['确定(O)|帮助', '确定(O)'],
    ['Credits|License|Close', 'Close'],
    ['知道了', '知道了'],
    ['OK|Cancel', undefined],
    ['OK|Close', undefined],
    ['OK|Löschen', undefined],
    ['确定|取消', undefined],
    ['Yes', undefined],
    ['Delete|Close', undefined],
    ['Cancel|Close', undefined],
    ['Keep editing|Close', undefined],
    ['Close without saving', undefined],
    ['允许|关闭', undefined],
    ['OK, pay now', undefined],
  ])('of %s is %s', (labels, expected) => {
    const buttons = labels.split('|').map((label) => node('button', label));
    expect(harmlessButton({ nodes: buttons, buttons })?.name).toBe(expected);
  });
});

test('an exact name beats a part, a control beats text, and equals stay ambiguous', () => {
  const nodes = [
    node('heading', 'Save'),
    node('button', 'Save all', 0, 30),
    node('button', 'Save…', 0, 60),
    node('link', 'Open', 100, 90),
    node('button', 'Open', 0, 92),
  ];
  const best = (name: string) => bestOf(matching(nodes, { name }), name).map(({ role, name }) => `${role} ${name}`);
  expect(best('save')).toEqual(['button Save…']);
  expect(best('all')).toEqual(['button Save all']);
  expect(best('open')).toEqual(['button Open', 'link Open']);
});

test('a sidebar is read before what stands beside it', () => {
  const nodes = [
    node('text', 'b', 100, 0),
    node('text', 'd', 0, 100),
    node('list', 'a', 0, 0, 90),
    node('text', 'c', 100, 70),
  ];
  expect(inReadingOrder(nodes).map(({ name }) => name)).toEqual(['a', 'b', 'c', 'd']);
});

test('pages of text join up, and split no character', () => {
  const texts = fc.tuple(fc.string({ unit: fc.constantFrom('a', '\n', '你', '🙂'), minLength: 1 }), fc.nat(9000));
  const property = fc.property(texts, ([part, times]) => {
    const text = part.repeat(times);
    const pages = [pageOf(text, 0)];
    const read = () => pages.map((page) => page.text).join('');
    while (pages.at(-1)!.truncated) pages.push(pageOf(text, read().length));
    return read() === text && pages.every((page) => page.text.isWellFormed());
  });
  expect(fc.check(property, { seed: 3, numRuns: 50 }).counterexample).toBeNull();
});
