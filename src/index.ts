import { GlasshandError } from './base/errors.js';
import { createSession } from './cli/wiring.js';
import type { Picture } from './image/fit.js';
import { loadSettings } from './settings/load.js';
import type { SettingsInput } from './settings/settings.js';
import type { Accepted } from './tools/framework/argument.js';
import type { AnyTool } from './tools/catalog.js';

export { GlasshandError, type ErrorCode } from './base/errors.js';
export type { Changes } from './actions/observe/changes.js';
export type { Element } from './actions/elements/ids.js';
export type { Outcome } from './actions/observe/outcome.js';
export type { Capture } from './actions/capture/shots.js';
export type { Point, Rect } from './desktop/geometry.js';
export type { Window } from './desktop/windows.js';
export type { Shot } from './history/history.js';
export type { Picture, SettingsInput as Settings };

export type ToolName = AnyTool['name'];
type Named<Name extends ToolName> = Extract<AnyTool, { name: Name }>;
export type ToolArguments<Name extends ToolName> = Accepted<Named<Name>['input']>;
export type ToolValue<Name extends ToolName> = Awaited<ReturnType<Named<Name>['run']>>;

export interface CallOptions {
  signal?: AbortSignal;
}

export interface Hand {
  /** Throws a `GlasshandError`. The gate applies as it does to any client. */
  call<Name extends ToolName>(
    tool: Name,
    ...rest: object extends ToolArguments<Name>
      ? [args?: ToolArguments<Name>, options?: CallOptions]
      : [args: ToolArguments<Name>, options?: CallOptions]
  ): Promise<{ value: ToolValue<Name>; picture?: Picture }>;
  /** Cancels running calls, and ends the private desktops. */
  close(): Promise<void>;
}

/** glasshand inside this process. The settings are the flags in camel case; variables and `config.json` apply too. */
export async function open(settings: SettingsInput = {}): Promise<Hand> {
  const session = createSession(await loadSettings(settings, process.env, { imageSize: 'full' }));
  session.listenIfArmed();
  let closed = false;
  const call = async (tool: string, args?: unknown, options?: CallOptions): Promise<object> => {
    if (closed) throw new GlasshandError('unavailable', 'This hand is closed', { hint: 'Call open() for a new one.' });
    const { value, picture } = await session.call(tool, args, options?.signal);
    // Through JSON, so that a value is the same here as over any other route.
    return { value: JSON.parse(JSON.stringify(value)) as unknown, ...(picture && { picture }) };
  };
  const close = (): Promise<void> => {
    closed = true;
    return session.close();
  };
  return { call: call as Hand['call'], close };
}
