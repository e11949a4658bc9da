// The SDK's types under their own names, so that a test can hold every declaration in this folder against its headers.
import koffi, { type TypeObject } from 'koffi';

export type Pointer = bigint;

/** Handles are declared as integers, so that they arrive as numbers and 0 is the null handle. */
export const aliases = {
  uint8: 'BYTE',
  int16: 'SHORT',
  uint16: 'WORD WCHAR ATOM VARTYPE',
  int32: `BOOL LONG HRESULT PROPERTYID PATTERNID MONITOR_DPI_TYPE TOKEN_INFORMATION_CLASS JOBOBJECTINFOCLASS
    TreeScope TextUnit TextPatternRangeEndpoint SIGDN`,
  uint32: 'UINT DWORD ULONG ACCESS_MASK COLORREF',
  int64: `HANDLE HWND HDC HBITMAP HGDIOBJ HMONITOR HDESK HWINSTA HHOOK HWINEVENTHOOK HKL HKEY HGLOBAL HINSTANCE HMENU
    HICON HBRUSH HRGN HENHMETAFILE UIA_HWND DPI_AWARENESS_CONTEXT LPARAM LRESULT LONG_PTR LONGLONG`,
  uint64: 'WPARAM ULONG_PTR SIZE_T ULONGLONG',
  'void *': 'LPVOID BSTR PSID',
  str16: 'LPCWSTR',
};
for (const [type, names] of Object.entries(aliases)) for (const name of names.split(/\s+/)) koffi.alias(name, type);

/** Only ever passed on by pointer. */
const opaque = `SYSTEM_POWER_STATUS GUID SAFEARRAY SECURITY_ATTRIBUTES DEVMODEW BITMAPINFO WIN32_FIND_DATAW IUnknown IDispatch IAccessible
  IUIAutomationElement IUIAutomationElementArray IUIAutomationCacheRequest IUIAutomationTreeWalker
  IUIAutomationTextRange IUIAutomationTextRangeArray IBindCtx IShellItem IShellFolder IEnumIDList ITEMIDLIST`;
for (const name of opaque.split(/\s+/)) koffi.opaque(name);

export const callbacks = {
  WNDENUMPROC: 'BOOL (HWND, LPARAM)',
  MONITORENUMPROC: 'BOOL (HMONITOR, HDC, RECT *, LPARAM)',
  HOOKPROC: 'LRESULT (int, WPARAM, LPARAM)',
  WNDPROC: 'LRESULT (HWND, UINT, WPARAM, LPARAM)',
  WINEVENTPROC: 'void (HWINEVENTHOOK, DWORD, HWND, LONG, LONG, DWORD, DWORD)',
};

