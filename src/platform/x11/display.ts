import { XConnection } from './protocol/connection.js';
import { Extensions } from './protocol/extensions.js';
import { Images } from './capture/images.js';
import { pinger, type Ping } from './windows/ping.js';
import { internAtoms } from './protocol/properties.js';
import { WindowList } from './windows/window-list.js';
import { otherAtoms, watchedProperties, type Atoms } from './windows/window-reader.js';

/** What the ports of one X display share. */
export interface Display {
  /** Enough to connect again. */
  env: NodeJS.ProcessEnv;
  x: XConnection;
  extensions: Extensions;
  atoms: Atoms;
  images: Images;
  windows: WindowList;
  ping: Ping;
}

export async function openDisplay(env: NodeJS.ProcessEnv): Promise<Display> {
  const x = await XConnection.open(env);
  const [extensions, atoms] = await Promise.all([
    Extensions.greet(x),
    internAtoms(x, [...watchedProperties, ...otherAtoms]),
  ]);
  return {
    env: { DISPLAY: env.DISPLAY, XAUTHORITY: env.XAUTHORITY, HOME: env.HOME },
    x,
    extensions,
    atoms,
    images: new Images(x, extensions),
    windows: new WindowList(x, extensions, atoms),
    ping: pinger(x, atoms),
  };
}
