// Stopping holds when the clock, the X server or glasshand itself misbehaves.
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { automation, connect, runCli } from '../support/client.js';
import { startDisplay, type Display } from '../support/display.js';

let display: Display;
let env: Record<string, string>;
const move = { x: 5, y: 5, observe: 'none' };
const longDrag = { x: 100, y: 100, toX: 700, toY: 500, modifiers: ['ctrl'], durationMs: 5000, observe: 'none' };

beforeAll(async () => void (display = await startDisplay({ size: '800x600' })));
beforeEach(() => void (env = { ...display.env, GLASSHAND_HOME: mkdtempSync(join(display.folder, 'home-')) }));
afterAll(() => display?.stop());

async function start(flags = automation) {
  const agent = await connect({ env, flags });
  onTestFinished(agent.close);
  return agent;
}

async function held() {
  const states = ['keyboard', 'pointer'].map((device) =>
    display.run('xinput', 'query-state', `Virtual core XTEST ${device}`),
  );
  return (await Promise.all(states)).join().match(/=down/g)?.length ?? 0;
}

const status = async () => JSON.parse((await runCli(['status', '--json'], env)).stdout);
const withClockOff = (ms: number) => ({
  ...env,
  NODE_OPTIONS: `--import=data:text/javascript,Date.now=(now=>()=>now()+${ms})(Date.now)`,
});

test('disarm beats --armed after the clock was set back', async () => {
  const agent = await start();
  await agent.call('mouse_move', move);
  await runCli(['disarm'], withClockOff(-7_200_000));
  expect((await agent.refusal('mouse_move', move)).code).toBe('not_armed');
});

test('--armed holds after a disarm that seems to lie in the future', async () => {
  await runCli(['disarm'], withClockOff(7_200_000));
  await (await start()).call('mouse_move', move);
});

test('arming runs out in time although the clock was set back', async () => {
  await runCli(['arm', '--for', '1s'], withClockOff(7_200_000));
  await expect.poll(status).toMatchObject({ armed: false });
});

test('the stop key is heard once someone has armed, before any server runs', async () => {
  expect((await runCli(['arm'], env)).stdout).toContain('press Control+Alt+Shift+Escape');
  await display.run('xdotool', 'key', 'ctrl+alt+shift+Escape');
  await expect.poll(status).toEqual({ armed: false, stopped: true });
});

test('arm does not promise a stop key that nobody hears', async () => {
  expect((await runCli(['arm', '--desktop', 'virtual'], env)).stdout).toContain('The stop key is not heard here');
});

test('a server that starts armed hears the stop key before its first call', async () => {
  const agent = await start();
  const pressed = () => display.run('xdotool', 'key', 'ctrl+alt+shift+Escape').then(status);
  await expect.poll(pressed).toMatchObject({ stopped: true });
  expect((await agent.refusal('mouse_move', move)).code).toBe('not_armed');
});

test('a switch that a full disk has emptied is not blamed on the stop key', async () => {
  writeFileSync(join(env.GLASSHAND_HOME, 'switch.json'), '');
  expect((await runCli(['status'], env)).stdout).toMatch(/^Disarmed by an unreadable switch file, as a full disk/);
});

test('a suspended server lets go, is named to the others, and does not go on afterwards', async () => {
  const [suspended, other] = [await start(), await start()];
  const drag = suspended.refusal('drag', longDrag);
  await expect.poll(held).toBe(2);
  process.kill(suspended.pid, 'SIGSTOP');
  try {
    await expect.poll(held).toBe(0);
    expect(await other.refusal('mouse_move', move)).toMatchObject({
      code: 'unavailable',
      message: expect.stringContaining(`(pid ${suspended.pid}) is suspended`),
    });
  } finally {
    process.kill(suspended.pid, 'SIGCONT');
  }
  expect(await drag).toMatchObject({ code: 'cancelled', message: expect.stringContaining('suspended') });
  await other.call('mouse_move', move);
  await suspended.call('drag', { ...longDrag, durationMs: 50 });
});

test('what was down when the X server stalled comes up when it is back, though the server has exited', async () => {
  const agent = await connect({ env });
  const drag = agent.refusal('drag', longDrag);
  await expect.poll(held).toBe(2);
  display.xvfb.kill('SIGSTOP');
  try {
    expect((await drag).code).toBe('unavailable');
    await agent.close();
  } finally {
    display.xvfb.kill('SIGCONT');
  }
  await expect.poll(held).toBe(0);
});
