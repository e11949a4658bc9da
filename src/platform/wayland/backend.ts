import type { Guardian } from '../../base/guardian.js';
import type { Desktop, Finding } from '../../desktop/desktop.js';
import type { FrameTraits, Host } from '../atspi/host.js';
import type { Outputs } from './outputs.js';
import type { Wire } from './wire/connection.js';

export interface Display {
  env: NodeJS.ProcessEnv;
  socket: string;
  wire: Wire;
  outputs: Outputs;
  guardian: Guardian;
  /** The processes of the input method, while input is being sent. */
  inputMethodPids: () => Promise<number[]>;
  frameTraits: (pid: number, title: string) => Promise<FrameTraits | undefined>;
}

/** The ports that differ from one family of compositors to the other. */
export interface Backend extends Pick<
  Desktop,
  'screens' | 'windows' | 'input' | 'presence' | 'clipboard' | 'pins' | 'locked' | 'close'
> {
  readonly name: string;
  /** False once a connection other than the Wayland one is lost. */
  readonly alive: boolean;
  findPopup?: Host['findPopup'];
  diagnose(): Promise<Finding[]>;
}
