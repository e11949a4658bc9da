import { serveStopKey } from '../cli/stop-key.js';
import { createServices } from '../cli/wiring.js';

serveStopKey(({ folders }) => createServices(folders));
