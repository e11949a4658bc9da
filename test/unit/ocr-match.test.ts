import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { holds } from '../../src/desktop/labels.js';
import { textOf, type Line } from '../../src/ocr/lines.js';
import { bestHits, findText } from '../../src/ocr/match.js';

/** A label whose characters are each 10 px wide. */
function line(text: string, x = 0, y = 0): Line {
  const edges = Array.from({ length: text.length }, (_, index): [number, number] => [index * 10, index * 10 + 10]);
  return { text, rect: { x, y, w: text.length * 10, h: 14 }, confidence: 0.9, edges };
}

const column = (...texts: string[]) => texts.map((text, index) => line(text, 0, index * 30));
const best = (wanted: string, ...texts: string[]) =>
  bestHits(findText(column(...texts), wanted)).map((hit) => hit.label);

describe('matching', () => {
  test('boxes the words, not their line', () => {
    expect(findText([line('File Edit View', 100, 50)], 'edit')).toMatchObject([
      { text: 'Edit', rect: { x: 150, y: 50, w: 40, h: 14 }, center: { x: 170, y: 57 }, fit: 'words' },
    ]);
    expect(findText([line('文件编辑视图')], '编辑')).toMatchObject([{ rect: { x: 20, w: 20 } }]);
  });

  test.each([
    ['Save', ['Save As', 'Save', 'Autosave'], ['Save']],
    ['Save', ['Save As', 'Autosave'], ['Save As']],
    ['Save', ['Save...', 'Save All'], ['Save...']],
    ['Save As…', ['Save', 'Save As..'], ['Save As..']],
    ['保存', ['保存全部', '保存'], ['保存']],
    ['OK', ['OK', 'Book', 'OK'], ['OK', 'OK']],
    ['Icon', ['lcon'], ['lcon']],
    ['Item 1', ['Item l', 'Item 1', 'Item 10'], ['Item 1']],
    ['Left', ['L eft'], ['L eft']],
    ['café (1)', ['cafe（1）'], ['cafe（1）']],
    ['a.*b', ['a.*b', 'axxb'], ['a.*b']],
    ['Schließen', ['SchlieBen'], ['SchlieBen']],
    ['儲存檔案', ['储存檔案'], ['储存檔案']],
    ['設定', ['设定', '設定'], ['設定']],
    ['Tools', ['Iools'], ['Iools']],
    ['Open', ['Qpen'], ['Qpen']],
    ['OK', ['QK'], []],
    ['Tan', ['Ian'], []],
    ['1', ['Help'], []],
    ['fail', ['fall'], []],
    ['Saves', ['Save Settings'], []],
    ['  ', ['a b'], []],
  ])('%j among %j is %j', (wanted, texts, expected) => {
    expect(best(wanted, ...texts)).toEqual(expected);
  });

  test.each([
    ['50', 'Pay 3.50', 'part'],
    ['3', 'Pay 3.50', 'part'],
    ['75.20', '-75.20', 'part'],
    ['$75', 'Refund -$75', 'part'],
    ['000', '1,000', 'part'],
    ['30', 'At 12:30', 'part'],
    ['5', 'Add .5', 'part'],
    ['1.10', 'Version 2.1.10', 'part'],
    ['3.50', 'Pay 3.50.', 'words'],
    ['103', 'INV-103', 'words'],
    ['5', 'Left - 5 items', 'words'],
    ['5', 'No.5', 'words'],
    ['50', '支付50元', 'words'],
  ])('%j in %j is a match of %s, in pixels and in names alike', (wanted, text, fit) => {
    expect(findText([line(text)], wanted)).toMatchObject([{ fit }]);
    expect(holds(text, wanted, 'numbers')).toBe(fit === 'words');
  });

  test('runs across a narrow gap, and never across a wide one', () => {
    expect(findText([line('Save'), line('As', 55)], 'Save As')).toMatchObject([{ rect: { x: 0, w: 75 } }]);
    expect(findText([line('Save'), line('As', 155)], 'Save As')).toEqual([]);
  });

  test('makes no word or number of two labels, unless they are Chinese', () => {
    expect(findText([line('2'), line('3', 25)], '23')).toEqual([]);
    expect(findText([line('Log'), line('In', 45)], 'Login')).toEqual([]);
    expect(findText([line('确'), line('定', 25)], '确定')).toMatchObject([{ rect: { x: 0, w: 35 }, fit: 'label' }]);
  });

  test('finds any part of a line, inside that line', () => {
    const property = fc.property(fc.string({ unit: 'grapheme', minLength: 1 }), fc.nat(), (text, at) => {
      const wanted = [...text].slice(at % [...text].length).join('');
      fc.pre(/^[\p{L}\p{N}]/u.test(wanted) && wanted.normalize('NFKC') === wanted);
      const hits = findText([line(text)], wanted);
      expect(hits).not.toEqual([]);
      for (const { rect } of hits) expect(rect.x + rect.w).toBeLessThanOrEqual(text.length * 10);
    });
    fc.assert(property, { seed: 4 });
  });
});

test('text is in reading order, with a tab between cells', () => {
  const lines = [line('7', 200, 31), line('Total', 200, 0), line('Pears', 0, 29), line('Name', 0, 2)];
  expect(textOf(lines)).toBe('Name\tTotal\nPears\t7');
});
