import { ignoring } from '../../../base/errors.js';
import { busDaemon, type Connection } from './connection.js';

/** The pid of the process that has this name on the bus. Asking does not start one. */
export async function ownerOf(bus: Connection, name: string): Promise<number | undefined> {
  const call = { ...busDaemon, member: 'GetConnectionUnixProcessID', signature: 's', body: [name] };
  return (await bus.call<[number]>(call).catch(ignoring('unsupported')))?.[0];
}
