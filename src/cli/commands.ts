import type { Command } from './command.js';

/** Each command's code is loaded only when it runs. */
export const commands: Record<string, Command> = {
  serve: {
    usage: '[serve]',
    about: 'Run the MCP server on stdio, or with --http on loopback.',
    load: () => import('./serve.js'),
  },
  arm: {
    usage: 'arm',
    about: 'Let agents click and type.',
    options: { for: { takes: '30m', about: 'How long. An hour unless told.' } },
    load: async () => ({ run: (await import('./switch.js')).arm }),
  },
  disarm: {
    usage: 'disarm',
    about: 'Halt every running action, and refuse new ones.',
    // The entry point has disarmed before it read the settings.
    load: async () => ({ run: (await import('./switch.js')).status }),
  },
  status: {
    usage: 'status',
    about: 'Say whether glasshand is armed.',
    load: async () => ({ run: (await import('./switch.js')).status }),
  },
  doctor: {
    usage: 'doctor',
    about: 'Check what works here, and say how to mend what does not.',
    load: () => import('./doctor.js'),
  },
  selftest: {
    usage: 'selftest',
    about: "Ask, then try the main job on this system's own programs, and write a report.",
    options: {
      out: { takes: 'FILE', about: 'The report. glasshand-selftest.json unless told.' },
      yes: { about: 'Do not ask.' },
    },
    load: () => import('./selftest/index.js'),
  },
  install: {
    usage: 'install CLIENT',
    about: 'Register with claude-desktop, claude-code, cursor, vscode, codex or gemini, passing on the settings given.',
    words: [1, 1],
    options: {
      print: { about: 'Show the entry, and change nothing.' },
      project: { about: "Write this folder's file, not the user's." },
    },
    load: () => import('./install/index.js'),
  },
  call: {
    usage: 'call TOOL [JSON]',
    about: 'Call one tool, and print its value as JSON. With - for JSON, read that from stdin.',
    words: [1, 2],
    options: { out: { takes: 'FILE', about: 'Save the picture there.' } },
    defaults: { imageSize: 'full' },
    load: () => import('./call.js'),
  },
  run: {
    usage: 'run NAME|FILE',
    about: 'Run a flow to its end, and print each step.',
    words: [1, 1],
    options: {
      param: { takes: 'KEY=VALUE', repeatable: true, about: 'Give a parameter a value.' },
      from: { takes: 'N', about: 'Begin at this step.' },
      report: { takes: 'FILE', about: 'Write the run as an HTML page, with pictures.' },
    },
    load: () => import('./run.js'),
  },
  report: {
    usage: 'report FILE',
    about: 'Write what agents did as an HTML page. With --trace they leave pictures for it.',
    words: [1, 1],
    options: { since: { takes: '1h', about: 'How far back. All that the log holds unless told.' } },
    load: () => import('./report.js'),
  },
  history: {
    usage: 'history list|search KEYWORD|import FOLDER|export FOLDER|prune',
    about: 'The stored shots. prune keeps what --retain says.',
    words: [0, 2],
    options: {
      limit: { takes: 'N', about: 'At most so many: 20 for list and search, all for export.' },
      matching: { takes: 'KEYWORD', about: 'Export only what this finds.' },
    },
    load: () => import('./history.js'),
  },
  ui: {
    usage: 'ui',
    about: 'Open the control page: the switch, what agents did, and the history.',
    options: {
      port: { takes: 'PORT', about: 'On loopback. Any free one unless told.' },
      print: { about: 'Print the link, and open no browser.' },
    },
    load: () => import('./ui.js'),
  },
};
