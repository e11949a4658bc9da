import { GlasshandError } from '../../../base/errors.js';
import type { Extension, XConnection } from './connection.js';
import { pack, words } from './wire.js';

/** Each extension with the request that announces the version that we speak, which most want before any other. */
const greetings = {
  XTEST: [0, pack('BxH', 2, 2)],
  XKEYBOARD: [0, pack('HH', 1, 0)],
  XInputExtension: [47, pack('HH', 2, 2)],
  SYNC: [0, pack('BBxx', 3, 1)],
  Composite: [0, words(0, 4)],
  DAMAGE: [0, words(1, 1)],
  XFIXES: [0, words(2, 0)],
  RANDR: [0, words(1, 5)],
  'X-Resource': [0, pack('BBxx', 1, 2)],
  'MIT-SHM': [0, Buffer.alloc(0)],
} as const;

export type ExtensionName = keyof typeof greetings;

/** The extensions of one connection, ready for use. */
export class Extensions {
  static async greet(x: XConnection): Promise<Extensions> {
    const found = new Map<string, Extension>();
    await Promise.all(
      Object.entries(greetings).map(async ([name, [minor, version]]) => {
        const extension = await x.extension(name);
        if (!extension) return;
        await x.request(extension.opcode, minor, version);
        found.set(name, extension);
      }),
    );
    return new Extensions(x.display, found);
  }

  private constructor(
    private readonly display: string,
    private readonly found: Map<string, Extension>,
  ) {}

  has(name: ExtensionName): boolean {
    return this.found.has(name);
  }

  /** Throws `unsupported` where the server lacks it. */
  get(name: ExtensionName): Extension {
    const extension = this.found.get(name);
    if (extension) return extension;
    throw new GlasshandError('unsupported', `X display ${this.display} lacks the ${name} extension`, {
      hint: `Ask the user to start the X server with "+extension ${name}".`,
    });
  }
}
