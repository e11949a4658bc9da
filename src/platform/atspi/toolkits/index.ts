import type { Identity } from '../bus/program.js';
import type { Toolkit } from '../model.js';
import { atk } from './atk.js';
import { chromium } from './chromium.js';
import { gecko } from './gecko/index.js';
import { gtk2 } from './gtk2.js';
import { gtk3 } from './gtk3.js';
import { gtk4 } from './gtk4/index.js';
import { java } from './java.js';
import { libreOffice } from './libreoffice/index.js';
import { qt } from './qt.js';

/** Most other toolkits use ATK too. */
const unknown: Toolkit = { ...atk, isRectUncertain: () => true };

/** A new adapter for a program. */
export function adapterFor(identity?: Identity): Toolkit {
  const toolkit = identity?.toolkitName.toLowerCase();
  const [major = 0, minor = 0] = identity?.version.split('.').map((part) => parseInt(part)) ?? [];
  if (toolkit === 'qt') return qt();
  if (toolkit === 'chromium') return chromium();
  if (toolkit === 'gecko') return gecko();
  if (toolkit === 'gtk' && major >= 4) return gtk4(minor);
  if (toolkit === 'vcl' || identity?.name === 'soffice') return libreOffice();
  if (toolkit === 'j2se-access-bridge') return java;
  if (toolkit === 'gail' || (toolkit === 'gtk' && major === 2)) return gtk2;
  return toolkit === 'gtk' ? gtk3 : unknown;
}
