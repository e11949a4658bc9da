import type { Role } from '../../desktop/elements.js';
import type { DesktopCall } from '../call.js';
import { controlById } from '../elements/control.js';
import { findWindow, type WindowQuery } from '../windows/find.js';
import { ElementTarget } from './element.js';
import { markTarget } from './mark.js';
import { findOcrTarget } from './ocr.js';
import { pointTarget, type PointQuery } from './point.js';
import type { Target } from './target.js';
import { textTarget } from './text.js';

/** The ways in which a tool's arguments name a target. With none of them, it is where the cursor is. */
export interface TargetQuery extends WindowQuery, PointQuery {
  id?: string;
  mark?: number;
  text?: string;
  index?: number;
  role?: Role;
  /** For `text`: look at the pixels alone. */
  ocrOnly?: boolean;
  /** What a flow's step has found. */
  saved?: Target;
}

export async function resolveTarget(call: DesktopCall, query: TargetQuery): Promise<Target> {
  const { id, mark, text, index, role, shot } = query;
  if (query.saved) return query.saved;
  if (id !== undefined) return new ElementTarget(await controlById(call, id));
  if (mark !== undefined) return markTarget(call, mark, shot);
  if (text === undefined) return pointTarget(call, query);
  const window = await findWindow(call, query);
  return query.ocrOnly ? findOcrTarget(call, window, { text, index }) : textTarget(call, window, { text, index, role });
}
