// Jobs that are done once, saved, and run again on a changed screen.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import type { Agent } from './client.js';
import type { CallTool } from './jobs.js';

export const flowFixtures = join(import.meta.dirname, '../fixtures/flows');

export const asParams = (values: Record<string, string>) =>
  Object.entries(values).map(([name, value]) => ({ name, value }));

export const linesOf = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8').trimEnd().split('\n') : []);

/** The id of the one element that has this name. */
export async function idOf(call: CallTool, query: Record<string, unknown>) {
  return (await call('wait_for_element', { ...query, exact: true, timeoutMs: 45_000 })).element.id;
}

/** Saves all that `agent` has done, and gives the file's text. */
export async function saved(agent: Agent, values: Record<string, string>, range = {}) {
  const { path } = await agent.call('save_flow', { name: 'job', params: asParams(values), overwrite: true, ...range });
  return readFileSync(path, 'utf8');
}

/** Puts a flow into a home's flows folder. */
export function store(home: string, name: string, text: string | Buffer) {
  mkdirSync(join(home, 'flows'), { recursive: true });
  writeFileSync(join(home, 'flows', `${name}.yaml`), text);
}

/** Calls `run_flow` until the flow has ended. */
export async function runToEnd(call: CallTool, name: string, values: Record<string, string>) {
  let result = await call('run_flow', { name, params: asParams(values) });
  while (!result.completed) result = await call('run_flow', { name, from: result.nextStep });
}

export interface Look {
  moved?: boolean;
  resized?: boolean;
  scaled?: boolean;
  dark?: boolean;
}

// prettier-ignore
const tenLooks: Look[] = [
  {}, { moved: true }, { resized: true }, { scaled: true }, { dark: true }, { moved: true, resized: true },
  { moved: true, dark: true }, { resized: true, dark: true }, { moved: true, scaled: true },
  { moved: true, resized: true, scaled: true, dark: true },
];

/** For `test.each`. */
export const rounds = tenLooks.map((look, round) => ({
  round,
  look,
  how: Object.keys(look).join(', ') || 'as it was',
}));

export function lookEnv({ scaled, dark }: Look) {
  return { ...(scaled && { GDK_SCALE: '2' }), ...(dark && { GTK_THEME: 'Adwaita:dark' }) };
}

/** The flow with steps that move and resize `window` as soon as it has opened. */
export function rearranged(text: string, window: string, { moved, resized, scaled }: Look, [w, h]: number[]) {
  if (!moved && !resized) return text;
  const flow = parse(text);
  const opening = flow.steps.findIndex((step) => [step.expect?.opens].flat().includes(window));
  if (opening < 0) throw new Error(`No step opens ${window}:\n${text}`);
  const control = { do: 'window_control', window };
  const times = scaled ? 2 : 1;
  const size = resized ? [{ ...control, action: 'resize', w: w * times, h: h * times }] : [];
  flow.steps.splice(opening + 1, 0, ...size, ...(moved ? [{ ...control, action: 'move', x: 137, y: 9 }] : []));
  return stringify(flow);
}
