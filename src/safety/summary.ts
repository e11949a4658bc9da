// A call in plain words. The parts stay apart, so that a page can say them in its own language.
import { quote, shorten } from '../base/text.js';
import type { AuditEntry } from './audit.js';

/** For each verb: how it is ordered, how it is reported, and what follows either. `[…]` needs the part that it holds. */
const english = {
  click: ['Click', 'Clicked', '[ {thing}]'],
  doubleClick: ['Double-click', 'Double-clicked', '[ {thing}]'],
  rightClick: ['Right-click', 'Right-clicked', '[ {thing}]'],
  hover: ['Move', 'Moved', ' the pointer[ to {thing}]'],
  drag: ['Drag', 'Dragged', '[ {thing}]'],
  scroll: ['Scroll', 'Scrolled', '[ {detail}][ over {thing}]'],
  reveal: ['Scroll', 'Scrolled', ' to {thing}'],
  type: ['Type', 'Typed', ' {characters}[ into {thing}]'],
  set: ['Set', 'Set', ' {thing}'],
  press: ['Press', 'Pressed', ' {key}'],
  select: ['Select', 'Selected', ' text[ of {thing}]'],
  choose: ['Choose', 'Chose', '[ {detail}] from the menu'],
  copy: ['Put', 'Put', ' {characters} on the clipboard'],
  launch: ['Start', 'Started', ' {program}'],
  activate: ['Bring', 'Brought', ' {window} to the front'],
  maximize: ['Maximize', 'Maximized', ' {window}'],
  minimize: ['Minimize', 'Minimized', ' {window}'],
  restore: ['Restore', 'Restored', ' {window}'],
  close: ['Close', 'Closed', ' {window}'],
  move: ['Move', 'Moved', ' {window}'],
  resize: ['Resize', 'Resized', ' {window}'],
  dismiss: ['Dismiss', 'Dismissed', ' a dialog'],
  chooseFile: ['Choose', 'Chose', ' the file[ {detail}]'],
  cancelFile: ['Cancel', 'Cancelled', ' a file dialog'],
  wait: ['Wait', 'Waited', ' for {awaited}'],
  waitGone: ['Wait', 'Waited', ' for {awaited} to go'],
  waitIdle: ['Wait', 'Waited', ' for {window} to settle'],
  ask: ['Ask', 'Asked', ' the user[ {thing}]'],
  startDesktop: ['Start', 'Started', ' a background desktop'],
  stopDesktop: ['End', 'Ended', ' a background desktop'],
  deleteShot: ['Delete', 'Deleted', ' shot[ {detail}]'],
  annotateShot: ['Draw', 'Drew', ' on shot[ {detail}]'],
  copyShot: ['Copy', 'Copied', ' shot[ {detail}] to the clipboard'],
  pinShot: ['Pin', 'Pinned', ' shot[ {detail}]'],
  unpinShot: ['Unpin', 'Unpinned', ' shot[ {detail}]'],
  saveFlow: ['Save', 'Saved', ' the flow[ {thing}]'],
  call: ['Call', 'Called', ' {detail}'],
} as const;

export type Verb = keyof typeof english;

/** Every part but the verb may be missing, as it is where a call was refused early. None holds typed text. */
export interface Summary {
  verb: Verb;
  /** The name of the element, or the text, that was acted on. It comes from the screen. */
  name?: string;
  role?: string;
  /** A key, a menu path, a file's name, a direction, a shot's id; for `call`, the tool. */
  detail?: string;
  /** Of characters. */
  count?: number;
  /** The program, with a capital. */
  app?: string;
}

// prettier-ignore
const verbs: Record<string, Verb> = {
  click: 'click', click_element_by_id: 'click', click_text: 'click', click_ocr_text: 'click', click_mark: 'click',
  background_click: 'click', mouse_move: 'hover', drag: 'drag', scroll: 'scroll', background_scroll: 'scroll',
  scroll_element_into_view: 'reveal', type_text: 'type', type_into_element: 'type', background_type: 'type',
  press_key: 'press', background_press_key: 'press', select_text: 'select', select_menu_item: 'choose',
  clipboard_set: 'copy', launch_app: 'launch', background_launch: 'launch', activate_window: 'activate',
  dismiss_dialog: 'dismiss', handle_file_dialog: 'chooseFile', wait_for_element: 'wait', wait_for_text: 'wait',
  wait_for_ui_idle: 'waitIdle', ask_user: 'ask', background_start: 'startDesktop', background_stop: 'stopDesktop',
  delete_shot: 'deleteShot', annotate_image: 'annotateShot', copy_shot_to_clipboard: 'copyShot', pin_shot: 'pinShot',
  save_flow: 'saveFlow',
};

