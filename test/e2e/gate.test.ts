import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { automation, bin, connect, type Agent } from '../support/client.js';
import { levels, sampleArguments } from '../support/contract-tools.js';
import { endGroup, startDisplay, type Display } from '../support/display.js';
import { pixelsOf } from '../support/pictures.js';
import { openProbe, type Probe } from '../support/probe.js';

let display: Display;
let probe: Probe;
let spot: { x: number; y: number };
let opened: { close(): Promise<void> }[] = [];

async function agentWith(flags: string[], options = {}): Promise<Agent> {
  const agent = await connect({ env: display.env, flags, ...options });
  opened.push(agent);
  return agent;
}

async function secondProbe(title: string) {
  const other = await openProbe(display, { title, colour: 'abcdef' });
  opened.push(other);
  await expect.poll(() => display.run('xdotool', 'getactivewindow', 'getwindowname')).toBe(`${title}\n`);
  await display.run('xdotool', 'getactivewindow', 'windowmove', '--sync', '1000', '100');
  return other;
}

const userFocuses = (title: string) =>
  display.run('xdotool', 'search', '--onlyvisible', '--name', `^${title}$`, 'windowactivate', '--sync');
/** Once the probe has reported a key of the user's, it has reported all that came before. */
async function drainProbe() {
  const seen = probe.events.length;
  await display.run('xdotool', 'key', 'F8');
  await expect.poll(() => probe.events.slice(seen)).toContainEqual(expect.objectContaining({ key: 'F8', down: false }));
}
const inputOf = (each: Probe) => each.events.filter(({ event }) => ['key', 'button', 'scroll'].includes(event));

beforeAll(async () => {
  display = await startDisplay();
  // A key of xdotool's would repeat if the machine stalled before its release.
  await display.run('xset', 'r', 'off');
  probe = await openProbe(display);
  await display.run(
    'xdotool',
    'search',
    '--sync',
    '--onlyvisible',
    '--name',
    '^probe$',
    'windowmove',
    '--sync',
    '100',
    '100',
  );
  spot = { x: 200, y: 200 };
});
beforeEach(async () => {
  await userFocuses('probe');
  await drainProbe();
  await probe.reset();
});
afterEach(async () => {
  await Promise.all(opened.map((each) => each.close()));
  opened = [];
});
afterAll(() => display.stop());

describe('every tool in every mode', () => {
  test.each([
    ['readonly', ['--mode', 'readonly', '--armed'], { write: 'mode_forbids', control: 'mode_forbids' }],
    ['standard', ['--armed'], { control: 'mode_forbids' }],
    ['automation, disarmed', ['--mode', 'automation'], { control: 'not_armed' }],
  ])('%s', async (_, flags, refused) => {
    const agent = await agentWith(flags);
    const { tools } = await agent.client.listTools();
    expect(tools.map(({ name }) => name).sort()).toEqual(
      [...Object.values(levels).flat(), 'run_steps', 'run_flow'].sort(),
    );
    const pointer = await display.run('xdotool', 'getmouselocation');

    for (const [level, names] of Object.entries(levels)) {
      for (const name of names) {
        const { inputSchema, annotations } = tools.find((tool) => tool.name === name)!;
        expect(annotations?.readOnlyHint, name).toBe(level === 'read');
        const args = {
          ...sampleArguments(inputSchema),
          ...('timeoutMs' in (inputSchema.properties ?? {}) && { timeoutMs: 0 }),
        };
        const { error } = await agent.attempt(name, args);
        if (!refused[level]) expect(['mode_forbids', 'not_armed', 'internal'], name).not.toContain(error?.code);
        else {
          expect(error, name).toMatchObject({ code: refused[level], hint: expect.stringContaining('user') });
          const asStep = await agent.refusal('run_steps', { steps: [{ tool: name, args }] });
          expect(asStep.code, name).toBe(refused[level]);
        }
      }
    }
    await probe.command('clear');
    expect(inputOf(probe)).toEqual([]);
    expect(await display.run('xdotool', 'getmouselocation')).toBe(pointer);
    expect(await agent.call('get_presence_state')).toMatchObject({ canAct: false, blockedBy: refused.control });
  });
});

