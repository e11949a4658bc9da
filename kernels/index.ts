// The loops that touch every pixel of a screenshot, in AssemblyScript, for WebAssembly's SIMD. The build compiles them
// to dist/kernels.wasm, and src/image/kernels.ts calls them. They allocate nothing: the caller lays out the memory,
// and leaves 64 spare bytes after each part, because a vector may be read or written past its end.
export { adler32 } from './adler32';
export { deflate } from './deflate';
export { findEdges } from './edges';
export { bgrxToRgb, filterRows } from './rows';
export { blendColumns, blendRows } from './shrink';

/** Where the caller's part of the memory starts. */
export function firstFreeByte(): usize {
  return __heap_base;
}
