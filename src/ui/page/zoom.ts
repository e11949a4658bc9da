import { byId, setText } from './dom.js';
import { say } from './words.js';

const steps = [0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4];
const stage = byId('viewer-stage');
const picture = byId<HTMLImageElement>('viewer-picture');

/** Without a scale, the picture fits its stage. What was in the middle stays there. */
export function zoomTo(scale?: number): void {
  const x = (stage.scrollLeft + stage.clientWidth / 2) / stage.scrollWidth;
  const y = (stage.scrollTop + stage.clientHeight / 2) / stage.scrollHeight;
  stage.classList.toggle('zoomed', scale !== undefined);
  picture.style.width = scale === undefined ? '' : `${picture.naturalWidth * scale}px`;
  stage.scrollTo(x * stage.scrollWidth - stage.clientWidth / 2, y * stage.scrollHeight - stage.clientHeight / 2);
  setText('zoom-fit', scale === undefined ? say('fit') : `${scale * 100}%`);
}

export function zoom(direction: 1 | -1): void {
  if (!picture.naturalWidth) return;
  const now = picture.clientWidth / picture.naturalWidth;
  const next = direction > 0 ? steps.find((step) => step > now * 1.05) : steps.findLast((step) => step < now / 1.05);
  if (next) zoomTo(next);
}

byId('zoom-in').addEventListener('click', () => zoom(1));
byId('zoom-out').addEventListener('click', () => zoom(-1));
byId('zoom-fit').addEventListener('click', () => zoomTo(stage.classList.contains('zoomed') ? undefined : 1));