describe('the master switch', () => {
  test('a person arms and disarms every process, and arming runs out', async () => {
    const agent = await agentWith(['--mode', 'automation', '--presence-idle', '0']);
    expect((await agent.cli('arm')).stdout).toMatch(/^Armed until/);
    await agent.call('type_text', { text: 'a' });
    expect((await agent.cli('disarm')).stdout).toMatch(/^Disarmed/);
    expect((await agent.refusal('type_text', { text: 'b' })).code).toBe('not_armed');
    await agent.cli('arm', '--for', '1s');
    await expect.poll(async () => (await agent.call('get_presence_state')).armed).toBe(false);
    await expect.poll(probe.text).toBe('a');
  });

  test('after the stop key, --armed is ignored until someone arms', async () => {
    const first = await agentWith(automation);
    await first.call('type_text', { text: 'a' });
    await display.run('xdotool', 'key', 'ctrl+alt+shift+Escape');
    await expect.poll(async () => (await first.cli('status')).stdout).toMatch(/stop key/);
    const restarted = await agentWith(automation, { env: { ...display.env, GLASSHAND_HOME: first.home } });
    expect((await restarted.refusal('type_text', { text: 'b' })).code).toBe('not_armed');
    await first.cli('arm');
    await restarted.call('type_text', { text: 'c' });
    await expect.poll(probe.text).toBe('ac');
  });

  test('disarm works with a broken setting, and an agent cannot launch glasshand', async () => {
    const agent = await agentWith(automation);
    for (const [app, ...args] of [
      ['glasshand', 'arm'],
      [process.execPath, bin, 'arm'],
      ['sh', '-c', 'npx glasshand arm'],
    ]) {
      expect((await agent.refusal('launch_app', { app, args })).code).toBe('app_denied');
    }
    await agent.cli('disarm', '--presence-idle', 'soon');
    expect((await agent.refusal('click', spot)).code).toBe('not_armed');
  });
});

describe('a running action stops, with nothing left down', () => {
  const actions = {
    // Tabs keep it from being pasted in one piece.
    type_text: { args: { text: 'Abc Def\t'.repeat(12_000) }, begun: () => probe.text().length > 20 },
    drag: {
      args: { x: 150, y: 200, toX: 600, toY: 220, durationMs: 30_000, modifiers: ['shift'] },
      begun: () => probe.held().includes('left'),
    },
  };
  const stops = {
    "another program's key": { code: 'user_active', stop: () => display.run('xdotool', 'key', 'F9') },
    "another program's pointer move": {
      code: 'user_active',
      stop: () => display.run('xdotool', 'mousemove_relative', '0', '40'),
    },
    'a pointer warp': { code: 'user_active', stop: () => display.run('xdotool', 'mousemove', '300', '333') },
    disarm: { code: 'not_armed', stop: (agent: Agent) => agent.cli('disarm') },
    'the stop key': {
      code: /not_armed|user_active/,
      stop: () => display.run('xdotool', 'key', 'ctrl+alt+shift+Escape'),
    },
  };

  test.each(Object.keys(actions).flatMap((tool) => Object.keys(stops).map((cause) => [tool, cause])))(
    '%s, by %s',
    async (tool, cause) => {
      await display.run('xdotool', 'mousemove', '900', '900');
      const agent = await agentWith(automation);
      const running = agent.refusal(tool, actions[tool].args);
      await expect.poll(actions[tool].begun).toBe(true);
      await stops[cause].stop(agent);
      const error = await running;
      expect(error.code).toMatch(stops[cause].code);
      expect(error.delivered).toBeGreaterThanOrEqual(0);
      await expect.poll(probe.held).toEqual([]);
      // The stop key's own modifiers change what our last keys mean.
      if (cause === 'the stop key')
        await expect.poll(async () => (await agent.call('get_presence_state')).armed).toBe(false);
      else if (tool === 'type_text')
        await expect.poll(probe.text).toBe(actions.type_text.args.text.slice(0, error.delivered));
    },
  );

  test.each(Object.keys(actions))('%s, by a cancellation', async (tool) => {
    const agent = await agentWith(automation);
    const cancel = new AbortController();
    const running = agent.attempt(tool, actions[tool].args, { signal: cancel.signal });
    await expect.poll(actions[tool].begun).toBe(true);
    cancel.abort();
    await expect(running).rejects.toThrow();
    await expect.poll(() => readFileSync(join(agent.home, 'audit.jsonl'), 'utf8')).toContain('"cancelled"');
    await expect.poll(probe.held).toEqual([]);
  });
});

