// Names for the fields that their program has tied to no label.
import type { Ref, Role, UiNode } from '../../../desktop/elements.js';
import { labelDistance, maxLabelLength } from '../../../desktop/labels.js';

const fields: Role[] = ['combobox', 'slider', 'spinbutton', 'textbox'];
const maxSiblings = 200;

/** The text on the left of each nameless field, or close above it. */
export function labelsBeside(nodes: UiNode[]): Map<Ref, string> {
  const families = new Map<Ref | undefined, UiNode[]>();
  for (const node of nodes) if (!families.get(node.parent)?.push(node)) families.set(node.parent, [node]);
  const labels = new Map<Ref, string>();
  for (const field of nodes.filter(({ role, name }) => name === '' && fields.includes(role))) {
    const family = families.get(field.parent)!;
    if (family.length > maxSiblings) continue;
    const distance = ({ rect }: UiNode): number => labelDistance(rect, field.rect);
    const near = family.filter((other) => other !== field && distance(other) < Infinity);
    // A label with another control in between belongs to that control.
    const [nearest] = near.sort((a, b) => distance(a) - distance(b));
    if (nearest?.role === 'text' && nearest.name.length <= maxLabelLength) labels.set(field.ref, nearest.name);
  }
  return labels;
}
