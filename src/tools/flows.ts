import { chooseSteps } from '../flows/choose.js';
import { flowEnding, isFlowName } from '../flows/names.js';
import { isParamName, paramsByName } from '../flows/params.js';
import { sayRemembered } from '../flows/say.js';
import { backgroundDesktop } from './common-arguments.js';
import { boolean, integer, list, object, refuse, string } from './framework/argument.js';
import { defineTool } from './framework/tool.js';

const loadFlows = (): Promise<typeof import('../flows/index.js')> => import('../flows/index.js');

const name = string({ most: 200 }).map((text, field) => {
  const plain = text.normalize().replace(flowEnding, '');
  return isFlowName(plain)
    ? plain
    : refuse(field, 'a name of up to 60 letters, digits, spaces, _ and -, with no folder', text);
});
const paramName = string().map((text, field) =>
  isParamName(text) ? text : refuse(field, 'a letter, and then letters, digits, _ and -', text),
);
const params = list(object({ name: paramName, value: string({ most: 100_000, mayBeEmpty: true }) }), { most: 100 })
  .map(paramsByName)
  .default([]);
const stepNumber = integer(1, 999_999_999);

export const listSteps = defineTool({
  name: 'list_steps',
  level: 'read',
  on: 'none',
  description: 'Your last actions and waits, numbered for save_flow.',
  input: { count: integer(1, 500).default(50) },
  async run({ count }, { services }) {
    const last = (await services.steps.all()).slice(-count);
    return { steps: last.map(([step, each]) => ({ step, tool: each.tool, summary: sayRemembered(each) })) };
  },
});

export const saveFlow = defineTool({
  name: 'save_flow',
  level: 'write',
  on: 'none',
  description:
    'Save steps that you have done (default: all) as a flow, which runs again without a model. Each params value, as you typed or named it, becomes that parameter.',
  input: {
    name,
    from: stepNumber.optional(),
    to: stepNumber.optional(),
    skip: list(stepNumber, { most: 500 }).default([]),
    params,
    overwrite: boolean().default(false),
  },
  async run({ name, params, overwrite, ...range }, { services, settings }) {
    const chosen = chooseSteps(await services.steps.all(), range);
    const { composeFlow, FlowStore, writeFlow } = await loadFlows();
    const { flow, doubts, warnings } = await composeFlow(chosen, params);
    return {
      name,
      path: new FlowStore(settings.folders).save(name, writeFlow(flow, doubts), { overwrite }),
      steps: flow.steps.length,
      params: [...params].map(([name, value]) => ({ name, value })),
      ...(warnings.length > 0 && { warnings }),
    };
  },
  // A value is often typed text.
  audited: ({ params, ...others }) => ({ ...others, params: [...params.keys()] }),
});

export const listFlows = defineTool({
  name: 'list_flows',
  level: 'read',
  on: 'none',
  description: 'The saved flows, with their parameters.',
  input: {},
  run: async (_, { settings }) => ({ flows: new (await loadFlows()).FlowStore(settings.folders).list() }),
});

export const runFlow = defineTool({
  name: 'run_flow',
  // Each step passes the gate by its own level.
  level: 'read',
  destructive: true,
  on: 'none',
  description:
    'Run a saved flow. It stops at a step that it is unsure of: do that yourself, and go on with from. If it returns nextStep, call again from there.',
  input: { name, params, from: integer(1, 9999).default(1), desktop: backgroundDesktop },
  async run({ name, ...request }, call) {
    const { FlowRun, FlowStore } = await loadFlows();
    return new FlowRun(call, { ...request, path: new FlowStore(call.settings.folders).pathOf(name) }).run();
  },
});
