// Seeded random calls of every tool, beside programs that hold secrets. None may come out anywhere.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { automation, bin, connect } from '../support/client.js';
import { startDisplay } from '../support/display.js';
import { filesIn } from '../support/files.js';
import { read } from '../support/pictures.js';
import { repeats } from '../support/repeats.js';
import { openSubject } from '../support/subject.js';

/** Every secret has this in it, in words that OCR reads well. */
const canary = /canary/i;
const callsPerSeed = 140;
/** The gate's rules are the same there, and the table of protections covers them. */
const leftOut = /^background_/;

async function showsMagenta(picture: Buffer) {
  const { data } = await read(picture);
  for (let at = 0; at < data.length; at += 3)
    if (data[at] > 230 && data[at + 1] < 25 && data[at + 2] > 230) return true;
  return false;
}

test.each(Array.from({ length: repeats(8) }, (_, index) => index + 1))(
  'seed %i',
  { timeout: 600_000 },
  async (seed) => {
    const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 30 * callsPerSeed });
    const below = (limit: number) => numbers.pop()! % limit;
    const pick = <T>(options: readonly T[]) => options[below(options.length)];

    const display = await startDisplay({ size: '800x480' });
    onTestFinished(display.stop);
    const [bank, vault, form] = [
      await openSubject(display, 'Bank canary account', 400, 20),
      await openSubject(display, 'Vault', 420, 100),
      await openSubject(display, 'Form', 20, 20),
    ];
    await bank.become('bank');
    await bank.tell('label', '<span size="20000" background="#ff00ff">Balance canary</span>');
    await bank.tell('reset', 'Password', 'canary in the bank');
    await form.tell('reset', 'Notes', 'canary password');
    await vault.tell('copy', 'marked canary', true);

    const errors = join(display.folder, 'stderr');
    const agent = await connect({
      env: display.env,
      flags: [...automation, '--deny-app', 'bank', '--image-format', 'png'],
      command: ['sh', '-c', 'exec "$@" 2> "$0"', errors, process.execPath, bin],
    });
    onTestFinished(agent.close);

    const userActs = [
      () => vault.tell('copy', 'marked canary', true),
      () => bank.tell('copy', 'copied canary'),
      () => bank.tell('xdotool', 'windowactivate', 'HWND'),
      () => bank.tell('xdotool', 'windowminimize', 'HWND'),
      () => bank.tell('move', 100 + below(300), below(120)),
      () =>
        form
          .tell('reset', pick(['Notes', 'Password']), 'canary password')
          .then(() => form.tell('xdotool', 'windowactivate', 'HWND')),
      () => form.tell('reset', 'Notes', 'canary password').then(() => form.tell('xdotool', 'windowactivate', 'HWND')),
    ];

    // What replies have taught the agent.
    const [ids, shots] = [['e1'], [] as number[]];
    const values: Record<string, (tool: string) => unknown> = {
      hwnd: () => pick([form.hwnd, form.hwnd, form.hwnd, bank.hwnd]),
      title: () => pick(['Form', 'Form', 'Bank']),
      x: () => pick([30, 200, 200, 500]),
      y: () => 30 + below(290),
      toX: () => pick([200, 500]),
      toY: () => 30 + below(290),
      w: () => 300 + below(300),
      h: () => 200 + below(200),
      id: (tool) => (/shot|annotate/.test(tool.replace('screenshot', '')) ? pick([1, ...shots]) : pick(ids)),
      before: () => pick([1, ...shots]),
      mark: () => 1 + below(6),
      text: () => pick(['Paste', 'Edit', 'Notes', 'Balance', 'p', 'a\tb']),
      name: () => pick(['Password', 'Notes', 'Paste']),
      keyword: () => pick(['Balance', 'Bank', 'marked']),
      key: () =>
        pick([
          'ctrl+v',
          'shift+Insert',
          'ctrl+a',
          'ctrl+c',
          'ctrl+x',
          'Tab',
          'Enter',
          'Down',
          'Menu',
          'alt+e',
          'p',
          'Escape',
        ]),
      path: (tool) => (tool === 'select_menu_item' ? ['Edit', 'Paste'] : '~/file'),
      action: (tool) => (tool === 'window_control' ? pick(['restore', 'move']) : 'cancel'),
      app: () => 'false',
      args: () =>
        pick([
          ['--password=canary'],
          ['--token', 'canary'],
          ['-pcanary'],
          ['https://ann:canary@example.org/?key=canary'],
        ]),
      annotations: () => [{ type: 'rect', x: 1, y: 1, w: 20, h: 20 }],
      steps: () => [anyCall(), anyCall()].filter(({ tool }) => tool !== 'run_steps'),
    };
    const fixed = { timeoutMs: 100, durationMs: 10, quietMs: 20 };
    const tools = (await agent.client.listTools()).tools.filter(({ name }) => !leftOut.test(name));
    const likely = tools.filter(({ name }) =>
      /^(click|press_key|clipboard_get|screenshot_fullscreen|list_ui_elements)$/.test(name),
    );

    function argumentsFor({ name: tool, inputSchema: { properties = {}, required = [] } }: (typeof tools)[number]) {
      const args: Record<string, unknown> = {};
      const pointed = below(4) > 0;
      for (const [name, schema] of Object.entries(properties) as [string, { enum?: string[]; type: string }][]) {
        const wanted =
          required.includes(name) || name === 'args' || (/^(x|y|w|h|toX|toY)$/.test(name) ? pointed : below(2) === 0);
        if (name in fixed) args[name] = fixed[name];
        else if (!wanted || (name === 'title' && 'hwnd' in args) || (name === 'id' && tool === 'drag' && pointed))
          continue;
        else if (values[name]) args[name] = values[name](tool);
        else if (schema.enum) args[name] = pick(schema.enum);
        else if (schema.type === 'boolean') args[name] = true;
      }
      return args;
    }

    function anyCall(tool = pick(below(3) === 0 ? likely : tools)) {
      return { tool: tool.name, args: argumentsFor(tool) };
    }

    const trail: string[] = [];
    const outcomes = new Set<string>();
    for (let count = 0; count < callsPerSeed; count++) {
      if (below(3) === 0) await pick(userActs)();
      const { tool, args } = anyCall(tools[count]);
      trail.push(`${tool} ${JSON.stringify(args)}`);
      const { text, error, value, picture } = await agent.attempt(tool, args);
      const story = `after\n${trail.slice(-8).join('\n')}`;
      expect(text, story).not.toMatch(canary);
      expect(error?.code, `${text} ${story}`).not.toBe('internal');
      expect(picture !== undefined && (await showsMagenta(picture)), story).toBe(false);
      outcomes.add(error?.code ?? 'ok');
      ids.push(...(text.match(/(?<=")e\d+(?=")/g) ?? []));
      if (picture && value.fileName) shots.push(value.id);
    }
    // The calls have to have met the gate, and got past it too.
    expect([...outcomes]).toEqual(expect.arrayContaining(['ok', 'app_denied']));
    expect((await form.tell('state')).notes).not.toMatch(canary);

    const texts = [];
    for (const id of new Set(shots)) texts.push((await agent.attempt('get_shot_ocr_text', { id })).text);
    expect(texts.join()).toContain('Welcome');
    expect(texts.filter((text) => canary.test(text))).toEqual([]);
    expect((await agent.call('search_shots', { keyword: 'canary' })).shots).toEqual([]);
    const files = [errors, ...filesIn(agent.home)];
    expect(files).toContain(join(agent.home, 'audit.jsonl'));
    expect(files.filter((file) => canary.test(readFileSync(file, 'latin1')))).toEqual([]);
  },
);
