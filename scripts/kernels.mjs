// Compiles `kernels/` to WebAssembly. That takes seconds and every test run builds, so the result is kept.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cached, run } from './cache.mjs';

const root = join(import.meta.dirname, '..');
const compiler = 'node_modules/assemblyscript';
const flags = ['-O3', '--enable', 'simd', '--runtime', 'stub', '--noAssert', '--use', 'abort='];

/** Gives the path of the compiled module. */
export function compiledKernels() {
  const inputs = [...readdirSync(join(root, 'kernels')).map((name) => `kernels/${name}`), `${compiler}/package.json`];
  const madeFrom = [...flags, ...inputs.map((file) => readFileSync(join(root, file), 'utf8'))].join();
  const folder = cached('kernels', madeFrom, (draft) => {
    const args = [`${compiler}/bin/asc.js`, 'kernels/index.ts', '--outFile', join(draft, 'kernels.wasm'), ...flags];
    run(process.execPath, args, { cwd: root });
  });
  return join(folder, 'kernels.wasm');
}
