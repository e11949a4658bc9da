// No process of its own: the entry point of the Windows back end's worker threads.
import { workerData } from 'node:worker_threads';
import { serveThread } from '../platform/windows/threads/thread-loop.js';
import type { ThreadData } from '../platform/windows/threads/thread.js';

const roles = {
  main: () => import('../platform/windows/threads/main.js'),
  hooks: () => import('../platform/windows/threads/hooks.js'),
  program: () => import('../platform/windows/threads/program-worker.js'),
  clipboard: () => import('../platform/windows/threads/clipboard.js'),
  pins: () => import('../platform/windows/threads/pins.js'),
};

const data = workerData as ThreadData;
await serveThread<object>(data, (await roles[data.role]()).serve);
