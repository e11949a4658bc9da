import { statSync } from 'node:fs';
import { GlasshandError } from '../base/errors.js';
import { Lazy } from '../base/lazy.js';
import { chordText } from '../desktop/keys.js';
import { History } from '../history/history.js';
import { thumbnail } from '../image/codec.js';
import { AuditLog, type AuditEntry } from '../safety/audit.js';
import { MasterSwitch } from '../safety/master-switch.js';
import type { Settings } from '../settings/settings.js';

/** JSON, or a file. */
export type Answer = object | Content;

export class Content {
  constructor(
    readonly type: string,
    readonly bytes: Buffer,
  ) {}
}

const feedLength = 200;
const pageLength = 48;
const maxArmMinutes = 24 * 60;

/** What the page can see and do, once it has been let in. */
export class Api {
  private readonly history;
  private readonly masterSwitch;
  private readonly audit;
  private feed: { version: string; entries: AuditEntry[] } | undefined;

  /** `onArmed` sees to it that the stop key is heard. */
  constructor(
    private readonly settings: Settings,
    private readonly onArmed: () => Promise<unknown>,
  ) {
    this.history = new Lazy(() => History.open(settings.folders.historyHome));
    this.masterSwitch = new MasterSwitch(settings.folders.state);
    this.audit = new AuditLog(settings.folders.state);
  }

  async answer(method: string, { pathname, searchParams: query }: URL): Promise<Answer> {
    const id = Number(/\d{1,15}/.exec(pathname)?.[0]);
    switch (`${method} ${pathname.replace(/\d{1,15}/, ':id')}`) {
      case 'GET /api/state':
        return {
          switch: this.switchState(),
          feed: this.recentCalls(query.get('feed')),
          history: await this.overview(),
        };
      case 'POST /api/arm':
        this.masterSwitch.arm(wholeNumber(query, 'minutes', maxArmMinutes) * 60_000);
        await this.onArmed();
        return this.switchState();
      case 'POST /api/disarm':
        this.masterSwitch.disarm();
        return this.switchState();
      case 'GET /api/shots':
        return this.page(query);
      case 'GET /api/shots/:id':
        return this.details(id);
      case 'GET /api/shots/:id/picture':
        return new Content('image/png', await (await this.history.get()).png(id));
      case 'GET /api/shots/:id/thumbnail':
        return new Content('image/jpeg', await thumbnail(await (await this.history.get()).png(id), 640));
      case 'DELETE /api/shots/:id':
        return (await this.history.get()).delete(id);
      default:
        throw new GlasshandError('not_found', 'The page has no such address', { hint: 'Reload the page.' });
    }
  }

  async close(): Promise<void> {
    (await this.history.take())?.close();
  }

  private switchState(): object {
    return { ...this.masterSwitch.state(), stopKey: chordText(this.settings.stopKey) };
  }

  /** Without its entries, if the page has this version already. */
  private recentCalls(known: string | null): object {
    const stats = statSync(this.audit.file, { throwIfNoEntry: false });
    const version = `${stats?.size ?? 0}-${stats?.mtimeMs ?? 0}`;
    if (this.feed?.version !== version) this.feed = { version, entries: this.audit.recent(feedLength) };
    return known === version ? { version } : this.feed;
  }

  /** An error from the history is only reported: it must not take the switch away. */
  private async overview(): Promise<object> {
    try {
      const history = await this.history.get();
      return {
        count: history.count(),
        bytes: history.bytes(),
        newest: history.recent(1)[0]?.id,
        pendingOcr: history.pendingOcr(),
        desktops: history.latestOfDesktops('bg-', 8),
      };
    } catch (thrown) {
      return { error: GlasshandError.from(thrown) };
    }
  }

  private async page(query: URLSearchParams): Promise<object> {
    const history = await this.history.get();
    const keyword = query.get('keyword')?.slice(0, 1000);
    const before = query.has('before') ? wholeNumber(query, 'before', Number.MAX_SAFE_INTEGER) : undefined;
    const shots = keyword ? history.search(keyword, pageLength + 1, before) : history.recent(pageLength + 1, before);
    return { shots: shots.slice(0, pageLength), more: shots.length > pageLength };
  }

  private async details(id: number): Promise<object> {
    const history = await this.history.get();
    const { place, marks, ...shot } = history.get(id);
    return { ...shot, text: history.ocr(id)?.text };
  }
}

function wholeNumber(query: URLSearchParams, name: string, most: number): number {
  const value = Number(query.get(name));
  if (Number.isInteger(value) && value >= 1 && value <= most) return value;
  throw new GlasshandError('invalid_argument', `${name} is out of range`, {
    hint: `Use a whole number from 1 to ${most}.`,
  });
}
