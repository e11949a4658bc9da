// What a tool cannot do, because it would not compile.
import { join } from 'node:path';
import ts from 'typescript';
import { beforeAll, expect, test } from 'vitest';

const root = join(import.meta.dirname, '../..');

const allowed = {
  'reads through its eyes': ['read', 'await call.eyes.elements.read(window)'],
  'clicks with its hands': ['control', 'await call.hands.click({ point: window.rect })'],
};

/** The level of the tool, its body, and what the compiler has to say. */
const refused = {
  'use hands at level read': ['read', 'call.hands', /'hands' does not exist/],
  'use hands at level write': ['write', 'call.hands', /'hands' does not exist/],
  'reach the input port': ['control', 'call.eyes.input', /'input' does not exist/],
  'reach the open desktops': ['control', 'call.services.desktops', /'desktops' does not exist/],
  'open a desktop of its own': ['control', 'call.services.platform', /'platform' does not exist/],
  'reach the ports of another desktop': ['read', '(await call.onDesktop()).desktop', /'desktop' does not exist/],
  'reach inside its hands': ['control', "call.hands['#transaction']", /implicitly has an 'any' type/],
  'activate a window with its eyes': ['read', 'call.eyes.windows.activate', /'activate' does not exist/],
  'move the focus with its eyes': ['read', 'call.eyes.elements.scrollTo', /'scrollTo' does not exist/],
  'write text to the clipboard with its eyes': ['write', 'call.eyes.clipboard.write', /'write' does not exist/],
  'launch a program with its eyes': ['read', 'call.eyes.programs.launch', /'launch' does not exist/],
  'capture a window by its bare number': ['read', 'call.eyes.windows.capture(7)', /not assignable/],
  'read a text by its bare reference': ['read', "call.eyes.elements.text('ref')", /not assignable/],
  'read a window that skipped the app lists': ['read', 'call.eyes.elements.read(raw)', /'denied' is missing/],
  'show a window that skipped the app lists': ['read', 'shownWindow(raw)', /'denied' is missing/],
};

const sourceOf = ([level, body]) => `
  import type { TopLevel } from '../desktop/windows.js';
  import { shownWindow, type SeenWindow } from '../safety/seen-window.js';
  import { defineTool } from './framework/tool.js';
  declare const raw: TopLevel;
  declare const window: SeenWindow;
  defineTool({ name: 'try', level: '${level}', description: '', input: {}, run: async (_, call) => ({ got: ${body} }) });`;

let errorsOf: (name: string) => string[];

beforeAll(() => {
  const fileOf = (name: string) => join(root, `src/tools/${name.replaceAll(' ', '-')}.ts`);
  const files = new Map(
    Object.entries({ ...allowed, ...refused }).map(([name, tool]) => [fileOf(name), sourceOf(tool)]),
  );
  const { config } = ts.readConfigFile(join(root, 'tsconfig.json'), ts.sys.readFile);
  const options = { ...ts.parseJsonConfigFileContent(config, ts.sys, root).options, incremental: false };
  const host = ts.createCompilerHost(options);
  host.readFile = (file) => files.get(file) ?? ts.sys.readFile(file);
  const program = ts.createProgram([...files.keys()], options, host);
  errorsOf = (name) =>
    program
      .getSemanticDiagnostics(program.getSourceFile(fileOf(name)))
      .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'));
});

test.for(Object.keys(allowed))('a tool that %s compiles', (name) => {
  expect(errorsOf(name)).toEqual([]);
});

test.for(Object.entries(refused))('a tool cannot %s', ([name, [, , error]]) => {
  expect(errorsOf(name)).toEqual([expect.stringMatching(error)]);
});
