import { GlasshandError } from '../../../base/errors.js';
import { sleep } from '../../../base/wait.js';
import { intersection, type Point, type Rect } from '../../../desktop/geometry.js';
import type { Pixels, Screen, Screens, Watch } from '../../../desktop/screens.js';
import type { Display } from '../backend.js';
import { compose, cutOut } from '../frames.js';
import type { Consent } from './consent.js';
import { PipeWire } from './pipewire.js';
import type { PortalSession } from './session.js';
import type { Shell } from './shell.js';
import { Video } from './video.js';

const worksWithoutPictures = 'Windows, elements, clicks and typing work without pictures.';

export class PortalScreens implements Screens {
  private link: { session: PortalSession; pipewire: PipeWire; videos: Map<number, Video> } | undefined;

  constructor(
    private readonly display: Display,
    private readonly consent: Consent,
    private readonly shell: Shell,
    private readonly pipewireSocket: string,
  ) {}

  list(): Promise<Screen[]> {
    return this.display.outputs.screens();
  }

  cursor(): Promise<Point> {
    return this.shell.cursor();
  }

  async capture(rect: Rect): Promise<Pixels> {
    const session = await this.consent.get();
    const screens = await this.list();
    return compose(rect, screens, async (screen, part) => {
      const taken = await this.shell.screenshot?.(screen, part);
      if (taken) return taken;
      const { video, shows } = this.videoOf(session, screen, screens);
      if (video.wake()) await this.drawn();
      return video.withFrame((frame) => cutOut(frame, shows, part), session.ended);
    });
  }

  /** A frame does not say which part of it is new. */
  async watch(area: Rect): Promise<Watch<Rect>> {
    const session = await this.consent.get();
    const screens = await this.list();
    if (this.shell.cannotStream) return { take: async () => [area], close: () => undefined };
    const videos = screens
      .filter(({ rect }) => intersection(rect, area))
      .map((screen) => this.videoOf(session, screen, screens).video);
    const count = (): number => videos.reduce((sum, { frames }) => sum + frames, 0);
    let seen = count();
    return {
      async take() {
        const running = videos.map((video) => video.wake());
        const before = seen;
        seen = count();
        return seen !== before || running.includes(false) ? [area] : [];
      },
      close: () => undefined,
    };
  }

  close(): void {
    for (const video of this.link?.videos.values() ?? []) video.close();
    this.link?.pipewire.close();
    this.link = undefined;
  }

  /** Lets what programs have drawn so far reach the stream. If nothing is new no frame comes, so there is none to wait for. */
  private async drawn(): Promise<void> {
    const { wire } = this.display;
    await wire.sync();
    await sleep(25);
    // A compositor that is slow to paint answers only afterwards.
    await wire.sync();
    await sleep(3);
  }

  private videoOf(session: PortalSession, screen: Screen, screens: Screen[]): { video: Video; shows: Rect } {
    session.ended.throwIfAborted();
    const { cannotStream } = this.shell;
    if (cannotStream) throw new GlasshandError('unsupported', cannotStream, { hint: worksWithoutPictures });
    const stream = session.streamOf(screen, screens);
    if (!stream) throw this.consent.insufficient(`Screen ${screen.name} is not among those that the user shared`);
    if (this.link?.session !== session || this.link.videos.get(stream.node)?.failure) this.close();
    const { pipewire, videos } = (this.link ??= {
      session,
      pipewire: new PipeWire(this.pipewireSocket),
      videos: new Map<number, Video>(),
    });
    if (!videos.has(stream.node)) videos.set(stream.node, new Video(pipewire, stream.node));
    return { video: videos.get(stream.node)!, shows: stream.rect };
  }
}
