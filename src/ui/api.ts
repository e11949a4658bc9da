import { GlasshandError } from '../base/errors.js';
import { chordText } from '../desktop/keys.js';
import { thumbnail } from '../image/codec.js';
import { Servers } from '../owner/servers.js';
import { MasterSwitch } from '../safety/master-switch.js';
import type { Settings } from '../settings/settings.js';
import { ActivityLog } from './activity.js';
import { Preferences } from './preferences.js';
import { Shots } from './shots.js';
import type { Answer, Overview, Switch } from './wire.js';

/** JSON, or a file. */
export type Body = object | Content;

export class Content {
  constructor(
    readonly type: string,
    readonly bytes: Buffer,
  ) {}
}

const maxArmMinutes = 24 * 60;
const maxActivityRows = 100_000;

/** What the page can see and do, once it has been let in. */
export class Api {
  readonly servers;
  readonly preferences;
  private readonly shots;
  private readonly masterSwitch;
  private readonly activity;

  /** `onArmed` sees to it that the stop key is heard. */
  constructor(
    private readonly settings: Settings,
    private readonly onArmed: () => Promise<unknown>,
  ) {
    const { state } = settings.folders;
    this.servers = new Servers(state);
    this.preferences = new Preferences(state);
    this.shots = new Shots(settings);
    this.masterSwitch = new MasterSwitch(state);
    this.activity = new ActivityLog(state);
  }

  async answer(method: string, { pathname, searchParams: query }: URL): Promise<Body> {
    const id = Number(/\d{1,15}/.exec(pathname)?.[0]);
    switch (`${method} ${pathname.replace(/\d{1,15}/, ':id')}`) {
      case 'GET /api/overview':
        return this.overview();
      case 'GET /api/state':
        return this.state(query.get('feed'));
      case 'POST /api/arm':
        this.masterSwitch.arm(wholeNumber(query, 'minutes', maxArmMinutes) * 60_000);
        await this.onArmed();
        return this.switchState();
      case 'POST /api/disarm':
        this.masterSwitch.disarm();
        return this.switchState();
      case 'POST /api/preferences':
        this.preferences.set(query);
        return {};

      case 'GET /api/activity':
        return this.activity.recent(wholeNumber(query, 'count', maxActivityRows), query.has('refused'));
      case 'GET /api/activity/picture':
        return this.tracePicture(query.get('name') ?? '');

      case 'GET /api/desktops':
        return this.servers.list();
      case 'POST /api/hand-back':
        await this.servers.handBack(query.get('desktop') ?? '', answerIn(query));
        return {};
      case 'POST /api/answer':
        await this.servers.answer(query.get('request') ?? '', answerIn(query));
        return {};

      case 'GET /api/shots': {
        const before = query.has('before') ? wholeNumber(query, 'before', Number.MAX_SAFE_INTEGER) : undefined;
        return this.shots.page(query.get('keyword')?.slice(0, 1000), before);
      }
      case 'GET /api/shots/:id':
        return this.shots.facts(id);
      case 'GET /api/shots/:id/picture':
        return new Content('image/png', await this.shots.png(id));
      case 'GET /api/shots/:id/thumbnail':
        return new Content('image/jpeg', await thumbnail(await this.shots.png(id), 640));
      case 'GET /api/shots/:id/original':
        return this.shots.original(id);
      case 'DELETE /api/shots/:id':
        return this.shots.delete(id, query.get('original') === 'true');
      default:
        throw new GlasshandError('not_found', 'The page has no such address', { hint: 'Reload the page.' });
    }
  }

  close(): Promise<void> {
    return this.shots.close();
  }

  private switchState(): Switch {
    return { ...this.masterSwitch.state(), stopKey: chordText(this.settings.stopKey) };
  }

  private async overview(): Promise<Overview> {
    const history = await this.shots.totals();
    return { switch: this.switchState(), activity: this.activity.version, history };
  }

  /** For scripts: the overview with the log's raw entries, unless `known` is their version, and each desktop's last shot. */
  private async state(known: string | null): Promise<object> {
    const { activity: version, history, ...rest } = await this.overview();
    const desktops = 'error' in history ? undefined : (await this.shots.history.get()).latestOfDesktops('bg-', 8);
    const entries = known === version ? undefined : this.activity.calls.recent(200);
    return { ...rest, feed: { version, entries }, history: { ...history, desktops } };
  }

  private tracePicture(name: string): Content {
    const jpeg = this.activity.calls.pictures.read(name);
    if (jpeg) return new Content('image/jpeg', jpeg);
    throw new GlasshandError('not_found', 'That picture is no longer kept', { hint: 'Only the newest are.' });
  }
}

function wholeNumber(query: URLSearchParams, name: string, most: number): number {
  const value = Number(query.get(name));
  if (Number.isInteger(value) && value >= 1 && value <= most) return value;
  throw new GlasshandError('invalid_argument', `${name} is out of range`, {
    hint: `Use a whole number from 1 to ${most}.`,
  });
}

function answerIn(query: URLSearchParams): Answer {
  const answer = query.get('answer');
  if (answer === 'done' || answer === 'declined') return answer;
  throw new GlasshandError('invalid_argument', 'There is no such answer', { hint: 'Use done or declined.' });
}
