import type { Rig } from '../contract/rig.js';
import { backendContract } from '../contract/suite.js';
import { startGnome } from '../support/gnome.js';
import { startKde } from '../support/kde.js';
import { contractRig, until } from '../support/wayland.js';

/** On a busy machine, a desktop's first consent dialog can take longer than a call waits for it. */
function withFirstConsent(rig: Rig): Rig {
  let consented: unknown;
  return {
    ...rig,
    async connect(flags) {
      const agent = await rig.connect(flags);
      consented ??= await until('consent', () => agent.call('mouse_move', { x: 1, y: 400, observe: 'none' }), 90_000);
      return agent;
    },
  };
}

for (const [name, options] of [
  ['GNOME 48', { suite: 'trixie', size: '1280x800' }],
  ['GNOME 48 at scale 1.5', { suite: 'trixie', size: '1920x1200', scale: 1.5 }],
  ['the newest GNOME at scale 2', { suite: 'sid', size: '2560x1600', scale: 2 }],
] as const) {
  backendContract(name, { start: async () => withFirstConsent(contractRig(await startGnome(options))) });
}

backendContract('KWin 5.27', {
  start: async () => contractRig(await startKde()),
  unsupported: ['minimized capture'],
});

// Without a graphics card, KWin 6 has neither streams nor screenshots.
backendContract('KWin 6', {
  start: async () => contractRig(await startKde({ suite: 'sid' })),
  unsupported: ['capture', 'covered capture', 'minimized capture'],
});
