import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import Libsql from 'libsql';
import { describe, expect, test as base } from 'vitest';
import { History, type NewShot } from '../../src/history/history.js';
import { filesIn } from '../support/files.js';
import { noise, write } from '../support/pictures.js';

const png = await write(noise(20, 10));

function harness(folder: string) {
  const opened: History[] = [];
  return {
    folder,
    opened,
    path: (...parts: string[]) => join(folder, 'history', ...parts),
    async open() {
      opened.push(await History.open(folder));
      return opened.at(-1)!;
    },
  };
}

const test = base.extend<{ home: ReturnType<typeof harness>; history: History }>({
  // eslint-disable-next-line no-empty-pattern
  home: async ({}, use) => {
    const home = harness(fs.mkdtempSync(join(tmpdir(), 'glasshand-history-')));
    await use(home);
    for (const history of home.opened) history.close();
    fs.rmSync(home.folder, { recursive: true });
  },
  history: async ({ home }, use) => use(await home.open()),
});

async function add(history: History, facts: Partial<NewShot> & { text?: string } = {}, saveDir?: string) {
  const added = await history.add({ png, width: 20, height: 10, kind: 'window', ...facts }, saveDir);
  if (facts.text !== undefined) history.setOcr(added.shot.id, { text: facts.text, lines: [{ text: facts.text }] });
  return { ...added.shot, ...added };
}

const ids = (shots: { id: number }[]) => shots.map(({ id }) => id);

describe('search', () => {
  test('takes one character or more, literally, in any case and width', async ({ history }) => {
    await add(history, { text: '保存文件失败\nDisk 100% full, see a_b（log）' });
    await add(history, { text: 'say "x" OR y, 1000 aXb', title: 'ΟΔΥΣΣΕΥΣ Résumé 😀' });
    const finds = {
      1: ['存', '保存', '文件失败', 'ISK', '100%', '%', 'a_b', '_', '失败 disk', '(LOG)'],
      2: ['"x" OR', '"', 'οδυσσευς', 're\u0301sume\u0301', '😀', 'é 😀'],
    };
    for (const [id, keywords] of Object.entries(finds)) {
      for (const keyword of keywords) expect(ids(history.search(keyword, 9)), keyword).toEqual([Number(id)]);
    }
    for (const keyword of ['存件', '*', 'NEAR(a b)', 'disk full', 'aXb ΟΔ', "'; --", '\ud800', '']) {
      expect(history.search(keyword, 9), keyword).toEqual([]);
    }
  });

  test('spaces and line breaks do not count in Chinese, in the keyword or in the text', async ({ history }) => {
    for (const text of ['发票报销单2026', '发票 报销\n单 2026', '报销单 发票']) await add(history, { text });
    for (const keyword of ['发票 报销单', '发票报销单', '发票\u3000报销单', '单 2026', '单2026']) {
      expect(history.search(keyword, 9), keyword).toMatchObject([{ snippet: '发票 报销 单 2026' }, { id: 1 }]);
    }
  });

  test('agrees with a plain scan on generated text', async ({ history }) => {
    const unit = fc.constantFrom(...'abAB%_"文件😀');
    const texts = fc.sample(fc.string({ unit, maxLength: 40, size: 'max' }), { seed: 3, numRuns: 40 });
    for (const text of texts) await add(history, { text });
    const property = fc.property(fc.string({ unit, minLength: 1, maxLength: 6 }), (keyword) => {
      const holding = texts.flatMap((text, at) => (text.toLowerCase().includes(keyword.toLowerCase()) ? at + 1 : []));
      expect(ids(history.search(keyword, 7))).toEqual(holding.reverse().slice(0, 7));
    });
    fc.assert(property, { seed: 3, numRuns: 500 });
  });

  test('finds any text that was stored, by any part of it', async ({ history }) => {
    const property = fc.asyncProperty(fc.array(fc.string({ unit: 'binary' })), fc.nat(9), async (parts, at) => {
      const { id } = await add(history, { title: parts.join('|'), text: parts.join('|') });
      if (parts[at]) expect(history.search(parts[at], 1)).toMatchObject([{ id }]);
      expect(history.ocr(id)).toBeDefined();
    });
    await fc.assert(property, { seed: 3, numRuns: 100 });
  });

  test('the snippet shows the words around the keyword', async ({ history }) => {
    await add(history, { text: `${'😀'.repeat(60)} the Needle\nis here ${'x'.repeat(99)}` });
    expect(history.search('needle', 1)[0].snippet).toMatch(/^…(😀)+ the Needle is here x+…$/u);
  });
});

