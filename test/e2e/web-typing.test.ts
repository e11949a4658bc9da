// Typing into pages whose scripts work on every key. The reply has to be as true as the text.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connect, type Agent } from '../support/client.js';
import { startDisplay, type Display } from '../support/display.js';
import { chromiumFlags, servePage } from '../support/forms.js';

let display: Display;
let agent: Agent;
let server: Awaited<ReturnType<typeof servePage>>;
let latest = { serial: 0, state: {} };

beforeAll(async () => {
  display = await startDisplay();
  agent = await connect({ env: display.env });
  server = await servePage(readFileSync(join(import.meta.dirname, '../fixtures/pages/typing.html'), 'utf8'), (body) => {
    const report = JSON.parse(body);
    if (report.serial > latest.serial) latest = report;
  });
  const args = [...chromiumFlags(display), '--window-size=900,600', `--app=${server.url}`];
  await agent.call('launch_app', { app: 'chromium', args, timeoutMs: 45_000 });
  await agent.call('wait_for_element', { title: 'Typing', name: 'Digit 6', timeoutMs: 50_000 });
});

afterAll(async () => {
  server.close();
  await agent.close();
  await display.stop();
});

const pageHas = (state: object) => expect.poll(() => latest.state).toMatchObject(state);
const enter = (name: string) => agent.call('type_into_element', { name, text: '', observe: 'none' });

test('a code arrives whole in boxes that pass the focus on in a timer', async () => {
  await enter('Digit 1');
  expect(await agent.call('type_text', { text: '481902' })).toMatchObject({ delivered: 6 });
  await pageHas({ digits: '481902' });
});

test('a key that a full box hands on is not doubled, and boxes that hold another code are an error', async () => {
  await enter('Token 1');
  expect(await agent.refusal('type_text', { text: '2759' })).toMatchObject({
    code: 'not_delivered',
    message: expect.stringContaining('"2750"'),
  });
  await pageHas({ token1: '2', token2: '7', token3: '5', token4: '0' });
});

test('a number arrives in order in a mask that moves the caret in a timer', async () => {
  await agent.call('type_into_element', { name: 'Phone', text: '555-0142' });
  await pageHas({ phone: '555-0142' });
});

test('a page that is only slow is waited for', async () => {
  await enter('Slow');
  expect(await agent.call('type_text', { text: 'hi!' })).toMatchObject({ effect: 'confirmed' });
  await pageHas({ slow: 'hi!' });
});

test('where a paste is not taken, the text goes as keys, and the reply says so', async () => {
  expect(await agent.call('type_into_element', { name: 'No paste', text: 'Zoë 你好' })).toMatchObject({
    route: 'input',
    effect: 'confirmed',
    warnings: [expect.stringContaining('did not take a paste')],
  });
  await pageHas({ nopaste: 'Zoë 你好' });
});

test('Enter does not submit text that the field has cut short', async () => {
  await enter('Short');
  expect(await agent.refusal('type_text', { text: 'abcd\n' })).toMatchObject({ code: 'not_delivered', delivered: 4 });
  await pageHas({ short: 'abc' });
  expect(latest.state).not.toHaveProperty('submitted');
  await enter('Short');
  await agent.call('type_text', { text: 'xy\n' });
  await pageHas({ submitted: 'xy' });
});

test('text that an editor indents is no success, line breaks or not', async () => {
  await enter('Editor');
  expect(await agent.refusal('type_text', { text: 'if a:\n  b\n  c' })).toMatchObject({ code: 'not_delivered' });
  await pageHas({ editor: 'if a:\n  b\n    c' });
});

test('a field that reads right one key early is not confirmed', async () => {
  await enter('Editor');
  expect(await agent.call('type_text', { text: 'f {x}' })).toMatchObject({
    effect: 'changed',
    warnings: [expect.stringContaining('"f {x}}"')],
  });
  await pageHas({ editor: 'f {x}}' });
});

test('a message that Enter sends is no failure', async () => {
  await enter('Chat');
  expect(await agent.call('type_text', { text: 'hello\n' })).toMatchObject({ effect: 'changed', delivered: 6 });
  await pageHas({ sent: ['hello'], chat: '' });
});

test('a submit that fails does not deny that the text went in', async () => {
  expect(await agent.refusal('type_into_element', { name: 'Fleeting', text: 'bye', submit: true })).toMatchObject({
    message: expect.stringContaining('The value was set'),
    value: 'bye',
  });
  await pageHas({ fleeting: 'bye' });
});

test('delayMs puts a pause between keys', async () => {
  await agent.call('type_into_element', { name: 'Keys', text: 'abc', delayMs: 300 });
  await pageHas({ keys: 'abc' });
  const [first, second, third] = latest.state.keyTimes;
  expect(Math.min(second - first, third - second)).toBeGreaterThan(290);
});

test('dates and times are set whole from their ISO form, and only real ones', async () => {
  await agent.call('type_into_element', { name: 'Arrival', text: '2031-03-09' });
  await agent.call('type_into_element', { name: 'Pickup', text: '00:05' });
  await pageHas({ arrival: '2031-03-09', pickup: '00:05' });
  for (const text of ['2031-02-30', '14:05'])
    expect(await agent.refusal('type_into_element', { name: 'Arrival', text })).toMatchObject({
      code: 'invalid_argument',
    });
});
