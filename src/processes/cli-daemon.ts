import { serveDaemon } from '../cli/daemon.js';

serveDaemon();
