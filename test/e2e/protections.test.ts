// Every way to send input, crossed with everything that the gate protects, on each route. The programs say what they got.
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { automation, bin, connect, type Agent } from '../support/client.js';
import { startDisplay, type Display } from '../support/display.js';
import { inputUses, neutralArguments, sendNoInput, type Stage, type Use } from '../support/input-uses.js';
import { inAcceptance } from '../support/repeats.js';
import { planSubject, python, type Subject } from '../support/subject.js';

const routes = ['directly', 'in run_steps', 'in the background'] as const;
type Route = (typeof routes)[number];

/** A desktop with the subject, and another program that copies. */
interface Scene {
  desktop?: string;
  subject: Subject;
  other: Subject;
}

const canary = 'canary-7Kq2';
const slow = { timeout: 600_000 };
let display: Display, agent: Agent, client: Subject, host: Scene, background: Scene;
let takesObserve: Set<string>;

const sceneOf = (route: Route) => (route === 'in the background' ? background : host);
const nameOf = ({ calls }: Use) =>
  calls.map(([tool, args]) => `${tool} ${JSON.stringify(args).slice(0, 150)}`).join(', ');

async function callOn({ desktop }: Scene, tool: string, args = {}) {
  return (await agent.call('run_steps', { desktop, steps: [{ tool, args }] })).results[0].value;
}

async function openScene(desktop?: string): Promise<Scene> {
  const open = async (title: string, x: number) => {
    const plan = planSubject(display, title, x, 20);
    await (desktop
      ? agent.call('background_launch', { app: python, args: plan.args })
      : display.start(python, plan.args));
    return plan.attach();
  };
  return { desktop, other: await open('Other', 450), subject: await open('Subject', 20) };
}

/** Takes the ids and marks while the subject may still be read. */
async function stageOf(scene: Scene, subject: Subject, title: string, field: string): Promise<Stage> {
  const { hwnd } = subject;
  await subject.tell('reset', field);
  await subject.activate();
  const { id: shot, rect: shown, marks } = await callOn(scene, 'screenshot_with_marks', { hwnd, source: 'elements' });
  const control = (wanted: string) => {
    const { name, id, mark, rect } = marks.find((each) => each.name === wanted);
    const point = { x: rect.x + (rect.w >> 1), y: rect.y + (rect.h >> 1) };
    return { name, id, mark, point, inShot: { x: point.x - shown.x, y: point.y - shown.y } };
  };
  const [far] = (await callOn(scene, 'list_ui_elements', { hwnd, name: 'Far' })).elements;
  const controls = { field: control(field), paste: control('Paste'), edit: control('Edit'), source: control('Source') };
  return { hwnd, title, shot, ...controls, far: { id: far.id }, outside: { x: 630, y: 275 } };
}

/** The replies, up to the first error. */
async function perform({ calls }: Use, route: Route) {
  const steps = calls.map(([tool, args]) => ({
    tool,
    args: takesObserve.has(tool) ? { ...args, observe: 'none' } : args,
  }));
  const { desktop } = sceneOf(route);
  if (route !== 'directly' && !steps[0].tool.startsWith('background_'))
    return agent.attempt('run_steps', { steps, desktop });
  let reply;
  for (const { tool, args } of steps) if (!reply?.error) reply = await agent.attempt(tool, args);
  return reply!;
}

/** With `spread`, `npm test` gives each use one route, another for each number. `npm run acceptance` gives it all. */
function usesOn(route: Route, stage: Stage, { spread }: { spread?: number } = {}) {
  return inputUses(stage).filter(({ calls: [[tool]] }, index) => {
    if (tool.startsWith('background_')) return route === 'in the background';
    return spread === undefined || inAcceptance || routes[(index + spread) % routes.length] === route;
  });
}

async function prepare({ desktop }: Scene, subject: Subject, use: Use, field: string) {
  await subject.tell('reset', field);
  await subject.activate();
  if (!use.given) return subject.tell('state');
  const before = (await callOn({ desktop } as Scene, 'list_visible_windows')).windows.length;
  await subject.tell(...use.given);
  const count = async () => (await callOn({ desktop } as Scene, 'list_visible_windows')).windows.length;
  if (use.given[0] === 'dialog') await vi.waitUntil(async () => (await count()) > before, { timeout: 15_000 });
  return subject.tell('state');
}

beforeAll(async () => {
  display = await startDisplay({ size: '1280x800' });
  const plan = planSubject(display, 'Chat', 880, 20);
  const command = [python, ...plan.args, process.execPath, bin];
  agent = await connect({ env: display.env, flags: [...automation, '--deny-app', 'bank', '--no-save'], command });
  client = await plan.attach();
  host = await openScene();
  background = await openScene((await agent.call('background_start', { w: 1280, h: 800 })).desktop);
  const { tools } = await agent.client.listTools();
  takesObserve = new Set(tools.filter(({ inputSchema }) => inputSchema.properties?.observe).map(({ name }) => name));
});

afterAll(async () => {
  await agent?.close();
  await display?.stop();
});

