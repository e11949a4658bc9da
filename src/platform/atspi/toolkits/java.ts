import type { Toolkit } from '../model.js';
import { atk } from './atk.js';

/** Swing, through java-atk-wrapper. */
export const java: Toolkit = atk;
