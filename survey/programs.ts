// The programs of the survey, and the menus and dialogs to open in each.
import { newGnomeProgram } from '../scripts/new-gnome-programs.mjs';
import { firefoxPreferences } from '../test/support/firefox.js';

export interface Dialog {
  path: string[];
  /** Words of its title or its pixels that prove that the right item was pressed. */
  shows: string;
  /** It is drawn inside the program's window. */
  inWindow?: boolean;
}

export interface Program {
  name: string;
  toolkit: string;
  /** Run in the home folder. */
  command: string[];
  /** Of its main window. */
  title: RegExp;
  /** Its settings, by path in the home folder. */
  files?: Record<string, string>;
  menus: string[];
  /** Swing draws a menu inside its window where it fits. */
  menusInWindow?: boolean;
  dialogs: Dialog[];
}

const dialog = (path: string, shows: string): Dialog => ({ path: path.split(' > '), shows });
const inWindow = (path: string, shows: string): Dialog => ({ ...dialog(path, shows), inWindow: true });

const officeFiles = {
  '.config/libreoffice/4/user/registrymodifications.xcu': `<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item>
</oor:items>`,
};

const gitHistory =
  'cd garden && git init -q && git add . && git -c user.name=Ann -c user.email=ann@example.org commit -qm "Plan the beds"';

