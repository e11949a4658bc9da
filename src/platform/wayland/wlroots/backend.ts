import { GlasshandError } from '../../../base/errors.js';
import type { Finding } from '../../../desktop/desktop.js';
import { isEmpty, type Point, type Rect } from '../../../desktop/geometry.js';
import type { Pixels } from '../../../desktop/screens.js';
import type { Backend, Display } from '../backend.js';
import { cameToRest } from '../catch-up.js';
import { DialogCheck } from '../dialogs.js';
import { compose } from '../frames.js';
import { IdleWatch } from '../idle.js';
import { captureInView } from '../in-view.js';
import { dataControlOf } from '../clipboard/data-control.js';
import { listPins } from '../pins/pin-list.js';
import { clipboardAndPins } from '../clipboard/ports.js';
import { WaylandWindows } from '../windows.js';
import type { Wire } from '../wire/connection.js';
import type { Compositor } from './compositor.js';
import { findCursor, withPointer } from './cursor.js';
import { Hyprland } from './hyprland.js';
import { WlrootsInput } from './input.js';
import { Niri } from './niri.js';
import { Popups } from './popups.js';
import { screencopy } from './screencopy.js';
import { Sway } from './sway.js';
import { ForeignToplevels, noGeometry } from './toplevels.js';

export async function openWlroots(display: Display): Promise<Backend> {
  const { env, socket, wire, outputs, guardian } = display;
  const compositor: Compositor =
    (await Sway.find(socket, wire.pid, env, guardian)) ??
    Hyprland.find(socket, wire.pid) ??
    Niri.find(wire, socket) ??
    new ForeignToplevels(wire, socket);
  const idle = new IdleWatch(wire);

  const capture = async (rect: Rect): Promise<Pixels> =>
    compose(rect, await outputs.list(), (output, part) => screencopy(wire, output, part));

  async function cursor(): Promise<Point> {
    if (compositor.cursor) return compositor.cursor();
    await input.pointer.get();
    const point = (await withPointer(socket, async () => findCursor(wire, await outputs.list()))) ?? input.lastPoint;
    if (point) return point;
    throw new GlasshandError(
      'unsupported',
      'This compositor hides the pointer’s position while a menu or a drag holds it',
      {
        hint: 'Try again when that has ended, or give coordinates.',
      },
    );
  }

  const screens = { list: () => outputs.screens(), cursor, capture };
  const popups = new Popups(screens, (pid) => cameToRest(pid, () => wire.sync()));
  const dialogs = new DialogCheck(display.frameTraits);
  const windows = new WaylandWindows({
    async windows() {
      const listed = await dialogs.correct(await compositor.windows());
      return [...listPins(socket), ...(await popups.above(listed)), ...listed];
    },
    elsewhere: async () => (await compositor.elsewhere?.()) ?? [],
    hidesPopups: true,
    settled: async () => compositor.settled?.(),
    capture: (window, all) =>
      isEmpty(window.rect) ? Promise.reject(noGeometry()) : captureInView(window, all, screens),
    activate: (window) => compositor.activate(window),
    change: (window, change) => compositor.change(window, change),
  });
  const input = new WlrootsInput({ ...display, idle, focused: () => windows.active() });
  return {
    name: compositor.name,
    get alive() {
      return compositor.alive ?? true;
    },
    screens,
    windows,
    input,
    presence: {
      limits: [...idle.limits, ...compositor.limits],
      clock: () => idle.clock(),
      interrupted: () => input.interrupted(),
      onChord: (chord, listener) => compositor.onChord(chord, listener),
    },
    ...clipboardAndPins(wire, socket, () => windows.active()),
    async findPopup(owner, content) {
      const hwnd = await popups.find(owner, content);
      return hwnd === undefined ? undefined : (await windows.list()).find((window) => window.hwnd === hwnd);
    },
    locked: () => compositor.locked(),
    close: () => compositor.close(),
    diagnose: async () => findings(wire, compositor),
  };
}

function findings(wire: Wire, compositor: Compositor): Finding[] {
  const needs: [check: string, offered: unknown, loss: string][] = [
    ['pointer', wire.offered('zwlr_virtual_pointer_manager_v1'), 'no virtual pointer, so nothing can be clicked'],
    ['keyboard', wire.offered('zwp_virtual_keyboard_manager_v1'), 'no virtual keyboard, so nothing can be typed'],
    ['clipboard', dataControlOf(wire), 'no data-control protocol, so there is no clipboard and no pin'],
    [
      'window list',
      !(compositor instanceof ForeignToplevels) || wire.offered('zwlr_foreign_toplevel_manager_v1'),
      'no window list that glasshand can read, so there are no window or element tools, and no password guard',
    ],
    [
      'window places',
      !(compositor instanceof ForeignToplevels),
      'no way to tell where windows are, so elements and single windows cannot be located',
    ],
  ];
  const detail = 'Covered and minimized windows cannot be captured: the compositor shares only what is on the screen';
  return [
    ...needs.map(([check, offered, loss]): Finding =>
      offered
        ? { check, status: 'ok', detail: `Offered by ${compositor.name}` }
        : {
            check,
            status: 'limited',
            detail: `This compositor has ${loss}`,
            fix: 'Use a background desktop, or GNOME, KDE, sway or Hyprland.',
          },
    ),
    { check: 'window capture', status: 'limited', detail, fix: 'Activate a window before you capture it.' },
  ];
}
