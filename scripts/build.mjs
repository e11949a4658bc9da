// Bundles `src/` into `dist/`. With --types, also writes the library's declarations.
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { build } from 'esbuild';
import { compiledKernels } from './kernels.mjs';

const root = join(import.meta.dirname, '..');

export default async function bundle() {
  const { dependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const sideProcesses = readdirSync(join(root, 'src/processes')).map((file) => `src/processes/${file}`);
  const entries = ['src/cli/glasshand.ts', 'src/index.ts', 'src/mcp/write-listing.ts', ...sideProcesses];
  rmSync(join(root, 'dist'), { recursive: true, force: true });
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: entries.map((path) => ({ in: path, out: parse(path).name })),
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    // Each `import()` becomes a file of its own, so heavy parts load when first used.
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    // Some packages name as `main` a UMD build, whose imports a bundler cannot follow.
    mainFields: ['module', 'main'],
    // Packages with native code or models are `dependencies`; all others are bundled.
    external: Object.keys(dependencies),
    banner: {
      js: "import { createRequire as __require_from } from 'node:module'; const require = __require_from(import.meta.url);",
    },
    alias: { '@modelcontextprotocol/server/_shims': './scripts/sdk-shims.mjs' },
    // Less to parse and to keep in memory. Names stay, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    metafile: true,
    logLevel: 'warning',
  });
  writeListing();
  const page = await bundlePage();
  cpSync(compiledKernels(), join(root, 'dist/kernels.wasm'));
  chmodSync(join(root, 'dist/glasshand.js'), 0o755);
  writeLicences(Object.keys({ ...metafile.inputs, ...page.metafile.inputs }));
}

function writeListing() {
  const script = join(root, 'dist/write-listing.js');
  writeFileSync(join(root, 'dist/tools.json'), execFileSync(process.execPath, [script]));
  rmSync(script);
}

/** The control page. noVNC becomes a file of its own, which loads with the first live view. */
function bundlePage() {
  const filter = (path) => !/\.(ts|json)$/.test(path);
  cpSync(join(root, 'src/ui/page'), join(root, 'dist/page'), { recursive: true, filter });
  return build({
    absWorkingDir: root,
    entryPoints: ['src/ui/page/main.ts'],
    outdir: 'dist/page',
    bundle: true,
    splitting: true,
    format: 'esm',
    target: 'es2023',
    charset: 'utf8',
    metafile: true,
    logLevel: 'warning',
  });
}

/** The bundle holds copies of other packages, so it has to carry their licences. */
function writeLicences(inputs) {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const read = (file) => readFileSync(join(root, folder, file), 'utf8');
    const licence = readdirSync(join(root, folder)).find((file) => /^licen[cs]e/i.test(file));
    return `=== ${JSON.parse(read('package.json')).name} ===\n\n${read(licence)}`;
  });
  writeFileSync(join(root, 'dist/bundled-licences.txt'), notices.join('\n\n'));
}

/** Writes the declarations, and keeps those that the library's own refer to. */
function writeTypes() {
  const flags =
    '--noEmit false --incremental false --tsBuildInfoFile null --noCheck --emitDeclarationOnly --outDir dist/types';
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', ...flags.split(' ')], {
    cwd: root,
    stdio: 'inherit',
  });
  const types = join(root, 'dist/types');
  const needed = new Set([join(types, 'index.d.ts')]);
  for (const file of needed) {
    for (const [, path] of readFileSync(file, 'utf8').matchAll(/['"](\.\.?\/[^'"]+)\.js['"]/g)) {
      needed.add(join(dirname(file), `${path}.d.ts`));
    }
  }
  for (const file of readdirSync(types, { recursive: true })) {
    if (file.endsWith('.d.ts') && !needed.has(join(types, file))) rmSync(join(types, file));
  }
}

if (process.argv[1] === import.meta.filename) {
  await bundle();
  if (process.argv.includes('--types')) writeTypes();
}
