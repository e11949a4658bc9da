import { readdirSync, readFileSync } from 'node:fs';

/** The running reader processes that `parent` started. */
export function readersOf(parent: number, kind: 'live' | 'background') {
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => {
      try {
        const isReader = readFileSync(`/proc/${pid}/cmdline`, 'utf8').endsWith(`ocr-worker.js\0${kind}\0`);
        return isReader && statOf(pid).parent === parent;
      } catch {
        return false;
      }
    });
}

export function statOf(pid: number) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)!.split(' ').map(Number);
  return { parent: fields[1], cpuMs: 10 * (fields[11] + fields[12]), nice: fields[16] };
}
