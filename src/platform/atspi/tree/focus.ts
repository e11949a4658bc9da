import { poll } from '../../../base/wait.js';
import type { Role, UiNode } from '../../../desktop/elements.js';
import { sameRect } from '../../../desktop/geometry.js';
import type { TopLevel } from '../../../desktop/windows.js';
import { Bus } from '../bus/bus.js';
import type { Address } from '../bus/program.js';
import { refOf } from '../bus/refs.js';
import { BusReading } from '../bus/remote-object.js';
import { Flags, objectEvents, usualRole } from '../bus/vocabulary.js';
import { describe } from '../content/describe.js';
import { isSecret } from '../content/secrets.js';
import type { Host } from '../host.js';
import { windowsOf } from '../layout/frames.js';
import type { Accessible, DescribedNode } from '../model.js';
import { focusEvents } from './events.js';
import { locate } from './locate.js';
import { maxDepth, stopsSearch } from './walk.js';

type Focus = UiNode | 'none' | 'unknown';

/** A program learns a moment later than we do that its window has become active. */
const activationMs = 250;
/** When one of these says that it has the focus, no field inside it has. */
// prettier-ignore
const controls = new Set<Role>([
  'button', 'checkbox', 'paragraph', 'radio', 'slider', 'spinbutton', 'switch', 'table', 'terminal', 'textbox', 'tree',
]);

/** Finds the focus. The last answer and the last event say where to look first; the program confirms each answer. */
export class FocusFinder {
  private last: DescribedNode | undefined;
  private announced: Address | undefined;
  private listening: Promise<unknown> | undefined;

  constructor(
    private readonly bus: Bus,
    private readonly host: Host,
  ) {}

  async find(window: TopLevel, brief = false): Promise<Focus> {
    const same = await this.confirmLast(window, brief);
    if (same) return same;
    if ((await this.bus.programsOf(window.pid)).length === 0) return 'unknown';
    await (this.listening ??= this.listen());
    return (await poll(() => this.search(window), { timeoutMs: activationMs })) ?? 'unknown';
  }

  private async listen(): Promise<void> {
    await this.bus.connection.subscribe(
      { interface: objectEvents, member: 'StateChanged' },
      ({ sender, path, body }) => {
        if (body[0] !== 'focused' || !body[1]) return;
        this.announced = [sender!, path!];
        // A page goes on claiming the focus after the address bar has taken it.
        if (this.last?.scope.web && this.last.object.path !== path) this.last = undefined;
      },
    );
    await this.bus.register(focusEvents);
  }

  /** While a control has neither lost the focus nor moved, its ancestors need not be asked again. */
  private async confirmLast({ hwnd, rect }: TopLevel, brief: boolean): Promise<UiNode | undefined> {
    const { last } = this;
    if (last?.scope.window.hwnd !== hwnd || !sameRect(last.scope.window.rect, rect)) return undefined;
    const object = new BusReading(this.bus).object(last.object.address);
    const [basics] = await Promise.all([object.basics(), object.name()]);
    if (!basics.flags.has('focused') || basics.kind !== last.kind || !sameRect(basics.extents, last.extents))
      return undefined;
    const known = last.inner.owner;
    if (brief && known?.states.includes('password') === (await isSecret(object))) return known;
    return (await describe({ ...last, ...basics, object })).inner.owner;
  }

  /** `undefined` while the program does not know that the window is active. */
  private async search(window: TopLevel): Promise<Focus | undefined> {
    const reading = new BusReading(this.bus);
    const guess = this.announced && reading.object(this.announced);
    if (guess && (await guess.program.runsAs(window.pid)) && (await isFocusedControl(guess))) {
      const placed = await locate(guess, this.host);
      if (placed?.node?.hwnd === window.hwnd) return this.remember(placed);
    }
    const windows = await windowsOf(reading, window.pid, this.host, ({ hwnd }) => hwnd === window.hwnd);
    const frame = windows?.frames[0];
    if (!windows || !frame || (await frame.object.children()).length === 0) return 'unknown';
    const holders = await focusedUnder(frame.object);
    // Should a program claim two, the password field is the one that matters.
    const secrets = await Promise.all(holders.map(isSecret));
    const holder =
      holders[secrets.indexOf(true)] ?? (await frame.object.toolkit.chooseFocus?.(holders)) ?? holders.at(-1);
    // While a page has no tree, only a field of the browser around it can be known to have the focus.
    if (frame.loading && (await holder?.kind()) !== 'entry') return 'unknown';
    const settled = (await frame.object.flags()).has('active') || !window.active || windows.popups.length > 0;
    if (!holder) return settled ? 'none' : undefined;
    const placed = await locate(holder, this.host);
    if (placed && (placed.node || !secrets.includes(true))) return this.remember(placed);
    return secrets.includes(true) ? unseenPassword(holder, window) : 'none';
  }

  private async remember(holder: DescribedNode): Promise<Focus> {
    const placed = (await comboboxOf(holder)) ?? holder;
    const { role, object, parent } = placed;
    const certain = placed === holder && (controls.has(role) || (parent && !object.toolkit.sharesFocus?.(placed)));
    this.last = certain ? placed : undefined;
    return placed.inner.owner ?? 'none';
  }
}

/** A browser gives FOCUSED to a field's `aria-activedescendant`, while the keys still go to the field. */
async function comboboxOf(option: DescribedNode): Promise<DescribedNode | undefined> {
  if (!option.scope.web || !['option', 'listitem', 'menuitem', 'treeitem', 'cell', 'row'].includes(option.role))
    return undefined;
  for (let list = option.parent; list?.scope.web; list = list.parent) {
    for (const controller of await list.object.related('controlledBy')) {
      const flags = await controller.flags();
      if (!flags.has('editable')) continue;
      const field = await locate(controller, option.scope.host);
      if (field?.node)
        return {
          ...field,
          inner: { ...field.inner, owner: { ...field.node, states: [...field.node.states, 'focused'] } },
        };
    }
  }
  return undefined;
}

async function isFocusedControl(object: Accessible): Promise<boolean> {
  const [flags, kind] = await Promise.all([object.flags(), object.kind()]);
  return flags.has('focused') && (controls.has(usualRole(kind)) || !!object.toolkit.ownsAnnouncedFocus?.(object));
}

/** Parents first. Some toolkits also mark the containers that pass their focus on. */
async function focusedUnder(object: Accessible, depth = 0): Promise<Accessible[]> {
  const [flags, kind] = await Promise.all([object.flags(), object.kind()]);
  if (!flags.has('visible') || depth > maxDepth) return [];
  const own = flags.has('focused') ? [object] : [];
  if (kind !== 'documentWeb' && (await stopsSearch(object))) return own;
  const found = kind === 'documentWeb' && (own.length > 0 ? [] : await object.descendantsWith(Flags.of('focused'), 1));
  const inner =
    found || (await Promise.all((await object.children()).map((child) => focusedUnder(child, depth + 1)))).flat();
  return [...own, ...inner];
}

/** A password field takes keys even where it has no size or place. */
function unseenPassword({ reading, address }: Accessible, { hwnd, rect }: TopLevel): UiNode {
  const states: UiNode['states'] = ['focused', 'password', 'offscreen'];
  return {
    ref: refOf(reading.bus, { address }),
    hwnd,
    role: 'textbox',
    name: '',
    rect: { ...rect, w: 0, h: 0 },
    states,
  };
}
