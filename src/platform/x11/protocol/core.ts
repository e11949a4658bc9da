/** The core protocol's requests that we send. */
export const Op = {
  CreateWindow: 1,
  ChangeWindowAttributes: 2,
  GetWindowAttributes: 3,
  DestroyWindow: 4,
  MapWindow: 8,
  ConfigureWindow: 12,
  GetGeometry: 14,
  QueryTree: 15,
  InternAtom: 16,
  GetAtomName: 17,
  ChangeProperty: 18,
  DeleteProperty: 19,
  GetProperty: 20,
  SetSelectionOwner: 22,
  GetSelectionOwner: 23,
  ConvertSelection: 24,
  SendEvent: 25,
  GrabServer: 36,
  UngrabServer: 37,
  QueryPointer: 38,
  TranslateCoordinates: 40,
  SetInputFocus: 42,
  GetInputFocus: 43,
  CreatePixmap: 53,
  FreePixmap: 54,
  CreateGC: 55,
  FreeGC: 60,
  PutImage: 72,
  ClearArea: 61,
  GetImage: 73,
  QueryExtension: 98,
  GetPointerMapping: 117,
} as const;

export const EventCode = {
  ButtonPress: 4,
  ButtonRelease: 5,
  MotionNotify: 6,
  Expose: 12,
  DestroyNotify: 17,
  UnmapNotify: 18,
  MapNotify: 19,
  ReparentNotify: 21,
  ConfigureNotify: 22,
  GravityNotify: 24,
  CirculateNotify: 26,
  PropertyNotify: 28,
  SelectionClear: 29,
  SelectionRequest: 30,
  SelectionNotify: 31,
  ClientMessage: 33,
  Generic: 35,
} as const;

export const EventMask = {
  ButtonPress: 1 << 2,
  ButtonRelease: 1 << 3,
  Button1Motion: 1 << 8,
  Exposure: 1 << 15,
  StructureNotify: 1 << 17,
  SubstructureNotify: 1 << 19,
  SubstructureRedirect: 1 << 20,
  PropertyChange: 1 << 22,
} as const;

// prettier-ignore
const errorNames = [
  'Request', 'Value', 'Window', 'Pixmap', 'Atom', 'Cursor', 'Font', 'Match', 'Drawable', 'Access', 'Alloc', 'Colormap',
  'GContext', 'IDChoice', 'Name', 'Length', 'Implementation',
];

/** The server refused one request. The connection goes on. */
export class XError extends Error {
  override readonly name = 'XError';
  /** Such as `BadWindow`. */
  readonly kind: string;

  constructor(packet: Buffer) {
    const kind = `Bad${errorNames[packet[1]! - 1] ?? packet[1]}`;
    super(`The X server answered request ${packet[10]}.${packet.readUInt16LE(8)} with ${kind}`);
    this.kind = kind;
  }
}

/** For `.catch()`: a window that has been destroyed meanwhile gives `undefined`. */
export function ifGone(thrown: unknown): undefined {
  if (!(thrown instanceof XError) || !['BadWindow', 'BadDrawable'].includes(thrown.kind)) throw thrown;
}

/** For `.catch()`: any refusal gives `undefined`. A lost connection still throws. */
export function ifRefused(thrown: unknown): undefined {
  if (!(thrown instanceof XError)) throw thrown;
}
