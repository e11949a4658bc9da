import koffi, { type TypeObject } from 'koffi';
import { GlasshandError } from '../../../base/errors.js';
import { ole32, oleaut32 } from './api.js';
import * as C from './constants.js';
import { classes, interfaces, type Interface } from './interfaces.js';
import { bytesAt, guid, sizeOf, type Pointer } from './types.js';

export type InterfaceName = keyof typeof interfaces;
type Method<Name extends InterfaceName> = keyof (typeof interfaces)[Name]['methods'] & string;

type Bound = (...args: unknown[]) => number;

const pointerType = koffi.pointer('void');
/** By their parameters. Binding a function costs many times as much as calling it, and a large tree takes a million calls. */
const signatures = new Map<string, { prototype: TypeObject; bound: Map<Pointer, Bound> }>();

function methodOf(object: Pointer, slot: number, parameters: string): Bound {
  let signature = signatures.get(parameters);
  if (!signature) {
    const prototype = koffi.proto(`HRESULT method${signatures.size}(void *${parameters && ', '}${parameters})`);
    signatures.set(parameters, (signature = { prototype, bound: new Map() }));
  }
  const address = koffi.decode(koffi.decode(object, pointerType), slot * 8, pointerType) as Pointer;
  if (!signature.bound.has(address)) signature.bound.set(address, koffi.decode(address, signature.prototype) as Bound);
  return signature.bound.get(address)!;
}

function invoke(object: Pointer, slot: number, parameters: string, args: unknown[]): number {
  return methodOf(object, slot, parameters)(object, ...args);
}

export function elementGone(): GlasshandError {
  return new GlasshandError('stale_element', 'The element is gone', { hint: 'Call list_ui_elements again.' });
}

/** What the ports call a failed HRESULT. */
function comError(result: number, method: string): GlasshandError {
  const gone = [C.UIA_E_ELEMENTNOTAVAILABLE, C.RPC_E_DISCONNECTED, C.CO_E_OBJNOTCONNECTED, C.RPC_E_SERVER_DIED];
  const serverGone = (0x80070000 | C.RPC_S_SERVER_UNAVAILABLE) === result;
  if (serverGone || gone.includes(result >>> 0)) {
    return elementGone();
  }
  if (result >>> 0 === C.UIA_E_TIMEOUT) {
    return new GlasshandError('app_unresponsive', 'The program did not answer UI Automation in time', {
      hint: 'Wait and try again, or use a screenshot and the OCR tools.',
    });
  }
  return new GlasshandError('unavailable', `${method} failed with 0x${(result >>> 0).toString(16)}`, {
    hint: 'Try again, or use a screenshot and the OCR tools.',
  });
}

/** Holds references to COM objects, and releases them all at once. */
export class Scope {
  private held: Pointer[] = [];

  /** Whatever `work` obtains through the scope is released when it ends. */
  static run<T>(work: (scope: Scope) => T): T {
    const scope = new Scope();
    try {
      return work(scope);
    } finally {
      scope.release();
    }
  }

  /** Takes over the reference that `obtain` writes to its last argument. */
  adopt<Name extends InterfaceName>(name: Name, obtain: (out: unknown[]) => number): Com<Name> | undefined {
    const out: (Pointer | null)[] = [null];
    if (obtain(out) < 0 || !out[0]) return undefined;
    this.held.push(out[0]);
    return new Com(name, out[0], this);
  }

  /** A reference of this scope's own, to an object that another holds. */
  share<Name extends InterfaceName>({ name, pointer }: Com<Name>): Com<Name> {
    invoke(pointer, 1, '', []);
    this.held.push(pointer);
    return new Com(name, pointer, this);
  }

  /** Asks an object that someone else holds for one of its interfaces. */
  query<Name extends InterfaceName>(object: Pointer, name: Name): Com<Name> | undefined {
    if (!object) return undefined;
    return this.adopt(name, (out) => invoke(object, 0, 'const GUID *, _Out_ void **', [iidOf(name), out]));
  }

  /** `undefined` where the class is not installed. */
  create<Name extends InterfaceName>(kind: keyof typeof classes, name: Name): Com<Name> | undefined {
    const [clsid, iid] = [guid(classes[kind]), iidOf(name)];
    return this.adopt(name, (out) => ole32.CoCreateInstance(clsid, null, C.CLSCTX_INPROC_SERVER, iid, out));
  }

  release(): void {
    for (const pointer of this.held.splice(0).reverse()) invoke(pointer, 2, '', []);
  }
}

