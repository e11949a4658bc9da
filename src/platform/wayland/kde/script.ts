import { randomUUID } from 'node:crypto';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { GlasshandError, type ErrorCode } from '../../../base/errors.js';
import { packageFile } from '../../../base/folders.js';
import { Lazy } from '../../../base/lazy.js';
import { within } from '../../../base/wait.js';
import type { Point } from '../../../desktop/geometry.js';
import type { WindowChange } from '../../../desktop/windows.js';
import { busDaemon, type Connection } from '../../linux/dbus/connection.js';
import { unreachable } from '../channel.js';
import { answerMs } from '../portal/session.js';
import type { Described } from '../windows.js';

/** What `kwin-script/main.js` offers. */
interface Api {
  ping(): void;
  windows(): (Described & { uuid: string })[];
  elsewhere(): (Described & { uuid: string })[];
  cursor(): Point;
  activate(hwnd: number): void;
  change(hwnd: number, change: WindowChange): void;
}

interface Answer {
  id: number;
  value?: unknown;
  error?: { code: ErrorCode; message: string };
}

export const kwin = 'org.kde.KWin';
const scripting = { destination: kwin, path: '/Scripting', interface: 'org.kde.kwin.Scripting', timeoutMs: answerMs };
/** Well within the 25 s after which Qt gives a call up. */
const keepAliveMs = 10_000;

/** Our script in KWin. It keeps a call to us open, and gets its requests as the reply. */
export class KWinScript {
  private readonly loaded = new Lazy(
    () => this.load(),
    (name) => name === this.name,
  );
  private name: string | undefined;
  private readonly waiting = new Map<number, (answer: Answer) => void>();
  private requests: object[] = [];
  private reply: ((requests: [string]) => void) | undefined;
  private keepAlive: NodeJS.Timeout | undefined;
  private heardAt = 0;
  private asked = 0;

  constructor(
    private readonly bus: Connection,
    /** Where the script's file may lie while KWin reads it. */
    private readonly folder: string,
  ) {}

  async call<Name extends keyof Api>(method: Name, ...args: Parameters<Api[Name]>): Promise<ReturnType<Api[Name]>> {
    // This process was suspended for so long that the script's call may have been given up.
    if (this.reply && performance.now() - this.heardAt > 2 * keepAliveMs) await this.unload();
    await this.loaded.get();
    return (await this.ask(method, args)) as ReturnType<Api[Name]>;
  }

  async unload(): Promise<void> {
    const { name } = this;
    clearTimeout(this.keepAlive);
    this.name = this.reply = undefined;
    this.requests = [];
    if (!name) return;
    // A script that stays unloads itself.
    await this.bus.call({ ...scripting, member: 'unloadScript', signature: 's', body: [name] }).catch(() => undefined);
  }

  private async load(): Promise<string> {
    const { bus } = this;
    const name = (this.name = `glasshand-${randomUUID()}`);
    const file = join(this.folder, `${name}.js`);
    try {
      const [sender] = await bus.call<[string]>({ ...busDaemon, member: 'GetNameOwner', signature: 's', body: [kwin] });
      bus.serve({ sender, member: 'Exchange' }, 's', ([answers]) => this.exchange(answers as string));
      const source = await readFile(packageFile('kwin-script', 'main.js'), 'utf8');
      await writeFile(file, `${source}\nserve(...${JSON.stringify([bus.name, name])});`, { mode: 0o600 });
      await bus.call({ ...scripting, member: 'loadScript', signature: 'ss', body: [file, name] });
      // A script's own path is made from the count of scripts, so two may have the same.
      await bus.call({ ...scripting, member: 'start' });
      await this.ask('ping', []);
      return name;
    } finally {
      await rm(file, { force: true });
    }
  }

  private async ask(method: string, args: unknown[]): Promise<unknown> {
    const id = this.asked++;
    const answered = new Promise<Answer>((resolve) => this.waiting.set(id, resolve));
    this.requests.push({ id, method, args });
    this.flush();
    const answer = await within(answerMs, answered, () => undefined);
    this.waiting.delete(id);
    if (!answer) {
      void this.unload();
      throw unreachable('glasshand’s script in KWin', 'it does not answer');
    }
    if (!answer.error) return answer.value;
    throw new GlasshandError(answer.error.code, answer.error.message, {
      hint: 'Look at the screen, and try again if that still makes sense.',
    });
  }

  private async exchange(answers: string): Promise<[string]> {
    for (const answer of JSON.parse(answers) as Answer[]) this.waiting.get(answer.id)?.(answer);
    this.heardAt = performance.now();
    return new Promise((resolve) => {
      this.reply = resolve;
      if (this.requests.length > 0) return this.flush();
      this.keepAlive = setTimeout(() => this.flush(), keepAliveMs).unref();
    });
  }

  private flush(): void {
    clearTimeout(this.keepAlive);
    this.reply?.([JSON.stringify(this.requests.splice(0))]);
    this.reply = undefined;
  }
}
