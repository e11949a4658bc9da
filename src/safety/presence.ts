import type { ErrorCode } from '../base/errors.js';
import type { Mode, Settings } from '../settings/settings.js';
import { sensitiveKind } from './apps.js';
import type { DesktopSession } from './desktop-session.js';
import type { Gate } from './gate.js';
import { inspectFocus } from './passwords.js';

export interface PresenceState {
  canAct: boolean;
  /** The first step of the gate that would refuse. */
  blockedBy?: ErrorCode;
  mode: Mode;
  armed: boolean;
  userActive: boolean;
  idleMs: number;
  sensitiveFocus: boolean;
  sensitiveCheck?: 'unknown';
  /** What glasshand cannot see of the user on this desktop. */
  limits?: string[];
}

export async function presenceState(
  { desktop, activity }: DesktopSession,
  settings: Settings,
  gate: Gate,
): Promise<PresenceState> {
  const [idleMs = 2 ** 31 - 1, active, locked] = await Promise.all([
    activity?.idleMs(),
    desktop.windows.active(),
    desktop.locked(),
  ]);
  const inspection = await inspectFocus(desktop, active).catch(() => undefined);
  const sensitiveFocus =
    locked || !!inspection?.password || (active !== undefined && sensitiveKind(active) !== undefined);
  const userActive = idleMs < settings.presenceIdle;
  const blockedBy =
    gate.refusal('control')?.code ?? (sensitiveFocus ? 'sensitive_focus' : userActive ? 'user_active' : undefined);
  const { limits } = desktop.presence;
  return {
    canAct: blockedBy === undefined,
    blockedBy,
    mode: settings.mode,
    armed: gate.armed,
    userActive,
    idleMs,
    sensitiveFocus,
    sensitiveCheck: inspection?.checked ? undefined : 'unknown',
    limits: limits.length > 0 ? limits : undefined,
  };
}
