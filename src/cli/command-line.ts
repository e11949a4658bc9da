import { parseArgs, type ParseArgsConfig } from 'node:util';
import { nearest } from '../base/text.js';
import { definitions, flagOf, settingNames, type SettingName } from '../settings/settings.js';
import { usageError, type Command, type Invocation } from './command.js';
import { commands } from './commands.js';

type Flags = NonNullable<ParseArgsConfig['options']>;

/** `--no-save` for a setting that is on unless switched off. */
export function shownFlag(name: SettingName): string {
  return `--${definitions[name].fallback === 'on' ? 'no-' : ''}${flagOf(name)}`;
}

function flagsOf(some: Command[]): Flags {
  const flags: Flags = { help: { type: 'boolean', short: 'h' }, version: { type: 'boolean', short: 'v' } };
  for (const name of settingNames) {
    const { takes, repeatable = false } = definitions[name];
    flags[flagOf(name)] = { type: takes ? 'string' : 'boolean', multiple: repeatable };
    if (!takes) flags[`no-${flagOf(name)}`] = { type: 'boolean' };
  }
  for (const [name, { takes, repeatable = false }] of some.flatMap(({ options = {} }) => Object.entries(options))) {
    flags[name] = { type: takes ? 'string' : 'boolean', multiple: repeatable };
  }
  return flags;
}

export function parseCommandLine(args: string[]): Omit<Invocation, 'settings'> & { command: Command } {
  const { values, positionals, tokens } = parseArgs({
    args,
    options: flagsOf(Object.values(commands)),
    strict: false,
    tokens: true,
  });
  const [name = 'serve', ...words] = positionals;
  if (name === 'help' || values.help || values.version) {
    return { command: commands.serve!, words, options: { version: values.version, help: !values.version }, given: {} };
  }
  const command = Object.hasOwn(commands, name) ? commands[name] : undefined;
  // Flags come first, because the value of a mistyped one looks like a command.
  const flags = flagsOf(command ? [command] : []);
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    if (!Object.hasOwn(flags, token.name))
      throw unknown(
        'flag',
        token.rawName,
        Object.keys(flags).map((flag) => `--${flag}`),
      );
    const lacksValue = token.value === undefined || (!token.inlineValue && token.value.startsWith('--'));
    if (flags[token.name]?.type === 'string' && lacksValue) throw usageError(`${token.rawName} needs a value`);
    if (token.name.startsWith('no-') && token.inlineValue) throw usageError(`${token.rawName} takes no value`);
  }
  if (!command) throw unknown('command', name, Object.keys(commands));
  const [least, most] = command.words ?? [0, 0];
  if (words.length < least || words.length > most) throw usageError(`Usage: glasshand ${command.usage}`);

  const given = settingNames.map(
    (setting) => [setting, values[`no-${flagOf(setting)}`] ? false : values[flagOf(setting)]] as const,
  );
  const options = Object.keys(command.options ?? {}).map((option) => [option, values[option]] as const);
  return {
    command,
    words,
    options: Object.fromEntries(options),
    given: Object.fromEntries(given.filter(([, value]) => value !== undefined)),
  };
}

function unknown(what: string, word: string, known: string[]): Error {
  const meant = nearest(word, known);
  return usageError(`There is no ${what} ${word}`, meant && `Did you mean ${meant}?`);
}

export function help(): string {
  const row = (left: string, right: string): string =>
    `  ${left.padEnd(36)}${left.length > 34 ? `\n${' '.repeat(38)}` : ''}${right}`;
  const commandRows = Object.values(commands).flatMap(({ usage, about, options = {} }) => [
    row(`glasshand ${usage}`, about),
    ...Object.entries(options).map(([name, option]) => row(`    --${name} ${option.takes ?? ''}`, option.about)),
  ]);
  const settingRows = settingNames.map((name) => {
    const { takes = '', about, fallback } = definitions[name];
    return row(`${shownFlag(name)} ${takes}`, takes && fallback ? `${about} (${fallback})` : about);
  });
  return [
    'glasshand gives an AI agent eyes and hands on a real desktop.',
    `Commands:\n${commandRows.join('\n')}`,
    `Settings, each also a GLASSHAND_* variable and a key in config.json:\n${settingRows.join('\n')}`,
  ].join('\n\n');
}
