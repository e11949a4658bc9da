// Which desktop a call acts on.
import type { Call } from '../actions/call.js';
import type { Desktops } from '../background/desktops.js';
import { GlasshandError } from '../base/errors.js';
import type { DesktopSession } from '../safety/desktop-session.js';
import type { Gate } from '../safety/gate.js';
import type { Tool } from '../tools/framework/tool.js';

type Arguments = Record<string, unknown>;

/** With several running, `desktop` may still be left out where an id, mark or shot tells which. */
export async function backgroundFor(desktops: Desktops, call: Call, tool: Tool, args: Arguments): Promise<string> {
  const named = (args.desktop as string | undefined) ?? call.bound;
  const remembered = named === undefined ? await rememberedDesktop(call, tool, args) : undefined;
  return desktops.backgroundName(remembered !== undefined && desktops.isBackground(remembered) ? remembered : named);
}

/** The desktop that the call's element id, mark or shot came from. */
export async function rememberedDesktop(call: Call, tool: Tool, args: Arguments): Promise<string | undefined> {
  for (const [name, { spec }] of Object.entries(tool.input)) {
    const desktop = args[name] === undefined ? undefined : await spec.desktopOf?.(args[name] as never, call);
    if (desktop !== undefined) return desktop;
  }
  return undefined;
}

/** Opens the remembered desktop, else the one that the call is bound to, else the main one. */
export async function sessionFor(
  desktops: Desktops,
  gate: Gate,
  { bound, settings }: Call,
  remembered: string | undefined,
): Promise<DesktopSession> {
  const name = remembered ?? bound;
  const session = await (name === undefined
    ? desktops.main(settings.desktop)
    : desktops.remembered(name, settings.desktop));
  if (bound !== undefined && name !== bound) {
    throw new GlasshandError('invalid_argument', `That id or shot does not come from ${bound}`, {
      hint: 'Use one from that background desktop.',
    });
  }
  if (settings.mode === 'automation') {
    // The user presses the stop key on their own desktop, wherever the agent works.
    const besideHost = session.kind === 'background' && settings.desktop !== 'virtual';
    const host = besideHost ? await desktops.host().catch(() => undefined) : undefined;
    await gate.watchStopKey(host ?? session);
  }
  return session;
}
