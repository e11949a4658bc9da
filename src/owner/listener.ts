import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { GlasshandError } from '../base/errors.js';
import { runtimeFolder } from '../base/folders.js';
import type { Guardian } from '../base/guardian.js';
import { addressOf, readLine, socketPrefix, writeLine, type Question } from './protocol.js';

/** The reply, or a function that takes the connection once the page has been told to go ahead. */
export type Response = object | ((socket: Socket) => Promise<void>);

/** Listens for the control page's process, on a socket that only this user can reach. Gives the function that stops it. */
export async function listenForPage(
  stateFolder: string,
  guardian: Guardian,
  respond: (question: Question) => Promise<Response>,
): Promise<() => void> {
  const file = join(runtimeFolder(), `${socketPrefix(stateFolder)}${process.pid}-${randomBytes(6).toString('hex')}`);
  const server = createServer((socket) => {
    socket.unref().on('error', () => socket.destroy());
    serve(socket, respond).catch(() => socket.destroy());
  });
  guardian.register('file', file, file);
  await once(server.unref().listen(addressOf(file)), 'listening');
  if (addressOf(file) !== file) writeFileSync(file, '');
  return () => {
    server.close();
    rmSync(file, { force: true });
    guardian.unregister('file', file);
  };
}

async function serve(socket: Socket, respond: (question: Question) => Promise<Response>): Promise<void> {
  const question = await readLine<Question>(socket);
  const response = await respond(question).catch((thrown: unknown) => GlasshandError.from(thrown));
  if (response instanceof GlasshandError) await writeLine(socket, { error: response.toJSON() });
  else if (typeof response !== 'function') await writeLine(socket, { value: response });
  else {
    await writeLine(socket, { value: {} });
    await response(socket);
  }
  socket.destroy();
}
