// GNOME programs on a recent GTK 4, for the survey.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cached, run } from './cache.mjs';
import { unpack } from './debian13.mjs';

const programs = ['gnome-text-editor', 'gnome-calculator', 'gnome-clocks', 'baobab'];

// They need Debian 13's C library too, and so that library's loader.
const launcher = `#!/bin/sh
usr=$(dirname "$0")/../usr
lib=$(echo "$usr"/lib/*-linux-gnu)
export GIO_MODULE_DIR="$lib/gio/modules" GCONV_PATH="$lib/gconv" GSETTINGS_SCHEMA_DIR="$usr/share/glib-2.0/schemas"
export XDG_DATA_DIRS="$usr/share:/usr/share"
exec "$lib"/ld-linux-*.so.? --library-path "$lib" "$usr/bin/$(basename "$0")" "$@"
`;

/** The command that starts Debian 13's build of `program`. */
export function newGnomeProgram(program) {
  const folder = cached('gnome-programs', `${programs} ${launcher}`, (root) => {
    unpack(root, programs);
    run('glib-compile-schemas', [join(root, 'usr/share/glib-2.0/schemas')]);
    mkdirSync(join(root, 'launchers'));
    for (const name of programs) writeFileSync(join(root, 'launchers', name), launcher, { mode: 0o755 });
  });
  return join(folder, 'launchers', program);
}
