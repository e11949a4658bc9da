import type { Desktops, PrivateDesktop } from '../background/desktops.js';
import { GlasshandError } from '../base/errors.js';
import type { Guardian } from '../base/guardian.js';
import type { Lazy } from '../base/lazy.js';
import { timeLimits } from '../base/time-limits.js';
import { within } from '../base/wait.js';
import type { Platform } from '../desktop/desktop.js';
import type { Answer, Caller } from '../safety/caller.js';
import { OwnerLog } from '../safety/owner-log.js';
import { listenForPage, type Response } from './listener.js';
import type { Listing, Question, RunningDesktop } from './protocol.js';
import { Requests, type OwnerRequest, type Route } from './requests.js';
import { Controls, liveViewOf, serveView } from './views.js';
import { clientText, notificationOf } from './wording.js';

/** A client passes on a press of its buttons well within this. */
const clientLagMs = 2000;

interface Parts {
  stateFolder: string;
  desktops: Desktops;
  platform: Lazy<Platform>;
  guardian: Guardian;
}

/** A server's dealings with the person who owns it: its requests to them, and their view of its private desktops. */
export class Owner {
  private readonly requests = new Requests();
  private readonly controls = new Controls();
  private readonly log;
  private stopListening: (() => void) | undefined;
  private adjusted = Promise.resolve();

  constructor(private readonly parts: Parts) {
    this.log = new OwnerLog(parts.stateFolder);
  }

  /** Whether the owner has a request to answer, or is at work on a desktop. */
  get engaged(): boolean {
    return this.requests.open.length > 0 || this.parts.desktops.private.some(({ session }) => session.takeOver.active);
  }

  /** A desktop works without the page. Why the page cannot reach it is told by `ask`. */
  async desktopsChanged(): Promise<void> {
    const running = this.parts.desktops.private.map(({ name }) => name);
    for (const request of this.requests.open) {
      if (request.desktop && !running.includes(request.desktop)) request.withdraw(`${request.desktop} has stopped`);
    }
    await this.adjustListener().catch(() => undefined);
  }

  /** The same words about the same desktop are the same request while it is open, so that a retry does not ask twice. */
  async ask(message: string, background: string | undefined, { settings }: Caller): Promise<string> {
    const desktop = background ?? this.parts.desktops.private.find(({ session }) => session.kind === 'virtual')?.name;
    const same = this.requests.open.find((open) => open.message === message && open.desktop === desktop);
    if (same) return same.id;
    const request = this.requests.add(message, desktop);
    request.closed.addEventListener('abort', () => void this.adjustListener().catch(() => undefined));
    await this.adjustListener().catch((thrown: unknown) => {
      request.withdraw('the control page cannot reach this server');
      throw thrown;
    });
    await this.notify(request, settings.desktop !== 'virtual');
    return request.id;
  }

  async wait(
    id: string,
    timeoutMs: number,
    call: Caller & { signal: AbortSignal },
  ): Promise<{ answer: Answer | 'pending'; reached: Route[] }> {
    const request = this.requests.get(id);
    const returnFirst = this.prompt(request, call) && call.prompt?.afterCall;
    return { answer: await request.wait(returnFirst ? 0 : timeoutMs, call.signal), reached: [...request.reached] };
  }

  async close(): Promise<void> {
    for (const request of this.requests.open) request.withdraw('the server is ending');
    await this.desktopsChanged();
  }

  /** The page finds this server for as long as it has something to show there. */
  private adjustListener(): Promise<void> {
    const { desktops, stateFolder, guardian } = this.parts;
    const adjust = async (): Promise<void> => {
      if (desktops.private.length + this.requests.open.length > 0) {
        this.stopListening ??= await listenForPage(stateFolder, guardian, (question) => this.respond(question));
      } else {
        this.stopListening?.();
        this.stopListening = undefined;
      }
    };
    return (this.adjusted = this.adjusted.then(adjust, adjust));
  }

