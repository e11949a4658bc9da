import { emptyOrigin, type Clipboard, type Origin, type Selection } from '../../../desktop/clipboard.js';
import type { Desktop } from '../../../desktop/desktop.js';
import { isSecret } from '../../linux/clipboard/formats.js';
import { hostedPorts } from '../../linux/clipboard/ports.js';
import type { Placed } from '../windows.js';
import type { Wire } from '../wire/connection.js';
import { DataControl, dataControlOf } from './data-control.js';

export function clipboardAndPins(
  wire: Wire,
  socket: string,
  focused: () => Promise<Placed | undefined>,
): Pick<Desktop, 'clipboard' | 'pins'> {
  const control = dataControlOf(wire) && new DataControl(wire);
  const origins = new Map<Selection, Promise<Origin>>();
  // Wayland does not say whose a selection is, but a program can set one only while it has the focus.
  control?.on('changed', (selection, formats) => {
    const copier = origins.has(selection)
      ? focused().then((window) => (window ? [window] : []))
      : Promise.resolve('unknown' as const);
    const origin = copier
      .catch(() => 'unknown' as const)
      .then((programs) => (formats ? { programs, isMarked: async () => isSecret(formats) } : emptyOrigin));
    origins.set(selection, origin);
  });
  const { clipboard, pins } = hostedPorts({
    kind: 'wayland',
    key: socket,
    env: { WAYLAND_DISPLAY: socket },
    async sync() {
      await wire.sync();
      if (!dataControlOf(wire)) wire.needed('ext_data_control_manager_v1');
    },
    read: async () => (control ?? new DataControl(wire)).read(),
    origin: (selection) => wire.sync().then(() => origins.get(selection) ?? emptyOrigin),
    // For an X11 program, the compositor does the fetching.
    taker: () => focused().then((window) => (window?.xwayland ? undefined : window?.pid)),
  });
  const write: Clipboard['write'] = async (content) => {
    await clipboard.write(content);
    await wire.sync();
    origins.set('clipboard', Promise.resolve(emptyOrigin));
  };
  return { clipboard: { ...clipboard, write }, pins };
}
