import type { Connection } from '../dbus/connection.js';
import type { InputMethod, Resumption } from './input-method.js';

const fcitx5 = {
  target: { path: '/controller', interface: 'org.fcitx.Fcitx.Controller1' },
  members: { current: 'CurrentInputMethod', off: 'Deactivate', on: 'Activate' },
};
const fcitx4 = {
  target: { path: '/inputmethod', interface: 'org.fcitx.Fcitx.InputMethod' },
  members: { current: 'GetCurrentIM', off: 'InactivateIM', on: 'ActivateIM' },
};

/** Fcitx 4 ends its name on the session bus with the number of its display. */
export const fcitxNames = /^org\.fcitx\.Fcitx(5|-\d+)$/;

/** While inactive, Fcitx uses the first entry of its list, which is a plain keyboard unless the user has changed that. */
export class Fcitx implements InputMethod {
  readonly perField = true;

  constructor(
    private readonly session: Connection,
    private readonly name: string,
    readonly pid: number,
  ) {}

  async hasModes(): Promise<boolean> {
    return true;
  }

  async composing(): Promise<Resumption | undefined> {
    const [entry] = await this.call<[string]>('current');
    return entry === '' || /^(fcitx-)?keyboard-/.test(entry) ? undefined : { kind: 'fcitx', name: this.name };
  }

  async pause(): Promise<boolean> {
    await this.call('off');
    return (await this.composing()) === undefined;
  }

  async resume(): Promise<void> {
    await this.call('on');
  }

  close(): void {}

  private call<Reply extends unknown[] = []>(member: keyof typeof fcitx5.members): Promise<Reply> {
    const { target, members } = this.name.endsWith('Fcitx5') ? fcitx5 : fcitx4;
    return this.session.call<Reply>({ destination: this.name, ...target, member: members[member] });
  }
}
