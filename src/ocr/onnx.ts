// The graph of an ONNX file, as far as `fuse.ts` edits it.
import { Message } from './protobuf.js';

// The field numbers of onnx.proto.
const model = { graph: 7 };
const graph = { node: 1, initializer: 5 };
const node = { input: 1, output: 2, op: 4, attribute: 5 };
const attribute = { name: 1, integer: 3, tensor: 5, type: 20 };
const tensor = { dims: 1, type: 2, floats: 4, name: 8, raw: 9 };
const [floatTensor, integerAttribute] = [1, 2];

export interface Node {
  op: string;
  inputs: string[];
  outputs: string[];
  attributes: Message[];
}

export interface Tensor {
  dims: number[];
  values: Float32Array;
}

export class Graph {
  /** Each comes after those that it reads. */
  nodes: Node[];
  private readonly file: Message;
  private readonly added = new Map<string, Tensor>();

  constructor(bytes: Buffer) {
    this.file = new Message(bytes);
    this.nodes = this.file
      .messages(model.graph)[0]!
      .messages(graph.node)
      .map((message) => ({
        op: message.strings(node.op)[0]!,
        inputs: message.strings(node.input),
        outputs: message.strings(node.output),
        attributes: message.messages(node.attribute),
      }));
  }

  readersOf({ outputs }: Node): Node[] {
    return this.nodes.filter(({ inputs }) => inputs.includes(outputs[0]!));
  }

  /** `undefined` unless `name` is a constant of floats. */
  constant(name: string | undefined): Tensor | undefined {
    if (name === undefined || this.added.has(name)) return this.added.get(name!);
    const source = this.nodes.find(({ op, outputs }) => op === 'Constant' && outputs[0] === name);
    const stored = source?.attributes[0]!.messages(attribute.tensor)[0];
    if (stored?.integers(tensor.type)[0] !== floatTensor) return undefined;
    const bytes = stored.bytes(tensor.raw)[0] ?? stored.bytes(tensor.floats)[0]!;
    return { dims: stored.integers(tensor.dims), values: new Float32Array(new Uint8Array(bytes).buffer) };
  }

  /** Gives its name. */
  addConstant(constant: Tensor): string {
    const name = `added.${this.added.size}`;
    this.added.set(name, constant);
    return name;
  }

  /** Constants that nothing reads any more are left out. */
  encode(): Buffer {
    const read = new Set(this.nodes.flatMap(({ inputs }) => inputs));
    const nodes = this.nodes
      .filter(({ op, outputs }) => op !== 'Constant' || read.has(outputs[0]!))
      .map(({ op, inputs, outputs, attributes }) =>
        new Message()
          .set(node.input, inputs)
          .set(node.output, outputs)
          .set(node.op, [op])
          .set(node.attribute, attributes),
      );
    const constants = [...this.added]
      .filter(([name]) => read.has(name))
      .map(([name, { dims, values }]) =>
        new Message()
          .set(tensor.dims, dims)
          .set(tensor.type, [floatTensor])
          .set(tensor.name, [name])
          .set(tensor.raw, [Buffer.from(values.buffer)]),
      );
    const body = this.file.messages(model.graph)[0]!;
    body.set(graph.node, nodes).set(graph.initializer, [...body.bytes(graph.initializer), ...constants]);
    return this.file.set(model.graph, [body]).encode();
  }
}

export function integerAttributeOf(name: string, value: number): Message {
  return new Message()
    .set(attribute.name, [name])
    .set(attribute.integer, [value])
    .set(attribute.type, [integerAttribute]);
}
