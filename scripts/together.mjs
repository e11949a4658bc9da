// Runs the named npm scripts side by side, and fails if any of them does.
import { spawn } from 'node:child_process';
import { once } from 'node:events';

const runs = process.argv.slice(2).map((name) => spawn(`npm run -s ${name}`, { shell: true, stdio: 'inherit' }));
const ends = await Promise.all(runs.map((run) => once(run, 'exit')));
process.exitCode = ends.every(([status]) => status === 0) ? 0 : 1;
