// A YAML file as values that know their line. Every scalar is text, so that `007` and `no` stay as they were written.
import {
  Composer,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  Parser,
  visit,
  type CST,
  type Node,
} from 'yaml';
import { GlasshandError, type ErrorCode } from '../base/errors.js';
import { nearest, quote, shorten } from '../base/text.js';
import { limits } from './flow.js';

/** Far more than the largest flow has. Only aliases of aliases get past it. */
const mostValues = 1_000_000;

/** What the fields of one file share. */
export class YamlFile {
  /** Applied to each text as it is read. */
  expand: (text: string, field: Field) => string = (text) => text;
  readonly root: Field;
  private readonly lines = new LineCounter();
  private readonly aliases = new Map<Node, Node | undefined>();
  private values = 0;

  constructor(
    readonly path: string,
    source: string,
  ) {
    const text = source.replace(/\r\n?/g, '\n');
    const composer = new Composer({ schema: 'failsafe', uniqueKeys: false });
    const [document, second] = composer.compose(this.tokens(text), true, text.length);
    const [problem] = [...document!.errors, ...document!.warnings];
    if (problem) throw this.mistake(problem.pos[0], problem.message.replace(/\s+/g, ' '));
    if (second) throw this.mistake(second.range[0], 'a second document begins; a file holds one flow');
    const anchors = new Map<string, Node>();
    visit(document!, {
      Node: (_, node) => {
        if (isAlias(node)) this.aliases.set(node, anchors.get(node.source));
        else if (node.anchor) anchors.set(node.anchor, node);
      },
    });
    this.root = this.field(document!.contents, 'the file', 0, 0);
  }

  field(written: unknown, name: string, offset: number, depth: number): Field {
    const node = isAlias(written) ? this.aliases.get(written) : written;
    if (isAlias(written) && !node)
      throw this.mistake(offset, `*${written.source} names no anchor; put a text that begins with * in quotes`);
    if (depth > limits.nesting || ++this.values > mostValues) throw this.tooDeep(offset);
    return new Field(this, node, name, offset, depth);
  }

  lineAt(offset: number): number {
    return Math.max(1, this.lines.linePos(offset).line);
  }

  mistake(offset: number, problem: string, code: ErrorCode = 'invalid_argument'): GlasshandError {
    return mistakeAt(this.path, this.lineAt(offset), problem, code);
  }

  /** The parser recurses, so depth is checked while it is fed. */
  private *tokens(text: string): Generator<CST.Token> {
    const parser = new Parser(this.lines.addNewLine);
    this.lines.addNewLine(0);
    for (const lexeme of new Lexer().lex(text)) {
      yield* parser.next(lexeme);
      if (parser.stack.length > limits.nesting + 2) throw this.tooDeep(parser.offset);
    }
    yield* parser.end();
  }

  private tooDeep(offset: number): GlasshandError {
    return this.mistake(offset, `this is nested more than ${limits.nesting} deep, or repeats too much`, 'too_large');
  }
}

export function mistakeAt(path: string, line: number, problem: string, code: ErrorCode): GlasshandError {
  return new GlasshandError(code, `${path}, line ${line}: ${problem}`, {
    hint: 'Mend that line. Nothing has run.',
    line,
  });
}

export class Field {
  constructor(
    private readonly file: YamlFile,
    private readonly node: unknown,
    readonly name: string,
    private readonly offset: number,
    private readonly depth: number,
  ) {}

  get line(): number {
    return this.file.lineAt(this.offset);
  }

  /** Nothing is written there, not even `""`. */
  get isBlank(): boolean {
    return !this.node || (isScalar(this.node) && this.node.type === 'PLAIN' && !this.node.source);
  }

  refuse(problem: string, code?: ErrorCode): never {
    throw this.file.mistake(this.offset, problem, code);
  }

  text(): string {
    if (this.isBlank)
      this.refuse(`${this.name} has no value; for an empty text write "", and put one with # in quotes`);
    if (!isScalar(this.node)) this.refuse(`${this.name} has to be a text; put one with a colon or a bracket in quotes`);
    return this.file.expand(String(this.node.value), this);
  }

  number(least: number, most: number): number {
    const text = this.text();
    const number = text.trim() === '' ? NaN : Number(text);
    if (number >= least && number <= most) return number;
    return this.refuse(`${this.name} has to be a number from ${least} to ${most}`);
  }

  boolean(): boolean {
    const word = this.text().toLowerCase();
    if (!/^(true|yes|false|no)$/.test(word)) this.refuse(`${this.name} has to be true or false`);
    return word === 'true' || word === 'yes';
  }

  list(): Field[] {
    if (!isSeq(this.node)) this.refuse(`${this.name} has to be a list`);
    return this.node.items.map((item) =>
      this.file.field(
        item,
        `an item of ${this.name}`,
        (item as Node | null)?.range?.[0] ?? this.offset,
        this.depth + 1,
      ),
    );
  }

  /** A list, of which one item may stand alone. */
  oneOrMore(): Field[] {
    const items = isSeq(this.node) ? this.list() : [this];
    return items.length > 0 ? items : this.refuse(`${this.name} is an empty list`);
  }

  /** With `known`, any other key is a mistake. */
  map(known?: readonly string[]): Map<string, Field> {
    const fields = new Map<string, Field>();
    if (this.isBlank) return fields;
    if (!isMap(this.node)) this.refuse(`${this.name} has to be keys with values, each as "key: value"`);
    for (const { key, value } of this.node.items) {
      const name = isScalar(key) ? String(key.value) : this.refuse(`${this.name} has a key that is no text`);
      const field = this.file.field(value, shorten(name, 60), (key as Node).range?.[0] ?? this.offset, this.depth + 1);
      if (fields.has(name)) field.refuse(`${quote(field.name)} is there twice`);
      if (known && !known.includes(name)) field.refuse(unknownWord('key', name, known));
      fields.set(name, field);
    }
    return fields;
  }

  /** As a tool's argument, whose reader takes `"3"` for 3. */
  plain(): unknown {
    if (isSeq(this.node)) return this.list().map((item) => item.plain());
    if (isMap(this.node)) return Object.fromEntries([...this.map()].map(([key, field]) => [key, field.plain()]));
    return this.text();
  }
}

export function unknownWord(kind: string, word: string, known: readonly string[]): string {
  const meant = nearest(word, known);
  const advice = meant
    ? `did you mean ${meant}?`
    : known.length > 0
      ? `there are ${known.join(', ')}`
      : 'there is none';
  return `there is no ${kind} ${quote(shorten(word, 60))}; ${advice}`;
}
