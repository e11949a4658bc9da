// Makes up for what Wine 8 lacks, in every Windows Node that the rig starts. Windows itself needs none of it.
import { closeSync, constants, createReadStream, openSync, writeSync } from 'node:fs';
import { Server } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { Writable } from 'node:stream';
import { isMainThread, workerData } from 'node:worker_threads';

function writer(fd) {
  return new Writable({
    write(chunk, _encoding, done) {
      try {
        for (let sent = 0; sent < chunk.length;) sent += writeSync(fd, chunk, sent);
        done();
      } catch (error) {
        done(error);
      }
    },
  });
}

function replace(name, make) {
  let stream;
  Object.defineProperty(process, name, { configurable: true, get: () => (stream ??= make()) });
}

// Node cannot open a Unix pipe as a socket there. As a file, it can.
if (isMainThread) {
  replace('stdin', () => createReadStream('', { fd: 0, autoClose: false }));
  replace('stdout', () => writer(1));
  replace('stderr', () => writer(2));
}

// Wine lets a second server take a named pipe's name, where Windows refuses. A file that only one can open decides instead.
const { listen, close } = Server.prototype;
const openAlone = constants.O_CREAT | constants.O_RDWR | 0x10000000;
const claims = new WeakMap();

Server.prototype.listen = function (address, ...rest) {
  const path = address?.path ?? address;
  try {
    if (`${path}`.startsWith('\\\\.\\pipe\\')) claims.set(this, openSync(join(tmpdir(), basename(path)), openAlone));
  } catch {
    process.nextTick(() => this.emit('error', Object.assign(new Error(`${path} is in use`), { code: 'EADDRINUSE' })));
    return this;
  }
  return listen.call(this, address, ...rest);
};

Server.prototype.close = function (...args) {
  close.apply(this, args);
  if (claims.has(this)) closeSync(claims.get(this));
  claims.delete(this);
  return this;
};

// While a mouse hook is set, Wine's SendInput leaves the X pointer behind, and GetCursorPos soon goes back to that.
if (workerData?.role === 'main') {
  const { default: koffi } = await import('koffi');
  const { load } = koffi;
  const user32 = load('user32.dll');
  const [metric, setCursor] = [user32.func('int GetSystemMetrics(int)'), user32.func('int SetCursorPos(int, int)')];
  const withPointer = (sendInput) => (count, input, size) => {
    const isAbsoluteMove = input.readUInt32LE(0) === 0 && input.readUInt32LE(20) & 0x8000;
    const pixel = (axis) =>
      metric(76 + axis) + Math.floor((input.readInt32LE(8 + 4 * axis) * metric(78 + axis)) / 65536);
    if (isAbsoluteMove) setCursor(pixel(0), pixel(1));
    return sendInput(count, input, size);
  };
  koffi.load = (file) => ({
    func: (prototype) =>
      (prototype.includes(' SendInput(') ? withPointer : (plain) => plain)(load(file).func(prototype)),
  });
}
