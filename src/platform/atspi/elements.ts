import { GlasshandError } from '../../base/errors.js';
import type {
  Elements,
  NumberRange,
  ReadOptions,
  Ref,
  TextRange,
  UiEvent,
  UiNode,
  UiTree,
} from '../../desktop/elements.js';
import type { Point } from '../../desktop/geometry.js';
import type { Watch } from '../../desktop/screens.js';
import type { TopLevel } from '../../desktop/windows.js';
import { Bus } from './bus/bus.js';
import { parseRef } from './bus/refs.js';
import { BusReading } from './bus/remote-object.js';
import { rangeOf, setNumber } from './content/numbers.js';
import { selectionOf, selectText, textOf } from './content/text.js';
import type { FrameTraits, Host } from './host.js';
import { traitsOf, windowsOf } from './layout/frames.js';
import type { Accessible, DescribedNode, Reading } from './model.js';
import { watchPrograms } from './tree/events.js';
import { FocusFinder } from './tree/focus.js';
import { locate, objectOf, topOf } from './tree/locate.js';
import { blockerOf } from './tree/modals.js';
import { nodeAt } from './tree/point.js';
import { readFamily } from './tree/read.js';
import { scrollTo, scrollToMiddle } from './tree/scroll.js';

/** The Elements port on one connection to the accessibility bus. */
export class AtspiElements implements Elements {
  private readonly finder: FocusFinder;
  private shared: Reading | undefined;

  static async open(host: Host): Promise<AtspiElements> {
    return new AtspiElements(await Bus.open(host), host);
  }

  private constructor(
    private readonly bus: Bus,
    private readonly host: Host,
  ) {
    this.finder = new FocusFinder(bus, host);
  }

  get alive(): boolean {
    return this.bus.connection.alive;
  }

  read(family: TopLevel[], options: ReadOptions): Promise<UiTree> {
    return readFamily(() => new BusReading(this.bus), this.host, family, options);
  }

  async get(ref: Ref): Promise<UiNode | undefined> {
    const placed = await this.locate(ref);
    // An event can name a part of a control, or a mere container.
    if (!placed?.node) return placed?.role === 'generic' ? undefined : placed?.scope.owner;
    const blocker = await blockerOf(placed);
    return blocker ? { ...placed.node, blockedBy: { ref: blocker.ref, name: blocker.name } } : placed.node;
  }

  async at(window: TopLevel, point: Point): Promise<UiNode | undefined> {
    // Most pop-ups hang in the tree of the window that opened them.
    const wanted = ({ hwnd }: TopLevel): boolean => window.kind === 'popup' || hwnd === window.hwnd;
    const windows = await windowsOf(new BusReading(this.bus), window.pid, this.host, wanted);
    const frames = windows?.frames ?? [];
    const nodes = frames.map(async (frame) => nodeAt(await topOf(frame, windows!, this.host), window.hwnd, point));
    return (await Promise.all(nodes)).find((node) => node !== undefined);
  }

  focused(window: TopLevel, { brief = false } = {}): Promise<UiNode | 'none' | 'unknown'> {
    return this.finder.find(window, brief);
  }

  async text(ref: Ref): Promise<string> {
    const object = await this.living(ref);
    if (await object.offers('Text')) return textOf(object);
    return (await object.kind()) === 'label' ? object.name() : '';
  }

  async selection(ref: Ref): Promise<(TextRange & { text: string }) | undefined> {
    return selectionOf(await this.living(ref));
  }

  async range(ref: Ref): Promise<NumberRange | undefined> {
    return rangeOf(await this.living(ref));
  }

  async watch(window: TopLevel): Promise<Watch<UiEvent>> {
    return watchPrograms(this.bus, await this.bus.programsOf(window.pid));
  }

  async focus(ref: Ref): Promise<boolean> {
    return (await (await this.living(ref)).ask<boolean>('Component', 'GrabFocus')) ?? false;
  }

  async scrollTo(ref: Ref, place?: 'middle'): Promise<boolean> {
    const target = (await this.locate(ref)) ?? stale();
    return place ? scrollToMiddle(target) : scrollTo(target, () => this.locate(ref));
  }

  async selectText(ref: Ref, range: TextRange): Promise<boolean> {
    return selectText(await this.living(ref), range);
  }

  async setNumber(ref: Ref, value: number): Promise<boolean> {
    return setNumber(await this.living(ref), value);
  }

  frameTraits(pid: number, title: string): Promise<FrameTraits | undefined> {
    return traitsOf(new BusReading(this.bus), pid, title);
  }

  close(): void {
    this.bus.connection.close();
  }

  /** Calls made in one tick share a `Reading`: nothing has been asked yet, so its facts are current for each. */
  private reading(): Reading {
    if (!this.shared) process.nextTick(() => (this.shared = undefined));
    return (this.shared ??= new BusReading(this.bus));
  }

  private async resolve(ref: Ref): Promise<Accessible | undefined> {
    const parsed = parseRef(this.bus, ref);
    const object = parsed && (await objectOf(this.reading(), parsed));
    const flags = await object?.flags();
    return flags?.words.some(Boolean) && !flags.has('defunct') ? object : undefined;
  }

  private async locate(ref: Ref): Promise<DescribedNode | undefined> {
    const object = await this.resolve(ref);
    const placed = object && (await locate(object, this.host));
    return parseRef(this.bus, ref)?.contentHash && placed?.ref !== ref ? undefined : placed;
  }

  private async living(ref: Ref): Promise<Accessible> {
    return (
      (parseRef(this.bus, ref)?.contentHash ? (await this.locate(ref))?.object : await this.resolve(ref)) ?? stale()
    );
  }
}

function stale(): never {
  throw new GlasshandError('stale_element', 'That element is gone', { hint: 'Call list_ui_elements for current ids.' });
}
