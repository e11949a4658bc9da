import { picture, type Pictured } from '../actions/capture/picture.js';
import { clickThroughMenu } from '../actions/menus/select.js';
import { observing } from '../actions/observe/outcome.js';
import { findWindow } from '../actions/windows/find.js';
import { GlasshandError } from '../base/errors.js';
import { requireDone } from './ask-user.js';
import { backgroundDesktop, observe, windowQuery } from './common-arguments.js';
import { list, object, record, string } from './framework/argument.js';
import { defineTool } from './framework/tool.js';

function atStep(thrown: unknown, step: number, tool: string, fields: object): GlasshandError {
  const { code, message, details } = GlasshandError.from(thrown);
  return new GlasshandError(code, `steps[${step}] (${tool}): ${message}`, { ...details, step, ...fields });
}

export const runSteps = defineTool({
  name: 'run_steps',
  // Each step passes the gate by its own level.
  level: 'read',
  destructive: true,
  on: 'none',
  description:
    'Run several tool calls in one round trip. All are checked first; the first failure ends the run. With desktop, they act on that background desktop.',
  input: {
    steps: list(object({ tool: string({ most: 60 }), args: record().default({}) }), { least: 1, most: 50 }),
    desktop: backgroundDesktop,
  },
  async run({ steps, desktop }, call) {
    const prepared = steps.map(({ tool, args }, step) => {
      try {
        if (tool !== 'run_steps' && tool !== 'run_flow') return { tool, run: call.prepare(tool, args) };
        throw new GlasshandError('invalid_argument', `${tool} cannot be nested`, {
          hint: tool === 'run_steps' ? 'Put all steps in one list.' : 'Call run_flow by itself.',
        });
      } catch (thrown) {
        throw atStep(thrown, step, tool, { results: [] });
      }
    });
    const bound = desktop === undefined ? undefined : call.services.backgrounds.find(desktop);

    const results: { tool: string; value: object }[] = [];
    const last: Pictured = {};
    for (const [step, { tool, run }] of prepared.entries()) {
      try {
        const { [picture]: shown, ...value }: Pictured = await run(bound);
        if (shown) last[picture] = shown;
        results.push({ tool, value });
        if (step < steps.length - 1) requireDone(tool, value);
      } catch (thrown) {
        throw atStep(thrown, step, tool, { results });
      }
    }
    return { results, ...last };
  },
});

export const selectMenuItem = defineTool({
  name: 'select_menu_item',
  level: 'control',
  description: 'Click through a menu by its names, such as ["File", "Save As"].',
  input: { path: list(string(), { least: 1, most: 10 }), ...windowQuery, observe },
  async run({ path, observe, ...query }, call) {
    const window = await findWindow(call, query);
    return observing(call, observe, { where: window }, () => clickThroughMenu(call, window, path));
  },
});
