import type { XConnection } from '../protocol/connection.js';
import type { Extensions } from '../protocol/extensions.js';
import { Keymap, MapPart } from './keymap.js';
import { pack } from '../protocol/wire.js';

const Request = { GetState: 4, LatchLockState: 5, GetMap: 8, SetMap: 9 };
export const coreKeyboard = 0x100;
/** X.Org makes it with the server, always under this id. Its layout need not be that of the user's keyboard. */
export const xtestKeyboard = 5;

export interface KeyboardState {
  /** Modifiers whose keys are down. */
  held: number;
  latched: number;
  locked: number;
  group: number;
}

/** The requests of the keyboard extension. */
export class Xkb {
  constructor(
    private readonly x: XConnection,
    private readonly extensions: Extensions,
  ) {}

  /** Whose map to change. Since 21.1 the user's own keyboards can be left out of it. */
  get lender(): number {
    return this.x.setup.release >= 12_100_000 ? xtestKeyboard : coreKeyboard;
  }

  async state(): Promise<KeyboardState> {
    const reply = await this.x.request(this.opcode, Request.GetState, pack('Hxx', coreKeyboard));
    return { held: reply[9]!, latched: reply[10]!, locked: reply[11]!, group: reply[12]! };
  }

  async keymap(device: number): Promise<Keymap> {
    const parts = MapPart.types | MapPart.keysyms | MapPart.modifiers;
    return new Keymap(await this.x.request(this.opcode, Request.GetMap, pack('HH', device, parts), Buffer.alloc(20)));
  }

  setMap(body: Buffer): Promise<void> {
    return this.x.checked(this.opcode, Request.SetMap, body);
  }

  /** Locks or unlocks the modifiers in `mask`, and drops any that a sticky key has latched. */
  setLocks(mask: number, on: boolean): void {
    const body = pack('H BB xx BB xxxx', coreKeyboard, mask, on ? mask : 0, 0xff, 0);
    this.x.send(this.opcode, Request.LatchLockState, body);
  }

  private get opcode(): number {
    return this.extensions.get('XKEYBOARD').opcode;
  }
}