test('deleting leaves no word of a shot in any file, and its id is not given out again', async ({ home, history }) => {
  await add(history, { text: 'stays' });
  const { id } = await add(history, {
    title: 'zebracorn',
    text: 'quokkafish 机密文件',
    marks: [{ name: 'narwhalbat' }],
  });
  expect(await history.delete(id)).toEqual({ freedBytes: png.length });
  history.setOcr(id, { text: 'quokkafish', lines: [] });

  const everything = Buffer.concat(filesIn(home.folder).map((file) => fs.readFileSync(file)));
  expect(['stays', 'zebra', 'quokka', '机密', 'narwhal'].filter((word) => everything.includes(word))).toEqual([
    'stays',
  ]);
  expect([history.search('机', 9), history.search('quokka', 9), history.count()]).toEqual([[], [], 1]);
  await expect(history.delete(id)).rejects.toMatchObject({ code: 'not_found', details: { candidates: [{ id: 1 }] } });
  expect(await add(history)).toMatchObject({ id: 3 });
});

test('pruning keeps the young or the newest that fit, and every original', async ({ home, history }) => {
  const saveDir = join(home.folder, 'originals');
  for (const days of [40, 3, 50, 2, 1]) await add(history, { createdAt: new Date(Date.now() - days * 864e5) }, saveDir);
  expect(await history.prune({ ms: 30 * 864e5 })).toEqual({ deleted: 2, freedBytes: 2 * png.length });
  await history.prune({ bytes: 2 * png.length });
  expect(ids(history.recent(9))).toEqual([5, 4]);
  await history.prune({ bytes: 1 });
  expect([ids(history.recent(9)), history.pendingIds(9), filesIn(saveDir).length]).toEqual([[5], [5], 5]);
});

test('pruning gets on even when it is given no time', async ({ history }) => {
  for (let shot = 0; shot < 2; shot++) await add(history);
  expect(await history.prune({ bytes: 1 }, 0)).toMatchObject({ deleted: 1 });
});

test('shots of the same moment get originals of their own, and all is private', async ({ home, history }) => {
  const moment = { createdAt: new Date() };
  const shots = await Promise.all([1, 2, 3].map(() => add(history, moment, join(home.folder, 'originals'))));
  expect(new Set(shots.map(({ path }) => path)).size).toBe(3);
  fs.writeFileSync(shots[0].path!, 'edited by the user');
  expect(await history.png(shots[0].id)).toEqual(png);
  const entries = fs.readdirSync(home.folder, { recursive: true, encoding: 'utf8' });
  expect(entries.filter((entry) => fs.statSync(join(home.folder, entry)).mode & 0o077)).toEqual([]);
});

test("a killed process's parts are swept, and a live one's are not", async ({ home, history }) => {
  await add(history);
  const [dead, live] = [spawnSync('true').pid, process.ppid].map((pid) => `.glasshand-${pid}-0123abcd.part`);
  for (const draft of [dead, live]) fs.writeFileSync(join(home.folder, draft), '');
  fs.writeFileSync(home.path('last-id'), '2\n');
  fs.writeFileSync(home.path('shots/0/2.png'), png.subarray(0, 50));
  expect(await add(history, {}, home.folder)).toMatchObject({ id: 3 });
  expect(fs.readdirSync(home.path('shots/0')).sort()).toEqual(['1.json', '1.png', '3.json', '3.png']);
  expect(fs.readdirSync(home.folder).filter((name) => name.endsWith('.part'))).toEqual([live]);
});

