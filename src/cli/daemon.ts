import type { Services } from '../runtime/services.js';
import { serveShared } from '../base/shared-process.js';
import type { Caller } from '../safety/caller.js';
import { callTool } from '../runtime/pipeline.js';
import type { Result } from '../runtime/result.js';
import { createServices } from './wiring.js';

export interface DaemonApi {
  call(caller: Caller, tool: string, args: unknown): Promise<Omit<Result, 'rest'>>;
}

const idleMs = 5 * 60_000;
/** A background desktop may hold unsaved work, so it is given longer. */
const backgroundIdleMs = 60 * 60_000;

/** The server behind `glasshand call`. Each call brings its own settings, and is gated by those. */
export function serveDaemon(): void {
  let services: Services | undefined;
  let lastCall = performance.now();
  const { reconsider } = serveShared<DaemonApi>({
    connected: (gone) => ({
      async call(caller, tool, args) {
        lastCall = performance.now();
        services ??= createServices(caller.settings.folders);
        const { value, picture } = await callTool(services, caller, tool, args, gone);
        return { value, picture };
      },
    }),
    idleMs: Number(process.env.GLASSHAND_SHELL_IDLE_MS) || idleMs,
    needed() {
      const inUse = !!services?.desktops.backgroundCount && performance.now() - lastCall < backgroundIdleMs;
      const needed = inUse || !!services?.owner.engaged;
      if (needed) reconsider();
      return needed;
    },
    finish: () => services?.close(),
  });
  process.on('unhandledRejection', () => undefined);
}