describe('yielding to the user', () => {
  const patient = (idle: number, wait: number) => [
    '--mode',
    'automation',
    '--armed',
    '--presence-idle',
    `${idle}`,
    '--presence-wait',
    `${wait}`,
  ];

  test('a call fails while the user is active, and reading goes on', async () => {
    const agent = await agentWith(patient(600_000, 100));
    await display.run('xdotool', 'mousemove_relative', '3', '3');
    const error = await agent.refusal('type_text', { text: 'x' });
    expect(error).toMatchObject({ code: 'user_active', retryAfterMs: expect.any(Number) });
    expect(error.retryAfterMs).toBeGreaterThan(500_000);
    expect(await agent.call('get_presence_state')).toMatchObject({
      canAct: false,
      blockedBy: 'user_active',
      userActive: true,
    });
    expect((await agent.call('screenshot_fullscreen')).id).toBe(1);
    expect(inputOf(probe)).toEqual([]);
  });

  test('a call waits for quiet', async () => {
    const agent = await agentWith(patient(1000, 20_000));
    await display.run('xdotool', 'key', 'u');
    await agent.call('type_text', { text: 'a' });
    await expect.poll(probe.text).toBe('ua');
    const times = probe
      .received('key')
      .filter(({ down }) => down)
      .map(({ time }) => time);
    expect(times).toHaveLength(2);
    expect((await agent.call('get_presence_state')).idleMs).toBeGreaterThanOrEqual(1000);
  });

  test('four servers type at once: none takes another for the user, and no text is interleaved', async () => {
    const agents = await Promise.all([0, 1, 2, 3].map(() => agentWith(patient(1000, 0))));
    await expect.poll(async () => (await agents[0].call('get_presence_state')).userActive).toBe(false);
    const words = ['a'.repeat(40), '你'.repeat(40), 'C'.repeat(40), 'é'.repeat(40)];
    await Promise.all(
      agents.map(async (agent, index) => {
        for (let round = 0; round < 3; round++) {
          await agent.call('type_text', { text: `${words[index]}\n`, observe: 'none' });
          await agent.call('mouse_move', { x: 200 + index, y: 200 + round, observe: 'none' });
          expect((await agent.call('get_presence_state')).userActive).toBe(false);
        }
      }),
    );
    await expect.poll(() => probe.text().trim().split('\n').sort()).toEqual([...words, ...words, ...words].sort());
  });
});

