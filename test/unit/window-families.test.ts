import { expect, test } from 'vitest';
import { familyOf, type TopLevel } from '../../src/desktop/windows.js';

const window = (hwnd: number, more: Partial<TopLevel>): TopLevel => ({
  hwnd,
  title: '',
  app: 'files',
  pid: 7,
  rect: { x: 0, y: 0, w: 200, h: 200 },
  active: false,
  minimized: false,
  kind: 'normal',
  ...more,
});

test('a pop-up whose owner is not showing goes by its process', () => {
  const [main, other] = [window(1, {}), window(2, {})];
  const popups = [
    window(3, { kind: 'popup', owner: 1 }),
    window(4, { kind: 'popup', owner: 99 }),
    window(5, { kind: 'popup', owner: 2 }),
    window(6, { kind: 'popup', owner: 99, pid: 8 }),
  ];
  expect(familyOf(main, [...popups, main, other]).map(({ hwnd }) => hwnd)).toEqual([3, 4, 1]);
});
