// Store apps have no shortcut and no file to start. The shell lists them in a virtual folder, and Explorer opens them.
import koffi from 'koffi';
import { ole32, shell32 } from '../native/api.js';
import { iidOf, Scope, type Com } from '../native/com.js';
import * as C from '../native/constants.js';
import { handlers } from '../native/interfaces.js';
import { guid, type Pointer } from '../native/types.js';
import { imageOf } from './process-info.js';

export const appsFolder = 'shell:AppsFolder';

export interface ShellEntry {
  /** As the Start menu shows it. */
  name: string;
  /** Its name within the folder. For a Store app that is `Package_publisher!App`. */
  id: string;
}

export function storeApps(): ShellEntry[] {
  return entriesOf(appsFolder).filter(({ id }) => id.includes('!'));
}

/** None if the shell has no such folder. */
export function entriesOf(folder: string): ShellEntry[] {
  return Scope.run((scope) => {
    const item = scope.adopt('IShellItem', (out) =>
      shell32.SHCreateItemFromParsingName(folder, null, iidOf('IShellItem'), out),
    );
    const content = scope.adopt(
      'IShellFolder',
      (out) => item?.attempt('BindToHandler', null, guid(handlers.SFObject), iidOf('IShellFolder'), out) ?? -1,
    );
    const kinds = C.SHCONTF_FOLDERS | C.SHCONTF_NONFOLDERS;
    const ids = scope.adopt('IEnumIDList', (out) => content?.attempt('EnumObjects', 0, kinds, out) ?? -1);
    const entries: ShellEntry[] = [];
    for (const id: (Pointer | null)[] = [null]; ids?.attempt('Next', 1, id, null) === 0; ole32.CoTaskMemFree(id[0])) {
      const entry = scope.adopt('IShellItem', (out) => shell32.SHCreateShellItem(null, content!.pointer, id[0], out));
      if (entry)
        entries.push({ name: nameOf(entry, C.SIGDN_NORMALDISPLAY), id: nameOf(entry, C.SIGDN_PARENTRELATIVEPARSING) });
    }
    return entries;
  });
}

function nameOf(item: Com<'IShellItem'>, kind: number): string {
  const out: (Pointer | null)[] = [null];
  if (item.attempt('GetDisplayName', kind, out) < 0 || !out[0]) return '';
  const name = koffi.decode.string16(out[0]);
  ole32.CoTaskMemFree(out[0]);
  return name;
}

/** The name of the package that a process runs from. Its folder is called `Name_version_processor__publisher`. */
export function packageOf(pid: number): string | undefined {
  return /\\(?:WindowsApps|SystemApps)\\([^\\_]+)_/i.exec(imageOf(pid) ?? '')?.[1]?.toLowerCase();
}

/** The package that a `shell:AppsFolder` path names. */
export function packageNamedBy(path: string): string | undefined {
  return /^shell:AppsFolder\\([^\\_]+)_[^\\]*!/i.exec(path)?.[1]?.toLowerCase();
}
