import { expect, test } from 'vitest';
import { asShown, decimalMarkOf } from '../../src/actions/reading/number-format.js';

test.each([
  ['$1,234.50', '1234.5', '$1,234.50'],
  ['$1.234.50', '1234.5', '$1,234.50'],
  ['1.234,50 €', '1234,5', '1.234,50 €'],
  ['($5.00)', '-5.0', '($5.00)'],
  ['3.14', '3.14159', '3.14'],
  ['12.50%', '12.5%', '12.50%'],
  ['1.234', '1234.2', '1,234'],
  ['1,234', '1.234', '1.234'],
  ['007', '7', '007'],
])('%s, read from the cell %s, is %s', (read, exact, shown) => {
  expect(asShown(read, exact, decimalMarkOf([exact]))).toBe(shown);
});

test.each([
  ['$1,234.60', '1234.5'],
  ['$123450', '1234.5'],
  ['S1,234.50', '1234.5'],
  ['5.00', '-5'],
  ['12.5', '12.5%'],
  ['###', '1234.5'],
  ['', '0'],
])('%j is a misreading of %s', (read, exact) => expect(asShown(read, exact, '.')).toBeUndefined());