/** These take a choice or a number, of which a count of characters says nothing. */
const takesChoice = /^(checkbox|combobox|listbox|menuitem\w+|radio|slider|switch)$/;

/** `args` may be as the audit log has them, or as a caller sent them. */
export function summaryOf({
  tool,
  args = {},
  app,
  target,
}: Pick<AuditEntry, 'tool' | 'args' | 'app' | 'target'>): Summary {
  const text = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
  const verb = verbOf(tool, args);
  const typed = verb === 'type' || verb === 'copy';
  const sought = typed || verb === 'select' ? text(args.name) : text(args.name ?? args.text ?? args.message);
  const thing = (target && partsOfTarget(target)) || { name: sought, role: text(args.role) };
  const length =
    text(args.text) === undefined ? (args.text as { length?: number })?.length : [...text(args.text)!].length;
  const program = (verb === 'launch' && text(args.app)) || app;
  const details: Partial<Record<Verb, string>> = {
    scroll: text(args.direction),
    press: text(args.key),
    choose: Array.isArray(args.path) ? args.path.join(' › ') : undefined,
    chooseFile: lastPart(text(args.path)),
    wait: text(args.title),
    waitGone: text(args.title),
    call: tool,
  };
  return {
    verb: verb === 'type' && takesChoice.test(thing.role ?? '') ? 'set' : verb,
    ...thing,
    detail: verb.endsWith('Shot') && typeof args.id === 'number' ? `${args.id}` : details[verb],
    count: typed ? length : undefined,
    app: lastPart(program)?.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase()),
  };
}

function verbOf(tool: string, { action, button, count, state, unpin }: Record<string, unknown>): Verb {
  if (tool === 'window_control' && Object.hasOwn(english, String(action))) return action as Verb;
  const verb = Object.hasOwn(verbs, tool) ? verbs[tool]! : 'call';
  if (verb === 'click') return button === 'right' ? 'rightClick' : Number(count) === 2 ? 'doubleClick' : verb;
  if (verb === 'chooseFile' && action === 'cancel') return 'cancelFile';
  if (verb === 'wait' && state === 'gone') return 'waitGone';
  return verb === 'pinShot' && unpin ? 'unpinShot' : verb;
}

/** The log has a target as `button "Save"` or `an unnamed button`. */
function partsOfTarget(target: string): Pick<Summary, 'name' | 'role'> | undefined {
  const [, unnamed, role, quoted] = /^(an unnamed )?(\w+) ?(.*)$/s.exec(target) ?? [];
  try {
    return { role, name: unnamed ? undefined : String(JSON.parse(quoted ?? '')) };
  } catch {
    // The log has cut a long name short.
    return role === undefined ? undefined : { role, name: quoted?.slice(1) };
  }
}

function lastPart(path: string | undefined): string | undefined {
  return path?.split(/[\\/]/).at(-1) || undefined;
}

/** `Clicked "Save" in Mousepad`, or as an order, `Click "Save" in Mousepad`. */
export function inEnglish({ verb, name, role, detail, count, app }: Summary, mood: 'past' | 'order' = 'past'): string {
  const [order, past, rest] = english[verb];
  const thing = name ? quote(shorten(name, 80)) : role && `the ${role}`;
  const said = detail && shorten(detail, 120);
  const window = app ? `a window of ${app}` : 'a window';
  const parts: Record<string, string | undefined> = {
    thing,
    window,
    detail: verb === 'chooseFile' ? said && quote(said) : said,
    characters: count === undefined ? 'text' : `${count} character${count === 1 ? '' : 's'}`,
    key: said ?? 'a key',
    program: app ?? 'a program',
    awaited: thing ?? (said ? `the window ${quote(said)}` : 'a window'),
  };
  const filled = rest.replace(/\[([^{]*)\{(\w+)\}\]|\{(\w+)\}/g, (_, lead: string, optional?: string, part?: string) =>
    optional ? (parts[optional] ? lead + parts[optional] : '') : (parts[part!] ?? 'an element'),
  );
  const place = app && !/\{(window|program)\}/.test(rest) ? ` in ${app}` : '';
  return `${mood === 'past' ? past : order}${filled}${place}`.replace(/[\p{Cc}\u2028\u2029]+/gu, ' ');
}
