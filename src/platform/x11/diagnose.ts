import type { Finding } from '../../desktop/desktop.js';
import { openDisplay, type Display } from './display.js';
import type { ExtensionName } from './protocol/extensions.js';
import { Xkb, xtestKeyboard } from './input/xkb.js';

/** What is lost without each extension. */
const needs: Record<ExtensionName, [Finding['status'], string]> = {
  XTEST: ['failed', 'no input can be sent'],
  XKEYBOARD: ['failed', 'no input can be sent'],
  XInputExtension: ['failed', "the user's input cannot be told from glasshand's, so none is sent"],
  SYNC: ['failed', 'it is not known when the user was last active, so no input is sent'],
  Composite: ['limited', 'covered and minimized windows cannot be captured'],
  DAMAGE: ['limited', 'covered and minimized windows cannot be captured'],
  XFIXES: ['limited', 'it is not known whose copy a clipboard manager has taken over'],
  RANDR: ['limited', 'all monitors count as one screen'],
  'X-Resource': ['limited', 'the app lists rely on what each program says of itself'],
  'MIT-SHM': ['limited', 'captures are slower'],
};

/** Throws `unavailable` where the display cannot be opened. */
export async function diagnoseX11(env: NodeJS.ProcessEnv): Promise<Finding[]> {
  const display = await openDisplay(env);
  try {
    return [...extensions(display), await windowManager(display), ...(await spareKeys(display))];
  } finally {
    await display.x.close();
  }
}

function extensions(display: Display): Finding[] {
  const check = 'X extensions';
  const missing = Object.entries(needs).filter(([name]) => !display.extensions.has(name as ExtensionName));
  if (missing.length === 0) return [{ check, status: 'ok', detail: 'All are there' }];
  return missing.map(([name, [status, loss]]) => ({
    check,
    status,
    detail: `Without ${name}, ${loss}`,
    fix: `Start the X server with "+extension ${name}".`,
  }));
}

async function windowManager({ windows }: Display): Promise<Finding> {
  const check = 'window manager';
  if ((await windows.current()).managed) return { check, status: 'ok', detail: 'One is running' };
  const detail = 'None that follows the EWMH is running, so windows cannot be maximized or minimized';
  return { check, status: 'limited', detail, fix: 'Start one on this display, such as "openbox &".' };
}

async function spareKeys({ x, extensions }: Display): Promise<Finding[]> {
  if (!extensions.has('XKEYBOARD') || !extensions.has('XTEST')) return [];
  const check = 'keyboard';
  const { length } = (await new Xkb(x, extensions).keymap(xtestKeyboard)).spare;
  if (length > 0) return [{ check, status: 'ok', detail: `${length} unused keys serve for what the layout lacks` }];
  const detail = 'The keymap has no unused key, so what the layout lacks can only be pasted';
  return [{ check, status: 'limited', detail, fix: `Free a key that you never press: xmodmap -e "keycode 248 ="` }];
}
