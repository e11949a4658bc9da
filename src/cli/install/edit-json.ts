import { isDeepStrictEqual } from 'node:util';
import { getNodeValue, parseTree, type Node } from 'jsonc-parser';
import { lineAt, parseJsonObject } from '../../base/json-file.js';
import { cannotEdit, lineEndOf, type Assignment, type Editor, type Locator } from './edit.js';

/** jsonc-parser's `modify` reformats the user's neighbouring entries, and of two equal keys edits the one that is not read. */
export const editJson: Editor = (text, assignments, file) => {
  parseJsonObject(text, file);
  const end = lineEndOf(text);
  const withRoot = parseTree(text) ? text : `${text}${/(^|\n)$/.test(text) ? '' : end}{}${end}`;
  // Each goes in at the top of its object, where no comma or comment of the user's has to move.
  return assignments.reduceRight((edited, assignment) => assign(edited, assignment, file), withRoot);
};

export const locateInJson: Locator = (text, path) => {
  const node = path.reduce(valueOf, parseTree(text, [], { allowTrailingComma: true }));
  return node && lineAt(text, node.offset);
};

/** Of two equal keys, a client reads the last. */
function valueOf(object: Node | undefined, key: string): Node | undefined {
  return object?.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
}

function assign(text: string, { path, value }: Assignment, file: string): string {
  let node = parseTree(text, [], { allowTrailingComma: true })!;
  for (const [depth, key] of path.entries()) {
    if (node.type !== 'object')
      throw cannotEdit(file, lineAt(text, node.offset), `"${path[depth - 1]}" is not an object`);
    const child = valueOf(node, key);
    if (!child) return assign(insert(text, node, key, depth), { path, value }, file);
    node = child;
  }
  if (isDeepStrictEqual(getNodeValue(node), value)) return text;
  const written =
    typeof value === 'string' ? JSON.stringify(value) : `[${value.map((item) => JSON.stringify(item)).join(', ')}]`;
  return text.slice(0, node.offset) + written + text.slice(node.offset + node.length);
}

/** Adds `key` to an object, with an empty object as its value. */
function insert(text: string, object: Node, key: string, depth: number): string {
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const end = lineEndOf(text);
  const at = object.offset + 1;
  const after = object.children?.length ? ',' : text[at] === '}' ? end + unit.repeat(depth) : '';
  return `${text.slice(0, at)}${end}${unit.repeat(depth + 1)}${JSON.stringify(key)}: {}${after}${text.slice(at)}`;
}
