import { GlasshandError } from '../base/errors.js';

interface Range {
  from?: number;
  to?: number;
  skip: number[];
}

/** The remembered steps that `save_flow` names. A flow with a step missing would look whole, so that is refused. */
export function chooseSteps<Step>(steps: [number, Step][], { from, to, skip }: Range): [number, Step][] {
  const [first, last] = [steps[0]?.[0], steps.at(-1)?.[0]];
  if (first === undefined || last === undefined) {
    throw new GlasshandError('not_found', 'No steps are remembered', {
      hint: 'Do the job first. Steps are kept in memory, by the server that did them.',
      candidates: [],
    });
  }
  const refuse = (message: string): never => {
    throw new GlasshandError('invalid_argument', message, {
      hint: `Steps ${first} to ${last} are remembered. See list_steps.`,
    });
  };
  const unknown = [from, to, ...skip].find((number) => number !== undefined && (number < first || number > last));
  if (unknown !== undefined)
    refuse(unknown < first ? `Step ${unknown} is no longer remembered` : `There is no step ${unknown}`);
  const chosen = steps.filter(
    ([number]) => number >= (from ?? first) && number <= (to ?? last) && !skip.includes(number),
  );
  return chosen.length > 0 ? chosen : refuse('from, to and skip leave no step');
}
