import { statSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { Connection } from '../../src/platform/linux/dbus/connection.js';
import { Consent, type ConsentOptions } from '../../src/platform/wayland/portal/consent.js';
import { startSession } from '../support/wayland.js';

async function startPortal() {
  const session = await startSession('test');
  onTestFinished(session.stop);
  await session.startBus();
  const script = join(import.meta.dirname, '../fixtures/portal.py');
  const child = session.start('/usr/bin/python3', [script], { stdio: ['pipe', 'pipe', 'ignore'] });
  /** The persist mode and the restore token of each request. */
  const requests: unknown[] = [];
  let done = 0;
  let asking = false;
  createInterface(child.stdout!).on('line', (line) => {
    if (line === '"done"') done++;
    else if (line === '"asking"') asking = true;
    else requests.push(JSON.parse(line));
  });
  await expect.poll(() => done).toBe(1);

  async function user(command: 'share' | 'ignore' | 'revoke' | 'cancel' | 'fail') {
    const before = done;
    child.stdin!.write(`${command}\n`);
    await expect.poll(() => done).toBe(before + 1);
  }

  const tokenFile = join(session.folder, 'state/token');
  async function server(options: Partial<ConsentOptions> = {}) {
    const bus = await Connection.toBus(session.env.DBUS_SESSION_BUS_ADDRESS);
    onTestFinished(() => bus.close());
    return { bus, consent: new Consent(bus, { tokenFile, locked: async () => false, ...options }) };
  }
  return { child, requests, user, server, tokenFile, asking: () => asking };
}

test('the restore token is kept from one server to the next, for the user alone', async () => {
  const { server, requests, tokenFile } = await startPortal();
  for (let run = 0; run < 3; run++) {
    const { bus, consent } = await server();
    await Promise.all([consent.get(), consent.get()]);
    bus.close();
  }
  await expect
    .poll(() => requests)
    .toEqual([
      [2, null],
      [2, 'token1'],
      [2, 'token2'],
    ]);
  expect(statSync(tokenFile).mode & 0o077).toBe(0);
});

test('the token does not undo a revocation, but does outlast the lock screen', async () => {
  const { server, requests, user } = await startPortal();
  let locked = false;
  const { consent } = await server({ respiteMs: 1, locked: async () => locked });
  async function end() {
    await user('revoke');
    await expect.poll(() => consent.current).toBeUndefined();
  }
  await consent.get();
  await end();
  await expect(consent.get()).rejects.toMatchObject({ message: 'The user stopped sharing the screen' });
  await expect.poll(() => consent.get()).toBeDefined();
  locked = true;
  await end();
  await expect(consent.get()).rejects.toMatchObject({ message: 'The screen is locked' });
  locked = false;
  await consent.get();
  await expect
    .poll(() => requests)
    .toEqual([
      [2, null],
      [2, null],
      [2, 'token2'],
    ]);
});

test('a question that is not answered holds no call for long, and its late answer counts', async () => {
  const { server, requests, user } = await startPortal();
  const { consent } = await server({ patienceMs: 300 });
  await user('ignore');
  await expect(consent.get()).rejects.toMatchObject({
    code: 'unavailable',
    message: expect.stringContaining('not yet'),
  });
  await user('share');
  await expect.poll(() => consent.get()).toMatchObject({ controls: true });
  await expect.poll(() => requests).toHaveLength(1);
});

test('a portal that dies while it asks is an error, not a wait', async () => {
  const { server, requests, user, child } = await startPortal();
  await user('ignore');
  const asking = (await server()).consent.get().catch((error) => error);
  await expect.poll(() => requests).toHaveLength(1);
  child.kill('SIGKILL');
  expect(await asking).toMatchObject({ code: 'unavailable', message: expect.not.stringContaining('not yet') });
});

test('input that fails closes the session, so that nothing stays down', async () => {
  const { server, requests } = await startPortal();
  const session = await (await server()).consent.get();
  await expect(session.notify('PointerButton', 'iu', 0x110, 0)).rejects.toMatchObject({ code: 'unavailable' });
  await expect.poll(() => requests).toContain('closed');
});

test.for([
  ['cancel', 'The user refused to share the screen'],
  ['fail', 'The remote desktop portal failed at Start'],
] as const)('the answer "%s" is told as what it is', async ([answer, message]) => {
  const { server, user, asking } = await startPortal();
  await user('ignore');
  const outcome = (await server()).consent.get().catch((error) => error);
  await expect.poll(asking).toBe(true);
  await user(answer);
  expect(await outcome).toMatchObject({ code: 'unavailable', message });
});
