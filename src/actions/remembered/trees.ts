import type { Ref, UiNode } from '../../desktop/elements.js';
import { plainLabel } from '../../desktop/labels.js';
import type { Eyes } from '../../safety/eyes.js';

const mostTrees = 6;
/** Beside the newest tree, which is always kept. */
const mostNodes = 10_000;

interface Kept {
  desktop: string;
  hwnd: number;
  nodes: readonly UiNode[];
  /** It has what is scrolled out of view too. */
  whole: boolean;
  at: number;
  /** The names of the elements that are known to have come since. */
  added: Set<string>;
}

/** The last reads of windows. They tell what stands around an element without asking its program again. */
export class RecentTrees {
  /** Newest first. */
  private trees: Kept[] = [];

  /** The same eyes, with each read kept here. */
  keeping(desktop: string, eyes: Eyes): Eyes {
    const read: Eyes['elements']['read'] = async (window, options) => {
      const at = performance.now();
      const tree = await eyes.elements.read(window, options);
      const whole = options?.offscreen ?? false;
      if (!options?.skipRows && !options?.forMenu)
        this.add({ desktop, hwnd: window.hwnd, nodes: tree.nodes, whole, at, added: new Set() });
      return tree;
    };
    return { ...eyes, elements: { ...eyes.elements, read } };
  }

  /** An element that an action has brought up may be the twin of one that was alone. */
  noteChanges(desktop: string, { added, truncated }: { added: { name: string }[]; truncated: boolean }): void {
    if (truncated) this.trees = this.trees.filter((tree) => tree.desktop !== desktop);
    for (const tree of this.trees) for (const { name } of added) tree.added.add(plainLabel(name));
    this.trees = this.trees.filter(({ added }) => added.size < 1000);
  }

  holding(desktop: string, node: UiNode): readonly UiNode[] | undefined {
    const holds = ({ nodes }: Kept): boolean => nodes.some(({ ref, name }) => ref === node.ref && name === node.name);
    const trees = this.current(desktop, node.name).filter(holds);
    return (trees.find(({ whole }) => whole) ?? trees[0])?.nodes;
  }

  /** As it was last read, whether or not it still lives. */
  node(desktop: string, ref: Ref): UiNode | undefined {
    return this.trees.flatMap((tree) => (tree.desktop === desktop ? tree.nodes : [])).find((node) => node.ref === ref);
  }

  /** All of a window, as read after `since`. */
  whole(desktop: string, hwnd: number, { name = '' }: { name?: string }, since: number): readonly UiNode[] | undefined {
    return this.current(desktop, name).find((tree) => tree.hwnd === hwnd && tree.whole && tree.at >= since)?.nodes;
  }

  private current(desktop: string, name: string): Kept[] {
    return this.trees.filter((tree) => tree.desktop === desktop && !tree.added.has(plainLabel(name)));
  }

  private add(newest: Kept): void {
    const replaced = ({ desktop, hwnd }: Kept): boolean => desktop === newest.desktop && hwnd === newest.hwnd;
    let room = mostNodes;
    const older = this.trees.filter((tree) => !replaced(tree) && (room -= tree.nodes.length) >= 0);
    this.trees = [newest, ...older.slice(0, mostTrees - 1)];
  }
}
