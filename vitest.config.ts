import { defineConfig } from 'vitest/config';

const onWindows = process.platform === 'win32';
/** The unit tests that need nothing of Linux, and the Windows suites, which Linux runs under Wine. */
const forWindows = [
  'test/unit/{arguments,geometry,image,keys,ocr-match,reply}.test.ts',
  'test/**/windows{,-*}.test.ts',
];

export default defineConfig(({ mode }) => ({
  test: {
    include: onWindows ? forWindows : ['test/**/*.test.ts'],
    exclude: mode === 'acceptance' ? [] : ['test/acceptance/**'],
    globalSetup: 'scripts/build.mjs',
    // Most tests wait on real programs, and each file has a display of its own. Windows has only the one desktop.
    maxWorkers: onWindows ? 1 : 3,
    testTimeout: 90_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 15_000, interval: 25 } },
  },
}));
