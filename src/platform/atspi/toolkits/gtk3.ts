import type { Toolkit } from '../model.js';
import { atk } from './atk.js';

/** ATK was made for GTK, so GTK 3 adds nothing to it. */
export const gtk3: Toolkit = atk;