export function iidOf(name: InterfaceName): Buffer {
  return guid(interfaces[name].iid);
}

/** Where `Com.value` has its result written. */
const received = Buffer.alloc(sizeOf('VARIANT'));

/** A COM object. The objects that its methods return belong to its scope. */
export class Com<Name extends InterfaceName> {
  private last: { method: string; bound: Bound } | undefined;

  constructor(
    readonly name: Name,
    readonly pointer: Pointer,
    readonly scope: Scope,
  ) {}

  /** Gives the HRESULT, which is negative for a failure. */
  attempt(method: Method<Name>, ...args: unknown[]): number {
    const [slot, parameters] = (interfaces[this.name] as Interface).methods[method]!;
    const plain = args.map((argument) => (argument instanceof Com ? argument.pointer : argument));
    if (this.last?.method !== method) this.last = { method, bound: methodOf(this.pointer, slot, parameters) };
    return this.last.bound(this.pointer, ...plain);
  }

  call(method: Method<Name>, ...args: unknown[]): number {
    const result = this.attempt(method, ...args);
    if (result < 0) throw comError(result, method);
    return result;
  }

  // Each of these calls a method whose last parameter receives the result.

  object<Result extends InterfaceName>(
    name: Result,
    method: Method<Name>,
    ...args: unknown[]
  ): Com<Result> | undefined {
    return this.scope.adopt(name, (out) => this.call(method, ...args, out));
  }

  number(method: Method<Name>, ...args: unknown[]): number {
    const out = [0];
    this.call(method, ...args, out);
    return out[0]!;
  }

  /** `undefined` where the object has no such text. */
  text(method: Method<Name>, ...args: unknown[]): string | undefined {
    const out: (Pointer | null)[] = [null];
    return this.attempt(method, ...args, out) < 0 || !out[0] ? undefined : takeText(out[0]);
  }

  /** For a text that the object must have, so that a failure is not taken for an empty one. */
  requiredText(method: Method<Name>, ...args: unknown[]): string {
    const out: (Pointer | null)[] = [null];
    this.call(method, ...args, out);
    return out[0] ? takeText(out[0]) : '';
  }

  /** `undefined` where the object has no such value. */
  value(method: Method<Name>, ...args: unknown[]): Value {
    received.writeUInt16LE(C.VT_EMPTY);
    if (this.attempt(method, ...args, received) < 0) return undefined;
    const value = variantValue(received);
    if (typeof value !== 'number' && typeof value !== 'boolean') oleaut32.VariantClear(received);
    return value;
  }

  as<Other extends InterfaceName>(name: Other): Com<Other> | undefined {
    return this.scope.query(this.pointer, name);
  }
}

export type Value = string | number | boolean | number[] | undefined;

function bstrText(bstr: Pointer): string {
  return bytesAt(bstr, 2 * oleaut32.SysStringLen(bstr)).toString('utf16le');
}

function takeText(bstr: Pointer): string {
  const text = bstrText(bstr);
  oleaut32.SysFreeString(bstr);
  return text;
}

/** The value lies 8 bytes in. UI Automation's "not supported" is an object, and so comes out as `undefined`. */
export function variantValue(variant: Buffer): Value {
  const pointer = (): Pointer => variant.readBigUInt64LE(8);
  switch (variant.readUInt16LE(0)) {
    case C.VT_I4:
      return variant.readInt32LE(8);
    case C.VT_R8:
      return variant.readDoubleLE(8);
    case C.VT_BOOL:
      return variant.readInt16LE(8) !== 0;
    case C.VT_BSTR:
      return pointer() ? bstrText(pointer()) : '';
    case C.VT_ARRAY | C.VT_I4:
      return arrayValues(pointer(), 'int32');
    case C.VT_ARRAY | C.VT_R8:
      return arrayValues(pointer(), 'double');
    default:
      return undefined;
  }
}

function arrayValues(array: Pointer, type: 'int32' | 'double'): number[] {
  const [first, last] = [new Int32Array(1), new Int32Array(1)];
  const data: (Pointer | null)[] = [null];
  if (!array || oleaut32.SafeArrayGetLBound(array, 1, first) < 0) return [];
  oleaut32.SafeArrayGetUBound(array, 1, last);
  const length = last[0]! - first[0]! + 1;
  if (length <= 0 || oleaut32.SafeArrayAccessData(array, data) < 0) return [];
  const values = Array.from(koffi.decode(data[0], type, length) as ArrayLike<number>);
  oleaut32.SafeArrayUnaccessData(array);
  return values;
}
