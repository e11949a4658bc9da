// What agents have asked of the owner.
import type { Answer, Listing, OpenRequest, RunningDesktop } from '../wire.js';
import { change } from './api.js';
import { byId, element, onSingleClick, setChildren } from './dom.js';
import { guarded } from './guard.js';
import { showError } from './notices.js';
import { openDesktop } from './take-over.js';
import { setTitle } from './title.js';
import { say } from './words.js';

let cards = new Map<string, HTMLElement>();
let running: RunningDesktop[] = [];

export function showRequests({ requests, desktops }: Listing): void {
  running = desktops;
  cards = new Map(requests.map((request) => [request.id, cards.get(request.id) ?? cardOf(request)]));
  setChildren(byId('requests'), [...cards.values()]);
  setTitle({ requests: requests.length });
}

function cardOf({ id, message, desktop }: OpenRequest): HTMLElement {
  const button = (className: string, label: string, act: () => unknown): HTMLElement => {
    const made = guarded(element('button', className, label));
    onSingleClick(made, act);
    return made;
  };
  const answer = (given: Answer): Promise<unknown> =>
    change(`answer?request=${id}&answer=${given}`).then(() => (card.hidden = true), showError);
  const takeOver = (): void => {
    const found = running.find(({ name }) => name === desktop);
    if (found) openDesktop(found, { takeOver: true });
  };
  const heading = element('h2', '', say('agentAsks'), element('span', 'note', desktop ?? say('onYourDesktop')));
  const card = element(
    'article',
    'request card',
    element('div', '', heading, element('blockquote', '', message), element('p', 'note', say('agentsWords'))),
    element(
      'div',
      'actions',
      desktop && button('primary', say('takeOver'), takeOver),
      button(desktop ? '' : 'primary', say('answerDone'), () => answer('done')),
      button('', say('decline'), () => answer('declined')),
    ),
  );
  return card;
}
