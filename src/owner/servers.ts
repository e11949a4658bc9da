import { once } from 'node:events';
import { readdirSync, rmSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { errnoOf, GlasshandError } from '../base/errors.js';
import { runtimeFolder } from '../base/folders.js';
import { isRunning } from '../base/process-state.js';
import { timeLimits } from '../base/time-limits.js';
import { within } from '../base/wait.js';
import type { Answer } from '../safety/caller.js';
import { addressOf, readLine, socketPrefix, writeLine, type Listing, type Question, type Reply } from './protocol.js';

/** All of this user's servers that have a private desktop or an open request, as the control page reaches them. */
export class Servers {
  /** What each said last, by the name of its socket. */
  private listings = new Map<string, Listing>();
  /** A suspended server is asked once, so that questions do not pile up on its socket. */
  private readonly asking = new Map<string, Promise<Listing | undefined>>();
  private readonly prefix;

  constructor(stateFolder: string) {
    this.prefix = socketPrefix(stateFolder);
  }

  /** Oldest first. A server that is slow to answer keeps its place, and holds up no other for long. */
  async list(): Promise<Listing> {
    const names = readdirSync(runtimeFolder()).filter((name) => name.startsWith(this.prefix));
    const found = await Promise.all(
      names.map((name) => within(timeLimits.listingDesktops, this.listOne(name), () => this.stalled(name))),
    );
    this.listings = new Map(names.flatMap((name, at) => (found[at] ? [[name, found[at]]] : [])));
    const all = [...this.listings.values()];
    return {
      desktops: all.flatMap(({ desktops }) => desktops).sort((a, b) => a.startedAt.localeCompare(b.startedAt)),
      requests: all.flatMap(({ requests }) => requests).sort((a, b) => a.askedAt.localeCompare(b.askedAt)),
    };
  }

  async answer(request: string, answer: Answer): Promise<void> {
    const server = await this.find(({ requests }) => requests.some(({ id }) => id === request), 'That request is over');
    (await ask(server, { ask: 'answer', request, answer })).socket.destroy();
  }

  async handBack(desktop: string, answer: Answer): Promise<void> {
    (await ask(await this.serverOf(desktop), { ask: 'handBack', desktop, answer })).socket.destroy();
  }

  /** A connection that carries VNC. */
  async view(desktop: string, input: boolean): Promise<Socket> {
    return (await ask(await this.serverOf(desktop), { ask: 'view', desktop, input })).socket;
  }

  private serverOf(desktop: string): Promise<string> {
    return this.find(({ desktops }) => desktops.some(({ name }) => name === desktop), 'That desktop has stopped');
  }

  private async find(has: (listing: Listing) => boolean, otherwise: string): Promise<string> {
    const look = (): string | undefined => [...this.listings].find(([, listing]) => has(listing))?.[0];
    const found = look() ?? (await this.list().then(look));
    if (found) return found;
    throw new GlasshandError('not_found', otherwise, { hint: 'Nothing was changed.' });
  }

  private listOne(name: string): Promise<Listing | undefined> {
    const listing =
      this.asking.get(name) ??
      ask(name, { ask: 'list' })
        .then(({ socket, value }) => (socket.destroy(), value as Listing))
        .catch(() => this.sweep(name))
        .finally(() => this.asking.delete(name));
    this.asking.set(name, listing);
    return listing;
  }

  private stalled(name: string): Listing | undefined {
    const last = this.listings.get(name);
    return last && { ...last, desktops: last.desktops.map((desktop) => ({ ...desktop, stalled: true })) };
  }

  /** A socket outlives a server that was killed together with its guardian. */
  private sweep(name: string): undefined {
    if (!isRunning(parseInt(name.slice(this.prefix.length)))) rmSync(join(runtimeFolder(), name), { force: true });
  }
}

async function ask(server: string, question: Question): Promise<{ socket: Socket; value?: object }> {
  const socket = connect(addressOf(join(runtimeFolder(), server)));
  socket.on('error', () => socket.destroy());
  try {
    await once(socket, 'connect');
    const [{ value, error }] = await Promise.all([readLine<Reply>(socket), writeLine(socket, question)]);
    if (error) throw GlasshandError.fromJSON(error);
    return { socket, value };
  } catch (thrown) {
    socket.destroy();
    if (thrown instanceof GlasshandError) throw thrown;
    throw new GlasshandError('unavailable', `The agent's server has gone (${errnoOf(thrown) ?? 'no answer'})`, {
      hint: 'Its desktops and requests end with it.',
    });
  }
}