describe('a damaged database', () => {
  /** A copy of a history with its log written through, which no connection has open. */
  async function closedCopy(home: ReturnType<typeof harness>, history: History) {
    for (const title of ['first', 'second', 'third']) await add(history, { title, text: title.repeat(2000) });
    await history.delete(3);
    const copy = harness(fs.mkdtempSync(join(home.folder, 'copy-')));
    // Another process copies it: closing a database's file here would drop this process's locks on it.
    spawnSync('cp', ['-r', home.path(), copy.folder]);
    for (const suffix of ['-wal', '-shm']) fs.rmSync(copy.path(`index-1.db${suffix}`));
    return copy;
  }

  test.for([
    ['overwritten', (bytes: Buffer) => bytes.fill('rubbish')],
    ['cut short', (bytes: Buffer) => bytes.subarray(0, 10_000)],
    ['wrong behind its first pages', (bytes: Buffer) => bytes.fill(0xfe, 8192)],
  ] as const)('that is %s is set aside and rebuilt', async ([, damage], { home, history }) => {
    const copy = await closedCopy(home, history);
    const damaged = damage(fs.readFileSync(copy.path('index-1.db')));
    fs.writeFileSync(copy.path('index-1.db'), damaged);

    const rebuilt = await copy.open();
    expect(await add(rebuilt)).toMatchObject({ id: 4, warnings: [expect.stringContaining('set aside')] });
    expect([ids(rebuilt.recent(9)), ids(rebuilt.search('second', 9))]).toEqual([[4, 2, 1], [2]]);
    expect([await rebuilt.png(1), rebuilt.pendingOcr()]).toEqual([png, 3]);
    rebuilt.close();
    expect(fs.readFileSync(copy.path('index-1.damaged.db')).equals(damaged)).toBe(true);
  });

  test('never gives a crash or an uncoded error, whichever page is hit', async ({ home, history }) => {
    const source = await closedCopy(home, history);
    const whole = fs.readFileSync(source.path('index-1.db'));
    for (let page = 0; page < whole.length / 4096; page++) {
      const copy = harness(join(home.folder, `page-${page}`));
      fs.cpSync(source.folder, copy.folder, { recursive: true });
      fs.writeFileSync(copy.path('index-1.db'), Buffer.from(whole).fill(0xfe, page * 4096, (page + 1) * 4096));
      const opened = await copy.open();
      expect(await add(opened, { text: 'fourth' }), `page ${page}`).toMatchObject({ id: 4 });
      expect(ids(opened.search('second', 9)), `page ${page}`).toEqual([2]);
      await opened.delete(1);
      expect(ids(opened.recent(9)), `page ${page}`).toEqual([4, 2]);
      opened.close();
    }
  });

  test('costs no picture, even where the record beside it is damaged too', async ({ home, history }) => {
    const copy = await closedCopy(home, history);
    for (const file of ['index-1.db', 'last-id', 'shots/0/2.json']) fs.writeFileSync(copy.path(file), 'rubbish');
    const rebuilt = await copy.open();
    expect(rebuilt.recent(9)).toMatchObject([{ id: 2, width: 20, height: 10 }, { title: 'first' }]);
    rebuilt.close();
  });

  test('is left by every process, once one has met the damage', async ({ home, history }) => {
    const other = await home.open();
    await add(other);
    new Libsql(home.path('index-1.db')).exec(`UPDATE shots SET shot = '{'`);
    expect(ids(history.recent(9))).toEqual([1]);
    await add(other);
    expect([ids(history.recent(9)), other.takeNotices()]).toEqual([[2, 1], []]);
  });
});

test('a history whose folder is removed starts anew', async ({ home, history }) => {
  await add(history);
  fs.rmSync(home.path(), { recursive: true });
  expect(await add(history)).toMatchObject({ id: 2 });
  expect(ids((await home.open()).recent(9))).toEqual([2]);
});

test('format 1 opens, with its pictures, text and ids', async ({ home }) => {
  fs.cpSync(join(import.meta.dirname, '../fixtures/history-format-1'), home.path(), { recursive: true });
  const history = await home.open();
  expect(history.get(1)).toMatchObject({ title: '发票 – Editor', app: 'editor', place: { desktop: 'bg-0badcafe' } });
  for (const keyword of ['票', '总计', 'TOT', 'total 100%']) expect(ids(history.search(keyword, 9))).toEqual([1]);
  expect([await history.png(2), history.pendingIds(9)]).toEqual([expect.any(Buffer), [2]]);
  expect(await add(history)).toMatchObject({ id: 4, warnings: [] });
});
