import type { Rect } from '../../desktop/geometry.js';
import type { Screens } from '../../desktop/screens.js';
import type { TopLevel, Windows } from '../../desktop/windows.js';

/** The desktop whose accessibility tree is read. */
export interface Host {
  env: NodeJS.ProcessEnv;
  windows: Pick<Windows, 'list'>;
  screens: Pick<Screens, 'list'>;
  /** Programs know only where things are within their own window, as on Wayland. */
  relative: boolean;
  /** With `relative`: how many of the desktop's pixels one of its program's may be. The likeliest comes first. */
  scalesOf?(window: TopLevel): Promise<number[]>;
  /** Where `windows` lists a pop-up only once it was looked for: the one whose content is about there. */
  findPopup?(owner: TopLevel, content: Rect): Promise<TopLevel | undefined>;
  /** The bus that the display itself names, as X11's root window does in AT_SPI_BUS. */
  announcedBus?(): Promise<string | undefined>;
}

/** What a program says of one of its windows, for compositors that do not. */
export interface FrameTraits {
  dialog: boolean;
  modal: boolean;
}
