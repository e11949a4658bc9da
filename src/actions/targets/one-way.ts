import { GlasshandError } from '../../base/errors.js';
import { namedPoint } from './point.js';
import type { TargetQuery } from './resolve.js';

/** Refuses arguments that name a target in several ways. An argument must not be dropped in silence. */
export function checkOneWay({ id, text, index, role, hwnd, title, mark, shot, x, y }: TargetQuery): void {
  const target = { id, text, index, role, hwnd, title, mark, shot, x, y };
  if (id !== undefined) return refuseOthers(target, 'with id', ['id']);
  if (text !== undefined) return refuseOthers(target, 'with text', ['text', 'index', 'role', 'hwnd', 'title']);
  if (mark !== undefined) return refuseOthers(target, 'with mark', ['mark', 'shot']);
  refuseOthers(target, 'without text', ['x', 'y', 'shot']);
  namedPoint(target);
}

export function refuseOthers(args: Record<string, unknown>, when: string, usable: string[]): void {
  const isGiven = (value: unknown): boolean =>
    Array.isArray(value) ? value.length > 0 : value !== undefined && value !== false;
  const others = Object.keys(args).filter((name) => isGiven(args[name]) && !usable.includes(name));
  if (others.length === 0) return;
  throw new GlasshandError('invalid_argument', `${others.join(' and ')} cannot be used ${when}`, {
    hint: 'Name the target in one way only.',
  });
}
