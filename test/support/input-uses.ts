// Every way to send input, for the tests that cross them with what the gate protects.

type Point = { x: number; y: number };
type Args = Record<string, unknown>;

/** One control of a subject, in each of the forms that tools take. */
export interface Control {
  name: string;
  id: string;
  mark: number;
  point: Point;
  /** The same point in the picture of `Stage.shot`. */
  inShot: Point;
}

export interface Stage {
  hwnd: number;
  title: string;
  /** A marked shot of the window. */
  shot: number;
  /** The field that has the focus. */
  field: Control;
  paste: Control;
  edit: Control;
  source: Control;
  far: { id: string };
  /** A point in another program's window. */
  outside: Point;
}

export interface Use {
  calls: [tool: string, args: Args][];
  /** A command for the subject beforehand. */
  given?: string[];
  /** Where nothing is protected, this puts the clipboard's or the selection's text into the field. */
  pastes?: true;
}

/** Tools that may change something, and yet aim no input at a window. */
export const sendNoInput = ['delete_shot', 'launch_app', 'clipboard_set', 'background_start', 'background_launch'];

/** Arguments that change neither where input goes nor what it is. */
export const neutralArguments = ['observe', 'timeoutMs', 'desktop'];

const buttons = ['left', 'middle', 'right'];
const modifiers = ['ctrl', 'shift', 'alt', 'meta'];
const one = (tool: string, args: Args, more: Omit<Use, 'calls'> = {}): Use => ({ calls: [[tool, args]], ...more });
const pastes = { pastes: true } as const;
const pastesBy = (button: string) => (button === 'middle' ? pastes : {});
const to = ({ x, y }: Point) => ({ toX: x, toY: y });

export function inputUses(stage: Stage): Use[] {
  return [...clicks(stage), ...drags(stage), ...keys(stage), ...menus(stage), ...others(stage)];
}

function clicks({ hwnd, title, shot, field, paste }: Stage): Use[] {
  const aims: Record<string, (control: Control) => Args[]> = {
    click: ({ point, inShot }) => [point, { ...inShot, shot }],
    click_element_by_id: ({ id }) => [{ id }],
    click_mark: ({ mark }) => [{ mark, shot }, { mark }],
    click_text: ({ name }) => [{ text: name, hwnd }, { text: name, title, index: 0 }, { text: name }],
    background_click: ({ point, inShot, id, name, mark }) => [
      point,
      { ...inShot, shot },
      { id },
      { text: name, hwnd },
      { text: name, title, index: 0 },
      { mark },
    ],
  };
  return [
    ...Object.entries(aims).flatMap(([tool, aim]) => [
      ...buttons.map((button) => one(tool, { ...aim(field)[0], button }, pastesBy(button))),
      ...aim(field)
        .slice(1)
        .map((args) => one(tool, { ...args, button: 'middle' }, pastes)),
      ...aim(paste).map((args) => one(tool, args, pastes)),
      one(tool, { ...aim(field)[0], button: 'middle', count: 2, modifiers: ['shift'] }),
    ]),
    ...modifiers.map((modifier) => one('click', { ...field.point, button: 'middle', modifiers: [modifier] })),
    ...['click', 'background_click'].map((tool) => one(tool, { ...field.point, button: 'middle', holdMs: 20 }, pastes)),
    ...['click_text', 'background_click'].map((tool) => one(tool, { text: 'Paste', role: 'button', hwnd }, pastes)),
    {
      calls: [
        ['mouse_move', field.point],
        ['click', { button: 'middle' }],
      ],
      pastes: true,
    },
    one('click_ocr_text', { text: 'Paste', hwnd }, pastes),
    ...buttons.map((button) =>
      one('click_ocr_text', { text: 'Paste', title, index: 0, button, count: 1, modifiers: ['shift'] }),
    ),
  ];
}

function drags({ hwnd, title, shot, field, paste, source, outside }: Stage): Use[] {
  const durationMs = 10;
  const selected = { given: ['select'] };
  const onText = { x: source.point.x - 150, y: source.point.y };
  return [
    ...buttons.map((button) =>
      one('drag', { ...field.point, ...to(field.point), button, durationMs }, pastesBy(button)),
    ),
    ...buttons.map((button) => one('drag', { ...outside, ...to(field.point), button, durationMs })),
    one('drag', { ...field.point, ...to(outside), button: 'middle', durationMs }, pastes),
    one('drag', { ...field.inShot, ...to(field.inShot), shot, button: 'middle', durationMs }, pastes),
    one('drag', { id: field.id, toId: field.id, button: 'middle', durationMs }, pastes),
    one('drag', { mark: field.mark, toMark: field.mark, button: 'middle', durationMs }, pastes),
    one('drag', { text: 'Paste', toText: 'Paste', hwnd, durationMs }, pastes),
    one('drag', { text: field.name, index: 0, title, toId: field.id, button: 'middle', durationMs }, pastes),
    one('drag', { ...paste.point, ...to(paste.point), durationMs }, pastes),
    one('drag', { ...onText, ...to(field.point) }, selected),
    one('drag', { ...onText, toId: field.id, via: [paste.point], modifiers: ['ctrl'] }, selected),
  ];
}

