import { Document, isCollection, isMap, isScalar, visit, type Node, type YAMLSeq } from 'yaml';
import { formatVersion, type Flow, type Step } from './flow.js';
import { sayStep } from './say.js';

const heading = ' A glasshand flow. Run it with `glasshand run`, or with the tool run_flow.';

/** The text of a flow's file. `notes` has a remark for some of the steps. */
export function writeFlow({ params, windows, steps }: Flow, notes: Map<Step, string>): string {
  const described = [...windows].map(
    ([name, { title, ...others }]) => [name, { ...others, title: alone(title) }] as const,
  );
  const document = new Document(
    {
      version: formatVersion,
      params: params.size > 0 ? params : undefined,
      windows: windows.size > 0 ? new Map(described) : undefined,
      steps: steps.map(written),
    },
    // `compat` quotes what other parsers would read as something else than text, such as `no`.
    { aliasDuplicateObjects: false, compat: 'yaml-1.1' },
  );
  document.commentBefore = heading;
  visit(document, {
    Collection(_, node, path) {
      // What is inside a step or a window fits on a line, unless it is long or holds a parameter, which would need quotes.
      const text = JSON.stringify(node);
      const depth = path.filter(isCollection).length;
      const isStep = depth === 2 && isMap(node) && node.has('do');
      node.flow = depth >= 2 && !isStep && !text.includes('${') && (text.length < 90 || /^[-\d,[\]]+$/.test(text));
    },
    Pair(_, { key }, path) {
      if (path.length === 2 && isScalar(key) && key.value !== 'version') key.spaceBefore = true;
    },
    Scalar(_, node) {
      // An editor may trim the ends of lines or change how they end, and a text in quotes is safe from that.
      if (typeof node.value === 'string' && /[ \t](\n|$)|^\s|[^\P{C}\n]|[\u2028\u2029]/u.test(node.value))
        node.type = 'QUOTE_DOUBLE';
    },
  });
  for (const [index, node] of (document.get('steps') as YAMLSeq<Node>).items.entries()) {
    const step = steps[index]!;
    // The length of a text is no longer true once someone has edited it, or given a parameter.
    const args = /^(type_|clipboard_set)/.test(step.do) ? { ...step.args, text: undefined } : step.args;
    const said = sayStep({ ...step, args }, windows.get(step.window ?? '')?.app, 'order');
    node.commentBefore = [said, notes.get(step)].flatMap((line) => (line ? ` ${line}` : [])).join('\n');
    node.spaceBefore = index > 0;
  }
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
}

function written({ do: tool, window, target, toWindow, to, through, args, expect, ...others }: Step): object {
  const [from, end] = [target, to].map((each) => each && { ...each, row: alone(each.row), after: alone(each.after) });
  const effects = expect && { ...expect, opens: alone(expect.opens), closes: alone(expect.closes) };
  return { do: tool, window, target: from, toWindow, to: end, through, ...args, expect: effects, ...others };
}

function alone(list: string[] | undefined): string | string[] | undefined {
  return list && list.length > 1 ? list : list?.[0];
}
