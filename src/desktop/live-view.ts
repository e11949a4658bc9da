import type { Socket } from 'node:net';

/** Shows a private desktop to its owner, by VNC's protocol. It costs nothing while it serves nobody. */
export interface LiveView {
  /** Throws `unavailable` if something that it needs is not installed. */
  require(): void;
  /**
   * Serves one viewer, without authentication, until it leaves or `signal` aborts. By then no key or button is down.
   * Without `input`, whatever the viewer sends reaches nothing. Nothing passes to or from a clipboard.
   */
  serve(viewer: Socket, options: { input: boolean; signal?: AbortSignal }): Promise<void>;
}
