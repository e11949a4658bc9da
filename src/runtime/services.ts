import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ToolServices } from '../actions/call.js';
import { ElementIds } from '../actions/elements/ids.js';
import { Indexer } from '../actions/reading/indexer.js';
import { Desktops } from '../background/desktops.js';
import { WindowOrigins } from '../background/window-origins.js';
import type { Folders } from '../base/folders.js';
import { Guardian } from '../base/guardian.js';
import { Lazy } from '../base/lazy.js';
import type { Platform } from '../desktop/desktop.js';
import { ShotEncoder } from '../image/shot-encoder.js';
import { AuditLog } from '../safety/audit.js';

/** All that one server keeps between calls. Making it touches nothing: each part starts when first used. */
export class Services {
  readonly platform;
  readonly desktops;
  readonly history;
  readonly reader = new Lazy(async () => new (await import('../ocr/reader.js')).Reader());
  readonly indexer;
  readonly forTools: ToolServices;
  readonly windowOrigins = new WindowOrigins();
  readonly audit;
  private readonly guardian = new Guardian();

  constructor(folders: Folders, loadPlatform: (guardian: Guardian) => Promise<Platform>) {
    this.platform = new Lazy(() => loadPlatform(this.guardian));
    this.desktops = new Desktops(this.platform);
    this.history = new Lazy(async () => (await import('../history/history.js')).History.open(folders.data));
    this.indexer = new Indexer({
      history: async () => (existsSync(join(folders.data, 'history')) ? this.history.get() : undefined),
      reader: () => this.reader.get(),
      lockName: `index ${folders.data}`,
    });
    this.forTools = {
      history: this.history,
      reader: this.reader,
      shotEncoder: new ShotEncoder(),
      elementIds: new ElementIds(folders.state),
      lastMarked: new Map(),
      backgrounds: {
        start: (size) => this.desktops.start(size),
        stop: (name) => this.desktops.stop(name),
        find: (name) => this.desktops.backgroundName(name),
      },
    };
    this.audit = new AuditLog(folders.state);
  }

  async close(): Promise<void> {
    await this.indexer.close();
    await (await this.reader.take())?.close();
    await this.desktops.close();
    await this.guardian.close();
    (await this.history.take())?.close();
  }
}
