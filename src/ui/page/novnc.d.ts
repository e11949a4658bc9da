// The part of noVNC's API that the page uses. The package has no types of its own.
declare module '@novnc/novnc' {
  export default class RFB {
    constructor(target: HTMLElement, socket: WebSocket);
    viewOnly: boolean;
    focusOnClick: boolean;
    scaleViewport: boolean;
    showDotCursor: boolean;
    background: string;
    qualityLevel: number;
    compressionLevel: number;
    addEventListener(type: 'connect' | 'disconnect', listener: () => void): void;
    addEventListener(type: 'desktopname', listener: (event: CustomEvent<{ name: string }>) => void): void;
    /** Presses and releases. */
    sendKey(keysym: number, code: null): void;
    focus(options?: FocusOptions): void;
    disconnect(): void;
  }
}
