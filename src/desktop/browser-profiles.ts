// How a browser's profile on a private desktop starts out. A `kept` one holds on to a login that would end with the browser.
// It never offers to keep what was typed, since an agent could accept that offer after the owner has handed back.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { privateFolder } from '../base/folders.js';

const chromiumPreferences = {
  credentials_enable_service: false,
  autofill: { profile_enabled: false, credit_card_enabled: false },
};

const firefoxPreferences = { 'signon.rememberSignons': false, 'browser.formfill.enable': false };

/** Gives the options that go with the profile. */
export function prepareChromium(profile: string, kept: boolean): string[] {
  const preferences = join(privateFolder(join(profile, 'Default')), 'Preferences');
  if (!existsSync(preferences)) writeFileSync(preferences, JSON.stringify(chromiumPreferences));
  // Cookies that have no expiry come back only with the session.
  return kept ? ['--restore-last-session', '--hide-crash-restore-bubble'] : [];
}

/** For a profile that no browser has open: drops its tabs with what was typed in them, and a lock that was left behind. */
export function tidyChromium(profile: string): void {
  for (const name of ['Default/Sessions', 'SingletonLock', 'SingletonSocket', 'SingletonCookie']) {
    rmSync(join(profile, name), { recursive: true, force: true });
  }
}

export function prepareFirefox(profile: string, kept: boolean): void {
  const preferences = { ...firefoxPreferences, ...(kept && { 'browser.startup.page': 3 }) };
  const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  writeFileSync(join(privateFolder(profile), 'user.js'), lines.join(''));
}