/** Members as in C. `INPUT` and `VARIANT` show one side of their union; the rest is written and read as bytes. */
const layouts = {
  POINT: 'LONG x y',
  RECT: 'LONG left top right bottom',
  MSG: 'HWND hwnd; UINT message; WPARAM wParam; LPARAM lParam; DWORD time; POINT pt',
  MONITORINFOEXW: 'DWORD cbSize; RECT rcMonitor rcWork; DWORD dwFlags; char16 szDevice[32]',
  WINDOWPLACEMENT: 'UINT length flags showCmd; POINT ptMinPosition ptMaxPosition; RECT rcNormalPosition',
  GUITHREADINFO: `DWORD cbSize flags; HWND hwndActive hwndFocus hwndCapture hwndMenuOwner hwndMoveSize hwndCaret;
    RECT rcCaret`,
  LASTINPUTINFO: 'UINT cbSize; DWORD dwTime',
  MOUSEINPUT: 'LONG dx dy; DWORD mouseData dwFlags time; ULONG_PTR dwExtraInfo',
  KEYBDINPUT: 'WORD wVk wScan; DWORD dwFlags time; ULONG_PTR dwExtraInfo',
  INPUT: 'DWORD type; MOUSEINPUT mi',
  KBDLLHOOKSTRUCT: 'DWORD vkCode scanCode flags time; ULONG_PTR dwExtraInfo',
  MSLLHOOKSTRUCT: 'POINT pt; DWORD mouseData flags time; ULONG_PTR dwExtraInfo',
  BITMAPINFOHEADER: `DWORD biSize; LONG biWidth biHeight; WORD biPlanes biBitCount; DWORD biCompression biSizeImage;
    LONG biXPelsPerMeter biYPelsPerMeter; DWORD biClrUsed biClrImportant`,
  WNDCLASSW: `UINT style; LPVOID lpfnWndProc; int cbClsExtra cbWndExtra; HINSTANCE hInstance; HICON hIcon hCursor;
    HBRUSH hbrBackground; LPCWSTR lpszMenuName lpszClassName`,
  PROCESSENTRY32W: `DWORD dwSize cntUsage th32ProcessID; ULONG_PTR th32DefaultHeapID;
    DWORD th32ModuleID cntThreads th32ParentProcessID; LONG pcPriClassBase; DWORD dwFlags; char16 szExeFile[260]`,
  NOTIFYICONDATAW: `DWORD cbSize; HWND hWnd; UINT uID uFlags uCallbackMessage; HICON hIcon; char16 szTip[128];
    DWORD dwState dwStateMask; char16 szInfo[256]; UINT uTimeout; char16 szInfoTitle[64]; DWORD dwInfoFlags guidItem[4];
    HICON hBalloonIcon`,
  FILETIME: 'DWORD dwLowDateTime dwHighDateTime',
  STARTUPINFOW: `DWORD cb; LPCWSTR lpReserved lpDesktop lpTitle;
    DWORD dwX dwY dwXSize dwYSize dwXCountChars dwYCountChars dwFillAttribute dwFlags; WORD wShowWindow cbReserved2;
    LPVOID lpReserved2; HANDLE hStdInput hStdOutput hStdError`,
  PROCESS_INFORMATION: 'HANDLE hProcess hThread; DWORD dwProcessId dwThreadId',
  JOBOBJECT_BASIC_LIMIT_INFORMATION: `LONGLONG PerProcessUserTimeLimit PerJobUserTimeLimit; DWORD LimitFlags;
    SIZE_T MinimumWorkingSetSize MaximumWorkingSetSize; DWORD ActiveProcessLimit; ULONG_PTR Affinity;
    DWORD PriorityClass SchedulingClass`,
  IO_COUNTERS: `ULONGLONG ReadOperationCount WriteOperationCount OtherOperationCount ReadTransferCount
    WriteTransferCount OtherTransferCount`,
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION: `JOBOBJECT_BASIC_LIMIT_INFORMATION BasicLimitInformation; IO_COUNTERS IoInfo;
    SIZE_T ProcessMemoryLimit JobMemoryLimit PeakProcessMemoryUsed PeakJobMemoryUsed`,
  VARIANT: 'VARTYPE vt; WORD wReserved1 wReserved2 wReserved3; LONGLONG llVal; LPVOID pRecInfo',
};
export type StructName = keyof typeof layouts;

function declareStruct(name: string, layout: string): TypeObject {
  const members = layout.split(';').flatMap((declaration) => {
    const [type, ...names] = declaration.trim().split(/\s+/) as [string, ...string[]];
    return names.map((member): [string, TypeObject | string] => {
      const array = /^(\w+)\[(\d+)]$/.exec(member);
      return array
        ? [array[1]!, koffi.array(type, Number(array[2]), type === 'char16' ? 'String' : 'Array')]
        : [member, type];
    });
  });
  return koffi.struct(name, Object.fromEntries(members));
}

export const structs = Object.entries(layouts).map(([name, layout]) => declareStruct(name, layout));

for (const [name, prototype] of Object.entries(callbacks)) {
  koffi.pointer(name, koffi.proto(prototype.replace('(', `${name}_function(`)));
}

export function sizeOf(name: StructName): number {
  return koffi.sizeof(name);
}

/** The bytes of a struct. Members that are left out are zero. */
export function encoded(name: StructName, members: object): Buffer {
  const bytes = Buffer.alloc(sizeOf(name));
  koffi.encode(bytes, name, members);
  return bytes;
}

/** The text before the first NUL in a buffer of UTF-16. */
export function wideText(buffer: Buffer): string {
  return buffer.toString('utf16le').split('\0', 1)[0]!;
}

export function wideBytes(text: string): Buffer {
  return Buffer.from(`${text}\0`, 'utf16le');
}

/** Memory that Windows owns, without a copy. It must not be used once that memory is freed. */
export function bytesAt(pointer: Pointer, length: number): Buffer {
  return length === 0 ? Buffer.alloc(0) : Buffer.from(koffi.view(pointer, length));
}

export function guid(text: string): Buffer {
  const bytes = Buffer.from(text.replaceAll('-', ''), 'hex');
  bytes.subarray(0, 4).swap32();
  bytes.subarray(4, 8).swap16();
  return bytes;
}
