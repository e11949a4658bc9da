// The way into `kernels/`, which describes each function. Every address and length is in bytes.
import { readFileSync } from 'node:fs';
import { packageFile } from '../base/folders.js';

interface Kernels {
  memory: { buffer: ArrayBuffer; grow(pages: number): void };
  firstFreeByte(): number;
  bgrxToRgb(from: number, to: number, pixels: number): void;
  filterRows(from: number, to: number, stride: number, rows: number): void;
  deflate(from: number, length: number, line: number, matches: number, to: number): number;
  adler32(start: number, length: number): number;
  findEdges(row: number, width: number, least: number, to: number): number;
  blendRows(from: number, to: number, stride: number, shares: number, count: number): void;
  blendColumns(
    from: number,
    before: number,
    to: number,
    width: number,
    firsts: number,
    shares: number,
    count: number,
  ): void;
}

/** TypeScript declares it only together with the DOM. */
declare const WebAssembly: {
  Module: new (bytes: Buffer) => unknown;
  Instance: new (module: unknown) => { exports: Kernels };
};

export interface Workspace<Part extends string> {
  kernels: Kernels;
  memory: Buffer;
  /** Where each part starts. */
  at: Record<Part, number>;
}

/** How much of a picture to work on at a time. It stays in the processor's cache, and the memory never shrinks. */
export const batchBytes = 256 * 1024;
const [spareBytes, pageBytes] = [64, 65_536];

let loaded: Kernels | undefined;

/** Lays out parts of these sizes in the kernels' one memory. They last until the next call, so not across an `await`. */
export function workspace<Part extends string>(sizes: Record<Part, number>): Workspace<Part> {
  loaded ??= new WebAssembly.Instance(new WebAssembly.Module(readFileSync(packageFile('dist', 'kernels.wasm'))))
    .exports;
  const at = { ...sizes };
  let end = loaded.firstFreeByte();
  for (const part in sizes) {
    at[part] = Math.ceil(end / spareBytes) * spareBytes;
    end = at[part] + sizes[part] + spareBytes;
  }
  const lacking = end - loaded.memory.buffer.byteLength;
  if (lacking > 0) loaded.memory.grow(Math.ceil(lacking / pageBytes));
  return { kernels: loaded, memory: Buffer.from(loaded.memory.buffer), at };
}