describe('the wrong window', () => {
  test('keys that name no window are refused once the user has moved focus', async () => {
    const other = await secondProbe('chat');
    const agent = await agentWith(automation);
    await agent.call('type_text', { text: 'a', title: 'probe' });
    await userFocuses('chat');
    for (const [tool, args] of [
      ['type_text', { text: 'b' }],
      ['press_key', { key: 'Enter' }],
    ] as const) {
      const error = await agent.refusal(tool, args);
      expect(error).toMatchObject({ code: 'focus_changed', expected: { title: 'probe' }, active: { title: 'chat' } });
      expect(error.expected.active).toBe(false);
    }
    // An action that picks no window does not make the user's ours.
    await agent.call('clipboard_set', { text: 'b' });
    await agent.call('mouse_move', { ...spot, observe: 'none' });
    expect((await agent.refusal('press_key', { key: 'ctrl+v' })).code).toBe('focus_changed');
    await agent.call('type_text', { text: 'c', title: 'probe' });
    await expect.poll(probe.text).toBe('ac');
    expect(inputOf(other)).toEqual([]);
  });

  test('a call that names no window does not follow the user to another while it waits', async () => {
    await secondProbe('chat');
    const agent = await agentWith([...automation, '--presence-idle', '2500', '--presence-wait', '40000']);
    await agent.call('get_presence_state');
    await userFocuses('probe');
    // The user counts as active for as long as a modifier is down.
    await display.run('xdotool', 'keydown', 'Shift_L');
    opened.push({ close: async () => void (await display.run('xdotool', 'keyup', 'Shift_L')) });
    // Progress shows that the calls have long arrived.
    const waiting = new Set<string>();
    const attempts = Object.entries({ type_text: { text: 'x' }, window_control: { action: 'restore' } }).map(
      ([tool, args]) => agent.attempt(tool, args, { onprogress: ({ progress }) => progress > 1 && waiting.add(tool) }),
    );
    await expect.poll(() => waiting.size).toBe(2);
    await userFocuses('chat');
    await display.run('xdotool', 'keyup', 'Shift_L');
    for (const { error } of await Promise.all(attempts))
      expect(error).toMatchObject({ code: 'focus_changed', expected: { title: 'probe' }, active: { title: 'chat' } });
  });

  test('typing stops when another window takes focus', async () => {
    await secondProbe('thief');
    const agent = await agentWith(automation);
    const running = agent.refusal('type_text', { text: 'abc\t'.repeat(20_000), title: 'probe' });
    await expect.poll(() => probe.text().length).toBeGreaterThan(10);
    await userFocuses('thief');
    expect(await running).toMatchObject({ code: 'focus_changed', delivered: expect.any(Number) });
    expect((await agent.refusal('type_text', { text: 'the rest' })).code).toBe('focus_changed');
  });

  test("the client's own windows take no input, unless --allow-client", async () => {
    const command = [
      '/usr/bin/python3',
      join(import.meta.dirname, '../fixtures/chat-client.py'),
      process.execPath,
      bin,
    ];
    const agent = await agentWith(automation, { command });
    const chat = (await agent.call('list_visible_windows')).windows.find(({ title }) => title === 'Chat');
    const middle = { x: chat.rect.x + 50, y: chat.rect.y + 50 };
    expect((await agent.refusal('click', middle)).code).toBe('app_denied');
    expect((await agent.refusal('drag', { ...spot, toX: middle.x, toY: middle.y })).code).toBe('app_denied');
    expect((await agent.refusal('type_text', { text: 'yes', title: 'Chat' })).code).toBe('app_denied');
    expect((await agent.refusal('window_control', { action: 'close', title: 'Chat' })).code).toBe('app_denied');
    await agent.call('type_text', { text: 'fine', title: 'probe' });
    await agent.close();

    const trusted = await agentWith([...automation, '--allow-client'], { command });
    await trusted.call('type_text', { text: 'yes', title: 'Chat' });
    await expect.poll(() => display.run('xdotool', 'getactivewindow', 'getwindowname')).toBe('Chat: yes\n');
  });

  test("glasshand's control page takes no input", async () => {
    const page = await secondProbe('glasshand control - Browser');
    const agent = await agentWith(automation);
    expect((await agent.refusal('click', { x: 1100, y: 200 })).code).toBe('sensitive_focus');
    expect((await agent.refusal('press_key', { key: 'Enter' })).code).toBe('sensitive_focus');
    expect(await agent.call('get_presence_state')).toMatchObject({
      sensitiveFocus: true,
      blockedBy: 'sensitive_focus',
    });
    expect(inputOf(page)).toEqual([]);
  });
});

