import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ToolServices } from '../actions/call.js';
import { ElementIds } from '../actions/elements/ids.js';
import { Indexer } from '../actions/reading/indexer.js';
import { StepMemory } from '../actions/remembered/steps.js';
import { RecentTrees } from '../actions/remembered/trees.js';
import { TypedText } from '../actions/trace/typed-text.js';
import { Desktops } from '../background/desktops.js';
import { WindowOrigins } from '../background/window-origins.js';
import type { Folders } from '../base/folders.js';
import { Guardian } from '../base/guardian.js';
import { Lazy } from '../base/lazy.js';
import { RecentMap } from '../base/recent-map.js';
import type { Platform } from '../desktop/desktop.js';
import { ShotEncoder } from '../image/shot-encoder.js';
import { Owner } from '../owner/owner.js';
import { AuditLog } from '../safety/audit.js';
import { mostClients, type Caller } from '../safety/caller.js';

/** What a server keeps for each of its clients. Element ids, shots and desktops are shared. */
interface ClientState {
  forTools: ToolServices;
  windowOrigins: WindowOrigins;
}

/** All that one server keeps between calls. Making it touches nothing: each part starts when first used. */
export class Services {
  readonly platform;
  readonly desktops;
  readonly owner: Owner;
  readonly history;
  readonly ocrWorker = new Lazy(async () => new (await import('../ocr/worker.js')).OcrWorker());
  readonly indexer;
  readonly audit;
  readonly typedText = new TypedText();
  private readonly guardian = new Guardian();
  private readonly shared: Omit<ToolServices, 'lastMarked' | 'steps'>;
  private readonly clients = new RecentMap<string | undefined, ClientState>(mostClients);

  constructor(folders: Folders, loadPlatform: (guardian: Guardian) => Promise<Platform>) {
    this.platform = new Lazy(() => loadPlatform(this.guardian));
    this.desktops = new Desktops(this.platform, this.guardian, folders.data, () => this.owner.desktopsChanged());
    this.owner = new Owner({
      stateFolder: folders.state,
      desktops: this.desktops,
      platform: this.platform,
      guardian: this.guardian,
    });
    this.history = new Lazy(async () => (await import('../history/history.js')).History.open(folders.historyHome));
    this.indexer = new Indexer({
      history: async () => (existsSync(join(folders.historyHome, 'history')) ? this.history.get() : undefined),
      ocrWorker: () => this.ocrWorker.get(),
      onBattery: async () => (await this.platform.get()).onBattery(),
      lockName: `index ${folders.historyHome}`,
    });
    this.shared = {
      history: this.history,
      ocrWorker: this.ocrWorker,
      shotEncoder: new ShotEncoder(),
      elementIds: new ElementIds(folders.state),
      recentTrees: new RecentTrees(),
      typedText: this.typedText,
      owner: { ask: (...request) => this.owner.ask(...request), wait: (...request) => this.owner.wait(...request) },
      backgrounds: {
        start: (size, profile) => this.desktops.start(size, profile),
        stop: (name) => this.desktops.stop(name),
        find: (name) => this.desktops.backgroundName(name),
      },
    };
    this.audit = new AuditLog(folders.state);
  }

  stateOf({ client }: Caller): ClientState {
    const state = this.clients.get(client) ?? {
      forTools: { ...this.shared, lastMarked: new Map(), steps: new StepMemory() },
      windowOrigins: new WindowOrigins(),
    };
    this.clients.set(client, state);
    return state;
  }

  async close(): Promise<void> {
    await this.indexer.close();
    await (await this.ocrWorker.take())?.close();
    await this.desktops.close();
    await this.owner.close();
    await this.guardian.close();
    (await this.history.take())?.close();
  }
}