// prettier-ignore
export const programs: Program[] = [
  { name: 'gimp', toolkit: 'GTK 2', command: ['gimp'], title: /GNU Image Manipulation/,
    menus: ['File', 'Select', 'Tools'], dialogs: [dialog('File > New', 'Create a New Image'), dialog('Edit > Preferences', 'Preferences')] },
  { name: 'pcmanfm', toolkit: 'GTK 2', command: ['pcmanfm', 'garden'], title: /garden/,
    menus: ['File', 'Edit', 'View'], dialogs: [dialog('Edit > Preferences', 'Preferences')] },
  { name: 'lxappearance', toolkit: 'GTK 2', command: ['lxappearance'], title: /Look and Feel/,
    menus: [], dialogs: [] },
  { name: 'xournal', toolkit: 'GTK 2', command: ['xournal'], title: /Xournal/,
    menus: ['File', 'Page', 'Tools'], dialogs: [dialog('Page > Paper Size', 'Paper Size'), dialog('File > Open', 'Open Journal')] },

  { name: 'mousepad', toolkit: 'GTK 3', command: ['mousepad', 'garden/notes.txt'], title: /notes/,
    menus: ['File', 'Edit', 'Document'], dialogs: [dialog('Edit > Preferences', 'Preferences'), dialog('File > Save As', 'Save As')] },
  { name: 'galculator', toolkit: 'GTK 3', command: ['galculator'], title: /galculator/,
    menus: ['View', 'Calculator'], dialogs: [dialog('Edit > Preferences', 'Preferences')] },
  { name: 'thunar', toolkit: 'GTK 3', command: ['thunar', 'garden'], title: /garden/,
    menus: ['File', 'View', 'Go'], dialogs: [dialog('Edit > Preferences', 'Preferences')] },
  { name: 'xfce4-terminal', toolkit: 'GTK 3', command: ['xfce4-terminal', '-T', 'Notes', '-x', 'sh', '-c', 'cat garden/notes.txt -'], title: /Notes/,
    menus: ['Edit', 'Terminal'], dialogs: [dialog('Edit > Preferences', 'Preferences')] },
  { name: 'geany', toolkit: 'GTK 3', command: ['geany', 'garden/notes.txt'], title: /notes/,
    menus: ['File', 'Search', 'Document'], dialogs: [dialog('Search > Replace', 'Replace'), dialog('Edit > Preferences', 'Preferences')] },
  { name: 'gnumeric', toolkit: 'GTK 3', command: ['gnumeric', 'garden/stock.csv'], title: /stock/,
    menus: ['Edit', 'Insert', 'Data'], dialogs: [dialog('Format > Cells > Format', 'Format Cells')] },

  { name: 'gnome-calculator', toolkit: 'GTK 4.8', command: ['gnome-calculator'], title: /Calculator/,
    menus: ['Primary menu'], dialogs: [dialog('Primary menu > Preferences', 'Preferences')] },
  { name: 'gnome-text-editor', toolkit: 'GTK 4.8', command: ['gnome-text-editor', 'garden/notes.txt'], title: /Text Editor/,
    menus: ['Menu'], dialogs: [dialog('Menu > Preferences', 'Preferences')] },
  { name: 'gnome-calculator-48', toolkit: 'GTK 4.18', get command() { return [newGnomeProgram('gnome-calculator')]; }, title: /Calculator/,
    menus: ['Main Menu', 'Basic'], dialogs: [inWindow('Main Menu > Preferences', 'Preferences')] },
  { name: 'gnome-text-editor-48', toolkit: 'GTK 4.18', get command() { return [newGnomeProgram('gnome-text-editor'), 'garden/notes.txt']; }, title: /Text Editor/,
    menus: ['Main Menu'], dialogs: [inWindow('Main Menu > Preferences', 'Preferences'), dialog('Main Menu > Save As', 'Save a File')] },
  { name: 'gnome-clocks-48', toolkit: 'GTK 4.18', get command() { return [newGnomeProgram('gnome-clocks')]; }, title: /Clocks/,
    menus: ['Main Menu'], dialogs: [inWindow('Main Menu > About Clocks', 'The GNOME Project')] },

  { name: 'featherpad', toolkit: 'Qt 5', command: ['featherpad', 'garden/notes.txt'], title: /notes|FeatherPad/,
    menus: ['File', 'Edit', 'Options'], dialogs: [dialog('Options > Preferences', 'Preferences'), dialog('File > Open', 'Open file')] },
  { name: 'speedcrunch', toolkit: 'Qt 5', command: ['speedcrunch'], title: /SpeedCrunch/,
    menus: ['Session', 'View', 'Settings'], dialogs: [dialog('Settings > Display > Font', 'Display font')] },
  { name: 'kcalc', toolkit: 'Qt 5', command: ['kcalc'], title: /KCalc/,
    menus: ['Edit', 'Settings'], dialogs: [dialog('Settings > Configure KCalc', 'Configure')] },
  { name: 'dolphin', toolkit: 'Qt 5', command: ['dolphin', 'garden'], title: /Dolphin/,
    menus: ['Open Menu'], dialogs: [dialog('Open Menu > Configure > Configure Dolphin', 'Configure')] },

  { name: 'qt6ct', toolkit: 'Qt 6', command: ['env', 'QT_QPA_PLATFORMTHEME=qt6ct', 'qt6ct'], title: /Qt6 Configuration/,
    menus: [], dialogs: [] },
  { name: 'linguist', toolkit: 'Qt 6', command: ['/usr/lib/qt6/bin/linguist'], title: /Linguist/,
    menus: ['File', 'Validation', 'View'], dialogs: [dialog('File > Open', 'Open Translation Files')] },
  { name: 'cutemaze', toolkit: 'Qt 6', command: ['/usr/games/cutemaze'], title: /CuteMaze/,
    menus: ['Game', 'View'], dialogs: [dialog('Game > High Scores', 'High Scores'), dialog('Game > New', 'New Game')] },

  { name: 'chromium', toolkit: 'Chromium', title: /Chromium/,
    command: ['chromium', '--no-sandbox', '--test-type', '--disable-gpu', '--no-first-run', '--password-store=basic', 'garden/order.html'],
    menus: ['Chromium'], dialogs: [inWindow('Chromium > Settings', 'Search settings')] },
  { name: 'firefox', toolkit: 'Gecko', command: ['firefox-esr', '--offline', '--profile', 'firefox', 'garden/order.html'], title: /Firefox/,
    files: { 'firefox/user.js': firefoxPreferences },
    menus: ['Firefox'], dialogs: [inWindow('Firefox > Settings', 'Startup')] },

  { name: 'calc', toolkit: 'LibreOffice', command: ['localc', '--norestore', '--infilter=CSV:44,34,76', 'garden/stock.csv'], title: /stock/,
    files: officeFiles,
    menus: ['File', 'Sheet', 'Data'], dialogs: [dialog('Format > Cells', 'Format Cells'), dialog('Data > Sort', 'Sort Key')] },
  { name: 'writer', toolkit: 'LibreOffice', command: ['lowriter', '--norestore', 'garden/report.fodt'], title: /report/,
    files: officeFiles,
    menus: ['Edit', 'Insert', 'Table'], dialogs: [dialog('Table > Insert Table', 'Insert Table'), dialog('Edit > Find and Replace', 'Find and Replace')] },

  { name: 'jedit', toolkit: 'Java', command: ['jedit', '-noserver', '-nobackground', 'garden/notes.txt'], title: /jEdit - /,
    files: { '.jedit/properties': 'firstTime=false\ntip.show=false\n' },
    menus: ['File', 'Search', 'View'],
    menusInWindow: true, dialogs: [dialog('Search > Find', 'Search And Replace')] },
  { name: 'stylepad', toolkit: 'Java', command: ['java', '-jar', '/usr/share/doc/openjdk-17-jre-headless/demo/jfc/Stylepad/Stylepad.jar'], title: /Stylepad/,
    menus: ['File', 'Color', 'Font'],
    menusInWindow: true, dialogs: [] },

  { name: 'gitk', toolkit: 'Tk', command: ['sh', '-c', `${gitHistory} && exec gitk`], title: /gitk/,
    menus: ['File', 'View'], dialogs: [dialog('Edit > Preferences', 'preferences')] },
  { name: 'idle', toolkit: 'Tk', command: ['idle', '-e', 'garden/notes.txt'], title: /notes|idle/,
    menus: ['File', 'Edit'], dialogs: [dialog('Options > Configure IDLE', 'Settings')] },
];