describe('the app lists', () => {
  test('a denied program is not controlled, launched, read or shown', async () => {
    const { app } = (await (await agentWith([])).call('list_visible_windows')).windows[0];
    const agent = await agentWith([
      ...automation,
      '--allow-app',
      app,
      '--deny-app',
      app.toUpperCase(),
      '--deny-app',
      'xeyes',
      '--image-size',
      'full',
    ]);
    const refused = {
      click: spot,
      type_text: { text: 'a' },
      activate_window: { title: 'probe' },
      launch_app: { app: '/usr/bin/xeyes' },
      screenshot_window: { title: 'probe' },
      screenshot_active_window: {},
      list_ui_elements: {},
      read_window_text: {},
      element_from_point: spot,
    };
    for (const [tool, args] of Object.entries(refused))
      expect((await agent.refusal(tool, args)).code, tool).toBe('app_denied');
    expect((await agent.call('list_visible_windows')).windows).toMatchObject([{ title: '', denied: true }]);
    const { value, picture } = await agent.attempt('screenshot_fullscreen');
    expect(value.title).toBeUndefined();
    for (const source of [picture!, value.path]) expect((await pixelsOf(source)).at(spot.x, spot.y)).toBe('000000');
    expect(inputOf(probe)).toEqual([]);
  });

  test('a dialog that another program shows for a denied one is denied too', async () => {
    const open = async (title: string, command: string, args: string[]) => {
      const child = display.start(command, args);
      opened.push({ close: async () => endGroup(child) });
      return Number(await display.run('xdotool', 'search', '--sync', '--onlyvisible', '--name', `^${title}$`));
    };
    const owner = await open('vault', 'xmessage', ['-title', 'vault', 'locked']);
    const script = join(import.meta.dirname, '../fixtures/foreign-dialog.py');
    const dialog = await open('Open the vault', '/usr/bin/python3', [script, `${owner}`]);
    await display.run('xdotool', 'set_window', '--name', 'Choose a vault', `${dialog}`);
    const question = await open('Open the vault', '/usr/bin/python3', [script, `${dialog}`]);
    const agent = await agentWith([...automation, '--deny-app', 'xmessage']);
    for (const hwnd of [dialog, question]) {
      const listed = async () => (await agent.call('list_visible_windows')).windows.find((each) => each.hwnd === hwnd);
      await expect.poll(listed).toMatchObject({ title: '', denied: true });
      for (const tool of ['screenshot_window', 'screenshot_with_marks', 'read_window_text', 'list_ui_elements'])
        expect((await agent.refusal(tool, { hwnd })).code, tool).toBe('app_denied');
    }
    await agent.call('activate_window', { title: 'probe', observe: 'none' });
    await userFocuses('Open the vault');
    const { error, text } = await agent.attempt('press_key', { key: 'Enter' });
    expect(error).toMatchObject({ code: 'focus_changed', active: { hwnd: question, title: '', denied: true } });
    expect(text).not.toContain('vault');
    expect((await agent.refusal('click', { x: error.active.rect.x + 2, y: error.active.rect.y + 2 })).code).toBe(
      'app_denied',
    );
    expect((await agent.call('screenshot_fullscreen')).title).not.toBe('Open the vault');
  });

  test('with an allow list, other programs may be read and no more', async () => {
    const agent = await agentWith([...automation, '--allow-app', 'mousepad']);
    expect((await agent.refusal('click', spot)).code).toBe('app_denied');
    expect((await agent.refusal('launch_app', { app: 'xeyes' })).code).toBe('app_denied');
    expect((await agent.call('screenshot_window', { title: 'probe' })).title).toBe('probe');
  });
});

test('the audit log has every changing call, refused or not, and no typed text', async () => {
  const agent = await agentWith(automation);
  await agent.call('type_text', { text: 'hunter🙂' });
  await agent.call('press_key', { key: 'Z' });
  await agent.call('press_key', { key: 'Numpad7', observe: 'none' });
  await agent.call('count_shots');
  await agent.refusal('type_text', { txet: 'hunter2' });
  await agent.cli('disarm');
  await agent.refusal('run_steps', { steps: [{ tool: 'press_key', args: { key: 'ctrl+s' } }] });

  const file = join(agent.home, 'audit.jsonl');
  const log = readFileSync(file, 'utf8');
  expect(
    log
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { tool: 'type_text', args: { text: { length: 7 } }, result: 'ok', time: expect.stringMatching(/Z$/) },
    { tool: 'press_key', args: { key: { length: 1 } }, result: 'ok' },
    { tool: 'press_key', args: { key: { length: 1 } }, result: 'ok' },
    { tool: 'type_text', result: 'invalid_argument' },
    { tool: 'press_key', args: { key: 'Control+s' }, result: 'not_armed' },
  ]);
  expect(log).not.toContain('hunter');
  expect(statSync(file).mode & 0o077).toBe(0);
});
