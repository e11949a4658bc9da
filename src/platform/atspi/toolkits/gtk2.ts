import type { Toolkit } from '../model.js';
import { atk } from './atk.js';

/** GTK 2, through its GAIL module. */
export const gtk2: Toolkit = atk;
