import type RFB from '@novnc/novnc';
import { secret } from './api.js';
import { element, pause } from './dom.js';

export type Mode = 'off' | 'watch' | 'control';

const retryMs = 2000;
const thumbnailWidth = 640;
const thumbnailMs = 120;

interface Listeners {
  /** It has connected, or lost its connection. */
  changed(): void;
  /** What the desktop has to say about its picture. Empty for nothing. */
  remark?(text: string): void;
}

/** A live picture of one desktop. Watching reconnects by itself. Control never does: that is for the owner to ask. */
export class Screen {
  readonly node = element('div', 'screen');
  mode: Mode = 'off';
  connected = false;
  /** The last picture, which shows until the next connection has drawn over it. */
  private readonly still = element('canvas', 'still');
  private rfb: RFB | undefined;
  private host: HTMLElement | undefined;
  private attempt = 0;
  private fitted = true;
  private redraws = 0;

  constructor(
    readonly desktop: string,
    private readonly listeners: Listeners,
    private readonly thumbnail = false,
  ) {
    this.node.append(this.still);
  }

  setMode(mode: Mode): void {
    if (mode === this.mode) return;
    this.mode = mode;
    this.drop();
    if (mode !== 'off') void this.connect();
  }

  /** Fitted to its box, or at its real size. */
  setFitted(fitted: boolean): void {
    this.fitted = fitted;
    this.still.hidden = !fitted;
    if (this.rfb) this.rfb.scaleViewport = fitted;
  }

  focus(): void {
    this.rfb?.focus({ preventScroll: true });
  }

  press(keysym: number): void {
    this.rfb?.sendKey(keysym, null);
  }

  private async connect(): Promise<void> {
    const attempt = this.attempt;
    const { default: RFB } = await import('@novnc/novnc');
    if (attempt !== this.attempt) return;
    const control = this.mode === 'control';
    const url = `ws://${location.host}/api/view?desktop=${encodeURIComponent(this.desktop)}&input=${control}`;
    this.host = this.node.appendChild(element('div', 'remote'));
    const socket = new WebSocket(url, ['binary', `secret.${secret()}`]);
    if (this.thumbnail) socket.addEventListener('message', () => void this.redrawThumbnail());
    const rfb = (this.rfb = new RFB(this.host, socket));
    Object.assign(rfb, { viewOnly: !control, focusOnClick: control, showDotCursor: control } satisfies Partial<RFB>);
    // On loopback, bytes cost less than compressing them.
    Object.assign(rfb, { background: 'none', qualityLevel: 9, compressionLevel: 1 } satisfies Partial<RFB>);
    rfb.scaleViewport = this.fitted;
    const canvas = this.host.querySelector('canvas')!;
    rfb.addEventListener('connect', () => {
      this.connected = true;
      this.listeners.changed();
    });
    rfb.addEventListener('desktopname', ({ detail }) =>
      this.listeners.remark?.(/^! (.*)/s.exec(detail.name)?.[1] ?? ''),
    );
    rfb.addEventListener('disconnect', () => {
      if (this.rfb !== rfb) return;
      this.rfb = undefined;
      this.drop(canvas);
      const next = this.attempt;
      if (control) this.mode = 'off';
      else setTimeout(() => next === this.attempt && void this.connect(), retryMs);
      this.listeners.changed();
    });
  }

  /** A browser shrinks a canvas so coarsely that text turns to noise. So a card shows a smooth copy in its place. */
  private async redrawThumbnail(): Promise<void> {
    const running = this.redraws > 0;
    // More than once, because noVNC decodes pictures some time after they arrive.
    this.redraws = 3;
    if (running) return;
    for (; this.redraws > 0; this.redraws--) {
      await pause(thumbnailMs);
      this.keepPicture();
    }
  }

  private keepPicture(canvas = this.host?.querySelector('canvas')): void {
    if (!this.connected || !canvas?.width) return;
    const scale = this.thumbnail ? Math.min(1, thumbnailWidth / canvas.width) : 1;
    const [width, height] = [Math.round(canvas.width * scale), Math.round(canvas.height * scale)];
    if (this.still.width !== width || this.still.height !== height) Object.assign(this.still, { width, height });
    const context = this.still.getContext('2d')!;
    context.imageSmoothingQuality = 'high';
    context.drawImage(canvas, 0, 0, width, height);
  }

  private drop(canvas?: HTMLCanvasElement): void {
    this.keepPicture(canvas);
    const { rfb, host } = this;
    this.rfb = this.host = undefined;
    this.connected = false;
    this.attempt++;
    rfb?.disconnect();
    host?.remove();
  }
}
