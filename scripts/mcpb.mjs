// Builds an MCP bundle for one system: `npm run mcpb -- [linux|win32] [x64|arm64]`. Its packages are inside it.
import { execSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const root = join(import.meta.dirname, '..');
const [os = process.platform, cpu = process.arch] = process.argv.slice(2);
if (!['linux', 'win32'].includes(os) || !['x64', 'arm64'].includes(cpu)) throw new Error(`No bundle for ${os} ${cpu}`);
if (os === 'win32' && cpu === 'arm64') throw new Error('libsql has no build for Windows on Arm. Use the x64 bundle.');
const { name, version, description, license, engines, files } = JSON.parse(readFileSync(join(root, 'package.json')));

const manifest = {
  manifest_version: '0.3',
  name,
  version,
  description,
  long_description: `${description} It needs Node ${engines.node} on PATH, also in a client that brings its own.`,
  license,
  author: { name: 'The glasshand contributors' },
  server: {
    type: 'node',
    entry_point: 'dist/glasshand.js',
    mcp_config: {
      command: 'node',
      args: ['${__dirname}/dist/glasshand.js'],
      env: { GLASSHAND_MODE: '${user_config.mode}' },
    },
  },
  tools_generated: true,
  user_config: {
    mode: {
      type: 'string',
      title: 'Mode',
      description:
        'readonly, standard or automation. Only automation lets the agent click and type, once you have armed it.',
      default: 'standard',
    },
  },
  compatibility: { platforms: [os], runtimes: { node: engines.node } },
};

const folder = mkdtempSync(join(tmpdir(), 'glasshand-mcpb-'));
const run = (command) => execSync(command, { cwd: folder, stdio: ['ignore', 2, 2] });
try {
  for (const file of [...files, 'LICENSE', 'package.json', 'package-lock.json']) {
    cpSync(join(root, file), join(folder, file), { recursive: true });
  }
  writeFileSync(join(folder, 'manifest.json'), JSON.stringify(manifest, null, 2));
  run(`npm ci --omit=dev --ignore-scripts --os=${os} --cpu=${cpu}`);
  // onnxruntime comes with its library for every system.
  const runtimes = join(folder, 'node_modules/onnxruntime-node/bin/napi-v3');
  for (const system of readdirSync(runtimes)) {
    for (const processor of readdirSync(join(runtimes, system))) {
      if (system !== os || processor !== cpu) rmSync(join(runtimes, system, processor), { recursive: true });
    }
  }
  const bundle = resolve(`${name}-${version}-${os}-${cpu}.mcpb`);
  run(`npx --yes @anthropic-ai/mcpb@2.1.2 pack . "${bundle}"`);
  console.log(bundle);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
