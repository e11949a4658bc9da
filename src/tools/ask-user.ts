import type { RequestState } from '../actions/call.js';
import { GlasshandError } from '../base/errors.js';
import { backgroundDesktop, timeoutMs } from './common-arguments.js';
import { refuse, string } from './framework/argument.js';
import { defineTool } from './framework/tool.js';

/** One line, without the marks that would reverse the text around it. */
const message = string({ most: 500 }).map(
  (text, name) =>
    text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ').trim() || refuse(name, 'what the user should do', text),
);

export const askUser = defineTool({
  name: 'ask_user',
  level: 'write',
  on: 'none',
  description:
    'Ask the user to do something themselves, such as log in, and wait. While pending, call again with request.',
  input: {
    message: message.optional(),
    request: string({ most: 40 }).optional(),
    desktop: backgroundDesktop,
    timeoutMs,
  },
  check({ message, request }) {
    if ((message === undefined) !== (request === undefined)) return;
    throw new GlasshandError('invalid_argument', 'Give either message or request', {
      hint: 'Send message to ask, and the request that comes back to go on waiting.',
    });
  },
  async run({ message, request: earlier, desktop, timeoutMs }, call) {
    const { owner, backgrounds } = call.services;
    const start = performance.now();
    // Results call the main desktop `virtual` where it is that.
    const named = desktop === 'virtual' ? undefined : (desktop ?? call.bound);
    const request = earlier ?? (await owner.ask(message!, named && backgrounds.find(named), call));
    const { answer, reached } = await owner.wait(request, timeoutMs - (performance.now() - start), call);
    return { request, answer, ...(answer === 'pending' && { reached, note: noteOn(reached) }) };
  },
});

function noteOn(reached: RequestState['reached']): string {
  const unseen =
    'Nothing could show this to the user: tell them, and that `glasshand ui` opens the page to answer on. ';
  return `${reached.length === 0 ? unseen : ''}Call ask_user with this request to go on waiting.`;
}

/** For a run of steps: those after a request count on the user having done it. */
export function requireDone(tool: string, value: object): void {
  const { request, answer } = value as { request?: string; answer?: string };
  if (tool !== askUser.name || answer === 'done') return;
  throw answer === 'pending'
    ? new GlasshandError('timeout', 'The user has not answered yet, so the later steps did not run', {
        hint: `Call ask_user with request ${request} until it is done, and then run the rest.`,
        request,
      })
    : new GlasshandError('cancelled', 'The user declined, so the later steps did not run', {
        hint: 'Ask in the chat how they want to go on.',
        request,
      });
}
