// Run by the build, which keeps what it prints as `dist/tools.json`.
import type { Tool as Listed } from '@modelcontextprotocol/server';
import { groups, offeredTools } from '../tools/catalog.js';
import type { Tool } from '../tools/framework/tool.js';
import type { ListingEntry } from './listing.js';

/** What the protocol assumes unless told, that a tool changes things in an open world, is left unsaid. */
function annotations({ level, destructive = level === 'control' }: Tool): Listed['annotations'] {
  return level === 'read' && !destructive
    ? { readOnlyHint: true }
    : { readOnlyHint: false, destructiveHint: destructive };
}

function listed(tool: Tool): Listed {
  const inputSchema = tool.arguments.spec.schema as Listed['inputSchema'];
  return { name: tool.name, description: tool.description, inputSchema, annotations: annotations(tool) };
}

const choices = ['all', ...(Object.keys(groups) as (keyof typeof groups)[]), 'core'] as const;
const entries = offeredTools(['all']).map((tool): ListingEntry => ({
  in: choices.filter((choice) => offeredTools([choice]).includes(tool)),
  tool: listed(tool),
}));
process.stdout.write(JSON.stringify(entries));
