// The ports that GNOME offers only to an extension.
import { GlasshandError, ignoring } from '../../../base/errors.js';
import type { Clipboard, Pins } from '../../../desktop/clipboard.js';
import { intersection } from '../../../desktop/geometry.js';
import { screenAt, type Screens } from '../../../desktop/screens.js';
import { decode, encodePng } from '../../../image/codec.js';
import { contentOf, isContent, isSecret } from '../../linux/clipboard/formats.js';
import { pinRect } from '../../linux/clipboard/pins.js';
import type { Consent } from '../portal/consent.js';
import type { ShellPorts } from '../portal/shell.js';
import { namesOf, WaylandWindows, type Described } from '../windows.js';
import type { Extension } from './extension.js';

export function extensionPorts(
  extension: Extension,
  consent: Consent,
  screens: Screens,
  correct: (windows: Described[]) => Promise<Described[]>,
): ShellPorts {
  /** The extension does these only while the screen is shared. */
  const call: Extension['call'] = async (method, ...args) => {
    await extension.require();
    await consent.get();
    return extension.call(method, ...args);
  };

  const windows = new WaylandWindows({
    windows: async () => correct(await extension.call('windows')),
    elsewhere: () => extension.call('elsewhere'),
    activate: ({ hwnd }) => call('activate', hwnd),
    change: ({ hwnd }, change) => call('change', hwnd, change),
    async capture(window, all) {
      const above = all.slice(0, all.indexOf(window));
      const covered = !window.shown || above.some(({ shown, rect }) => shown && intersection(rect, window.rect));
      const { png, rect } = await call('capture', window.hwnd, covered);
      return { rect, pixels: await decode(Buffer.from(png, 'base64')) };
    },
  });

  const clipboard: Clipboard = {
    async origin(selection) {
      await extension.require();
      const known = await extension.call('origin', selection).catch(ignoring('unsupported'));
      // The extension of an older release, which runs until the next login, tells only the clipboard's formats.
      if (!known) return { programs: 'unknown', isMarked: async () => isSecret(await call('clipboardFormats')) };
      const { program, marked } = known;
      return {
        programs: program === undefined ? 'unknown' : program ? [namesOf(program)] : [],
        isMarked: async () => marked,
      };
    },
    read: async () =>
      contentOf((await call('clipboardFormats')).filter(isContent), async (type) => ({
        type,
        format: 8,
        data: Buffer.from(await call('readClipboard', type), 'base64'),
      })),
    write: (content) =>
      'text' in content
        ? call('writeClipboard', 'text/plain;charset=utf-8', Buffer.from(content.text).toString('base64'))
        : call('writeClipboard', 'image/png', content.png.toString('base64')),
    async lend() {
      throw new GlasshandError('unsupported', 'GNOME cannot put back a clipboard that holds several formats', {
        hint: 'Type the text.',
      });
    },
  };

  const pins: Pins = {
    async show(key, pixels, place) {
      const { dpr } = screenAt(await screens.list(), place);
      const wanted = pinRect(pixels, { ...place, scale: place.scale / dpr });
      const { hwnd, rect } = await call('showPin', key, (await encodePng(pixels)).toString('base64'), wanted);
      return { hwnd, rect };
    },
    remove: (key) => extension.call('removePin', key).then((pin) => pin && { hwnd: pin.hwnd, rect: pin.rect }),
  };
  return { windows, clipboard, pins };
}
