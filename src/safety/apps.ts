// Which programs may be read, controlled and launched.
import { GlasshandError } from '../base/errors.js';
import { isFolder } from '../base/folders.js';
import { quote } from '../base/text.js';
import type { Command } from '../desktop/programs.js';
import type { ProgramNames, TopLevel } from '../desktop/windows.js';
import type { Settings } from '../settings/settings.js';

/** No input goes to a window that has this in its title, so that an agent cannot arm itself. */
export const controlPageTitle = 'glasshand control';

/** The page has this in its title during a take-over. It shows what the owner types then, so no server may read it. */
export const takeOverTitle = `${controlPageTitle} (private)`;

export type AppLists = Pick<Settings, 'allowApp' | 'denyApp'>;

const passwordManagers =
  /(^|\.)(keepass(x|xc|2)?|keeweb|1password|bitwarden(-app|-desktop)?|enpass|lastpass|dashlane|nordpass|roboform|keeperpasswordmanager|proton[- ]?pass|pwsafe|passwordsafe|gnome-passwordsafe|world\.secrets|seahorse|kwalletmanager\d?|qtpass|buttercup|authpass)$/;

const prompts =
  /polkit|policykit|^pinentry|askpass|^(gcr-prompter|gksu(do)?|kdesu(do)?|lxqt-sudo|kwalletd\d?|consent|credentialuibroker|logonui|lockapp)$/;

const lockScreens =
  /^(xscreensaver(-auth)?|\w+-screensaver-dialog|i3lock|slock|xlock|xtrlock|xsecurelock|swaylock|hyprlock|light-locker|kscreenlocker_greet)$/;

function plain(name: string): string {
  return name
    .toLowerCase()
    .replace(/^.*[\\/]/, '')
    .replace(/\.(exe|bin)$/, '');
}

function namesOf(window: ProgramNames): string[] {
  return [window.app, ...(window.aliases ?? [])].map(plain);
}

export function isCalled(program: ProgramNames, pattern: RegExp): boolean {
  return namesOf(program).some((name) => pattern.test(name));
}

function onList(names: string[], list: string[]): boolean {
  return list.some((entry) => names.includes(plain(entry)));
}

function whyHidden(names: string[], { denyApp }: AppLists): string | undefined {
  if (names.some((name) => passwordManagers.test(name))) return 'is a password manager';
  return onList(names, denyApp) ? 'is on the --deny-app list' : undefined;
}

function whyNotControlled(names: string[], lists: AppLists): string | undefined {
  const allowed = lists.allowApp.length === 0 || onList(names, lists.allowApp);
  return whyHidden(names, lists) ?? (allowed ? undefined : 'is not on the --allow-app list');
}

function refuse(app: string, reason: string | undefined): void {
  if (reason === undefined) return;
  throw new GlasshandError('app_denied', `${app ? quote(app) : 'What is there'} ${reason}`, {
    hint: 'Work in another program, or ask the user to do this step.',
  });
}

/**
 * The window, its owner, that one's owner, and so on.
 * A dialog may come from another process than its owner, as a portal's does, and still shows the owner's business.
 */
export function withOwners(window: TopLevel, all: readonly TopLevel[]): TopLevel[] {
  if (window.owner === undefined) return [window];
  const line = new Set([window]);
  for (const { owner } of line) for (const other of all) if (other.hwnd === owner) line.add(other);
  return [...line];
}

export function isHiddenProgram(program: ProgramNames, lists: AppLists): boolean {
  return whyHidden(namesOf(program), lists) !== undefined;
}

/** Whether nothing of this window may be read: not its pixels, its elements or its title. Its owner is sought in `all`. */
export function isHidden(window: TopLevel, lists: AppLists, all: readonly TopLevel[]): boolean {
  return withOwners(window, all).some((each) => isHiddenProgram(each, lists) || showsTakeOver(each));
}

export function checkReadable(window: TopLevel, lists: AppLists, all: readonly TopLevel[]): void {
  for (const each of withOwners(window, all)) {
    refuse(each.app, whyHidden(namesOf(each), lists));
    if (!showsTakeOver(each)) continue;
    throw new GlasshandError('user_active', 'That window shows a desktop which the user has taken over', {
      hint: 'Wait with ask_user until they hand it back.',
      retryAfterMs: 5000,
    });
  }
}

function showsTakeOver({ title }: TopLevel): boolean {
  return title.includes(takeOverTitle);
}

/** What the window is, if it takes no input from an agent at all. */
export function sensitiveKind(window: TopLevel): string | undefined {
  if (window.title.toLowerCase().includes(controlPageTitle)) return "glasshand's own control page";
  if (isCalled(window, prompts)) return 'an authentication prompt';
  return isCalled(window, lockScreens) ? 'a lock screen' : undefined;
}

/** Without a window, the input would go to the bare desktop. */
export function checkControllable(window: TopLevel | undefined, lists: AppLists): void {
  const kind = window && sensitiveKind(window);
  if (kind) {
    throw new GlasshandError('sensitive_focus', `No input goes to ${kind}`, {
      hint: 'Ask the user to deal with it, with ask_user.',
    });
  }
  refuse(window?.app ?? '', whyNotControlled(window ? namesOf(window) : [], lists));
}

export function checkLaunchable({ names, args }: Command, lists: AppLists): void {
  // The folder of saved screenshots is called glasshand too, and may be opened.
  const runsGlasshand = (word: string): boolean =>
    /(^|[\s\\/;&|("'`])glasshand(\.(js|cmd|ps1|exe)|@\S*)?($|[\s;&|)"'`])/i.test(word) &&
    !(/[\\/]/.test(word) && isFolder(word));
  if ([...names, ...args].some(runsGlasshand)) {
    throw new GlasshandError('app_denied', 'glasshand does not launch itself', {
      hint: 'Only the user arms it or changes its settings. Ask them.',
    });
  }
  refuse(names[0] ?? '', whyNotControlled(names.map(plain), lists));
}
