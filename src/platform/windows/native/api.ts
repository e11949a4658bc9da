import koffi from 'koffi';
import { GlasshandError } from '../../../base/errors.js';
// For its declarations, which the prototypes name.
import './types.js';
import type { Pointer } from './types.js';

type Name<Prototype> = Prototype extends `${string} ${infer Function}(${string}` ? Function : never;
type Returned<Prototype> = Prototype extends `LPVOID ${string}` ? Pointer | null : number;
type Library<Prototype extends string> = { [P in Prototype as Name<P>]: (...args: unknown[]) => Returned<P> };

/** A window's handle has 32 bits, and may arrive with its sign extended. */
export function plainHandle(hwnd: number): number {
  return hwnd >>> 0;
}

/** Each function is looked up when first called. Its C prototype stays with it, for the test against the headers. */
function library<const Prototype extends string>(file: string, prototypes: Prototype[]): Library<Prototype> {
  const functions = prototypes.map((prototype) => {
    let bound: ((...args: unknown[]) => unknown) | undefined;
    const givesWindow = prototype.startsWith('HWND ');
    const call = (...args: unknown[]): unknown => {
      const result: unknown = (bound ??= koffi.load(file).func(prototype))(...args);
      return givesWindow ? plainHandle(result as number) : result;
    };
    return [/(\w+)\(/.exec(prototype)![1], Object.assign(call, { declaration: prototype })];
  });
  return Object.fromEntries(functions) as Library<Prototype>;
}

export const user32 = library('user32.dll', [
  'BOOL AttachThreadInput(DWORD, DWORD, BOOL)',
  'LRESULT CallNextHookEx(HHOOK, int, WPARAM, LPARAM)',
  'BOOL ClientToScreen(HWND, _Inout_ POINT *)',
  'BOOL CloseClipboard()',
  'int CountClipboardFormats()',
  'BOOL CloseDesktop(HDESK)',
  'HDESK CreateDesktopW(LPCWSTR, LPCWSTR, DEVMODEW *, DWORD, ACCESS_MASK, SECURITY_ATTRIBUTES *)',
  'HWND CreateWindowExW(DWORD, LPCWSTR, LPCWSTR, DWORD, int, int, int, int, HWND, HMENU, HINSTANCE, LPVOID)',
  'LRESULT DefWindowProcW(HWND, UINT, WPARAM, LPARAM)',
  'BOOL DestroyWindow(HWND)',
  'LRESULT DispatchMessageW(const MSG *)',
  'BOOL EmptyClipboard()',
  'UINT EnumClipboardFormats(UINT)',
  'BOOL EnumDisplayMonitors(HDC, const RECT *, MONITORENUMPROC, LPARAM)',
  'BOOL EnumWindows(WNDENUMPROC, LPARAM)',
  'HWND GetAncestor(HWND, UINT)',
  'SHORT GetAsyncKeyState(int)',
  'ULONG_PTR GetClassLongPtrW(HWND, int)',
  'int GetClassNameW(HWND, WCHAR *, int)',
  'BOOL GetClientRect(HWND, _Out_ RECT *)',
  'HANDLE GetClipboardData(UINT)',
  'int GetClipboardFormatNameW(UINT, WCHAR *, int)',
  'HWND GetClipboardOwner()',
  'BOOL GetCursorPos(_Out_ POINT *)',
  'HDC GetDC(HWND)',
  'UINT GetDoubleClickTime()',
  'HWND GetForegroundWindow()',
  'BOOL GetGUIThreadInfo(DWORD, _Inout_ GUITHREADINFO *)',
  'HKL GetKeyboardLayout(DWORD)',
  'SHORT GetKeyState(int)',
  'HWND GetLastActivePopup(HWND)',
  'BOOL GetLastInputInfo(_Inout_ LASTINPUTINFO *)',
  'HMENU GetMenu(HWND)',
  'BOOL GetMonitorInfoW(HMONITOR, _Inout_ MONITORINFOEXW *)',
  'HWINSTA GetProcessWindowStation()',
  'int GetSystemMetrics(int)',
  'HDESK GetThreadDesktop(DWORD)',
  'BOOL GetUpdateRect(HWND, RECT *, BOOL)',
  'BOOL GetUserObjectInformationW(HANDLE, int, LPVOID, DWORD, DWORD *)',
  'HWND GetWindow(HWND, UINT)',
  'DPI_AWARENESS_CONTEXT GetWindowDpiAwarenessContext(HWND)',
  'LONG GetWindowLongW(HWND, int)',
  'BOOL GetWindowPlacement(HWND, _Inout_ WINDOWPLACEMENT *)',
  'BOOL GetWindowRect(HWND, _Out_ RECT *)',
  'DWORD GetWindowThreadProcessId(HWND, DWORD *)',
  'int InternalGetWindowText(HWND, WCHAR *, int)',
  'BOOL IsClipboardFormatAvailable(UINT)',
  'BOOL IsIconic(HWND)',
  'BOOL IsWindow(HWND)',
  'BOOL IsWindowEnabled(HWND)',
  'BOOL IsWindowUnicode(HWND)',
  'BOOL IsWindowVisible(HWND)',
  'BOOL IsZoomed(HWND)',
  'HICON LoadCursorW(HINSTANCE, const WCHAR *)',
  'HICON LoadIconW(HINSTANCE, const WCHAR *)',
  'UINT MapVirtualKeyExW(UINT, UINT, HKL)',
  'DWORD MsgWaitForMultipleObjectsEx(DWORD, const HANDLE *, DWORD, DWORD, DWORD)',
  'BOOL OpenClipboard(HWND)',
  'HDESK OpenInputDesktop(DWORD, BOOL, ACCESS_MASK)',
  'BOOL PeekMessageW(MSG *, HWND, UINT, UINT, UINT)',
  'BOOL PostMessageW(HWND, UINT, WPARAM, LPARAM)',
  'BOOL PrintWindow(HWND, HDC, UINT)',
  'UINT RealGetWindowClassW(HWND, WCHAR *, UINT)',
  'BOOL RedrawWindow(HWND, const RECT *, HRGN, UINT)',
  'ATOM RegisterClassW(const WNDCLASSW *)',
  'UINT RegisterClipboardFormatW(LPCWSTR)',
  'BOOL ReleaseCapture()',
  'int ReleaseDC(HWND, HDC)',
  'BOOL ScreenToClient(HWND, _Inout_ POINT *)',
  'UINT SendInput(UINT, INPUT *, int)',
  'LRESULT SendMessageTimeoutW(HWND, UINT, WPARAM, LPARAM, UINT, UINT, ULONG_PTR *)',
  'HWND SetActiveWindow(HWND)',
  'HWND SetCapture(HWND)',
  'HANDLE SetClipboardData(UINT, HANDLE)',
  'BOOL SetCursorPos(int, int)',
  'HWND SetFocus(HWND)',
  'BOOL SetForegroundWindow(HWND)',
  'BOOL SetKeyboardState(BYTE *)',
  'BOOL SetLayeredWindowAttributes(HWND, COLORREF, BYTE, DWORD)',
  'BOOL SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT)',
  'BOOL SetThreadDesktop(HDESK)',
  'DPI_AWARENESS_CONTEXT SetThreadDpiAwarenessContext(DPI_AWARENESS_CONTEXT)',
  'LONG SetWindowLongW(HWND, int, LONG)',
  'BOOL SetWindowPlacement(HWND, const WINDOWPLACEMENT *)',
  'BOOL SetWindowPos(HWND, HWND, int, int, int, int, UINT)',
  'HHOOK SetWindowsHookExW(int, HOOKPROC, HINSTANCE, DWORD)',
  'HWINEVENTHOOK SetWinEventHook(DWORD, DWORD, HINSTANCE, WINEVENTPROC, DWORD, DWORD, DWORD)',
  'BOOL ShowWindow(HWND, int)',
  'BOOL ShowWindowAsync(HWND, int)',
  'int ToUnicodeEx(UINT, UINT, const BYTE *, WCHAR *, int, UINT, HKL)',
  'BOOL UnhookWindowsHookEx(HHOOK)',
  'BOOL UnhookWinEvent(HWINEVENTHOOK)',
  'BOOL ValidateRect(HWND, const RECT *)',
  'SHORT VkKeyScanExW(WCHAR, HKL)',
  'HWND WindowFromPoint(POINT)',
]);

export const gdi32 = library('gdi32.dll', [
  'BOOL BitBlt(HDC, int, int, int, int, HDC, int, int, DWORD)',
  'HDC CreateCompatibleDC(HDC)',
  'HBITMAP CreateDIBSection(HDC, const BITMAPINFO *, UINT, _Out_ void **, HANDLE, DWORD)',
  'BOOL DeleteDC(HDC)',
  'BOOL DeleteObject(HGDIOBJ)',
  'BOOL GdiFlush()',
  'UINT GetEnhMetaFileBits(HENHMETAFILE, UINT, BYTE *)',
  'HGDIOBJ SelectObject(HDC, HGDIOBJ)',
  'HENHMETAFILE SetEnhMetaFileBits(UINT, const BYTE *)',
  'int SetStretchBltMode(HDC, int)',
  'BOOL StretchBlt(HDC, int, int, int, int, HDC, int, int, int, int, DWORD)',
]);

export const kernel32 = library('kernel32.dll', [
  'BOOL AssignProcessToJobObject(HANDLE, HANDLE)',
  'BOOL CloseHandle(HANDLE)',
  'HANDLE CreateEventW(SECURITY_ATTRIBUTES *, BOOL, BOOL, LPCWSTR)',
  'HANDLE CreateJobObjectW(SECURITY_ATTRIBUTES *, LPCWSTR)',
  'BOOL CreateProcessW(LPCWSTR, WCHAR *, SECURITY_ATTRIBUTES *, SECURITY_ATTRIBUTES *, BOOL, DWORD, LPVOID, LPCWSTR, STARTUPINFOW *, _Out_ PROCESS_INFORMATION *)',
  'HANDLE CreateToolhelp32Snapshot(DWORD, DWORD)',
  'HANDLE GetCurrentProcess()',
  'DWORD GetCurrentThreadId()',
  'BOOL GetExitCodeProcess(HANDLE, DWORD *)',
  'BOOL GetSystemPowerStatus(SYSTEM_POWER_STATUS *)',
  'DWORD GetFileAttributesW(LPCWSTR)',
  'DWORD GetLastError()',
  'HINSTANCE GetModuleHandleW(LPCWSTR)',
  'BOOL GetProcessTimes(HANDLE, FILETIME *, FILETIME *, FILETIME *, FILETIME *)',
  'ULONGLONG GetTickCount64()',
  'HGLOBAL GlobalAlloc(UINT, SIZE_T)',
  'HGLOBAL GlobalFree(HGLOBAL)',
  'LPVOID GlobalLock(HGLOBAL)',
  'SIZE_T GlobalSize(HGLOBAL)',
  'BOOL GlobalUnlock(HGLOBAL)',
  'BOOL IsProcessInJob(HANDLE, HANDLE, BOOL *)',
  'HANDLE OpenProcess(DWORD, BOOL, DWORD)',
  'BOOL Process32FirstW(HANDLE, _Inout_ PROCESSENTRY32W *)',
  'BOOL Process32NextW(HANDLE, _Inout_ PROCESSENTRY32W *)',
  'BOOL QueryFullProcessImageNameW(HANDLE, DWORD, WCHAR *, DWORD *)',
  'BOOL ProcessIdToSessionId(DWORD, DWORD *)',
  'DWORD ResumeThread(HANDLE)',
  'BOOL SetEvent(HANDLE)',
  'BOOL SetInformationJobObject(HANDLE, JOBOBJECTINFOCLASS, LPVOID, DWORD)',
  'void Sleep(DWORD)',
  'BOOL TerminateJobObject(HANDLE, UINT)',
  'BOOL TerminateProcess(HANDLE, UINT)',
  'int WideCharToMultiByte(UINT, DWORD, LPCWSTR, int, char *, int, const char *, BOOL *)',
]);

export const advapi32 = library('advapi32.dll', [
  'DWORD GetLengthSid(PSID)',
  'BOOL GetTokenInformation(HANDLE, TOKEN_INFORMATION_CLASS, LPVOID, DWORD, DWORD *)',
  'BOOL OpenProcessToken(HANDLE, DWORD, _Out_ HANDLE *)',
  'LONG RegGetValueW(HKEY, LPCWSTR, LPCWSTR, DWORD, DWORD *, LPVOID, DWORD *)',
]);

export const userenv = library('userenv.dll', [
  'BOOL CreateEnvironmentBlock(_Out_ void **, HANDLE, BOOL)',
  'BOOL DestroyEnvironmentBlock(LPVOID)',
]);

export const dwmapi = library('dwmapi.dll', ['HRESULT DwmGetWindowAttribute(HWND, DWORD, LPVOID, DWORD)']);

export const shcore = library('shcore.dll', ['HRESULT GetDpiForMonitor(HMONITOR, MONITOR_DPI_TYPE, UINT *, UINT *)']);

export const ole32 = library('ole32.dll', [
  'HRESULT CoCreateInstance(const GUID *, IUnknown *, DWORD, const GUID *, _Out_ void **)',
  'HRESULT CoInitializeEx(LPVOID, DWORD)',
  'void CoTaskMemFree(LPVOID)',
]);

export const shell32 = library('shell32.dll', [
  'BOOL Shell_NotifyIconW(DWORD, NOTIFYICONDATAW *)',
  'HRESULT SHCreateItemFromParsingName(LPCWSTR, IBindCtx *, const GUID *, _Out_ void **)',
  'HRESULT SHCreateShellItem(const ITEMIDLIST *, IShellFolder *, const ITEMIDLIST *, _Out_ IShellItem **)',
]);

export const imm32 = library('imm32.dll', ['HWND ImmGetDefaultIMEWnd(HWND)']);

export const oleaut32 = library('oleaut32.dll', [
  'HRESULT SafeArrayAccessData(SAFEARRAY *, _Out_ void **)',
  'HRESULT SafeArrayGetLBound(SAFEARRAY *, UINT, LONG *)',
  'HRESULT SafeArrayGetUBound(SAFEARRAY *, UINT, LONG *)',
  'HRESULT SafeArrayUnaccessData(SAFEARRAY *)',
  'void SysFreeString(BSTR)',
  'UINT SysStringLen(BSTR)',
  'HRESULT VariantClear(VARIANT *)',
]);

export const oleacc = library('oleacc.dll', [
  'HRESULT AccessibleChildren(IAccessible *, LONG, LONG, VARIANT *, LONG *)',
  'HRESULT AccessibleObjectFromEvent(HWND, DWORD, DWORD, _Out_ IAccessible **, VARIANT *)',
  'HRESULT AccessibleObjectFromWindow(HWND, DWORD, const GUID *, _Out_ void **)',
]);

/** The error for a call that has just failed. */
export function failure(what: string, hint = 'Try again. If it persists, run `glasshand doctor`.'): GlasshandError {
  return new GlasshandError('unavailable', `${what} (Windows error ${kernel32.GetLastError()})`, { hint });
}
