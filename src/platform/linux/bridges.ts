// GTK 2 and Java expose their controls only through a bridge, which is a package of its own and off unless asked for.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from '../../desktop/programs.js';
import { which } from './commands.js';
import { programFamily } from './program-families.js';

type Env = NodeJS.ProcessEnv;

const javaWrapper = '/usr/share/java/java-atk-wrapper.jar';
const javaOptions = `-Xbootclasspath/a:${javaWrapper} -Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper`;
const largestScript = 100_000;

/** The variables that switch on the bridges that are installed, with what `env` has in them. */
export function bridgeVariables(command: Command, env: Env): Env {
  const variables: Env = {};
  // GTK 3 reads GTK_MODULES too, and would complain of these.
  if (hasGtk2Bridge()) variables.GTK2_MODULES = [env.GTK2_MODULES, 'gail:atk-bridge'].filter(Boolean).join(':');
  if (runsBridgedJava(command, env))
    variables.JAVA_TOOL_OPTIONS = [javaOptions, env.JAVA_TOOL_OPTIONS].filter(Boolean).join(' ');
  return variables;
}

function hasGtk2Bridge(): boolean {
  const multiarch = existsSync('/usr/lib') ? readdirSync('/usr/lib').filter((name) => name.includes('-linux-')) : [];
  return ['/usr/lib64', '/usr/lib', ...multiarch.map((name) => `/usr/lib/${name}`)].some((folder) =>
    ['libgail.so', 'libatk-bridge.so'].every((module) => existsSync(join(folder, 'gtk-2.0/modules', module))),
  );
}

/**
 * A JVM that is told of a bridge that it cannot load opens no window, and every JVM announces JAVA_TOOL_OPTIONS on
 * stderr. So it is set only for a program that is seen to run on a JVM with the bridge's library, and never for a terminal.
 */
function runsBridgedJava(command: Command, env: Env): boolean {
  const java = existsSync(javaWrapper) && !programFamily(command) && javaOf(command, env);
  return Boolean(java && existsSync(java) && existsSync(join(realpathSync(java), '../../lib/libatk-wrapper.so')));
}

function javaOf({ file, args, names }: Command, env: Env): string | undefined {
  const target = realpathSync(file);
  if (target.endsWith('/java')) return target;
  if (target.endsWith('/env')) {
    const wrapped = args.find((arg) => /(^|\/)java$/.test(arg));
    return wrapped?.startsWith('/') ? wrapped : wrapped && which(wrapped, env);
  }
  const script = scriptText(target);
  const bringsItsOwn = /\/(jre|jbr|jdk|runtime)\b/.test(script) && !target.startsWith('/usr/');
  const startsJava = /^[^#\n]*(\b(java|run_java|run_jar)\b|\$\{?JAVA)/m.test(script) && !bringsItsOwn;
  if (!startsJava && !names.some((name) => name.endsWith('.jar'))) return undefined;
  return env.JAVA_HOME ? join(env.JAVA_HOME, 'bin/java') : which('java', env);
}

function scriptText(file: string): string {
  try {
    const text = statSync(file).size <= largestScript ? readFileSync(file, 'utf8') : '';
    return /^#!.*sh\b/.test(text) ? text : '';
  } catch {
    // A program can be runnable without being readable.
    return '';
  }
}
