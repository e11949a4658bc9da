/** Signs, brackets, a currency or a unit may stand around the digits. */
const formatted = /^([-−(\s\p{Sc}]*|[A-Z]{3} -?)(\d[\d., ]*?)([)%\s\p{Sc}]*| [A-Z]{3})$/u;
/** With a fraction, and without. */
const layouts = [/^(\d+|\d{1,3}(?:[., ]\d{3})+)[.,] ?(\d+)$/, /^(\d+|\d{1,3}(?:[., ]\d{3})+)$/];

/** The decimal mark that these unformatted numbers use, or else that of the user's locale. */
export function decimalMarkOf(numbers: string[]): string {
  return /[.,]/.exec([...numbers, (0.5).toLocaleString()].join(' '))?.[0] ?? '.';
}

/**
 * The number `exact` in the format that OCR has read. `undefined` if a digit, the sign or the place of the point does not
 * agree. OCR mistakes commas for points, so those are set from `decimalMark`.
 */
export function asShown(read: string, exact: string, decimalMark: string): string | undefined {
  const [, before = '', digits = '', after = ''] = formatted.exec(read) ?? [];
  const value = parseFloat(exact.replace(',', '.'));
  if (/[-−(]/.test(before) !== value < 0 || after.includes('%') !== exact.endsWith('%')) return undefined;
  for (const layout of layouts) {
    const [, whole, fraction = ''] = layout.exec(digits) ?? [];
    if (whole === undefined) continue;
    const error = Math.abs(Number(`${whole.replace(/\D/g, '')}.${fraction}0`) - Math.abs(value));
    if (error > 0.500001 * 10 ** -fraction.length) continue;
    const grouped = whole.replace(/[.,]/g, decimalMark === '.' ? ',' : '.');
    return before + grouped + (fraction && decimalMark + fraction) + after;
  }
  return undefined;
}
