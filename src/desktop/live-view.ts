import type { Writable } from 'node:stream';
import type { Point } from './geometry.js';

/** Shows a private desktop to its owner, by VNC's protocol. It takes no input, and costs nothing until it is opened. */
export interface LiveView {
  /** Throws `unavailable` if something that it needs is not installed. */
  require(): void;
  /** Starts a VNC server without authentication, which writes to `viewer` and destroys it if it ends. */
  open(viewer: Writable, options: { eager: boolean }): Promise<VncServer>;
}

export interface VncServer {
  /** One whole message of the viewer's, or one step of its handshake. */
  send(message: Buffer): void;
  /** Where on the desktop a point of the picture is. */
  locate(point: Point): Point;
  close(): Promise<void>;
}
