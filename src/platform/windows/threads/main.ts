// A desktop's main thread: everything that does not wait long on another program.
import type { Point } from '../../../desktop/geometry.js';
import type { Key } from '../../../desktop/keys.js';
import type { Screen } from '../../../desktop/screens.js';
import { captureScreen } from '../capture/capture-screen.js';
import { resolveCommand } from '../programs/commands.js';
import { awaitMarks, markQueue, requireTypable, type Devices } from '../input/devices.js';
import { EventLog } from '../elements/event-log.js';
import { programEnvironment } from '../programs/environment.js';
import { classOf, pidOf, threadOf } from '../windows/hwnd.js';
import { Launcher, type Exit } from '../programs/launcher.js';
import { currentScale } from '../capture/monitors.js';
import { ole32 } from '../native/api.js';
import * as C from '../native/constants.js';
import { PostedDevices } from '../input/posted-devices.js';
import { ancestorsOf } from '../programs/process-info.js';
import { placePointer, RealDevices } from '../input/real-devices.js';
import { isLocked } from '../session.js';
import type { ThreadContext } from './thread-loop.js';
import type { Thread } from './thread.js';
import { keysFor, layoutOf, type VirtualKey } from '../input/virtual-keys.js';
import { activateWindow, changeWindow } from '../windows/window-control.js';
import { WindowList } from '../windows/window-list.js';

export type MainThread = Thread<MainThreadApi, Exit>;

export interface MainThreadApi
  extends Omit<Devices, 'focus' | 'pointer'>, Pick<WindowList, 'list' | 'elsewhere' | 'active' | 'at'> {
  locked(): boolean;
  screens(): Screen[];
  cursor(): Point;
  captureScreen: typeof captureScreen;
  pidOf: typeof pidOf;
  activate(hwnd: number): void;
  change: typeof changeWindow;

  physicalPoint(point: Point): Point;
  placePointer: typeof placePointer;
  keysFor(key: Key, inChord: boolean): VirtualKey[] | string;
  requireTypable(text: string): void;
  focusClass(): string;
  markQueue(): number[];
  awaitMarks: typeof awaitMarks;

  resolve: typeof resolveCommand;
  launch: Launcher['launch'];
  owns: Launcher['owns'];
  handover: Launcher['handover'];
  ancestors: typeof ancestorsOf;

  watchEvents: EventLog['open'];
  takeEvents: EventLog['take'];
  closeEvents: EventLog['close'];
}

export function serve(context: ThreadContext<Exit>): MainThreadApi {
  ole32.CoInitializeEx(null, C.COINIT_APARTMENTTHREADED);
  const background = context.desktop !== undefined;
  const windows = new WindowList(background);
  const devices: Devices = background ? new PostedDevices(windows) : new RealDevices();
  const launcher = new Launcher(context);
  const events = new EventLog();
  return {
    locked: () => !background && isLocked(),
    screens: () => currentScale().screens(),
    cursor: () => currentScale().logicalPoint(devices.pointer()),
    captureScreen,
    list: () => windows.list(),
    elsewhere: () => windows.elsewhere(),
    active: () => windows.active(),
    at: (point) => windows.at(point),
    pidOf,
    activate: (hwnd) => activateWindow(hwnd, background),
    change: changeWindow,

    physicalPoint: (point) => currentScale().physicalPoint(point),
    move: (point) => devices.move(point),
    placePointer,
    button: (button, down) => devices.button(button, down),
    scroll: (direction) => devices.scroll(direction),
    keys: (keys, down) => devices.keys(keys, down),
    text: (text) => devices.text(text),
    keysFor: (key, inChord) => keysFor(key, layoutOf(threadOf(devices.focus())), inChord, devices.focus()),
    requireTypable: (text) => requireTypable(devices.focus(), text),
    focusClass: () => classOf(devices.focus()),
    markQueue: () => markQueue(devices.focus()),
    awaitMarks,

    resolve: (app, args, cwd, env) => resolveCommand(app, args, cwd, programEnvironment(env)),
    launch: (command, cwd, env) => launcher.launch(command, cwd, programEnvironment(env)),
    owns: (launched, pid) => launcher.owns(launched, pid),
    handover: (launched) => launcher.handover(launched),
    ancestors: ancestorsOf,

    watchEvents: (pid) => events.open(pid),
    takeEvents: (id) => events.take(id),
    closeEvents: (id) => events.close(id),
  };
}