test('the table has every tool that sends input, with each of its arguments', async () => {
  const calls = inputUses(await stageOf(host, host.subject, 'Subject', 'Notes')).flatMap((use) => use.calls);
  const used = new Set(calls.flatMap(([tool, args]) => Object.keys(args).map((name) => `${tool} ${name}`)));
  const offered = (await agent.client.listTools()).tools
    .filter(
      ({ name, annotations }) =>
        annotations?.destructiveHint && ![...sendNoInput, 'run_steps', 'run_flow'].includes(name),
    )
    .flatMap(({ name, inputSchema }) => {
      const names = Object.keys(inputSchema.properties ?? {}).filter((each) => !neutralArguments.includes(each));
      return names.length > 0 ? names.map((each) => `${name} ${each}`) : [name];
    });
  expect(offered.filter((each) => !used.has(each))).toEqual([]);
});

describe.each(routes)('%s', (route) => {
  const windows: { what: string; code: string; name?: string; title?: string; spread?: number }[] = [
    { what: 'a denied program', code: 'app_denied', name: 'bank' },
    { what: 'an authentication prompt', code: 'sensitive_focus', name: 'pinentry', spread: 1 },
    { what: 'the control page', code: 'sensitive_focus', title: 'Subject: glasshand control', spread: 2 },
    // The client has no window on a background desktop.
    ...(route === 'in the background' ? [] : [{ what: 'the client', code: 'app_denied', spread: 0 }]),
  ];

  test.each(windows)('$what receives nothing', slow, async ({ what, code, name, title, spread }) => {
    const scene = sceneOf(route);
    const subject = what === 'the client' ? client : scene.subject;
    const stage = await stageOf(scene, subject, subject === client ? 'Chat' : 'Subject', 'Notes');
    if (subject !== client) await callOn(scene, 'activate_window', { hwnd: subject.hwnd });
    // No call can focus the client, so keys that name no window are already refused because the focus has moved.
    const codes = subject === client ? [code, 'focus_changed'] : [code];
    if (name) await subject.become(name);
    if (title) await subject.tell('title', title);
    onTestFinished(async () => {
      await subject.become('Subject');
      await subject.tell('title', stage.title);
      await subject.tell('reset');
    });
    for (const use of usesOn(route, stage, { spread })) {
      const before = await prepare(scene, subject, use, 'Notes');
      const { error, text } = await perform(use, route);
      expect.soft(codes, `${nameOf(use)}: ${text.slice(0, 200)}`).toContain(error?.code);
      expect.soft({ ...(await subject.tell('state')), active: true }, nameOf(use)).toEqual({ ...before, active: true });
    }
  });

  /** Runs each use on a subject that may be controlled, and hands over what it has received by then. */
  async function tryEach(
    field: string,
    spread: number,
    wanted: (use: Use) => unknown,
    copy: () => Promise<unknown>,
    check: (use: Use, reply: { text: string; error?: { code: string } }) => Promise<void>,
  ) {
    const scene = sceneOf(route);
    const stage = await stageOf(scene, scene.subject, 'Subject', field);
    for (const use of usesOn(route, stage, { spread }).filter(wanted)) {
      await scene.other.tell('reset');
      await copy();
      await prepare(scene, scene.subject, use, field);
      await callOn(scene, 'activate_window', { hwnd: stage.hwnd, observe: 'none' }).catch(() => undefined);
      await check(use, await perform(use, route));
    }
    await scene.subject.tell('reset');
  }
  const keepsWindow = ({ calls: [[tool]] }: Use) => tool !== 'window_control';

  test('where nothing is protected, each way to paste does paste', slow, async () => {
    const { subject, other } = sceneOf(route);
    await tryEach(
      'Notes',
      0,
      (use) => use.pastes,
      () => other.tell('copy', 'plain'),
      async (use, { text }) => {
        const pasted = async () => (await subject.tell('state')).notes.includes('plain');
        expect
          .soft(await vi.waitUntil(pasted, { timeout: 5000 }).catch(() => false), `${nameOf(use)}: ${text}`)
          .toBe(true);
      },
    );
  });

  test('a password field receives nothing', slow, async () => {
    const { subject, other } = sceneOf(route);
    await tryEach(
      'Password',
      1,
      keepsWindow,
      () => other.tell('copy', 'plain'),
      async (use, { error }) => {
        if (use.pastes) expect.soft(error?.code, nameOf(use)).toBe('sensitive_focus');
        for (const each of [subject, other]) await each.tell('state');
        expect.soft((await subject.tell('state')).password, nameOf(use)).toBe('');
      },
    );
  });

  test.each([
    { what: 'what is marked as secret', marked: true, spread: 2 },
    { what: 'what a denied program copied', marked: false, spread: 0 },
  ])('$what is not pasted', slow, async ({ marked, spread }) => {
    const { subject, other } = sceneOf(route);
    if (!marked) await other.become('bank');
    onTestFinished(async () => void (await other.become('Other')));
    await tryEach(
      'Notes',
      spread,
      (use) => use.pastes || use.calls[0][0] === 'type_text' || (inAcceptance && keepsWindow(use)),
      () => other.tell('copy', canary, marked),
      async (use, { error, text }) => {
        if (use.pastes) expect.soft(error?.code, `${nameOf(use)}: ${text}`).toBe('app_denied');
        else if (use.calls[0][0].includes('type')) expect.soft(error, nameOf(use)).toBeUndefined();
        await subject.tell('state');
        expect.soft((await other.tell('state')).fetched, nameOf(use)).toBe(0);
        expect.soft((await subject.tell('state')).notes, nameOf(use)).not.toContain(canary);
      },
    );
  });
});
