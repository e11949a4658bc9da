// Which program filled a selection.
import { emptyOrigin, type Origin, type Selection } from '../../../desktop/clipboard.js';
import type { ProgramNames } from '../../../desktop/windows.js';
import { isSecret } from '../../linux/clipboard/formats.js';
import { aliasesOf, executableName } from '../../linux/proc.js';
import type { Display } from '../display.js';
import { words } from '../protocol/wire.js';
import { pidOfClient } from '../windows/clients.js';
import { formatsOf, selectionOwner } from './reader.js';

const atomNames = { clipboard: 'CLIPBOARD', primary: 'PRIMARY' } as const;
const selectSelectionInput = 2;
/** A new owner, its window destroyed, its client gone. */
const everyChange = 0b111;
/** Programs that take over what others have copied, beside whichever holds CLIPBOARD_MANAGER. */
const managers =
  /^(klipper|plasmashell|copyq|clipit|parcellite|gpaste-daemon|xfce4-clipman|diodon|qlipper|xclipboard|autocutsel)$/;

export class X11Origins {
  /** Of the last program that copied. A clipboard manager that takes over from it leaves this as it is. */
  private lastCopier: Promise<Origin['programs']> = Promise.resolve('unknown');
  /** By selection atom, until its owner changes. */
  private readonly marks = new Map<number, Promise<boolean>>();
  private readonly watching: Promise<boolean>;

  constructor(private readonly display: Display) {
    this.watching = this.watch().catch(() => false);
  }

  async of(selection: Selection): Promise<Origin> {
    const { x } = this.display;
    const name = atomNames[selection];
    const [watching, atom, owner] = await Promise.all([this.watching, x.atom(name), selectionOwner(x, name)]);
    if (!owner) return emptyOrigin;
    const isMarked = (): Promise<boolean> => {
      const known = (watching && this.marks.get(atom)) || formatsOf(x, name).then(isSecret);
      this.marks.set(atom, known);
      known.catch(() => this.marks.delete(atom));
      return known;
    };
    return { programs: await this.programsBehind(owner, selection === 'clipboard' ? this.lastCopier : []), isMarked };
  }

  private async watch(): Promise<boolean> {
    const { x, extensions } = this.display;
    const { opcode, firstEvent } = extensions.get('XFIXES');
    const [clipboard, primary] = await Promise.all([x.atom('CLIPBOARD'), x.atom('PRIMARY')]);
    const copied = (owner: number): void => {
      if (owner) this.lastCopier = this.programsBehind(owner, this.lastCopier).catch(() => 'unknown');
    };
    x.onEvent(({ code, bytes }) => {
      if (code !== firstEvent) return;
      this.marks.delete(bytes.readUInt32LE(12));
      if (bytes.readUInt32LE(12) === clipboard) copied(bytes.readUInt32LE(8));
    });
    for (const atom of [clipboard, primary]) x.send(opcode, selectSelectionInput, words(x.root, atom, everyChange));
    copied(await selectionOwner(x, 'CLIPBOARD'));
    return true;
  }

  /** The names of the owner's process and of its windows, or `before` if it is a clipboard manager. */
  private async programsBehind(
    owner: number,
    before: Origin['programs'] | Promise<Origin['programs']>,
  ): Promise<Origin['programs']> {
    const { x, windows } = this.display;
    const [pid, manager, scene] = await Promise.all([
      pidOfClient(x, owner),
      selectionOwner(x, 'CLIPBOARD_MANAGER'),
      windows.current(),
    ]);
    const isOwners = (window: number): boolean => ((window ^ owner) & ~x.setup.idMask) === 0;
    const names: ProgramNames[] = [...scene.windows, ...scene.elsewhere]
      .map(({ top }) => top)
      .filter((top) => isOwners(top.hwnd) || top.pid === pid);
    if (pid) names.push({ app: executableName(pid), aliases: aliasesOf(pid) });
    const isManager = isOwners(manager) || names.some(({ app }) => managers.test(app));
    if (!isManager) return names;
    const earlier = await before;
    return earlier === 'unknown' ? earlier : [...names, ...earlier.slice(-10)];
  }
}
