/** What each folder of `src/` may import, beside itself and `base/`. `cli/`, `processes/` and `index.ts` wire the parts. */
const layers = {
  base: [],
  desktop: [],
  settings: ['desktop', 'image'],
  image: ['desktop'],
  history: ['desktop', 'image'],
  ocr: ['desktop', 'image'],
  background: ['desktop', 'settings', 'safety'],
  owner: ['desktop', 'safety', 'background'],
  safety: ['desktop', 'settings', 'image'],
  actions: ['desktop', 'settings', 'safety', 'history', 'ocr', 'image'],
  flows: ['desktop', 'safety', 'actions'],
  report: ['safety', 'flows'],
  tools: ['desktop', 'settings', 'safety', 'actions', 'flows', 'history', 'ocr', 'image'],
  runtime: [
    'desktop',
    'settings',
    'safety',
    'actions',
    'flows',
    'tools',
    'history',
    'ocr',
    'image',
    'background',
    'owner',
  ],
  mcp: ['tools', 'runtime', 'safety'],
  ui: ['desktop', 'settings', 'safety', 'history', 'image', 'owner'],
  'platform/linux': ['desktop'],
  'platform/atspi': ['desktop', 'platform/linux'],
  'platform/x11': ['desktop', 'image', 'platform/linux', 'platform/atspi'],
  'platform/wayland': ['desktop', 'image', 'platform/linux', 'platform/atspi'],
  'platform/windows': ['desktop', 'image'],
};

module.exports = {
  forbidden: [
    // With `tsPreCompilationDeps`, type-only imports count too.
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    {
      name: 'tools-get-eyes-and-hands-alone',
      comment: 'These files hold or hand out the raw ports of a desktop.',
      severity: 'error',
      from: { path: '^src/(tools|actions|flows)/' },
      to: { path: '^src/safety/(gate|desktop-session|input-transaction|master-switch|take-over)\\.ts$' },
    },
    ...Object.entries(layers).map(([folder, allowed]) => ({
      name: `imports-of-${folder}`,
      severity: 'error',
      from: { path: `^src/${folder}/` },
      to: { path: '^src/', pathNot: `^src/(${[folder, 'base', ...allowed].join('|')})/` },
    })),
  ],
  options: { doNotFollow: { path: 'node_modules' }, tsPreCompilationDeps: true },
};
