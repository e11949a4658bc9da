// How the control page's process talks to each server. A connection carries one question and one reply, as lines of
// JSON. After the reply to `view`, it carries VNC.
import { createHash } from 'node:crypto';
import type { Socket } from 'node:net';
import { basename, resolve } from 'node:path';
import type { ErrorValue } from '../base/errors.js';
import type { Size } from '../desktop/geometry.js';
import type { Answer } from '../safety/caller.js';

export interface RunningDesktop extends Size {
  name: string;
  profile?: string;
  startedAt: string;
  /** Of its active window. */
  title?: string;
  takenOver: boolean;
  /** Its server is not answering, and this is what it said last. */
  stalled?: boolean;
  /** Why some of the owner's input did not reach it. */
  undelivered?: string;
  /** Why it has no live view. */
  problem?: ErrorValue;
}

export interface OpenRequest {
  id: string;
  /** The agent's own words. */
  message: string;
  /** Absent for the user's own desktop. */
  desktop?: string;
  askedAt: string;
}

export interface Listing {
  desktops: RunningDesktop[];
  requests: OpenRequest[];
}

export type Question =
  | { ask: 'list' }
  | { ask: 'answer'; request: string; answer: Answer }
  /** With `input`, the desktop is taken over for as long as the connection lasts. */
  | { ask: 'view'; desktop: string; input: boolean }
  /** Ends the take-over, and answers the open requests about the desktop. */
  | { ask: 'handBack'; desktop: string; answer: Answer };

export interface Reply {
  value?: object;
  error?: ErrorValue;
}

/** How the sockets' names in the runtime folder start. Servers that share a master switch share a page. */
export function socketPrefix(stateFolder: string): string {
  return `owner-${createHash('sha256').update(resolve(stateFolder)).digest('hex').slice(0, 12)}-`;
}

/** On Windows the file is empty, and only tells of a pipe with its name. */
export function addressOf(file: string): string {
  return process.platform === 'win32' ? `\\\\.\\pipe\\glasshand-${basename(file)}` : file;
}

export function writeLine(socket: Socket, message: Question | Reply): Promise<void> {
  return new Promise((done, fail) =>
    socket.write(`${JSON.stringify(message)}\n`, (error) => (error ? fail(error) : done())),
  );
}

/** Leaves what follows the line in the socket, which is then paused. */
export async function readLine<Message>(socket: Socket): Promise<Message> {
  const line = await new Promise<Buffer>((done, fail) => {
    const chunks: Buffer[] = [];
    const closed = (): void => fail(new Error('The connection closed'));
    const take = (chunk: Buffer): void => {
      const end = chunk.indexOf('\n');
      if (end < 0) return void chunks.push(chunk);
      socket.off('data', take).off('close', closed).pause();
      socket.unshift(chunk.subarray(end + 1));
      done(Buffer.concat([...chunks, chunk.subarray(0, end)]));
    };
    socket.on('data', take).once('close', closed);
  });
  return JSON.parse(line.toString()) as Message;
}
