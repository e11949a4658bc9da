// The survey's checks have to see each kind of fault that they are there for.
import { expect, test } from 'vitest';
import { findLabel, omittedLines, pressIsOn } from '../../survey/checks.js';

const item = (name: string, y: number) => ({
  id: name,
  role: 'menuitem',
  name,
  rect: { x: 0, y, w: 200, h: 20 },
  states: [],
});
const line = (text: string, y: number) => ({ text, rect: { x: 20, y: y + 4, w: 60, h: 12 }, confidence: 0.99 });
const lines = [line('Erase all', 20), line('Monthly', 40)];
const right = { elements: [item('Erase all', 20), item('Monthly', 40)], reading: '', lines };
const rowOff = { ...right, elements: [item('Erase all', 0), item('Monthly', 20)] };

test('an item that is reported a row off is misplaced, and a press there is wrong', () => {
  const [good, bad] = [right.elements[1], rowOff.elements[1]];
  expect(findLabel(good, right)).toEqual({ inside: lines[1] });
  expect(findLabel(bad, rowOff)).toEqual({ elsewhere: lines[1] });
  expect([30, 50].map((y) => pressIsOn(good, good.rect, { x: 100, y }, right))).toEqual([false, true]);
  expect([30, 50].map((y) => pressIsOn(bad, bad.rect, { x: 100, y }, rowOff))).toEqual([false, true]);
});

test('a button that is reported beside its place is misplaced', () => {
  const button = { ...item('Monthly', 40), role: 'button', rect: { x: 250, y: 40, w: 100, h: 20 } };
  const scene = { ...right, elements: [button] };
  expect(findLabel(button, scene)).toEqual({ elsewhere: lines[1] });
  expect([300, 50].map((x) => pressIsOn(button, button.rect, { x, y: 50 }, scene))).toEqual([false, true]);
});

test('drawn text is omitted unless the reading or a control has it, give or take a misread letter', () => {
  const drawn = ['Harvest report', 'Ihe season began', 'Monthly Ctrl+M', 'Sum'].map((text) => line(text, 0));
  const omitted = omittedLines(drawn, { ...right, reading: 'The season began late.' });
  expect(omitted.map(({ text }) => text)).toEqual(['Harvest report', 'Sum']);
});
