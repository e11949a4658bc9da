import { messageOf } from '../base/errors.js';
import type { AuditEntry, AuditLog } from '../safety/audit.js';
import type { Tool } from '../tools/framework/tool.js';

/** One call's line in the audit log. A tool that only reads gets none. */
export class AuditedCall {
  /** Set once they have been read. */
  args: Record<string, unknown> | undefined;
  /** Set for any desktop but the user's. */
  desktop: string | undefined;
  private readonly start = performance.now();

  constructor(
    private readonly log: AuditLog,
    private readonly tool: Tool,
  ) {}

  /** Gives a warning if the log could not be written. */
  finish(result: AuditEntry['result'], actedOn: Pick<AuditEntry, 'app'> = {}): string | undefined {
    const { tool, args, desktop } = this;
    if (tool.level === 'read') return undefined;
    const ms = Math.round(performance.now() - this.start);
    try {
      const logged = args && (tool.audited?.(args as never) ?? args);
      this.log.append({ tool: tool.name, args: logged, result, desktop, ...actedOn, ms });
      return undefined;
    } catch (thrown) {
      return `This call is missing from the audit log: ${messageOf(thrown)}`;
    }
  }
}
