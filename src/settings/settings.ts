import { absolutePath, type Folders } from '../base/folders.js';
import { parseChord, type Chord } from '../desktop/keys.js';
import type { ImageFormat, ImageSize } from '../image/fit.js';
import { choice, integer, names, onOff, retention, text, type Retention } from './values.js';

export const modes = ['readonly', 'standard', 'automation'] as const;
export type Mode = (typeof modes)[number];

// prettier-ignore
export const toolGroups = ['capture', 'history', 'windows', 'input', 'elements', 'text', 'dialogs', 'background', 'extra', 'flows'] as const;
export type ToolGroup = (typeof toolGroups)[number];

export interface Settings {
  mode: Mode;
  armed: boolean;
  stopKey: Chord;
  json: boolean;
  desktop: 'auto' | 'host' | 'virtual';
  tools: (ToolGroup | 'core' | 'all')[];
  saveDir: string;
  save: boolean;
  retain: Retention | undefined;
  index: boolean;
  imageSize: ImageSize;
  imageFormat: ImageFormat;
  presenceIdle: number;
  presenceWait: number;
  allowApp: string[];
  denyApp: string[];
  allowClient: boolean;
  trace: boolean;
  http: number | undefined;
  folders: Folders;
}

export type SettingName = Exclude<keyof Settings, 'folders'>;

/** Settings as the library and `config.json` take them: the flags, in camel case. */
export interface SettingsInput extends Partial<Omit<Settings, 'stopKey' | 'retain' | 'tools' | 'folders'>> {
  stopKey?: string;
  retain?: string;
  tools?: string | string[];
  noSave?: boolean;
  noIndex?: boolean;
}

export interface Definition<Value> {
  /** What the flag takes, as the help shows it. A switch has none. */
  takes?: string;
  repeatable?: boolean;
  /** The default, as a person would type it. */
  fallback?: string;
  about: string;
  /** Throws what was expected. A relative path is taken from `base`. */
  read: (raw: unknown, base: string) => Value;
}

export const definitions: { [Name in SettingName]: Definition<Settings[Name]> } = {
  mode: {
    ...choice(modes),
    fallback: 'standard',
    about: 'Which tools may run. Only automation lets the agent click and type.',
  },
  armed: { read: onOff, fallback: 'off', about: 'Start armed, for unattended use. A later disarm still disarms it.' },
  stopKey: {
    takes: 'CHORD',
    read: (raw) => parseChord(text(raw)),
    fallback: 'ctrl+alt+shift+Escape',
    about: 'The keys that disarm every glasshand process.',
  },
  json: { read: onOff, fallback: 'off', about: 'Reply with JSON and structuredContent, not compact text.' },
  desktop: {
    ...choice(['auto', 'host', 'virtual']),
    fallback: 'auto',
    about: 'Your desktop, or a private virtual one. auto takes yours if there is one.',
  },
  tools: {
    takes: 'GROUP,…',
    repeatable: true,
    read: (raw) => names(raw).map(choice(['all', 'core', ...toolGroups]).read),
    fallback: 'all',
    about: `Offer only these: core, ${toolGroups.join(', ')}.`,
  },
  saveDir: {
    takes: 'DIR',
    read: (raw, base) => absolutePath(text(raw), base),
    about: 'Where your originals go: Pictures/glasshand unless set.',
  },
  save: { read: onOff, fallback: 'on', about: 'Keep no originals. The history still has its own copies.' },
  retain: {
    takes: '30d|5GB',
    read: retention,
    about: 'Limit the history by age or size. Originals are never touched.',
  },
  index: { read: onOff, fallback: 'on', about: 'Do not recognise the text of stored shots in the background.' },
  imageSize: {
    ...choice(['standard', 'large', 'full']),
    fallback: 'standard',
    about: 'How far returned pictures are scaled down. For call and the library: full.',
  },
  imageFormat: {
    ...choice(['auto', 'png', 'jpeg']),
    fallback: 'auto',
    about: 'auto is PNG, or JPEG where PNG would pass 1 MB a reply.',
  },
  presenceIdle: {
    takes: 'MS',
    read: integer(0, 3_600_000),
    fallback: '2000',
    about: 'Quiet time after which you count as away.',
  },
  presenceWait: {
    takes: 'MS',
    read: integer(0, 3_600_000),
    fallback: '10000',
    about: 'How long a call waits for that.',
  },
  allowApp: { takes: 'NAME', repeatable: true, read: names, about: 'Control and launch only these programs.' },
  denyApp: { takes: 'NAME', repeatable: true, read: names, about: 'Never read, control or launch these programs.' },
  allowClient: { read: onOff, fallback: 'off', about: 'Let input reach the program that started the server.' },
  trace: {
    read: onOff,
    fallback: 'off',
    about: 'Keep a small picture of each action, for the control page and reports.',
  },
  http: { takes: 'PORT', read: integer(0, 65_535), about: 'Serve Streamable HTTP at /mcp on loopback, not stdio.' },
};

export const settingNames = Object.keys(definitions) as SettingName[];

/** `save-dir` for `saveDir`. */
export function flagOf(name: string): string {
  return name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

export function variableOf(name: string): string {
  return `GLASSHAND_${flagOf(name).replaceAll('-', '_').toUpperCase()}`;
}
