import { isEmpty } from '../../../desktop/geometry.js';
import { place } from '../layout/placement.js';
import type { Accessible, DescribedNode } from '../model.js';

export const manyChildren = 500;
const samples = 64;
/** Sticky headers and fixed banners are among the first or the last. */
const atEachEnd = 20;

/** Of very many children in a page, those that may be in view. `undefined` unless they run from top to bottom. */
export async function childrenNearView({ object, inner }: DescribedNode): Promise<Accessible[] | undefined> {
  const { clip, placement } = inner;
  const count = await object.childCount();
  if (count <= manyChildren || !clip) return undefined;
  const step = Math.floor(count / samples);
  const probes = Array.from({ length: samples - 1 }, async (_, sample) => {
    const index = (sample + 1) * step;
    const [child] = await object.childrenAt([index]);
    const extents = await child?.extents();
    return extents && !isEmpty(extents) ? [{ index, ...place(extents, placement) }] : [];
  });
  const found = (await Promise.all(probes)).flat();
  if (found.some(({ y }, at) => at > 0 && y < found[at - 1]!.y)) return undefined;
  // One sample further each way, since children side by side differ in height.
  const from = found.filter(({ y, h }) => y + h < clip.y).at(-2)?.index ?? 0;
  const to = found.filter(({ y }) => y > clip.y + clip.h)[1]?.index ?? count;
  const wanted = (index: number): boolean =>
    (index >= from && index < to) || index < atEachEnd || index >= count - atEachEnd;
  return object.childrenAt([...Array(count).keys()].filter(wanted));
}
