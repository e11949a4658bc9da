// Puts windows with UI Automation trees on a Windows desktop: our own, or those of a `glasshand selftest` report.
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { windowsPath } from '../../scripts/wine/rig.mjs';
import type { Rect } from '../../src/desktop/geometry.js';
import { properties } from '../../src/platform/windows/elements/uia-node.js';
import { automationLibrary, underWine, type WindowsDesktop } from './windows.js';

/** An element as a report has it. Its rect is on the screen. The other fields say how it behaves on the stage. */
export interface StageNode extends Partial<Record<keyof typeof properties, string | number | boolean | number[]>> {
  children?: StageNode[];
  /** A click shows this pop-up, or this hidden node. */
  opens?: StageWindow | StageNode;
  /** A click closes its window. */
  closes?: boolean;
  hidden?: boolean;
  /** A request for the window's whole tree times out, fails once, or ends the process that made it. */
  whole?: 'endless' | 'flaky' | 'fatal';
  /** This pop-up's own tree is empty, and its content is found only under the node that opens it. */
  bare?: boolean;
  /** It is reported its own height below where it is. */
  rowOff?: boolean;
  /** What the text pattern gives, where that is not `value`. */
  content?: string;
}

export interface StageWindow {
  className: string;
  style: number;
  extendedStyle: number;
  rect: Rect;
  tree: StageNode;
}

const variantTypes = { boolean: 11, integer: 3, real: 5 };
const reals = ['number', 'min', 'max', 'step', 'percentInView'];
const ids = { ...properties, content: 30199 };

const command = (word: string, numbers: number[], text = '') =>
  `${word} ${Array.from({ length: 8 }, (_, at) => numbers[at] ?? 0).join(' ')} ${text}`;

function settings(index: number, node: StageNode) {
  return Object.entries(node).flatMap(([name, value]) => {
    if (!(name in ids) || value === undefined || ['id', 'rect', 'hwnd', 'focused'].includes(name)) return [];
    if (typeof value === 'string') return command('text', [index, ids[name]], value);
    const type = typeof value === 'boolean' ? 'boolean' : reals.includes(name) ? 'real' : 'integer';
    return command('number', [index, ids[name], variantTypes[type], Number(value)]);
  });
}

/** Writes the commands for stage-program.h. */
export function writeStage(desktop: WindowsDesktop, given: StageWindow[]) {
  const windows = [...given];
  const all: { node: StageNode; parent: number; end: number; window: StageWindow }[] = [];
  const hosts = new Map<StageNode, number>();
  function add(node: StageNode, parent: number, window: StageWindow) {
    const index = all.push({ node, parent, end: 0, window }) - 1;
    if (node.opens && 'tree' in node.opens) {
      windows.push(node.opens);
      hosts.set(node.opens.tree, index);
    }
    for (const child of node.children ?? []) add(child, index, window);
    all[index].end = all.length;
  }
  for (const window of windows) add(window.tree, -1, window);
  const indexes = new Map(all.map(({ node }, index) => [node, index]));

  const nodes = all.flatMap(({ node, parent, end, window }, index) => {
    const { opens, whole, rect: [x, y, w, h] = [0, 0, 0, 0], id = [42, 1, 4, index] } = node;
    const secret = node.password || node.msaaState & 0x20000000;
    const flags = [
      node.hidden || hosts.has(node),
      false,
      whole === 'endless',
      whole === 'flaky',
      node.closes,
      secret,
      whole === 'fatal',
      node.bare,
      node.rowOff,
    ];
    const opened = opens ? indexes.get('tree' in opens ? opens.tree : opens)! : -1;
    // Only a hash of a long id fits.
    const short = id.length > 4 ? [id.reduce((hash, part) => (hash * 31 + part) | 0)] : id;
    return [
      command('node', [
        index,
        parent,
        end,
        flags.reduce((bits, on, bit) => bits | (on ? 1 << bit : 0), 0),
        opened,
        hosts.get(node) ?? -1,
      ]),
      command('rect', w > 0 ? [index, x - window.rect.x, y - window.rect.y, w, h] : [index]),
      command('id', [index, short.length, ...short]),
      ...settings(index, node),
      ...(node.focused ? [command('focus', [index])] : []),
    ];
  });
  const shown = windows.map(({ tree, style, extendedStyle, rect, className }) =>
    command('window', [indexes.get(tree)!, style, extendedStyle, rect.x, rect.y], className),
  );
  const file = desktop.file(`stage-${randomUUID()}`);
  writeFileSync(file.here, [...nodes, ...shown, ''].join('\0'), 'utf16le');
  return { path: file.there, indexOf: (name: string) => all.findIndex(({ node }) => node.name === name) };
}

/** From now on, servers on this Wine desktop read stages through UI Automation, and no other program. */
export async function installAutomation(desktop: WindowsDesktop) {
  if (!underWine) throw new Error("This would replace the system's own UI Automation");
  const key = 'HKCR\\CLSID\\{e22ad333-b25f-460c-83d0-0581107395c9}\\InprocServer32';
  await desktop.exitCodeOf('reg', 'add', key, '/ve', '/d', windowsPath(automationLibrary()), '/f');
  await desktop.exitCodeOf('reg', 'add', key, '/v', 'ThreadingModel', '/d', 'Both', '/f');
}

export async function openStage(desktop: WindowsDesktop, ...windows: StageWindow[]) {
  const { path, indexOf } = writeStage(desktop, windows);
  const program = await desktop.open('stage', path);
  const events = program.events as unknown as { event: string; node: number; text: string; ctrl: number }[];
  return {
    ...program,
    events,
    /** The names of what was clicked, in order. */
    clicked: () => events.filter(({ event }) => event === 'click').map(({ text }) => text),
    /** What a field holds after the last key. */
    typed: (name: string) => events.findLast(({ event, node }) => event === 'value' && node === indexOf(name))?.text,
    async change(name: string, to: StageNode) {
      const index = indexOf(name);
      for (const line of settings(index, to)) await program.command(line);
      if (to.hidden !== undefined) await program.command(command('show', [index, Number(!to.hidden)]));
      if (to.focused) await program.command(command('focus', [index]));
    },
  };
}
