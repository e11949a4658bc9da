// What `doctor` tries. Each check does the real thing, short of sending input or storing a shot.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GlasshandError, isDiskFull, messageOf } from '../base/errors.js';
import { packageFile, privateFolder } from '../base/folders.js';
import { defaultSize, type Finding } from '../desktop/desktop.js';
import { rectText } from '../desktop/geometry.js';
import { chordText } from '../desktop/keys.js';
import type { Pixels } from '../desktop/screens.js';
import { isListed } from '../desktop/windows.js';
import { annotate } from '../image/annotate.js';
import { encodePng } from '../image/codec.js';
import { compare } from '../image/compare.js';
import { OcrWorker } from '../ocr/worker.js';
import { installCommand } from '../platform/linux/packages.js';
import { isHidden } from '../safety/apps.js';
import { Gate } from '../safety/gate.js';
import type { DesktopSession } from '../safety/desktop-session.js';
import type { Session } from '../runtime/session.js';

type Result = Omit<Finding, 'check'>;

const ok = (detail: string): Result => ({ status: 'ok', detail });
const limited = (detail: string, fix?: string): Result => ({ status: 'limited', detail, fix });
const mainDesktop = ({ services, caller }: Session): Promise<DesktopSession> =>
  services.desktops.main(caller.settings.desktop);

export const checks: Record<string, (session: Session) => Promise<Result | Finding[]>> = {
  async display(session) {
    const { desktop, kind } = await mainDesktop(session);
    const screens = (await desktop.screens.list()).map(({ rect, dpr }) => `${rectText(rect)} at scale ${dpr}`);
    if (kind === 'host' || session.caller.settings.desktop === 'virtual')
      return ok(`${desktop.description}: ${screens.join(', ')}`);
    return limited(
      'No desktop of yours was found, so a private virtual one is used',
      'To use yours, run glasshand from a terminal on it.',
    );
  },

  async capture(session) {
    const { screens } = (await mainDesktop(session)).desktop;
    const pixels = await screens.capture((await screens.list())[0]!.rect);
    await encodePng(pixels);
    return ok(`${pixels.width}x${pixels.height} pixels were captured and encoded`);
  },

  async input(session) {
    const main = await mainDesktop(session);
    const { settings } = session.caller;
    await Promise.all([main.desktop.presence.clock(), new Gate(session.caller).watchStopKey(main)]);
    const { limits } = main.desktop.presence;
    if (limits.length > 0) return limited(limits.join(' '), 'To halt the agent, run: glasshand disarm');
    return ok(`Your activity is seen, and the stop key is ${chordText(settings.stopKey)}`);
  },

  async accessibility(session) {
    const { windows, elements } = (await mainDesktop(session)).desktop;
    await elements.read([], { offscreen: false });
    const all = await windows.list();
    const open = all.filter(
      (window) => isListed(window) && !window.minimized && !isHidden(window, session.caller.settings, all),
    );
    const trees = await Promise.all(
      open.map((window) => elements.read([window], { offscreen: false }).catch(() => undefined)),
    );
    const silent = open.flatMap(({ app }, index) => {
      const why = trees[index] ? trees[index].note : 'This program does not answer. Wait for it, or restart it.';
      return why ? [{ app, why }] : [];
    });
    if (silent.length === 0)
      return ok(`It is switched on, and ${open.length} of ${open.length} open windows expose their elements`);
    return [...new Set(silent.map(({ why }) => why))].map((cause) => {
      const apps = new Set(silent.filter(({ why }) => why === cause).map(({ app }) => app));
      const detail = `These expose no elements, and are read by OCR: ${[...apps].join(', ')}`;
      return { check: 'accessibility', ...limited(detail, cause) };
    });
  },

  async ocr() {
    const fix = `Install its packages again: npm install --prefix "${packageFile()}" --omit=dev --ignore-scripts`;
    const reader = new OcrWorker();
    const lines = await reader.read(await lettered('Save changes', 28)).finally(() => reader.close());
    const text = lines.map((line) => line.text).join(' ');
    if (text === 'Save changes') return ok('A sample was read exactly');
    return {
      status: 'failed',
      detail: `"Save changes" was read as "${text}"`,
      fix: `If fonts are missing, mend that first. ${fix}`,
    };
  },

  async fonts() {
    // A missing glyph is drawn as a box, which is tall. These two are flat.
    const flat = async (text: string): Promise<boolean> => inkHeight(await lettered(text, 64)) < 24;
    const [latin, chinese] = [await flat('-'), await flat('一')];
    if (latin && chinese) return ok('Annotations can be written in English and Chinese');
    const fix =
      process.platform === 'linux'
        ? installCommand(['Latin font', 'Chinese font'], process.env)
        : 'Add the Chinese supplemental fonts under Settings > Optional features.';
    return limited(`No font has ${latin ? 'Chinese' : 'Latin'} characters, so annotations show boxes`, fix);
  },

  async storage({ services, caller: { settings } }) {
    const { data, state } = settings.folders;
    for (const folder of [data, state]) tryWriting(folder);
    if (settings.save) tryWriting(settings.saveDir);
    const count = (await services.history.get()).count();
    return ok(
      `${count} shots in ${data}; ${settings.save ? `originals go to ${settings.saveDir}` : 'no originals are kept'}`,
    );
  },

  async background({ services }) {
    await services.desktops.stop(await services.desktops.start(defaultSize));
    return ok('A background desktop was started and stopped');
  },

  system: async ({ services }) => (await services.platform.get()).diagnose(),

  async gate({ caller }) {
    const { mode } = caller.settings;
    if (mode !== 'automation') return ok(`In ${mode} mode an agent cannot click or type. That takes --mode automation`);
    return ok(
      new Gate(caller).armed
        ? 'Armed: an agent may click and type'
        : 'Disarmed. To let an agent act, run: glasshand arm',
    );
  },
};

const paper = (): Pixels => ({ width: 320, height: 140, data: Buffer.alloc(320 * 140 * 3, 255) });

function lettered(text: string, fontPx: number): Promise<Pixels> {
  return annotate(paper(), [{ type: 'text', x: 10, y: 10, text, fontPx, color: '#000000' }]);
}

function inkHeight(pixels: Pixels): number {
  return compare(paper(), pixels, 128).regions[0]?.h ?? Infinity;
}

function tryWriting(folder: string): void {
  const file = join(folder, `.doctor-${process.pid}`);
  try {
    privateFolder(folder);
    writeFileSync(file, 'glasshand');
    rmSync(file);
  } catch (thrown) {
    if (isDiskFull(thrown))
      throw GlasshandError.from(thrown).with({ hint: `Free some space on the disk of ${folder}.` });
    const command = process.platform === 'linux' ? `: mkdir -p "${folder}" && chmod u+rwx "${folder}"` : '.';
    throw new GlasshandError('storage_error', `${folder} cannot be written: ${messageOf(thrown)}`, {
      hint: `Make it writable${command}`,
    });
  }
}
