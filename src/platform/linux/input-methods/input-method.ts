/** What switches a paused input method on again. It is plain data, so that the guardian can be sent it. */
export type Resumption = { kind: 'fcitx'; name: string } | { kind: 'ibus'; engine: string };

/** A running input method, which turns keys into other text while it is in a mode such as pinyin. */
export interface InputMethod {
  readonly pid: number;
  /** Whether each text field has a mode of its own, of which only the focused field's can be changed. */
  readonly perField: boolean;
  /** Whether a modifier that is pressed and released alone may change its mode. */
  hasModes(): Promise<boolean>;
  /** `undefined` while it passes keys on as they are. */
  composing(): Promise<Resumption | undefined>;
  /** Makes it pass keys on. Says whether it now does. */
  pause(): Promise<boolean>;
  resume(resumption: Resumption): Promise<void>;
  close(): void;
}
