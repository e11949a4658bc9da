// KDE's portal has one input device for all its sessions, so what a session held stays down after its end.
import { randomUUID } from 'node:crypto';
import { ignoring } from '../../../base/errors.js';
import type { Guardian } from '../../../base/guardian.js';
import { Connection } from '../../linux/dbus/connection.js';
import { answerMs, backEndOf } from '../portal/session.js';
import type { HeldInput, PressEvent } from '../portal/shell.js';

interface PendingUndo {
  busAddress: string;
  /** In the order of their presses. */
  held: [PressEvent, number][];
}

/** Also for the guardian. Our session has gone by then, so this goes to the portal's back end. It sends only releases. */
export async function releaseHeld({ busAddress, held }: PendingUndo): Promise<void> {
  const bus = await Connection.toBus(busAddress);
  const backEnd = { ...backEndOf('kde'), timeoutMs: answerMs };
  const session = `${backEnd.path}/session/glasshand_${randomUUID().replaceAll('-', '')}`;
  try {
    const body = [`${session}/request`, session, 'glasshand', {}];
    await bus.call({ ...backEnd, member: 'CreateSession', signature: 'oosa{sv}', body });
    for (const [event, code] of held.toReversed())
      await bus.call({ ...backEnd, member: `Notify${event}`, signature: 'oa{sv}iu', body: [session, {}, code, 0] });
    const close = { path: session, interface: 'org.freedesktop.impl.portal.Session', member: 'Close' };
    await bus.call({ ...backEnd, ...close }).catch(ignoring('unsupported'));
  } finally {
    bus.close();
  }
}

export function heldInput(guardian: Guardian, busAddress: string): HeldInput {
  let held: PendingUndo['held'] = [];
  return {
    note(event, code, down) {
      held = held.filter((other) => other[0] !== event || other[1] !== code);
      if (down) held.push([event, code]);
      if (held.length > 0) guardian.register('kde-input', busAddress, { busAddress, held });
      else guardian.unregister('kde-input', busAddress);
    },
    async release() {
      if (held.length === 0) return;
      await releaseHeld({ busAddress, held: held.splice(0) }).catch(ignoring('unsupported', 'unavailable'));
      guardian.unregister('kde-input', busAddress);
    },
  };
}
