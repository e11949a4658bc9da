import type { Display } from './display.js';

/** The cells of a workbook's first sheet, with spaces between them, and a formula as `B2*C2=96`. */
export async function cellsOf(display: Display, path: string) {
  const part = (name: string) => display.run('unzip', '-p', path, `xl/${name}.xml`);
  const strings = [...(await part('sharedStrings')).matchAll(/<t[ >][^<]*?([^<>]*)<\/t>/g)].map(([, text]) => text);
  const cells = [...(await part('worksheets/sheet1')).matchAll(/t="(\w)">(?:<f[^>]*>(.*?)<\/f>)?<v>(.*?)<\/v>/g)];
  return cells
    .map(([, type, formula, value]) => (type === 's' ? strings[value] : formula ? `${formula}=${value}` : value))
    .join(' ');
}
