// Commands in the bitmap fonts of xterm, where l, 1 and I, and O and 0, differ by a pixel or two.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { endGroup, type Display } from '../../test/support/display.js';

export interface TerminalSheet {
  /** Named after the size of its cells. */
  font: string;
  dark: boolean;
  lines: string[];
}

const commands = {
  tuning: `ls -la /usr/lib; kill -l; cat file1.log; total 1104; tail -n 10 install.log; wc -l list.txt; chmod 0755 build
    ; ssh -l ann 10.0.1.15; Hello World; export LANG=C; sleep 1; mkdir -p old/logs; 11 files, 101 lines; lsblk; make all
    ; python3 -m http.server 8001; Illegal option; uniq -c | less; sha1sum tool.tgz; git pull --all; head -1 Makefile; OK`,
  reported: `ls -l; ls -1; grep -l TODO *.c; ulimit -n 1024; cd /var/local; ping -c 1 127.0.0.1; git log --oneline; lsof -i
    ; npm install left-pad; curl -L localhost:8080; 110 packages; ln -s lib64 lib; Invalid login; du -sh . | sort; kill -9 1011
    ; find . -name Old; echo $SHELL; drwxr-xr-x 2 root; apt list --installed; less file10.html; utf8 is valid; exit 0`,
};

export function generateTerminalSheets(vocabulary: keyof typeof commands): TerminalSheet[] {
  const lines = commands[vocabulary].split(/\s*; /);
  return ['6x13', '7x14', '8x13', '9x15', '10x20'].map((font, index) => ({ font, dark: index % 2 === 1, lines }));
}

/** Fills the screen with a terminal, whose title is its font. */
export async function showTerminal(display: Display, { font, dark, lines }: TerminalSheet) {
  const file = join(display.folder, 'lines.txt');
  writeFileSync(file, `\n${lines.map((line) => ` ${line}\n`).join('')}`);
  const [ink, paper] = dark ? ['gray90', 'black'] : ['black', 'white'];
  const look = ['-fn', font, '-fg', ink, '-bg', paper, '-b', '0', '-bw', '0', '-fullscreen', '-T', font];
  const program = display.start('xterm', [...look, '-e', 'cat', file, '-']);
  await display.run('xdotool', 'search', '--sync', '--onlyvisible', '--name', font);
  // xterm does not tell when its drawing has reached the X server.
  await sleep(1000);
  return { close: () => endGroup(program) };
}
