import { spawn, type ChildProcess } from 'node:child_process';
import { packageFile } from './folders.js';
import { Caller, respond, type Methods, type Request, type Response } from './rpc.js';

export interface SideOptions {
  env?: NodeJS.ProcessEnv;
  args?: string[];
  nodeFlags?: string[];
}

/** Starts `src/processes/NAME.ts`: detached, so that a signal to the server's whole group leaves it free to clean up. */
export function spawnSide(name: string, { env, args = [], nodeFlags = [] }: SideOptions, ipc: boolean): ChildProcess {
  return spawn(process.execPath, [...nodeFlags, packageFile('dist', `${name}.js`), ...args], {
    env,
    cwd: packageFile(),
    stdio: ipc ? ['ignore', 'ignore', 'ignore', 'ipc'] : 'ignore',
    serialization: 'advanced',
    detached: true,
    windowsHide: true,
  });
}

/** A side process of our own, which ends when we do. */
export class SideProcess<Api extends Methods<Api>> extends Caller<Api> {
  readonly exited: Promise<void>;
  private readonly child: ChildProcess;

  constructor(name: string, options: SideOptions = {}) {
    super(name);
    this.child = spawnSide(name, options, true).on('message', (response: Response) => this.receive(response));
    this.exited = new Promise<void>((resolve) => this.child.once('exit', () => resolve()).on('error', () => resolve()));
    void this.exited.then(() => this.lost());
    this.holdOpen(false);
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  /** Closes the pipe, as this process's death would, and waits for the side process to finish. */
  async close(): Promise<void> {
    this.alive = false;
    this.child.ref();
    if (this.child.connected) this.child.disconnect();
    await this.exited;
  }

  /** Lets this process exit without waiting for it. */
  detach(): void {
    this.child.unref();
  }

  kill(): void {
    this.lost();
    this.child.kill('SIGKILL');
  }

  protected send(request: Request): void {
    this.child.send(request, (failed) => failed && this.lost());
  }

  protected holdOpen(hold: boolean): void {
    this.child[hold ? 'ref' : 'unref']();
    this.child.channel?.[hold ? 'ref' : 'unref']();
  }
}

/** The other end. Call it before the entry point's first `await`. When the pipe closes, `finish` runs and the process exits. */
export function serveSide<Api extends Methods<Api>>(api: Api, finish?: () => Promise<void> | void): void {
  process.on('message', (request: Request) => {
    void respond(api, request).then((response) => process.connected && process.send?.(response, () => undefined));
  });
  // A turn later, so that requests which were queued before the pipe closed are seen first.
  const leave = (): void => void setImmediate(() => void Promise.resolve(finish?.()).finally(() => process.exit()));
  if (process.connected) process.once('disconnect', leave);
  else leave();
}
