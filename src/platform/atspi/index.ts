import { Lazy } from '../../base/lazy.js';
import type { Elements } from '../../desktop/elements.js';
import type { FrameTraits, Host } from './host.js';

/** The Elements port over AT-SPI. It loads and connects when first used, and again after its bus has died. */
export function atspiElements(host: Host): Elements & {
  frameTraits(pid: number, title: string): Promise<FrameTraits | undefined>;
  close(): Promise<void>;
} {
  const port = new Lazy(
    async () => (await import('./elements.js')).AtspiElements.open(host),
    (elements) => elements.alive,
  );
  return {
    read: async (family, options) => (await port.get()).read(family, options),
    get: async (ref) => (await port.get()).get(ref),
    at: async (window, point) => (await port.get()).at(window, point),
    focused: async (window, options) => (await port.get()).focused(window, options),
    text: async (ref) => (await port.get()).text(ref),
    selection: async (ref) => (await port.get()).selection(ref),
    range: async (ref) => (await port.get()).range(ref),
    watch: async (window) => (await port.get()).watch(window),
    focus: async (ref) => (await port.get()).focus(ref),
    scrollTo: async (ref, place) => (await port.get()).scrollTo(ref, place),
    selectText: async (ref, range) => (await port.get()).selectText(ref, range),
    setNumber: async (ref, value) => (await port.get()).setNumber(ref, value),
    frameTraits: async (pid, title) => (await port.get()).frameTraits(pid, title),
    close: async () => (await port.take())?.close(),
  };
}
