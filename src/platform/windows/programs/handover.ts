// Windows itself starts Windows Terminal, Store apps and Explorer's windows, outside the job of what was launched.
import { resolve } from 'node:path';
import type { Command, Handover } from '../../../desktop/programs.js';
import { user32 } from '../native/api.js';
import { isStoreFrame, programsIn } from '../windows/store-frame.js';
import { shownWindows } from '../windows/window-list.js';
import { kindOfFile } from './commands.js';
import { hostedShells, programName } from './process-info.js';
import { packageNamedBy, packageOf } from './store-apps.js';

/** Is made just before the program starts. */
export class HandoverWatch {
  private readonly before = new Set(shownWindows());
  private readonly isExplorer: boolean;
  /** The package of the Store app that it is to open. */
  private readonly opens: string | undefined;
  private readonly opensFolder: boolean;
  private code: number | undefined;

  constructor({ file, args: [first = ''] }: Command, cwd: string) {
    this.isExplorer = programName(file).toLowerCase() === 'explorer';
    this.opens = packageNamedBy(first);
    this.opensFolder = this.isExplorer && kindOfFile(resolve(cwd, first)) === 'folder';
  }

  /** Gives the code to report. Explorer ends with 1 once it has passed its request to the running shell. */
  ended(code: number): number {
    return (this.code = this.isExplorer && code === 1 ? 0 : code);
  }

  look(isInJob: (pid: number) => boolean): Handover {
    const terminals = hostedShells().flatMap(({ shell, terminal }) => (isInJob(shell) ? terminal : []));
    const shown = shownWindows();
    // A Store app's frame shows its splash screen before the app is in it.
    const appIsStarting = shown.some((hwnd) => !this.before.has(hwnd) && isStoreFrame(hwnd));
    return {
      windows: [...terminals, ...shown.filter((hwnd) => this.isItsApp(hwnd))],
      pending: this.code === 0 && (this.opens !== undefined || this.opensFolder || appIsStarting),
    };
  }

  private isItsApp(hwnd: number): boolean {
    const isNew = !this.before.has(hwnd);
    const itsPackage = (): string | undefined => packageOf(programsIn(hwnd)[0]!);
    // An app that is running only comes to the front.
    if (this.opens) return (isNew || hwnd === user32.GetForegroundWindow()) && itsPackage() === this.opens;
    // A stub such as calc.exe names no package: it asks for the app, and ends.
    return isNew && this.code === 0 && itsPackage() !== undefined;
  }
}
