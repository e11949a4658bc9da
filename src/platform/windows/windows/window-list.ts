import { contains, isEmpty, type Point, type Rect } from '../../../desktop/geometry.js';
import type { TopLevel } from '../../../desktop/windows.js';
import * as hwnds from './hwnd.js';
import { currentScale } from '../capture/monitors.js';
import { user32 } from '../native/api.js';
import * as C from '../native/constants.js';
import { sizeOf } from '../native/types.js';
import { appOf } from '../programs/process-info.js';
import { programsIn } from './store-frame.js';
import type { Scale } from '../capture/scale.js';

const shellClasses = ['Progman', 'WorkerW', 'Shell_TrayWnd', 'Shell_SecondaryTrayWnd', '#32769'];
const popupClasses = ['#32768', 'ComboLBox', 'tooltips_class32'];
const shadowClasses = ['SysShadow', 'MSO_BORDEREFFECT_WINDOW_CLASS', 'VisualStudioGlowWindow'];
/** In physical pixels. A tooltip or a menu holds a line of text, and is thicker. */
const thickestEdge = 12;
const dialogClass = '#32770';

/** What shows on this thread's desktop, topmost first. */
export function shownWindows(): number[] {
  return hwnds
    .topLevelWindows()
    .filter((hwnd) => hwnds.isShown(hwnd) && !isEmpty(hwnds.windowRect(hwnd)) && !isOverlay(hwnd));
}

/** A recorder's frame that clicks pass through, or one of the strips with which a program draws a window's shadow. */
function isOverlay(hwnd: number): boolean {
  const extended = hwnds.extendedStyleOf(hwnd);
  if (shadowClasses.includes(hwnds.classOf(hwnd))) return true;
  if (!(extended & C.WS_EX_LAYERED) || hwnds.titleOf(hwnd)) return false;
  const { w, h } = hwnds.windowRect(hwnd);
  return (extended & C.WS_EX_TRANSPARENT) !== 0 || Math.min(w, h) <= thickestEdge;
}

/** Some toolkits give every window a hidden owner, which is none to the user. */
function ownerOf(hwnd: number): number | undefined {
  const owner = user32.GetWindow(hwnd, C.GW_OWNER);
  return owner && user32.IsWindowVisible(owner) && !isEmpty(hwnds.windowRect(owner)) ? owner : undefined;
}

export function kindOf(hwnd: number): TopLevel['kind'] {
  const name = hwnds.classOf(hwnd);
  if (shellClasses.includes(name)) return 'shell';
  if (popupClasses.includes(name)) return 'popup';
  if (name === dialogClass) return 'dialog';
  const extended = hwnds.extendedStyleOf(hwnd);
  if (extended & C.WS_EX_APPWINDOW && !ownerOf(hwnd)) return 'normal';
  const owner = ownerOf(hwnd);
  const captioned = (hwnds.styleOf(hwnd) & C.WS_CAPTION) === C.WS_CAPTION;
  if (!captioned && extended & (C.WS_EX_TOOLWINDOW | C.WS_EX_NOACTIVATE)) return 'popup';
  if (!owner) return 'normal';
  return captioned || !user32.IsWindowEnabled(owner) ? 'dialog' : 'popup';
}

export interface Placement {
  length: number;
  flags: number;
  showCmd: number;
  rcNormalPosition: hwnds.Edges;
}

export function placementOf(hwnd: number): Placement {
  const placement = { length: sizeOf('WINDOWPLACEMENT'), rcNormalPosition: {} } as Placement;
  user32.GetWindowPlacement(hwnd, placement);
  return placement;
}

function describe(hwnd: number, active: number, scale: Scale): TopLevel {
  const minimized = user32.IsIconic(hwnd) !== 0;
  const rect: Rect = minimized ? hwnds.fromEdges(placementOf(hwnd).rcNormalPosition) : hwnds.frameRect(hwnd);
  const [[pid = 0, ...perhaps], kind, owner] = [programsIn(hwnd), kindOf(hwnd), ownerOf(hwnd)];
  return {
    hwnd,
    title: hwnds.titleOf(hwnd),
    app: appOf(pid),
    ...(perhaps.length > 0 && { aliases: perhaps.map(appOf) }),
    pid,
    rect: scale.logicalRect(rect),
    active: hwnd === active && !minimized,
    minimized,
    kind,
    owner,
    modal: kind === 'dialog' && owner !== undefined && !user32.IsWindowEnabled(owner),
    undecorated: (hwnds.styleOf(hwnd) & C.WS_CAPTION) !== C.WS_CAPTION,
    fixedSize: !(hwnds.styleOf(hwnd) & C.WS_THICKFRAME),
    maximized: user32.IsZoomed(hwnd) !== 0,
  };
}

/** The windows of this thread's desktop. */
export class WindowList {
  constructor(private readonly background: boolean) {}

  list(): TopLevel[] {
    const [all, active, scale] = [shownWindows(), this.activeHandle(), currentScale()];
    // The Start menu and its like are left out of the enumeration.
    if (active && !all.includes(active)) all.unshift(active);
    return all.map((hwnd) => describe(hwnd, active, scale)).filter(({ pid }) => pid !== 0);
  }

  /** Windows cloaks those on other virtual desktops. It cloaks suspended Store apps too, so no Store app is included. */
  elsewhere(): TopLevel[] {
    const isStoreApp = (hwnd: number): boolean => /^(ApplicationFrameWindow|Windows\.UI\.)/.test(hwnds.classOf(hwnd));
    const cloaked = hwnds.topLevelWindows().filter((hwnd) => user32.IsWindowVisible(hwnd) && !hwnds.isShown(hwnd));
    return cloaked
      .filter((hwnd) => hwnds.titleOf(hwnd) && !isStoreApp(hwnd))
      .map((hwnd) => ({ ...describe(hwnd, 0, currentScale()), otherWorkspace: true }));
  }

  active(): TopLevel | undefined {
    const hwnd = this.activeHandle();
    return hwnd ? describe(hwnd, hwnd, currentScale()) : undefined;
  }

  at(point: Point): TopLevel | undefined {
    const scale = currentScale();
    const hwnd = this.handleAt(scale.physicalPoint(point));
    return hwnd ? describe(hwnd, this.activeHandle(), scale) : undefined;
  }

  /** A desktop that is not on the screen has no foreground window. There, keys go to the topmost one that takes them. */
  activeHandle(): number {
    if (this.background) {
      const takesKeys = (hwnd: number): boolean =>
        !user32.IsIconic(hwnd) && user32.IsWindowEnabled(hwnd) !== 0 && ['normal', 'dialog'].includes(kindOf(hwnd));
      return shownWindows().find(takesKeys) ?? 0;
    }
    const hwnd = user32.GetForegroundWindow();
    return hwnd && hwnds.isShown(hwnd) && !user32.IsIconic(hwnd) ? hwnd : 0;
  }

  /** `point` is physical. */
  handleAt(point: Point): number {
    const all = shownWindows();
    const topmost = all.find((hwnd) => !user32.IsIconic(hwnd) && contains(hwnds.frameRect(hwnd), point)) ?? 0;
    // WindowFromPoint knows shaped windows, but passes over one that a modal dialog has disabled.
    if (this.background || (topmost && !user32.IsWindowEnabled(topmost))) return topmost;
    return hwnds.rootOf(user32.WindowFromPoint(point)) || topmost;
  }
}
