import { randomBytes } from 'node:crypto';
import { GlasshandError } from '../base/errors.js';
import { quote, shorten } from '../base/text.js';
import { abortable, within } from '../base/wait.js';
import type { Answer } from '../safety/caller.js';
import type { OpenRequest } from './protocol.js';

const mostOpen = 20;
const mostKept = 200;
/** An agent that has not asked after a request for this long has given it up. */
const abandonedMs = 60 * 60_000;

export type Route = 'client' | 'notification' | 'page';

/** One thing that an agent has asked of the owner. */
export class OwnerRequest implements OpenRequest {
  readonly id = `ask-${randomBytes(4).toString('hex')}`;
  readonly askedAt = new Date().toISOString();
  /** The ways by which it has been put before the owner. */
  readonly reached = new Set<Route>();
  private outcome: Answer | GlasshandError | undefined;
  private readonly closing = new AbortController();
  private readonly ended = new Promise((resolve) => this.closing.signal.addEventListener('abort', resolve));
  private readonly expiry = setTimeout(() => this.withdraw('nobody has asked after it for an hour'), abandonedMs);

  constructor(
    readonly message: string,
    readonly desktop: string | undefined,
  ) {
    this.expiry.unref();
  }

  /** Aborts once it is answered or withdrawn. */
  get closed(): AbortSignal {
    return this.closing.signal;
  }

  /** The first answer stands. Says whether this was it. */
  answer(answer: Answer): boolean {
    return this.close(answer);
  }

  withdraw(reason: string): void {
    const hint = 'The user did not answer. If you still need them, call ask_user with a new message.';
    this.close(new GlasshandError('not_found', `Request ${this.id} was withdrawn: ${reason}`, { hint }));
  }

  async wait(timeoutMs: number, signal: AbortSignal): Promise<Answer | 'pending'> {
    if (!this.outcome) this.expiry.refresh();
    await within(timeoutMs, abortable(this.ended, signal), () => undefined);
    if (this.outcome instanceof GlasshandError) throw this.outcome;
    return this.outcome ?? 'pending';
  }

  private close(outcome: Answer | GlasshandError): boolean {
    if (this.outcome) return false;
    this.outcome = outcome;
    clearTimeout(this.expiry);
    this.closing.abort();
    return true;
  }
}

/** A server's requests, in memory only. An answered one is kept, since the agent may come for its answer later. */
export class Requests {
  private readonly all = new Map<string, OwnerRequest>();

  /** Oldest first. */
  get open(): OwnerRequest[] {
    return [...this.all.values()].filter(({ closed }) => !closed.aborted);
  }

  about(desktop: string): OwnerRequest[] {
    return this.open.filter((request) => request.desktop === desktop);
  }

  add(message: string, desktop: string | undefined): OwnerRequest {
    if (this.open.length >= mostOpen) {
      throw new GlasshandError('too_large', `${mostOpen} requests are waiting for the user already`, {
        hint: 'Wait for one of them with request, or tell the user in the chat.',
        candidates: this.open.map(({ id }) => id),
      });
    }
    const request = new OwnerRequest(message, desktop);
    this.all.set(request.id, request);
    const oldest = this.all.size > mostKept && [...this.all.values()].find(({ closed }) => closed.aborted);
    if (oldest) this.all.delete(oldest.id);
    return request;
  }

  get(id: string): OwnerRequest {
    const request = this.all.get(id);
    if (request) return request;
    throw new GlasshandError('not_found', `There is no request ${quote(shorten(id, 40))}`, {
      hint: 'A request ends with the server that took it. Call ask_user with a message.',
      candidates: this.open.map((each) => each.id),
    });
  }
}
