// Wine draws no background desktop, so the pictures of the view that Windows uses are checked here.
import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { PolledView } from '../../src/owner/polled-view.js';
import { serveView } from '../../src/owner/views.js';
import { speakVnc } from '../support/vnc.js';

test('sends the picture, then only the rows that changed, and says when there is none', async () => {
  const [width, height] = [4, 40];
  let data: Buffer | undefined = Buffer.alloc(width * height * 3, Buffer.from([1, 2, 3]));
  const screens = {
    list: async () => [{ rect: { x: 0, y: 0, w: width, h: height } }],
    capture: async () => (data ? { width, height, data } : Promise.reject(new Error('It draws nothing'))),
  };
  const server = createServer((socket) => void serveView(new PolledView(screens), socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const viewer = await speakVnc(connect((server.address() as AddressInfo).port, '127.0.0.1'));
  onTestFinished(() => (viewer.close(), void server.close()));

  const whole = Buffer.concat((await viewer.update()).map(({ pixels }) => pixels!));
  expect([viewer.size, whole]).toEqual([
    { width, height },
    Buffer.alloc(width * height * 4, Buffer.from([1, 2, 3, 0])),
  ]);
  data = Buffer.from(data).fill(9, 33 * width * 3, 34 * width * 3);
  expect(await viewer.update(false)).toMatchObject([{ y: 32, h: 8 }]);
  data = undefined;
  expect(await viewer.update(false)).toMatchObject([{ name: '! It draws nothing' }]);
});
