import type { Point, Rect } from '../../../desktop/geometry.js';
import type { Accessible, Basics, Facts, Interface, Reading, Toolkit } from '../model.js';
import { Bus } from './bus.js';
import { Program, propertiesInterface, type Address } from './program.js';
import { coordinateTypes, Flags, kindOf, relationTypes, type Kind, type Relation } from './vocabulary.js';

export class BusReading implements Reading {
  private readonly objects = new Map<string, Accessible>();

  constructor(readonly bus: Bus) {}

  object([name, path]: Address): Accessible {
    const key = name + path;
    let object = this.objects.get(key);
    if (!object) this.objects.set(key, (object = new RemoteObject(this, this.bus.program(name), path)));
    return object;
  }

  all(addresses: Address[] = []): Accessible[] {
    return addresses.filter(([name, path]) => name && !path.endsWith('/null')).map((address) => this.object(address));
  }

  toolkits(): Set<Toolkit> {
    return new Set([...this.objects.values()].map(({ toolkit }) => toolkit));
  }
}

class RemoteObject implements Accessible {
  readonly known: Facts;

  constructor(
    readonly reading: BusReading,
    readonly program: Program<Toolkit>,
    readonly path: string,
  ) {
    this.known = this.toolkit.knownFacts?.(this) ?? {};
  }

  get address(): Address {
    return [this.program.name, this.path];
  }

  get toolkit(): Toolkit {
    return this.program.toolkit;
  }

  afresh(): Accessible {
    return new BusReading(this.reading.bus).object(this.address);
  }

  call<Reply extends unknown[]>(
    on: Interface,
    member: string,
    signature = '',
    ...body: unknown[]
  ): Promise<Reply | undefined> {
    return this.program.call<Reply>({ path: this.path, interface: `org.a11y.atspi.${on}`, member, signature, body });
  }

  ask<Value>(on: Interface, member: string, signature = '', ...body: unknown[]): Promise<Value | undefined> {
    return this.call<[Value]>(on, member, signature, ...body).then((reply) => reply?.[0]);
  }

  property<Value>(on: Interface, name: string): Promise<Value | undefined> {
    const body = [`org.a11y.atspi.${on}`, name];
    const call = { path: this.path, interface: propertiesInterface, member: 'Get', signature: 'ss', body };
    return this.program.call<[Value]>(call).then((reply) => reply?.[0]);
  }

  async find(on: Interface, member: string, signature = '', ...body: unknown[]): Promise<Accessible | undefined> {
    return this.optional(await this.ask<Address>(on, member, signature, ...body));
  }

  kind(): Promise<Kind> {
    return (this.known.kind ??= this.ask<number>('Accessible', 'GetRole').then(
      (number = -1) => this.toolkit.kind?.(this, kindOf(number)) ?? kindOf(number),
    ));
  }

  flags(): Promise<Flags> {
    return (this.known.flags ??= this.ask<number[]>('Accessible', 'GetState').then((words = []) => new Flags(words)));
  }

  extents(): Promise<Rect> {
    return (this.known.extents ??= this.toolkit.extents?.(this) ?? this.reportedExtents());
  }

  reportedExtents(): Promise<Rect> {
    return (this.known.reportedExtents ??= this.ask<number[]>('Component', 'GetExtents', 'u', this.coordinates).then(
      ([x = 0, y = 0, w = 0, h = 0] = []) => ({ x, y, w, h }),
    ));
  }

  async basics(): Promise<Basics> {
    const [kind, flags, extents] = await Promise.all([this.kind(), this.flags(), this.extents()]);
    return { kind, flags, extents };
  }

  name(): Promise<string> {
    return (this.known.name ??= this.property<string>('Accessible', 'Name').then(
      (name = '') => this.toolkit.name?.(this, name) ?? name.trim(),
    ));
  }

  children(): Promise<Accessible[]> {
    return (this.known.children ??= this.toolkit.children?.(this) ?? this.reportedChildren());
  }

  async reportedChildren(): Promise<Accessible[]> {
    return this.reading.all(await this.ask<Address[]>('Accessible', 'GetChildren'));
  }

  childCount(): Promise<number> {
    return (this.known.count ??= this.property<number>('Accessible', 'ChildCount').then((count = 0) => count));
  }

  async childrenAt(indices: number[]): Promise<Accessible[]> {
    const found = await Promise.all(indices.map((index) => this.find('Accessible', 'GetChildAtIndex', 'i', index)));
    return found.filter((child) => child !== undefined);
  }

  parent(): Promise<Accessible | undefined> {
    const trueParent = this.program.trueParents.get(this.path);
    if (trueParent) return Promise.resolve(this.reading.object(trueParent));
    return (this.known.parent ??= this.property<Address>('Accessible', 'Parent').then((one) => this.optional(one)));
  }

  firstHeader(): Promise<Accessible | undefined> {
    return (this.known.header ??= this.find('Table', 'GetColumnHeader', 'i', 0));
  }

  async related(relation: Relation): Promise<Accessible[]> {
    const relations = (await this.ask<[number, Address[]][]>('Accessible', 'GetRelationSet')) ?? [];
    return relations.flatMap(([type, targets]) => (type === relationTypes[relation] ? this.reading.all(targets) : []));
  }

  cellAt(row: number, column: number): Promise<Accessible | undefined> {
    const cells = (this.known.cells ??= new Map<string, Promise<Accessible | undefined>>());
    const key = `${row},${column}`;
    if (!cells.has(key)) cells.set(key, this.find('Table', 'GetAccessibleAt', 'ii', row, column));
    return cells.get(key)!;
  }

  async description(): Promise<string> {
    return ((await this.property<string>('Accessible', 'Description')) ?? '').trim();
  }

  async attributes(): Promise<Record<string, string | undefined>> {
    return (await this.ask<Record<string, string>>('Accessible', 'GetAttributes')) ?? {};
  }

  async offers(wanted: Interface): Promise<boolean> {
    return (await this.ask<string[]>('Accessible', 'GetInterfaces'))?.includes(`org.a11y.atspi.${wanted}`) ?? false;
  }

  childAt({ x, y }: Point): Promise<Accessible | undefined> {
    return this.find('Component', 'GetAccessibleAtPoint', 'iiu', x, y, this.coordinates);
  }

  async descendantsWith(flags: Flags, most: number): Promise<Accessible[] | undefined> {
    const [all, canonicalOrder] = [1, 1];
    const query = [[flags.words, all, {}, all, [], all, [], all, false], canonicalOrder, most, true];
    const found = await this.ask<Address[]>('Collection', 'GetMatches', '(aiia{ss}iaiiasib)uib', ...query);
    return found && this.reading.all(found);
  }

  private optional(address: Address | undefined): Accessible | undefined {
    return this.reading.all(address && [address])[0];
  }

  private get coordinates(): number {
    return coordinateTypes[this.toolkit.coordinates ?? 'screen'];
  }
}
