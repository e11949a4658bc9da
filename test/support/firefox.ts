import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Display } from './display.js';

const preferences = {
  // It keeps to itself,
  'network.dns.disabled': true,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  // and shows nothing but the page.
  'browser.aboutwelcome.enabled': false,
  'browser.preonboarding.enabled': false,
  'browser.shell.checkDefaultBrowser': false,
  'browser.startup.homepage_override.mstone': 'ignore',
  'datareporting.policy.dataSubmissionEnabled': false,
  'termsofuse.bypassNotification': true,
  'signon.rememberSignons': false,
  'toolkit.legacyUserProfileCustomizations.stylesheets': true,
};

/** The content of a profile's `user.js`. */
export const firefoxPreferences = Object.entries(preferences)
  .map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`)
  .join('');

/** Shows a page on loopback in a Firefox with a fresh profile and, unless asked, no toolbars. */
export function startFirefox(
  display: Display,
  url: string,
  scale: number,
  { toolbars = false, size = [520, 440] } = {},
) {
  const profile = mkdtempSync(join(display.folder, 'firefox-'));
  writeFileSync(join(profile, 'user.js'), firefoxPreferences);
  mkdirSync(join(profile, 'chrome'));
  if (!toolbars) writeFileSync(join(profile, 'chrome/userChrome.css'), '#navigator-toolbox { visibility: collapse; }');
  const flags = ['--no-remote', '--offline', '--profile', profile, '--width', `${size[0]}`, '--height', `${size[1]}`];
  return display.start('firefox-esr', [...flags, url], { env: { GNOME_ACCESSIBILITY: '1', GDK_SCALE: String(scale) } });
}
