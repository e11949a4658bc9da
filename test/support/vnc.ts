// A VNC viewer that, unlike the page's, sends input whether or not it may.
import { once } from 'node:events';
import type { Duplex } from 'node:stream';
import { createWebSocketStream, WebSocket } from 'ws';

interface Access {
  origin: string;
  secret: string;
}

export function viewSocket({ origin, secret }: Access, query: string, headers = {}) {
  const protocols = ['binary', ...(secret ? [`secret.${secret}`] : [])];
  return new WebSocket(`${origin.replace('http', 'ws')}/api/view?${query}`, protocols, {
    headers: { origin, ...headers },
  });
}

export async function openViewer(access: Access, desktop: string, input: boolean) {
  const socket = viewSocket(access, `desktop=${desktop}&input=${input}`);
  return speakVnc(createWebSocketStream(socket));
}

export async function speakVnc(stream: Duplex) {
  const send = (...bytes: number[]) => void stream.write(Buffer.from(bytes));
  const u16 = (value: number) => [(value >> 8) & 255, value & 255];
  const u32 = (value: number) => [...u16(value >> 16), ...u16(value)];
  async function read(length: number): Promise<Buffer> {
    for (;;) {
      const bytes = length === 0 ? Buffer.alloc(0) : stream.read(length);
      if (bytes) return bytes;
      await once(stream, 'readable');
    }
  }

  stream.write(await read(12));
  await read((await read(1))[0]);
  send(1);
  await read(4);
  send(1);
  const init = await read(24);
  await read(init.readUInt32BE(20));
  const size = { width: init.readUInt16BE(0), height: init.readUInt16BE(2) };
  // Red, green, blue and a spare byte; raw pixels, and the desktop's name.
  send(0, 0, 0, 0, 32, 24, 0, 1, 0, 255, 0, 255, 0, 255, 0, 8, 16, 0, 0, 0);
  send(2, 0, 0, 2, ...u32(0), ...u32(-307));

  /** The next change, or with `whole` the top left corner. Whatever was sent before has then been dealt with. */
  async function update(whole = true) {
    send(3, whole ? 0 : 1, 0, 0, 0, 0, ...u16(whole ? 8 : size.width), ...u16(whole ? 8 : size.height));
    const rects: { y: number; h: number; pixels?: Buffer; name?: string }[] = [];
    for (let count = (await read(4)).readUInt16BE(2); count > 0; count--) {
      const head = await read(12);
      const [y, w, h] = [2, 4, 6].map((at) => head.readUInt16BE(at));
      if (head.readInt32BE(8) === 0) rects.push({ y, h, pixels: await read(w * h * 4) });
      else rects.push({ y, h, name: String(await read((await read(4)).readUInt32BE())) });
    }
    return rects;
  }

  const key = (keysym: number, down: boolean) => send(4, Number(down), 0, 0, ...u32(keysym));
  return {
    size,
    update,
    key,
    type(text: string) {
      for (const code of [...text].map((character) => character.codePointAt(0)!)) {
        for (const down of [true, false]) key(code < 256 ? code : 0x1000000 + code, down);
      }
    },
    pointer: (x: number, y: number, buttons = 0) => send(5, buttons, ...u16(x), ...u16(y)),
    cutText: (text: string) => send(6, 0, 0, 0, ...u32(text.length), ...Buffer.from(text)),
    close: () => void stream.destroy(),
  };
}