  /** Puts an open request to the user through the caller's client, once. Says whether it has just done so. */
  private prompt(request: OwnerRequest, { prompt }: Caller): boolean {
    if (!prompt || request.closed.aborted || request.reached.has('client')) return false;
    request.reached.add('client');
    prompt
      .show({ id: request.id, text: clientText(request), closed: request.closed }, async (answer) => {
        if (!(await this.agentHasJustActed())) this.answer(request, answer);
      })
      .catch(() => request.reached.delete('client'));
    return true;
  }

  /** The client's dialog is on the user's desktop, where the gate does not always know its window. */
  private async agentHasJustActed(): Promise<boolean> {
    const activity = this.parts.desktops.openedHost?.activity;
    return (await activity?.lastInputWasOurs(clientLagMs).catch(() => false)) ?? false;
  }

  /** It has no buttons, because an agent could press them. Where it cannot be shown, `reached` says so. */
  private async notify(request: OwnerRequest, findDesktop: boolean): Promise<void> {
    const show = async (): Promise<void> => {
      const platform = await this.parts.platform.get();
      await platform.notify({ ...notificationOf(request), until: request.closed }, { findDesktop });
      request.reached.add('notification');
    };
    await within(timeLimits.notification, show(), () => undefined).catch(() => undefined);
  }

  private answer(request: OwnerRequest, answer: Answer): void {
    if (request.answer(answer)) this.log.append({ event: answer, desktop: request.desktop, message: request.message });
  }

  private async respond(question: Question): Promise<Response> {
    switch (question.ask) {
      case 'list':
        return this.list();
      case 'answer':
        this.answer(this.requests.get(question.request), question.answer);
        return {};
      case 'view':
        return this.view(this.find(question.desktop), question.input);
      case 'handBack':
        return this.handBack(this.find(question.desktop), question.answer);
    }
  }

  private async list(): Promise<Listing> {
    const desktops = await Promise.all(
      this.parts.desktops.private.map(async (each) => ({
        ...(await describe(each)),
        undelivered: this.controls.problemOn(each.session),
      })),
    );
    const { open } = this.requests;
    for (const request of open) request.reached.add('page');
    return { desktops, requests: open.map(({ id, message, desktop, askedAt }) => ({ id, message, desktop, askedAt })) };
  }

  private view({ session, name }: PrivateDesktop, input: boolean): Response {
    const view = liveViewOf(session);
    if (!input) return (viewer) => serveView(view, viewer);
    return async (viewer) => {
      this.log.append({ event: 'took_over', desktop: name });
      if ((await this.controls.serve(session, viewer)) === 'left') this.log.append({ event: 'left', desktop: name });
    };
  }

  private async handBack({ session, name }: PrivateDesktop, answer: Answer): Promise<object> {
    if (session.takeOver.active) this.log.append({ event: 'handed_back', desktop: name });
    // First, so that an agent which gets the answer finds the desktop free.
    await this.controls.end(session);
    for (const request of this.requests.about(name)) this.answer(request, answer);
    return {};
  }

  private find(name: string): PrivateDesktop {
    const found = this.parts.desktops.private.find((desktop) => desktop.name === name);
    if (found) return found;
    throw new GlasshandError('not_found', 'That desktop has stopped', { hint: 'Choose another.' });
  }
}

async function describe({ session, size, name, profile, startedAt }: PrivateDesktop): Promise<RunningDesktop> {
  const desktop = { name, profile, startedAt, ...size, takenOver: session.takeOver.active };
  try {
    liveViewOf(session);
  } catch (thrown) {
    return { ...desktop, problem: GlasshandError.from(thrown).toJSON() };
  }
  const active = await within(timeLimits.bestEffort, session.desktop.windows.active(), () => undefined).catch(
    () => undefined,
  );
  return { ...desktop, title: active?.title };
}
