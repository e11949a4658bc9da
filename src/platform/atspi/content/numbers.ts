import type { NumberRange } from '../../../desktop/elements.js';
import { Variant } from '../../linux/dbus/signature.js';
import { propertiesInterface } from '../bus/program.js';
import type { Accessible } from '../model.js';

export async function rangeOf(object: Accessible): Promise<NumberRange | undefined> {
  if (!(await object.offers('Value'))) return undefined;
  const names = ['CurrentValue', 'MinimumValue', 'MaximumValue', 'MinimumIncrement'];
  const [value, min = 0, max = 0, step = 0] = await Promise.all(
    names.map((name) => object.property<number>('Value', name)),
  );
  return value === undefined ? undefined : { value, min, max, step };
}

export async function setNumber(object: Accessible, value: number): Promise<boolean> {
  if (!(await object.offers('Value'))) return false;
  if ((await object.toolkit.canSetNumber?.(object)) === false) return false;
  const body = ['org.a11y.atspi.Value', 'CurrentValue', new Variant('d', value)];
  const call = { path: object.path, interface: propertiesInterface, member: 'Set', signature: 'ssv', body };
  return (await object.program.call(call)) !== undefined;
}
