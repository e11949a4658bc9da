// The checks of one window, menu or dialog.
import { rectText, sameRect, type Rect } from '../src/desktop/geometry.js';
import {
  describe,
  findLabel,
  isNamedControl,
  isNoted,
  newLines,
  omittedLines,
  pressIsOn,
  withoutShortcutColumn,
} from './checks.js';
import type { Findings } from './findings.js';
import type { Rig } from './rig.js';
import type { Element, Scene } from './scene.js';

export interface View {
  name: string;
  hwnd: number;
  scene: Scene;
  /** The scene that this one opened over. What was already there is not counted again. */
  over?: Scene;
  isMenu?: boolean;
  /** How many of its controls to try by name. */
  sample: number;
}

/** The server may use a key where it distrusts a click, and keys are not dropped. So these are never aimed at. */
const hazardous = /\b(quit|exit|close|delete|trash|remove|discard|erase|shred|kill|log ?out|restart)\b/i;

export async function inspect(rig: Rig, findings: Findings, view: View): Promise<void> {
  const { scene, over } = view;
  const controls = scene.elements
    .filter(isNamedControl)
    .filter(({ name, rect }) => !over?.elements.some((old) => old.name === name && sameRect(old.rect, rect)));
  const lines = over ? newLines(scene, over) : scene.lines;
  findings.views++;
  findings.controls += controls.length;

  for (const control of controls) {
    const { inside, elsewhere } = findLabel(control, scene);
    if (inside ?? elsewhere) findings.labelled++;
    if (elsewhere) findings.add('misplaced', view.name, `${describe(control)} is drawn at ${rectText(elsewhere.rect)}`);
  }
  for (const line of omittedLines(view.isMenu ? withoutShortcutColumn(lines) : lines, scene)) {
    const { text, rect } = line;
    if (isNoted(line, scene)) findings.noted++;
    else findings.add('omitted', view.name, `${JSON.stringify(text)} at ${rect.x},${rect.y}`);
  }

  const usable = controls.filter(({ name, states }) => !states.includes('disabled') && !hazardous.test(name));
  await rig.withoutPresses(async () => {
    for (const control of spread(usable, view.sample)) await aimAt(rig, findings, view, control);
  });
}

async function aimAt(rig: Rig, findings: Findings, { name: view, hwnd, scene }: View, control: Element): Promise<void> {
  const { agent } = rig;
  const request = { hwnd, text: control.name, role: control.role, observe: 'none' };
  findings.tried++;
  let { error } = await agent.attempt('click_text', request);
  if (error?.code === 'ambiguous') {
    const { elements } = await agent.call('list_ui_elements', { hwnd, name: control.name, role: control.role });
    const index = (elements as Element[]).findIndex(
      ({ id, rect }) => id === control.id || sameRect(rect, control.rect),
    );
    if (index >= 0) ({ error } = await agent.attempt('click_text', { ...request, index }));
  }
  if (error) return findings.add('refused', view, `${describe(control)}: ${error.code}: ${error.message}`);

  const point = await rig.pointer();
  if (pressIsOn(control, control.rect, point, scene)) return;
  // Scrolling to this control or an earlier one has outdated the picture, so that only the new rect can tell.
  const rect: Rect | undefined = (await agent.attempt('get_element_state', { id: control.id })).value.element?.rect;
  if (rect && !sameRect(rect, control.rect) && pressIsOn(control, rect, point, { ...scene, lines: [] })) return;
  findings.add('wrong press', view, `${describe(control)} was pressed at ${point.x},${point.y}`);
}

/** At most `count` of them, evenly spaced. */
function spread<T>(items: T[], count: number): T[] {
  if (items.length <= count) return items;
  return Array.from({ length: count }, (_, at) => items[Math.floor(((at + 0.5) * items.length) / count)]);
}
