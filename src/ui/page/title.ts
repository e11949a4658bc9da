// The title keeps its English words in any language: they are how the gate knows this window.
import { chinese, say } from './words.js';

const plain = document.title;
const state = { requests: 0, takenOver: false };

export function setTitle(change: Partial<typeof state>): void {
  const { requests, takenOver } = Object.assign(state, change);
  const name = takenOver ? document.documentElement.dataset.takeOverTitle : plain;
  const title = `${requests > 0 ? `(${requests}) ` : ''}${name}${chinese ? ` · ${say('control')}` : ''}`;
  if (document.title !== title) document.title = title;
}

setTitle({});
