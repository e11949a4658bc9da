import type { Toolkit } from '../model.js';
import { atk } from './atk.js';

export const gtk3 = {
  ...atk,

  /** A closed menu has all its items, and each would have to be asked whether it shows. */
  isLeaf(described) {
    const { kind, role, flags } = described;
    return (kind === 'menu' && role === 'menuitem' && !flags.has('selected')) || atk.isLeaf(described);
  },
} satisfies Toolkit;
