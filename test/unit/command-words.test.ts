import { expect, test } from 'vitest';
import { programWithoutSecrets, withoutSecrets } from '../../src/safety/command-words.js';

test.each([
  ['--password=hunter2 --new-window', '--password=… --new-window'],
  ['--password hunter.two notes.txt', '--password … notes.txt'],
  ['-u ann -phunter2 -v', '-u … -p… -v'],
  ['TOKEN=a/b.c hunter2 ann:pw@host.org', '… … …'],
  ['https://ann:pw@example.org/hook/abc?key=1#x', 'https://example.org/…'],
  [
    '/home/ann/a.odt C:\\Users\\ann\\b.txt file:///tmp/c.html?key=1',
    '/home/ann/a.odt C:\\Users\\ann\\b.txt file:///tmp/c.html',
  ],
  ['/p:hunter2 --api-key /abc/def', '… --api-key …'],
])('%s is logged as %s', (words, logged) => {
  expect(withoutSecrets(words.split(' ')).join(' ')).toBe(logged);
});

test('a whole command line in one word keeps no value', () => {
  expect(withoutSecrets(['-c', '/usr/bin/mysql -phunter2 a.sql'])).toEqual(['-c', '…']);
  expect(programWithoutSecrets('mysql --password=hunter2')).toBe('mysql --password=…');
  expect(programWithoutSecrets('LibreOffice Calc')).toBe('LibreOffice Calc');
});
