import type { Socket } from 'node:net';
import { GlasshandError } from '../base/errors.js';
import type { LiveView } from '../desktop/live-view.js';
import type { DesktopSession } from '../safety/desktop-session.js';

interface Control {
  stop: AbortController;
  ended: Promise<void>;
}

export function liveViewOf({ desktop, name }: DesktopSession): LiveView {
  if (!desktop.alive || !desktop.liveView) {
    throw new GlasshandError('unavailable', `The display of ${name} has died`, {
      hint: 'Its agent has to stop it and start another.',
    });
  }
  desktop.liveView.require();
  return desktop.liveView;
}

/** The views that take input. A desktop has one at most, and is taken over for exactly as long as it can send any. */
export class Controls {
  private readonly byDesktop = new Map<DesktopSession, Control>();

  /** Resolves when the viewer has left, or `end` was called. */
  async serve(session: DesktopSession, viewer: Socket): Promise<'left' | 'ended'> {
    const release = session.takeOver.begin();
    const stop = new AbortController();
    const earlier = this.end(session);
    const run = async (): Promise<void> => {
      await earlier;
      // The action that was stopped first lets go of its keys, and puts the keymap back.
      const unlock = await session.lockInput(stop.signal);
      await liveViewOf(session).serve(viewer, { input: true, signal: stop.signal }).finally(unlock);
    };
    const control = { stop, ended: run().finally(release) };
    this.byDesktop.set(session, control);
    await control.ended.finally(() => this.byDesktop.get(session) === control && this.byDesktop.delete(session));
    return stop.signal.aborted ? 'ended' : 'left';
  }

  /** Resolves once the owner's input can no longer reach the desktop. */
  async end(session: DesktopSession): Promise<void> {
    const control = this.byDesktop.get(session);
    control?.stop.abort();
    await control?.ended.catch(() => undefined);
  }
}
