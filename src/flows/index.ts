// What needs the YAML parser, which is loaded when a flow is first saved, listed or run.
export { composeFlow } from './compose.js';
export { FlowRun } from './run.js';
export { FlowStore } from './store.js';
export { writeFlow } from './write.js';
