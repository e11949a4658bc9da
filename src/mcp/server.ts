import { CLIENT_INFO_META_KEY, Server, type ServerContext } from '@modelcontextprotocol/server';
import { GlasshandError } from '../base/errors.js';
import { version } from '../base/version.js';
import { failure } from '../runtime/result.js';
import type { Session } from '../runtime/session.js';
import { Elicitation } from './elicitation.js';
import { instructions, listing } from './listing.js';
import { reply } from './reply.js';

const progressMs = 1000;

/** The running calls, by client and request id. Over HTTP, a cancellation reaches another `Server` than its call did. */
export type Cancellations = Map<string, AbortController>;

/** What a server needs of its session, which may not exist before the first call. */
export interface Served extends Pick<Session, 'call'> {
  settings: Session['caller']['settings'];
}

/** The protocol's end of a session. It has its own handlers, because the pipeline does the validation. */
export function createServer(session: Served, shared?: { cancellations: Cancellations; client: string }): Server {
  const server = new Server({ name: 'glasshand', version }, { capabilities: { tools: {} }, instructions });
  const { json, tools } = session.settings;
  server.setRequestHandler('tools/list', () => ({ tools: listing(tools) }));
  server.setRequestHandler('tools/call', async ({ params }, context) => {
    const progress = reportProgress(context, params.name);
    const stop = new AbortController();
    const key = `${shared?.client} ${context.mcpReq.id}`;
    const client = shared && `${shared.client} ${clientNameOf(context)}`;
    shared?.cancellations.set(key, stop);
    if (context.mcpReq.signal.aborted) stop.abort();
    context.mcpReq.signal.addEventListener('abort', () => stop.abort());
    try {
      const elicitation = new Elicitation(server, context, params.name);
      const args = await elicitation.resume(params.arguments);
      const result = await session.call(params.name, args, stop.signal, { client, prompt: elicitation.prompt });
      return elicitation.question ?? reply(result, { json, isError: false });
    } catch (thrown) {
      const error = GlasshandError.from(thrown);
      if (error.cause instanceof Error) process.stderr.write(`${error.cause.stack}\n`);
      return reply(failure(error), { json, isError: true });
    } finally {
      clearInterval(progress);
      shared?.cancellations.delete(key);
    }
  });
  if (shared) {
    server.setNotificationHandler('notifications/cancelled', ({ params }) => {
      shared.cancellations.get(`${shared.client} ${params.requestId}`)?.abort();
    });
  }
  return server;
}

/** The current revision has no sessions. Instead, each request names its client. */
function clientNameOf({ mcpReq }: ServerContext): string {
  const envelope = mcpReq.envelope as Record<string, { name?: string } | undefined> | undefined;
  return String(envelope?.[CLIENT_INFO_META_KEY]?.name ?? '').slice(0, 200);
}

/** Long work is mostly waiting, whose end is not known, so progress counts the seconds. */
function reportProgress({ mcpReq }: ServerContext, tool: string): NodeJS.Timeout | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let progress = 0;
  return setInterval(() => {
    const params = { progressToken, progress: ++progress, message: `${tool} is at work` };
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => undefined);
  }, progressMs);
}
