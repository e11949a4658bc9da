import { GlasshandError, hasCode } from '../../base/errors.js';
import type { Rect, Size } from '../../desktop/geometry.js';
import type { Pixels, View } from '../../desktop/screens.js';
import { adviceOn, brokenCopy } from '../../history/errors.js';
import type { NewShot, Shot, ShotKind, ShotPlace } from '../../history/history.js';
import { saveOriginal } from '../../history/originals.js';
import { decode } from '../../image/codec.js';
import type { Call } from '../call.js';
import { fitFor, picture, type Pictured } from './picture.js';

/** A shot that was just made. What could not be stored has no `id` or `path`, and `warnings` says why. */
export interface Capture extends Omit<Shot, 'id' | 'fileName'>, Pictured {
  id?: number;
  fileName?: string;
  /** The desktop area shown. */
  rect: Rect;
  /** The size of the picture as returned. */
  image: Size;
  path?: string;
  warnings?: string[];
}

/** A `CapturedView`, or a picture made from a stored shot. */
export interface ShotContent extends View {
  place?: ShotPlace;
  subject?: { title?: string; app?: string };
  marks?: unknown[];
}

/** Stores a shot and makes its picture. After a disk error the picture is still returned. `pixels` must not be used afterwards. */
export async function storeShot(
  call: Call,
  kind: ShotKind,
  { pixels, rect, place, subject, marks }: ShotContent,
): Promise<Capture> {
  const { width, height } = pixels;
  const facts = { kind, width, height, title: subject?.title || undefined, app: subject?.app || undefined };
  const { png, returned } = call.services.shotEncoder.encode(pixels, fitFor(call));
  const [fitted, kept] = await Promise.all([
    returned,
    png.then((data) => keep(call, { ...facts, png: data, place, marks })),
  ]);
  return {
    ...kept.shot,
    ...facts,
    rect,
    image: { width: fitted.width, height: fitted.height },
    path: kept.path,
    warnings: kept.warnings.length > 0 ? kept.warnings : undefined,
    [picture]: fitted,
  };
}

interface Kept {
  shot: Pick<Capture, 'id' | 'fileName' | 'createdAt'>;
  path?: string;
  warnings: string[];
}

/** A backlog of old shots is worked off over several captures, so that none of them is slow. */
const pruneMs = 200;

async function keep({ services, settings }: Call, shot: NewShot): Promise<Kept> {
  const saveDir = settings.save ? settings.saveDir : undefined;
  const warn = (warnings: string[]) => (thrown: unknown) => void warnings.push(adviceOn(thrown));
  try {
    const history = await services.history.get();
    const kept = await history.add(shot, saveDir);
    if (settings.retain) await history.prune(settings.retain, pruneMs).catch(warn(kept.warnings));
    return kept;
  } catch (thrown) {
    const createdAt = new Date().toISOString();
    const warnings = [`Not stored in the history. ${adviceOn(thrown)}`];
    const original = saveDir ? await saveOriginal(shot.png, saveDir, createdAt).catch(warn(warnings)) : undefined;
    return { shot: { fileName: original?.fileName, createdAt }, path: original?.path, warnings };
  }
}

export type StoredShot = Shot & { place?: ShotPlace; marks?: unknown[] };

export async function findShot({ services }: Call, id: number): Promise<StoredShot> {
  return (await services.history.get()).get(id);
}

export async function shotPixels({ services }: Call, id: number): Promise<Pixels> {
  return decode(await (await services.history.get()).png(id)).catch((thrown: unknown) => {
    throw hasCode(thrown, 'invalid_argument') ? brokenCopy(id, 'damaged') : thrown;
  });
}

/** Where on which desktop a shot was taken. */
export function placeOf(shot: StoredShot): ShotPlace {
  if (shot.place) return shot.place;
  throw new GlasshandError('invalid_argument', `Shot ${shot.id} was imported, and shows no place on this desktop`, {
    hint: 'Take a screenshot, and use that one.',
  });
}
