import type { UiEvent } from '../../../desktop/elements.js';
import type { Watch } from '../../../desktop/screens.js';
import type { Message } from '../../linux/dbus/message.js';
import { Bus } from '../bus/bus.js';
import { Program, type Address } from '../bus/program.js';
import { parseRef, refOf } from '../bus/refs.js';
import { BusReading } from '../bus/remote-object.js';
import { objectEvents } from '../bus/vocabulary.js';
import type { Accessible, Toolkit } from '../model.js';
import { stopsSearch } from './walk.js';

export const focusEvents = ['object:state-changed:focused'];

// prettier-ignore
const watched = [
  'object:state-changed', 'object:children-changed', 'object:property-change', 'object:text-changed',
  'object:selection-changed', 'object:active-descendant-changed',
];
const reportedStates = new Set([
  'checked',
  'pressed',
  'selected',
  'expanded',
  'sensitive',
  'enabled',
  'indeterminate',
  'editable',
]);
/** More than any reply can tell. */
const maxEvents = 2000;
const maxOpened = 8;
const maxContents = 30;

/** Of a signal only the kind and the object are kept: GTK 4 puts a password's characters in its text events. */
export async function watchPrograms(bus: Bus, programs: Program<Toolkit>[]): Promise<Watch<UiEvent>> {
  const events = new Map<string, UiEvent>();
  const hear = (signal: Message): void => {
    const [kind, address] = meaningOf(signal) ?? [];
    if (!kind || !address || events.size >= maxEvents) return;
    const ref = refOf(bus, { address });
    // The same event again moves to the end, so that their order tells what holds now.
    events.delete(kind + ref);
    events.set(kind + ref, { kind, ref });
  };
  await bus.register(watched);
  const stops = await Promise.all(
    programs.map(({ name }) => bus.connection.subscribe({ sender: name, interface: objectEvents }, hear)),
  );
  const close = (): void => stops.forEach((stop) => stop());
  try {
    await Promise.all(programs.map((program) => program.sync()));
  } catch (error) {
    close();
    throw error;
  }
  events.clear();
  return {
    async take() {
      const taken = [...events.values()];
      events.clear();
      const added = taken.filter(({ kind }) => kind === 'added').slice(-maxOpened);
      const reading = new BusReading(bus);
      const inside = await Promise.all(added.map(({ ref }) => contentsOf(reading.object(parseRef(bus, ref)!.address))));
      return [
        ...taken,
        ...inside.flat().map(({ address }): UiEvent => ({ kind: 'added', ref: refOf(bus, { address }) })),
      ];
    },
    close,
  };
}

/** A program announces only the top of what it adds, which is often a mere container. */
async function contentsOf(top: Accessible): Promise<Accessible[]> {
  const found = [top];
  const childrenOf = async (object: Accessible): Promise<Accessible[]> =>
    (await stopsSearch(object)) || !(await object.flags()).has('visible') ? [] : object.children();
  for (let level = [top]; level.length > 0 && found.length < maxContents; found.push(...level)) {
    level = (await Promise.all(level.map(childrenOf))).flat().slice(0, maxContents - found.length);
  }
  return found.slice(1);
}

function meaningOf({
  sender,
  path,
  member,
  body: [detail, on, , other],
}: Message): [UiEvent['kind'], Address] | undefined {
  const source: Address = [sender!, path!];
  if (member === 'ChildrenChanged' || member === 'ActiveDescendantChanged') {
    if (!Array.isArray(other)) return undefined;
    const kind = member === 'ChildrenChanged' ? (String(detail).startsWith('add') ? 'added' : 'removed') : 'focused';
    return [kind, [sender!, String(other[1])]];
  }
  if (member === 'TextChanged' || member === 'SelectionChanged') return ['updated', source];
  if (member === 'PropertyChange') return /name|value/.test(String(detail)) ? ['updated', source] : undefined;
  if (member !== 'StateChanged') return undefined;
  if (detail === 'focused') return on ? ['focused', source] : undefined;
  if (detail === 'defunct') return on ? ['removed', source] : undefined;
  if (detail === 'showing' || detail === 'visible') return [on ? 'added' : 'removed', source];
  return reportedStates.has(String(detail)) ? ['updated', source] : undefined;
}
