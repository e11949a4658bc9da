import type { Shot } from './shot.js';
import type { Sqlite } from './sqlite.js';

export interface FoundShot extends Shot {
  /** The words around the keyword. */
  snippet: string;
}

const snippetMargin = 40;

/**
 * The index holds a hash of every run of so many characters, and what it suggests is checked against the text.
 * SQLite's own trigram index cannot find the one or two characters of a Chinese word, and it either keeps deleted
 * text or takes time in proportion to the whole history for each change.
 */
const gramLengths = [1, 2, 3, 5];
const maxGramsPerQuery = 12;
const writtenWithoutSpaces = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu;

/** Makes a shot findable by its names and by `text`, in place of whatever found it before. */
export function index(db: Sqlite, shot: Shot, text = ''): void {
  const folded = fieldsOf(shot, text).map(fold).join('\n');
  db.run('INSERT OR REPLACE INTO searchable VALUES (?, ?)', shot.id, folded);
  db.run('INSERT OR REPLACE INTO grams (rowid, hashes) VALUES (?, ?)', shot.id, hashes(folded, gramLengths).join(' '));
}

export function unindex(db: Sqlite, id: number): void {
  db.run('DELETE FROM searchable WHERE id = ?', id);
  db.run('DELETE FROM grams WHERE rowid = ?', id);
}

/** The newest shots below `beforeId` that hold `keyword`, literally and in any case. */
export function search(db: Sqlite, keyword: string, limit: number, beforeId: number): FoundShot[] {
  const folded = fold(tidy(keyword));
  // OCR cannot tell a space from the gap between two such characters, and a line may break between any two.
  const unspaced = folded.match(writtenWithoutSpaces)?.join('');
  const wanted = unspaced ? folded.replaceAll(' ', '') : folded;
  if (!wanted) return [];
  const longest = gramLengths.filter((length) => length <= wanted.length).slice(-1);
  const grams = unspaced ? hashes(unspaced, [1]) : hashes(wanted, longest);
  const found = db.all<[Shot, string]>(
    `SELECT '[' || shot || ',' || json_quote(coalesce(text, '')) || ']' AS value
     FROM shots LEFT JOIN recognised USING (id) WHERE id IN (
       SELECT id FROM grams CROSS JOIN searchable ON id = grams.rowid
       WHERE grams MATCH ? AND grams.rowid < ? AND instr(${unspaced ? `replace(text, ' ', '')` : 'text'}, ?)
       ORDER BY grams.rowid DESC LIMIT ?)`,
    grams.filter((_, at) => at % Math.ceil(grams.length / maxGramsPerQuery) === 0).join(' '),
    beforeId,
    wanted,
    limit,
  );
  const pattern = new RegExp([...wanted].map(literal).join(unspaced ? ' ?' : ''));
  const shots = found.map(([shot, text]) => ({ ...shot, snippet: snippetOf(fieldsOf(shot, text), pattern) }));
  return shots.sort((a, b) => b.id - a.id);
}

function fieldsOf({ title = '', fileName }: Shot, text: string): string[] {
  return [text, title, fileName].map(tidy);
}

/** One line, with each accent in one form. */
function tidy(text: string): string {
  return text
    .toWellFormed()
    .normalize('NFC')
    .replace(/[\s\p{Cc}]+/gu, ' ');
}

/** Removes differences of case and width. Every character keeps its place, so a match can be cut from the original. */
function fold(text: string): string {
  return text.replace(/[A-Z]+|[^\0-\x7f\u4e00-\u9fff]/gu, (part) => {
    const folded = part.normalize('NFKC').toUpperCase().toLowerCase();
    return folded.length === part.length ? folded : part.toLowerCase().slice(0, part.length);
  });
}

/** The distinct 24-bit FNV-1a hashes of all runs of these lengths, in UTF-16 units. Part of the stored format. */
function hashes(text: string, lengths: number[]): number[] {
  const found = new Set<number>();
  const longest = Math.max(...lengths);
  for (let start = 0; start < text.length; start++) {
    let hash = 0x811c9dc5;
    for (let length = 1; length <= longest && start + length <= text.length; length++) {
      hash = Math.imul(hash ^ text.charCodeAt(start + length - 1), 0x01000193);
      if (lengths.includes(length)) found.add((hash ^ (hash >>> 24)) & 0xffffff);
    }
  }
  return [...found];
}

function literal(character: string): string {
  return character.replace(/[\\^$.*+?()[\]{}|]/, '\\$&');
}

function snippetOf(fields: string[], pattern: RegExp): string {
  for (const field of fields) {
    const match = pattern.exec(fold(field));
    if (!match) continue;
    const [start, end] = [Math.max(0, match.index - snippetMargin), match.index + match[0].length + snippetMargin];
    const words = field.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
    return `${start > 0 ? '…' : ''}${words.trim()}${end < field.length ? '…' : ''}`;
  }
  return '';
}
