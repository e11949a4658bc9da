// IBus and Fcitx 5 with pinyin, as a Chinese user has them.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Display } from './display.js';
import type { Probe } from './probe.js';
import { until } from './wayland.js';

type Desktop = Pick<Display, 'env' | 'folder' | 'start' | 'run'>;

/** Starts it in Chinese mode, and makes the programs that start from now on use it. */
export const inputMethods = {
  async ibus({ env, start, run }: Desktop) {
    Object.assign(env, { GTK_IM_MODULE: 'ibus', XMODIFIERS: '@im=ibus' });
    start('ibus-daemon', ['--xim', '--panel=disable', '--emoji-extension=disable']);
    // It sets the engine, and then fails to run setxkbmap on some displays.
    const choose = () => run('ibus', 'engine', 'libpinyin').catch(() => '');
    const engine = () => run('ibus', 'engine').catch(() => '');
    await until('IBus', async () => (await choose().then(engine)).includes('libpinyin'));
  },

  /** `entries` is its list of input methods, of which it uses the first while it is inactive. */
  async fcitx({ env, folder, start, run }: Desktop, entries = ['keyboard-us', 'pinyin']) {
    Object.assign(env, { GTK_IM_MODULE: 'fcitx', XMODIFIERS: '@im=fcitx' });
    const items = entries.map((name, at) => `[Groups/0/Items/${at}]\nName=${name}\n`).join('');
    const settings = {
      profile: `[Groups/0]\nName=Default\nDefault Layout=us\nDefaultIM=pinyin\n${items}[GroupOrder]\n0=Default\n`,
      config: '[Behavior]\nActiveByDefault=True\n',
      'conf/pinyin.conf': 'FirstRun=False\nCloudPinyinEnabled=False\n',
    };
    for (const [name, text] of Object.entries(settings)) {
      const file = join(folder, '.config/fcitx5', name);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text);
    }
    start('fcitx5', ['--disable=cloudpinyin,notificationitem,kimpanel']);
    await run('gdbus', 'wait', '--session', '--timeout', '60', 'org.fcitx.Fcitx5');
  },
};

/** What the user's keys n, i and space come to. */
export async function typedByUser(probe: Probe, press: (key: string) => Promise<unknown>) {
  await probe.reset();
  for (const key of ['n', 'i', 'space']) await press(key);
  await until('the keys to arrive', () => /[你 ]$/.test(probe.text()), 5000);
  return probe.text();
}

/** Waits for Chinese mode, which an input method enters a moment after it is asked to. */
export async function expectPinyin(probe: Probe, press: (key: string) => Promise<unknown>) {
  const isChinese = async () => {
    // An engine that started in the middle of the last try still holds some of its keys.
    await press('Escape');
    return (await typedByUser(probe, press)) === '你';
  };
  await until('Chinese mode', isChinese, 45_000);
  await probe.reset();
}
