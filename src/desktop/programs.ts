/** What `launch_app` was asked for, resolved but not started. */
export interface Command {
  /** The executable's full path. */
  file: string;
  args: string[];
  /** Every name that it goes by, for the app lists: as asked, and the base names of the file and of what that links to. */
  names: string[];
  /** The caller's environment, where that is not this process's. The desktop's own variables replace its. */
  env?: NodeJS.ProcessEnv;
}

export interface Exit {
  /** 128 and up for a signal. */
  code: number;
  /** The end of what it wrote there, where the system can keep that. */
  stderr?: string;
}

export interface Launched {
  pid: number;
  /** Resolves when that process ends. */
  exited: Promise<Exit>;
  /** Whether that process came of this launch. */
  owns(pid: number): Promise<boolean>;
  /** Where the system opens windows on a program's behalf. There, one may still come after an exit code other than 0. */
  handover?(): Promise<Handover>;
}

export interface Handover {
  /** The windows that show the program, whoever owns them and however old they are. */
  windows: number[];
  /** One is known to be on its way, though the process may have ended long ago. */
  pending: boolean;
}

/**
 * What a terminal does with typed text. `password`: a line is read with echo off. `perhaps-password`: so it is in one of
 * several tabs or panes. `unknown`: a program such as ssh takes each key, and may be reading anything.
 */
export type TerminalInput = 'shown' | 'password' | 'perhaps-password' | 'unknown';

export interface Programs {
  /** Finds a command, a path or an installed program's name. Throws `not_found`, with `candidates`. */
  resolve(app: string, args: string[], cwd: string, env?: NodeJS.ProcessEnv): Promise<Command>;
  /** Starts it without a shell, on this desktop, with its accessibility on and no output that depends on this process. */
  launch(command: Command, cwd: string): Promise<Launched>;
  /** The parent of `pid`, then that one's parent, and so on. */
  ancestors(pid: number): Promise<number[]>;
  /** `undefined` for a program that runs no terminal. With `settle`, it first waits for what was typed to be taken in. */
  terminalInput?(window: { pid: number; hwnd: number }, settle: boolean): Promise<TerminalInput | undefined>;
}
