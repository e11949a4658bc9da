import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { GlasshandError, messageOf } from '../../../base/errors.js';
import { quote } from '../../../base/text.js';
import { within } from '../../../base/wait.js';
import { cookieScheme, findCookie } from './authority.js';
import { pack, pad, padded } from './wire.js';

export interface DisplayName {
  /** Empty for this machine's own socket. */
  host: string;
  number: number;
  screen: number;
}

export interface Visual {
  depth: number;
  /** Red, green and blue. */
  masks: [number, number, number];
}

/** What the server tells a new client, for the screen that `DISPLAY` names. */
export interface Setup {
  /** The vendor's version: 12101007 is X.Org 21.1.7. */
  release: number;
  idBase: number;
  idMask: number;
  maxRequestBytes: number;
  littleEndianImages: boolean;
  minKeycode: number;
  maxKeycode: number;
  root: number;
  rootVisual: number;
  rootDepth: number;
  /** By depth. */
  bitsPerPixel: Map<number, number>;
  visuals: Map<number, Visual>;
}

export function parseDisplay(display = ''): DisplayName {
  const match = /^(.*):(\d{1,9})(?:\.(\d{1,3}))?$/.exec(display);
  if (!match) {
    throw new GlasshandError('unavailable', `DISPLAY is ${quote(display)}, which names no X display`, {
      hint: 'Set DISPLAY to a name such as :0.',
    });
  }
  return { host: match[1] === 'unix' ? '' : match[1]!, number: Number(match[2]), screen: Number(match[3] ?? 0) };
}

/** Connects to the display that `env` names and to no other: over TCP only if it names a host. */
export async function handshake(env: NodeJS.ProcessEnv): Promise<{ socket: Socket; setup: Setup }> {
  const { host, number, screen } = parseDisplay(env.DISPLAY);
  let socket: Socket | undefined;
  const greet = async (opened: Socket): Promise<Setup> => {
    await once(opened, 'connect');
    const remote = /^(127\.|::1$)/.test(opened.remoteAddress ?? '') ? undefined : opened.remoteAddress;
    const cookie = (await findCookie(env, number, remote)) ?? Buffer.alloc(0);
    const scheme = Buffer.from(cookie.length > 0 ? cookieScheme : '');
    const answer = readAnswer(opened);
    opened.write(
      Buffer.concat([pack('Bx HH HHxx', 0x6c, 11, 0, scheme.length, cookie.length), pad(scheme), pad(cookie)]),
    );
    return parseSetup(await answer, screen);
  };
  try {
    socket = host ? connect({ host, port: 6000 + number, noDelay: true }) : connect(`/tmp/.X11-unix/X${number}`);
    // An error always ends in `close`, which is what everyone listens for.
    socket.on('error', () => undefined);
    const setup = await within(5000, greet(socket), () => {
      throw new Error('it does not answer');
    });
    return { socket, setup };
  } catch (thrown) {
    socket?.destroy();
    throw new GlasshandError('unavailable', `Cannot open X display ${env.DISPLAY}: ${messageOf(thrown)}`, {
      hint: 'Check that the desktop is running, and that DISPLAY and XAUTHORITY are its own. Then try again.',
    });
  }
}

function readAnswer(socket: Socket): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    let answer = Buffer.alloc(0);
    const closed = (): void => reject(new Error('it closed the connection'));
    const read = (chunk: Buffer): void => {
      answer = Buffer.concat([answer, chunk]);
      if (answer.length < 8 || answer.length < 8 + answer.readUInt16LE(6) * 4) return;
      socket.pause().off('data', read).off('close', closed);
      resolve(answer);
    };
    if (socket.destroyed) closed();
    socket.on('data', read).once('close', closed);
  });
}

function parseSetup(answer: Buffer, screen: number): Setup {
  if (answer[0] !== 1) throw new Error(answer.toString('latin1', 8).replaceAll('\0', '').trim());
  if (screen >= answer[28]!) throw new Error(`it has no screen ${screen}`);
  let offset = 40 + padded(answer.readUInt16LE(24));
  const bitsPerPixel = new Map<number, number>();
  for (let left = answer[29]!; left > 0; left--, offset += 8) bitsPerPixel.set(answer[offset]!, answer[offset + 1]!);
  const visuals = new Map<number, Visual>();
  let start = offset;
  for (let index = 0; index <= screen; index++) {
    start = offset;
    offset += 40;
    for (let depths = answer.readUInt8(start + 39); depths > 0; depths--) {
      const depth = answer.readUInt8(offset);
      let count = answer.readUInt16LE(offset + 2);
      for (offset += 8; count > 0; count--, offset += 24) {
        const masks = [8, 12, 16].map((field) => answer.readUInt32LE(offset + field)) as Visual['masks'];
        visuals.set(answer.readUInt32LE(offset), { depth, masks });
      }
    }
  }
  return {
    release: answer.readUInt32LE(8),
    idBase: answer.readUInt32LE(12),
    idMask: answer.readUInt32LE(16),
    maxRequestBytes: answer.readUInt16LE(26) * 4,
    littleEndianImages: answer[30] === 0,
    minKeycode: answer[34]!,
    maxKeycode: answer[35]!,
    root: answer.readUInt32LE(start),
    rootVisual: answer.readUInt32LE(start + 32),
    rootDepth: answer[start + 38]!,
    bitsPerPixel,
    visuals,
  };
}
