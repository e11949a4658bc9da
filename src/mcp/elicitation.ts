// Puts a request of `ask_user` to the user through the client. Older revisions of the protocol let the server send a
// request of its own. In the current one, the call returns the question, and is repeated with the answer.
import {
  CLIENT_CAPABILITIES_META_KEY,
  inputRequired,
  inputResponse,
  type ClientCapabilities,
  type ElicitRequestFormParams,
  type InputRequiredResult,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { Answer, Prompt } from '../safety/caller.js';

type Answered = Parameters<Prompt['show']>[1];

/** The longest that a timer can wait. A request has an expiry of its own. */
const noTimeout = 2 ** 31 - 1;

/** By request, those that were returned to a client. Over HTTP, the repeated call reaches another `Server`. */
const awaited = new Map<string, Answered>();

/** A choice and no text field: nothing that the user types may come back. */
function formFor(message: string): ElicitRequestFormParams {
  const answer = { type: 'string' as const, title: 'Have you done it?', enum: ['done', 'declined'] };
  return { message, requestedSchema: { type: 'object', properties: { answer }, required: ['answer'] } };
}

/** A dialog that was only closed answers nothing. */
async function passOn(
  result: { action: string; content?: Record<string, unknown> },
  answered?: Answered,
): Promise<void> {
  if (result.action === 'cancel') return;
  const answer: Answer = result.action === 'accept' && result.content?.answer !== 'declined' ? 'done' : 'declined';
  await answered?.(answer);
}

function takesForms({ elicitation }: ClientCapabilities = {}): boolean {
  return elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);
}

/** One `tools/call`'s means of asking the user. */
export class Elicitation {
  /** Set if the call has to return this in place of its result. */
  question: InputRequiredResult | undefined;

  constructor(
    private readonly server: Server,
    private readonly context: ServerContext,
    private readonly tool: string,
  ) {}

  /** Absent where the client cannot ask. */
  get prompt(): Prompt | undefined {
    const envelope = this.context.mcpReq.envelope as Record<string, ClientCapabilities | undefined> | undefined;
    const current = envelope?.[CLIENT_CAPABILITIES_META_KEY];
    if (!current) return takesForms(this.server.getClientCapabilities()) ? this.byRequest() : undefined;
    // Repeating a call that has steps would run the earlier ones again.
    return takesForms(current) && this.tool === 'ask_user' ? this.byResult() : undefined;
  }

  /** The call's arguments. One that is repeated hands in its answer, and goes on with the request that it opened. */
  async resume(args: Record<string, unknown> | undefined): Promise<Record<string, unknown> | undefined> {
    const { mcpReq } = this.context;
    const request = mcpReq.requestState();
    if (this.tool !== 'ask_user' || typeof request !== 'string') return args;
    const response = inputResponse(mcpReq.inputResponses, request);
    if (response.kind === 'elicit') await passOn(response, awaited.get(request));
    return { request, timeoutMs: args?.timeoutMs };
  }

  private byRequest(): Prompt {
    return {
      // The dialog outlasts the call, since the user may need minutes.
      show: async ({ text, closed }, answered) => {
        const request = { method: 'elicitation/create' as const, params: formFor(text) };
        await passOn(await this.server.request(request, { signal: closed, timeout: noTimeout }), answered);
      },
    };
  }

  private byResult(): Prompt {
    return {
      afterCall: true,
      show: async ({ id, text, closed }, answered) => {
        awaited.set(id, answered);
        closed.addEventListener('abort', () => awaited.delete(id));
        const inputRequests = { [id]: { method: 'elicitation/create' as const, params: formFor(text) } };
        this.question = inputRequired({ inputRequests, requestState: id });
      },
    };
  }
}
