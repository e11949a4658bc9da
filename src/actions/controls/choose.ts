import { GlasshandError } from '../../base/errors.js';
import { quote } from '../../base/text.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import type { UiNode } from '../../desktop/elements.js';
import { plainLabel } from '../../desktop/labels.js';
import type { Delivery } from '../../safety/hands.js';
import type { ControlCall } from '../call.js';
import { controlNow, describeNode, inView, isMenuItem, refreshed, subtreeOf } from '../elements/control.js';
import { bestOf, matching } from '../elements/find.js';
import { clickNode } from '../targets/element.js';
import { closingPopupsOnError } from '../windows/popups.js';

/** Picks an option of a drop-down or a list box as a person would: opens it, and clicks. */
export async function chooseOption(
  call: ControlCall,
  box: UiNode,
  text: string,
): Promise<Delivery & { value: string }> {
  const { node, window } = await refreshed(call, box);
  if (node.value === text) return { route: 'input', value: text };
  const { signal } = call;

  const closed = node.role === 'combobox' && !node.states.includes('expanded');
  // A list that shows before the drop-down opens is another control's.
  const before = closed ? (await call.eyes.elements.read(window)).nodes : [];
  const otherLists = new Set(before.filter(({ role }) => role === 'option').map(({ parent }) => parent));
  const options = async (): Promise<UiNode[] | undefined> => {
    const { nodes } = await call.eyes.elements.read(window, { offscreen: true });
    const own = subtreeOf(node, nodes).filter(isChoice);
    const elsewhere = nodes.filter((each) =>
      each.hwnd === window.hwnd ? each.role === 'option' && !otherLists.has(each.parent) : isChoice(each),
    );
    return [own, node.role === 'combobox' ? elsewhere : []].find((list) => list.some(inView));
  };
  return closingPopupsOnError(call, window, async () => {
    if (closed) await clickNode(call, node);
    const offered = await poll(options, { timeoutMs: timeLimits.menuItems, signal });
    if (!offered) {
      throw new GlasshandError('not_actionable', `${describeNode(node)} shows no options that can be read`, {
        hint: 'Open it with click_element_by_id, then use click_ocr_text.',
      });
    }
    const option = pick(node, offered, text);
    await clickNode(call, option);

    let value: string | undefined;
    const taken = async (): Promise<boolean> => {
      const now = (await refreshed(call, node)).node;
      value = now.value ?? now.name;
      if (node.role === 'combobox') return plainLabel(value) === plainLabel(option.name);
      return (await controlNow(call, option))?.node.states.includes('selected') ?? false;
    };
    if (await poll(taken, { timeoutMs: timeLimits.value, intervalMs: 10, signal }))
      return { route: 'input', value: option.name };
    const message = `${quote(option.name)} was clicked, but ${describeNode(node)} shows ${quote(value ?? '')}`;
    throw new GlasshandError('not_delivered', message, { hint: 'Look at the window before you try again.' });
  });
}

function isChoice(node: UiNode): boolean {
  return isMenuItem(node) || ['option', 'listitem', 'cell', 'treeitem'].includes(node.role);
}

/** The candidates are names, since the options close again. */
function pick(box: UiNode, options: UiNode[], name: string): UiNode {
  const [option, ...others] = name.trim() === '' ? [] : bestOf(matching(options, { name }, 'numbers'), name);
  if (option && others.every((other) => other.name === option.name)) return option;
  const message = `${describeNode(box)} has ${option ? 'several options with' : 'no option'} ${quote(name)}`;
  throw new GlasshandError(option ? 'ambiguous' : 'not_found', message, {
    hint: 'Send one of the candidates as text.',
    candidates: (option ? [option, ...others] : options).slice(0, 100).map((each) => each.name),
  });
}
