import { describeNode } from '../actions/elements/control.js';
import type { Outcome } from '../actions/observe/outcome.js';
import { GlasshandError } from '../base/errors.js';
import { quote } from '../base/text.js';
import type { AuditEntry, AuditLog } from '../safety/audit.js';
import type { Tool } from '../tools/framework/tool.js';

/** One call's line in the audit log. A tool that only reads gets none. */
export class AuditedCall {
  /** Set once they have been read. */
  args: Record<string, unknown> | undefined;
  /** Set for any desktop but the user's. */
  desktop: string | undefined;
  /** With `--trace`, a JPEG. */
  picture: Buffer | undefined;
  private readonly start = performance.now();

  constructor(
    private readonly log: AuditLog,
    private readonly tool: Tool,
  ) {}

  /** `named` says what was aimed at where there is no `target`. Gives a warning if the log could not be written. */
  finish(
    result: AuditEntry['result'],
    { app, target, named }: { app?: string; named?: string } & Pick<Outcome, 'target'> = {},
  ): string | undefined {
    const { tool, args, desktop } = this;
    if (tool.level === 'read') return undefined;
    const ms = Math.round(performance.now() - this.start);
    try {
      const logged = args && (tool.audited?.(args as never) ?? args);
      const acted = target && ('role' in target ? describeNode(target) : `text ${quote(target.text)}`);
      const entry = {
        tool: tool.name,
        args: logged,
        result,
        app,
        target: acted ?? named,
        desktop,
        ms,
        picture: this.storePicture(),
      };
      this.log.append(entry, { quoteText: tool.input.text?.spec.quotable });
      return undefined;
    } catch (thrown) {
      return `This call is missing from the audit log: ${GlasshandError.from(thrown).message}`;
    }
  }

  /** The line matters more than its picture, and needs far less room. */
  private storePicture(): string | undefined {
    try {
      return this.picture && this.log.pictures.add(this.picture);
    } catch {
      return undefined;
    }
  }
}
