import { readdirSync, readFileSync } from 'node:fs';

export function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export const verdict = (met: boolean) => (met ? 'met' : 'MISSED');

export async function timed(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median of what each contender returns. They take turns, so that a noisy moment hits them all, and warm up first. */
export async function interleaved<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => Promise<number>>,
) {
  const entries = Object.entries(contenders) as [Name, () => Promise<number>][];
  const samples = entries.map((): number[] => []);
  for (let round = -2; round < rounds; round++) {
    for (const [index, [, measure]] of entries.entries()) {
      const sample = await measure();
      if (round >= 0) samples[index].push(sample);
    }
  }
  return Object.fromEntries(entries.map(([name], index) => [name, median(samples[index])])) as Record<Name, number>;
}

/** Prints our figure beside the peers', and its ratio to the best of them. */
export function compareRow(work: string, { ours, ...peers }: Record<string, number>, unit: string, target?: number) {
  const ratio = ours / Math.min(...Object.values(peers));
  const figures = Object.entries({ ours, ...peers }).map(([name, value]) => `${name} ${value.toFixed(1)} ${unit}`);
  const judged = target ? ` (at most ${target}×: ${verdict(ratio <= target)})` : '';
  console.log(`${work}: ${figures.join(', ')}; ${ratio.toFixed(2)}×${judged}`);
}

export function memoryMb(pid: number, kind: 'Rss' | 'Pss') {
  const rollup = readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8');
  return (Number(new RegExp(`^${kind}:\\s+(\\d+)`, 'm').exec(rollup)?.[1] ?? 0) * 1024) / 1e6;
}

/** A process and all its descendants. */
export function family(pid: number): number[] {
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
  );
  return [pid, ...children.flatMap((child) => family(Number(child)))];
}

export function cpuMs(pid: number) {
  const threads = readdirSync(`/proc/${pid}/task`);
  return threads.reduce(
    (sum, task) => sum + parseInt(readFileSync(`/proc/${pid}/task/${task}/schedstat`, 'utf8')) / 1e6,
    0,
  );
}