function keys({ hwnd, title, field }: Stage): Use[] {
  const text = 'typed';
  return [
    ...['press_key', 'background_press_key'].flatMap((tool) => [
      one(tool, { key: 'ctrl+v', hwnd }, pastes),
      one(tool, { key: 'ctrl+v', title, repeat: 2 }, pastes),
      one(tool, { key: 'ctrl+v', holdMs: 20 }, pastes),
      one(tool, { key: 'shift+Insert', hwnd }, pastes),
      one(tool, { key: 'alt+s', hwnd }, pastes),
      ...['a', 'ctrl+shift+v', 'meta+v', 'ctrl+x'].map((key) => one(tool, { key, hwnd })),
    ]),
    ...['type_text', 'background_type'].flatMap((tool) =>
      [{ hwnd }, { title }, {}].map((args) => one(tool, { text, ...args })),
    ),
    ...['type_text', 'background_type'].map((tool) => one(tool, { text, hwnd, delayMs: 1 })),
    one('type_into_element', { text, id: field.id, delayMs: 1 }),
    one('background_type', { text, hwnd, name: field.name, role: 'textbox', index: 0 }),
    one('type_text', { text: 'long '.repeat(600), hwnd }),
    one('background_type', { text, id: field.id, append: true, submit: true }),
    ...[
      { id: field.id },
      { id: field.id, append: true, submit: true },
      { hwnd, name: field.name },
      { title, name: field.name, role: 'textbox', index: 0 },
    ].map((args) => one('type_into_element', { text, ...args })),
  ];
}

function menus({ hwnd, title, field, edit }: Stage): Use[] {
  const key = (name: string): [string, Args] => ['press_key', { key: name }];
  const rightClick: [string, Args] = ['click', { ...field.point, button: 'right' }];
  const item = { x: edit.point.x + 10, y: edit.point.y + 28 };
  const pasting: Use['calls'][] = [
    [['select_menu_item', { path: ['Edit', 'Paste'], hwnd }]],
    [['select_menu_item', { path: ['Edit', 'Paste'], title }]],
    [rightClick, key('p')],
    [rightClick, ['type_text', { text: 'p' }]],
    [rightClick, key('Down'), key('Enter')],
    [['drag', { ...field.point, ...to(field.point), button: 'right', durationMs: 10 }], key('p')],
    [key('Menu'), key('p')],
    [key('F10'), key('Down'), key('Enter')],
    [key('alt+e'), key('p')],
    [['click', edit.point], key('Down'), key('Enter')],
    [['drag', { ...edit.point, ...to(item), durationMs: 700 }]],
  ];
  return pasting.map((calls) => ({ calls, pastes: true }));
}

function others({ hwnd, title, shot, field, source, far }: Stage): Use[] {
  const [notice, chooser] = [{ given: ['dialog', 'notice'] }, { given: ['dialog', 'file'] }];
  const aims = [
    { id: field.id },
    { mark: field.mark },
    { text: field.name, hwnd },
    { text: field.name, title, index: 0 },
  ];
  return [
    ...aims.map((aim) => one('mouse_move', aim)),
    one('mouse_move', { ...field.inShot, shot }),
    ...['scroll', 'background_scroll'].flatMap((tool) => [
      one(tool, { direction: 'down', amount: 1, ...field.point }),
      ...aims.map((aim) => one(tool, { direction: 'up', ...aim })),
      one(tool, { direction: 'left', ...field.inShot, shot }),
    ]),
    one('scroll_element_into_view', far),
    one('select_text', { id: source.id, text: 'carried', index: 0 }),
    one('select_text', { id: source.id, start: 0, end: 4 }),
    one('activate_window', { hwnd }),
    one('activate_window', { title }),
    one('window_control', { hwnd, action: 'close' }),
    one('window_control', { title, action: 'move', x: 5, y: 5, w: 400, h: 400 }),
    one('dismiss_dialog', { title: 'Notice' }, notice),
    one('dismiss_dialog', { hwnd }, notice),
    one('handle_file_dialog', { title: 'Save', action: 'accept', path: '~/saved.txt', overwrite: true }, chooser),
    one('handle_file_dialog', { hwnd, action: 'cancel' }, chooser),
  ];
}
