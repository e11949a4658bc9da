import type { Duplex } from 'node:stream';
import { GlasshandError } from '../base/errors.js';
import type { LiveView } from '../desktop/live-view.js';
import type { DesktopSession } from '../safety/desktop-session.js';
import { PolledView } from './polled-view.js';
import { viewerMessages } from './rfb.js';
import { ViewerInput } from './viewer-input.js';

interface Control {
  input: ViewerInput;
  stop: AbortController;
  ended: Promise<void>;
}

export function liveViewOf({ desktop, name }: DesktopSession): LiveView {
  if (!desktop.alive) {
    throw new GlasshandError('unavailable', `The display of ${name} has died`, {
      hint: 'Its agent has to stop it and start another.',
    });
  }
  const view = desktop.liveView ?? new PolledView(desktop.screens);
  view.require();
  return view;
}

/** Serves one viewer until it leaves. Its keys and pointer never reach the VNC server: they go to `input`, or nowhere. */
export async function serveView(view: LiveView, viewer: Duplex, input?: ViewerInput): Promise<void> {
  const server = await view.open(viewer, { eager: input !== undefined });
  try {
    for await (const message of viewerMessages(viewer)) {
      if (message.kind === 'picture') server.send(message.bytes);
      else if (message.kind === 'key') input?.key(message.keysym, message.down);
      else input?.pointer(server.locate(message.point), message.buttons);
    }
  } finally {
    await server.close();
  }
}

/** The views that take input. A desktop has one at most, and is taken over for exactly as long as it can send any. */
export class Controls {
  private readonly byDesktop = new Map<DesktopSession, Control>();

  /** Resolves when the viewer has left, or `end` was called. */
  async serve(session: DesktopSession, viewer: Duplex): Promise<'left' | 'ended'> {
    const release = session.takeOver.begin();
    const stop = new AbortController();
    stop.signal.addEventListener('abort', () => viewer.destroy());
    const input = new ViewerInput(session.desktop.input);
    const earlier = this.end(session);
    const run = async (): Promise<void> => {
      await earlier;
      // The action that was stopped first lets go of its keys, and puts the keymap back.
      const unlock = await session.lockInput(stop.signal);
      try {
        await session.desktop.input.begin();
        await serveView(liveViewOf(session), viewer, input).finally(() => input.end());
      } finally {
        unlock();
      }
    };
    const control = { input, stop, ended: run().finally(release) };
    this.byDesktop.set(session, control);
    await control.ended.finally(() => this.byDesktop.get(session) === control && this.byDesktop.delete(session));
    return stop.signal.aborted ? 'ended' : 'left';
  }

  /** Why some input of the current take-over was not delivered. */
  problemOn(session: DesktopSession): string | undefined {
    return this.byDesktop.get(session)?.input.problem;
  }

  /** Resolves once the owner's input can no longer reach the desktop. */
  async end(session: DesktopSession): Promise<void> {
    const control = this.byDesktop.get(session);
    control?.stop.abort();
    await control?.ended.catch(() => undefined);
  }
}
