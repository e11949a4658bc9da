import { imm32 } from '../native/api.js';
import * as C from '../native/constants.js';
import { trySend } from '../windows/hwnd.js';

const languagesWithInputMethods = [C.LANG_CHINESE, C.LANG_JAPANESE, C.LANG_KOREAN];

/** Requests of WM_IME_CONTROL that input methods answer, and that the SDK's headers leave out. */
const [getConversionMode, getOpenStatus] = [1, 5];

/** Whether an input method would take a letter key for the start of a word. Where it does not tell, it might. */
export function convertsKeys(control: number, layout: number): boolean {
  if (!languagesWithInputMethods.includes(layout & 0x3ff)) return false;
  const window = imm32.ImmGetDefaultIMEWnd(control);
  const ask = (request: number): number | undefined =>
    window ? trySend(window, 300, C.WM_IME_CONTROL, request) : undefined;
  if (ask(getOpenStatus) === 0) return false;
  const mode = ask(getConversionMode);
  return mode === undefined || (mode & (C.IME_CMODE_NATIVE | C.IME_CMODE_FULLSHAPE)) !== 0;
}
