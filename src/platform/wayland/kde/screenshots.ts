// KWin's ScreenShot2, which answers only a program that the user has allowed in a `.desktop` file.
import { closeSync } from 'node:fs';
import { Socket } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { within } from '../../../base/wait.js';
import { rectOf, type Rect, type Size } from '../../../desktop/geometry.js';
import type { Pixels } from '../../../desktop/screens.js';
import { Connection, dbusErrorOf } from '../../linux/dbus/connection.js';
import { Variant } from '../../linux/dbus/signature.js';
import { unreachable } from '../channel.js';
import { cutOut, type Frame } from '../frames.js';
import { answerMs } from '../portal/session.js';
import { pipe, send } from '../wire/libc.js';
import { kwin } from './script.js';

const screenShot = { destination: kwin, path: '/org/kde/KWin/ScreenShot2', interface: 'org.kde.KWin.ScreenShot2' };
const options = { 'native-resolution': new Variant('b', true), 'include-shadow': new Variant('b', false) };
/** Of `QImage::Format`. */
const [blueFirst, redFirst] = [
  [4, 5, 6],
  [16, 17, 18],
];

/** Each method gives `undefined` where KWin refuses. */
export class Screenshots {
  private refused = false;

  constructor(private readonly busAddress: string) {}

  async screen(name: string, whole: Rect, part: Rect): Promise<Pixels | undefined> {
    const frame = await this.take('CaptureScreen', name);
    return frame && cutOut(frame, whole, part);
  }

  async window(uuid: string): Promise<Pixels | undefined> {
    const frame = await this.take('CaptureWindow', uuid);
    return frame && cutOut(frame, rectOf(frame), rectOf(frame));
  }

  private async take(member: string, subject: string): Promise<Frame | undefined> {
    if (this.refused) return undefined;
    const bus = await Connection.toBus(this.busAddress, answerMs, send);
    const { readEnd, writeEnd } = pipe();
    const picture = new Socket({ fd: readEnd, writable: false });
    try {
      const call = { ...screenShot, member, signature: 'sa{sv}h', body: [subject, options, 0], timeoutMs: answerMs };
      const [{ format, ...layout }] = await bus
        .call<[Size & { stride: number; format: number }]>({ ...call, descriptors: [writeEnd] })
        .finally(() => closeSync(writeEnd));
      const bytes = await within(answerMs, buffer(picture), () => undefined);
      if (bytes?.length !== layout.stride * layout.height) throw unreachable('KWin', 'its picture broke off');
      if (![...blueFirst, ...redFirst].includes(format)) return undefined;
      const shifts = blueFirst.includes(format) ? ([16, 8, 0] as const) : ([0, 8, 16] as const);
      return { ...layout, data: bytes, shifts, transform: 0, bottomUp: false };
    } catch (thrown) {
      const refusal = dbusErrorOf(thrown);
      if (!refusal) throw thrown;
      this.refused = /NoAuthorized|Unknown/.test(refusal);
      return undefined;
    } finally {
      picture.destroy();
      bus.close();
    }
  }
}
