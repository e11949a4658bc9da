// Steps in plain words. None holds typed text.
import type { RememberedStep } from '../actions/remembered/steps.js';
import { nameOf, placeOf } from '../actions/targets/saved/description.js';
import { inEnglish, summaryOf } from '../safety/summary.js';
import type { Step } from './flow.js';

type Said = Pick<Step, 'do' | 'target' | 'args'>;

export function sayStep(step: Said, app: string | undefined, mood: 'past' | 'order'): string {
  if (step.do.startsWith('screenshot_')) return `${mood === 'past' ? 'Took' : 'Take'} a screenshot`;
  const { key } = step.args;
  // Single characters, one after another, are typed text too.
  const isTyping = typeof key === 'string' && /^(shift\+)?(.|numpad\d)$/iu.test(key);
  const call = { tool: step.do, args: isTyping ? {} : step.args, target: step.target && nameOf(step.target) };
  const [said, bare] = [{ ...call, app }, call].map((each) => inEnglish(summaryOf(each), mood)) as [string, string];
  return said.startsWith(bare) ? bare + placeOf(step.target ?? {}) + said.slice(bare.length) : said;
}

export function sayRemembered({ action, args, target, window }: RememberedStep): string {
  return sayStep({ do: action, args, target: target?.known }, window?.app, 'past');
}
