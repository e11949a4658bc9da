// What a flow is, once its file has been read. docs/flows.md describes the file.
import type { Description, Pair } from '../actions/targets/saved/description.js';

/** A file of this version has to run in every later release. A key that an older release would misread needs a new one. */
export const formatVersion = 1;

export const limits = { fileBytes: 2 * 2 ** 20, steps: 5000, nesting: 16, params: 100, timeoutMs: 3_600_000 };

export interface WindowDescription {
  app?: string;
  /** Any one of these, whole. */
  title?: string[];
  titleHas?: string;
}

export interface Effects {
  opens?: string[];
  closes?: string[];
  /** The target's state afterwards. */
  checked?: boolean;
  /** An element that is in the step's window afterwards. */
  shows?: Description;
}

export interface Step {
  do: string;
  /** A name from the flow's `windows`. */
  window?: string;
  target?: Description;
  /** A drag's end, and the points on its way, counted from its start. */
  toWindow?: string;
  to?: Description;
  through?: Pair[];
  /** The tool's other arguments. */
  args: Record<string, unknown>;
  expect?: Effects;
  optional?: boolean;
  timeoutMs?: number;
}

export interface Flow<S extends Step = Step> {
  /** With their defaults, or once they are filled in, their values. */
  params: Map<string, string | undefined>;
  windows: Map<string, WindowDescription>;
  steps: S[];
}

interface Action {
  /** What it takes for a `target`. */
  target?: 'any' | 'element';
  /** It takes a `window` without a target. */
  window?: true;
  /** It only looks, so it can be cut short and begun again. */
  waits?: true;
  /** It finds its own target, and sends nothing that matters unless it does. */
  finds?: true;
  /** It goes to whatever has the focus. */
  keys?: true;
  /** The other tools whose calls become this step. */
  from?: string[];
}

/** The tools that a step can name. */
export const actions = new Map<string, Action>(
  Object.entries({
    click: {
      target: 'any',
      from: ['click_element_by_id', 'click_text', 'click_ocr_text', 'click_mark', 'background_click'],
    },
    mouse_move: { target: 'any' },
    drag: { target: 'any' },
    scroll: { target: 'any', from: ['background_scroll'] },
    click_text: { window: true, finds: true },
    click_ocr_text: { window: true, finds: true },
    type_text: { window: true, keys: true, from: ['background_type'] },
    press_key: { window: true, keys: true, from: ['background_press_key'] },
    type_into_element: { target: 'element', window: true, from: ['background_type'] },
    select_text: { target: 'element' },
    scroll_element_into_view: { target: 'element' },
    select_menu_item: { window: true, finds: true },
    dismiss_dialog: { window: true, finds: true },
    handle_file_dialog: { window: true },
    activate_window: { window: true },
    window_control: { window: true },
    launch_app: { from: ['background_launch'] },
    clipboard_set: {},
    wait_for_element: { target: 'element', window: true, waits: true },
    wait_for_text: { window: true, waits: true },
    wait_for_ui_idle: { window: true, waits: true },
    ask_user: { waits: true },
    screenshot_window: { window: true },
    screenshot_fullscreen: {},
  } satisfies Record<string, Action>),
);

/** Arguments that name something which does not outlive a server, or that a step has under another key. */
export const passingArguments = ['hwnd', 'id', 'toId', 'mark', 'toMark', 'shot', 'desktop', 'request'];
