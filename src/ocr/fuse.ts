// As exported, each convolution of the networks is followed by eight steps that each pass over all of its output, and
// that make the runtime change the memory layout twice. They take a fifth of the time. This is the same
// arithmetic in two or three steps, all of a kind that the runtime does in its convolutions' own layout.
import { Graph, integerAttributeOf, type Node } from './onnx.js';

/** `scale * x + shift`, and the nodes that work it out. */
interface Affine {
  scale: number;
  shift: number;
  nodes: Node[];
}

/** A faster ONNX file that gives the same results, up to rounding. */
export function fused(file: Buffer): Buffer {
  const graph = new Graph(file);
  for (const conv of graph.nodes.filter(({ op, inputs }) => op === 'Conv' && inputs.length === 3)) {
    const affine = affineAfter(graph, conv);
    if (!affine) continue;
    foldIntoOutput(graph, conv, affine);
    const channels = graph.constant(conv.inputs[1])!.dims[0]!;
    const swish = fuseHardSwish(graph, conv, channels);
    const after = swish && affineAfter(graph, swish);
    if (!after) continue;
    const readers = graph.readersOf(after.nodes.at(-1)!);
    // Padding is added after the shift, so only a convolution without any can take the shift in.
    if (readers.every((reader) => isPointwise(graph, reader))) {
      for (const reader of readers) foldIntoInput(graph, reader, after);
      absorb(graph, swish, after.nodes);
    } else {
      replace(graph, after.nodes, [perChannel(graph, swish.outputs, after.nodes.at(-1)!.outputs, channels, after)]);
    }
  }
  return graph.encode();
}

function affineAfter(graph: Graph, source: Node): Affine | undefined {
  const step = (from: Node, op: string): { node: Node; by: number } | undefined => {
    const [node, other] = graph.readersOf(from);
    const operand = node?.op === op && !other && graph.constant(node.inputs.find((name) => name !== from.outputs[0]));
    return operand && operand.values.length === 1 ? { node, by: operand.values[0]! } : undefined;
  };
  const times = step(source, 'Mul');
  const plus = times && step(times.node, 'Add');
  return plus && { scale: times.by, shift: plus.by, nodes: [times.node, plus.node] };
}

function foldIntoOutput(graph: Graph, conv: Node, { scale, shift, nodes }: Affine): void {
  const [weights, bias] = [graph.constant(conv.inputs[1])!, graph.constant(conv.inputs[2])!];
  conv.inputs[1] = graph.addConstant({ ...weights, values: weights.values.map((weight) => weight * scale) });
  conv.inputs[2] = graph.addConstant({ ...bias, values: bias.values.map((value) => value * scale + shift) });
  absorb(graph, conv, nodes);
}

function foldIntoInput(graph: Graph, conv: Node, { scale, shift }: Affine): void {
  const [weights, bias] = [graph.constant(conv.inputs[1])!, graph.constant(conv.inputs[2])!];
  const count = weights.dims[1]!;
  const sumOf = (channel: number): number =>
    weights.values.subarray(channel * count, (channel + 1) * count).reduce((sum, weight) => sum + weight, 0);
  conv.inputs[1] = graph.addConstant({ ...weights, values: weights.values.map((weight) => weight * scale) });
  conv.inputs[2] = graph.addConstant({ ...bias, values: bias.values.map((value, at) => value + shift * sumOf(at)) });
}

/** Rewrites `x * clip(x + 3, 0, 6) / 6` after `conv`, and gives the node that then has its result. */
function fuseHardSwish(graph: Graph, conv: Node, channels: number): Node | undefined {
  const nodes: Node[] = [];
  for (const op of ['Add', 'Clip', 'Mul', 'Div']) {
    const next = graph.readersOf(nodes.at(-1) ?? conv).find((reader) => reader.op === op);
    if (!next) return undefined;
    nodes.push(next);
  }
  const [sum, clipped, , result] = nodes.map(({ outputs }) => outputs) as [string[], string[], string[], string[]];
  const product = { op: 'Mul', inputs: [...conv.outputs, ...clipped], outputs: result, attributes: [] };
  replace(graph, nodes, [
    // HardSigmoid is clip(x / 5 + 0.5, 0, 1). The runtime merges it into the convolution before it.
    perChannel(graph, conv.outputs, sum, channels, { scale: 5 / 6, shift: 0 }),
    { op: 'HardSigmoid', inputs: sum, outputs: clipped, attributes: [] },
    product,
  ]);
  return product;
}

function isPointwise(graph: Graph, { op, inputs }: Node): boolean {
  return (
    op === 'Conv' &&
    inputs.length === 3 &&
    graph
      .constant(inputs[1])!
      .dims.slice(2)
      .every((size) => size === 1)
  );
}

/** A scale and a shift, written as a convolution. */
function perChannel(
  graph: Graph,
  inputs: string[],
  outputs: string[],
  channels: number,
  { scale, shift }: Omit<Affine, 'nodes'>,
): Node {
  const filled = (dims: number[], value: number): string =>
    graph.addConstant({ dims, values: new Float32Array(channels).fill(value) });
  return {
    op: 'Conv',
    inputs: [...inputs, filled([channels, 1, 1, 1], scale), filled([channels], shift)],
    outputs,
    attributes: [integerAttributeOf('group', channels)],
  };
}

/** Removes the chain of `nodes` after `source`, which then gives its result. */
function absorb(graph: Graph, source: Node, nodes: Node[]): void {
  source.outputs = nodes.at(-1)!.outputs;
  replace(graph, nodes, []);
}

function replace(graph: Graph, old: Node[], nodes: Node[]): void {
  graph.nodes = graph.nodes.flatMap((node) => (node === old.at(-1) ? nodes : old.includes(node) ? [] : [node]));
}
