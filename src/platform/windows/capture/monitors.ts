import { GlasshandError } from '../../../base/errors.js';
import type { Point } from '../../../desktop/geometry.js';
import { fromEdges, type Edges } from '../windows/hwnd.js';
import { failure, shcore, user32 } from '../native/api.js';
import * as C from '../native/constants.js';
import { sizeOf } from '../native/types.js';
import { Scale, type Monitor } from './scale.js';

/** The monitors as they are now, the primary one first. */
export function currentScale(): Scale {
  const handles: number[] = [];
  user32.EnumDisplayMonitors(0, null, (handle: number) => handles.push(handle), 0);
  const monitors = handles.flatMap(describe);
  if (monitors.length === 0) {
    throw new GlasshandError('unavailable', 'Windows reports no screen', {
      hint: 'Attach a monitor, or reconnect the remote session.',
    });
  }
  monitors.sort((a, b) => +b.primary - +a.primary || a.physical.x - b.physical.x || a.physical.y - b.physical.y);
  return new Scale(monitors);
}

function describe(handle: number): Monitor[] {
  const info = { cbSize: sizeOf('MONITORINFOEXW') } as {
    cbSize: number;
    rcMonitor: Edges;
    dwFlags: number;
    szDevice: string;
  };
  const dpi = new Uint32Array(1);
  if (!user32.GetMonitorInfoW(handle, info)) return [];
  if (shcore.GetDpiForMonitor(handle, C.MDT_EFFECTIVE_DPI, dpi, new Uint32Array(1)) < 0) return [];
  return [
    {
      name: info.szDevice.replace(/^\\\\\.\\/, ''),
      physical: fromEdges(info.rcMonitor),
      dpr: Math.max(1, dpi[0]! / C.USER_DEFAULT_SCREEN_DPI),
      primary: (info.dwFlags & C.MONITORINFOF_PRIMARY) !== 0,
    },
  ];
}

/** In physical pixels. */
export function cursorPosition(): Point {
  const point = { x: 0, y: 0 };
  if (user32.GetCursorPos(point)) return point;
  throw failure('The pointer cannot be read', 'The screen may be locked or show an elevation prompt. Ask the user.');
}
