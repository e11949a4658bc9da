import type { IncomingMessage } from 'node:http';
import { pipeline, type Duplex } from 'node:stream';
import { createWebSocketStream, WebSocketServer, type WebSocket } from 'ws';
import { timeLimits } from '../base/time-limits.js';

/** Carries VNC between the page's WebSockets and the servers' sockets. It neither reads nor keeps what passes. */
export class Relay {
  private readonly server = new WebSocketServer({
    noServer: true,
    maxPayload: 2 ** 20,
    // The other protocol that the page offers is its secret, which must not be sent back.
    handleProtocols: () => 'binary',
  });

  /** `request` has been admitted. */
  open(request: IncomingMessage, page: Duplex, head: Buffer, desktop: Duplex): void {
    if (page.destroyed) return void desktop.destroy();
    page.once('close', () => desktop.destroy());
    this.server.handleUpgrade(request, page, head, (socket) => {
      const stream = createWebSocketStream(socket);
      pipeline(desktop, stream, desktop, () => socket.terminate());
      dropWhenSilent(socket);
    });
  }

  closeAll(): void {
    for (const socket of this.server.clients) socket.terminate();
  }
}

/** A tab behind a broken tunnel never closes its connection, and would keep its desktop taken over. */
function dropWhenSilent(socket: WebSocket): void {
  let answered = true;
  socket.on('pong', () => (answered = true));
  const timer = setInterval(() => {
    if (!answered) return socket.terminate();
    answered = false;
    socket.ping();
  }, timeLimits.silentViewer);
  socket.once('close', () => clearInterval(timer));
}
