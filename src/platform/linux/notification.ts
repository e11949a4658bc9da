import { GlasshandError } from '../../base/errors.js';
import type { Notification } from '../../desktop/desktop.js';
import { Connection } from './dbus/connection.js';

const service = {
  destination: 'org.freedesktop.Notifications',
  path: '/org/freedesktop/Notifications',
  interface: 'org.freedesktop.Notifications',
};
const neverExpires = 0;

export async function notify({ title, body, until }: Notification, busAddress: string | undefined): Promise<void> {
  if (!busAddress)
    throw new GlasshandError('unavailable', 'No session bus was found', { hint: 'Log in to a desktop.' });
  const bus = await Connection.toBus(busAddress);
  try {
    const [capabilities] = await bus.call<[string[]]>({ ...service, member: 'GetCapabilities' });
    const text = capabilities.includes('body-markup') ? escapeMarkup(body) : body;
    const [id] = await bus.call<[number]>({
      ...service,
      member: 'Notify',
      signature: 'susssasa{sv}i',
      body: ['glasshand', 0, 'dialog-question', title, text, [], {}, neverExpires],
    });
    // The connection stays open until then, because GNOME takes a notification down when its sender leaves.
    const takeDown = (): void =>
      void bus
        .call({ ...service, member: 'CloseNotification', signature: 'u', body: [id] })
        .catch(() => undefined)
        .finally(() => bus.close());
    if (until.aborted) takeDown();
    else until.addEventListener('abort', takeDown);
  } catch (thrown) {
    bus.close();
    throw thrown;
  }
}

function escapeMarkup(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
