import type { ErrorCode } from '../base/errors.js';

/** The audit log keeps an error's code and not its message, which may quote the screen. */
export const reasons: Record<ErrorCode, string> = {
  invalid_argument: 'The request had a mistake',
  too_large: 'The request was past a limit',
  not_found: 'The target was not there',
  ambiguous: 'Several things fitted, so none was chosen',
  stale_element: 'The target had gone',
  not_actionable: 'The target was disabled or covered',
  mode_forbids: 'The mode does not allow this',
  not_armed: 'glasshand was not armed',
  sensitive_focus: 'A password field or a prompt had the focus',
  user_active: 'You were using the desktop',
  app_denied: 'That program is off limits',
  focus_changed: 'The focus had moved to another window',
  not_delivered: 'The program did not take what was sent',
  unsafe_dialog: 'The dialog asked for a decision',
  timeout: 'It took too long',
  app_unresponsive: 'The program did not answer',
  unsupported: 'This desktop cannot do that',
  unavailable: 'The desktop, or a part that it needs, was missing',
  storage_error: 'A file could not be written',
  cancelled: 'It was cancelled',
  internal: 'glasshand has a fault',
};
