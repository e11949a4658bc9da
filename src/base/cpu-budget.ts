/** Holds a process to a share of one core, by telling it how long to rest. */
export class CpuBudget {
  private spentMs = 0;
  /** When all that was spent has been made up for. */
  private evenAt = 0;

  constructor(private readonly share: number) {}

  /** Idle time is not saved up, so no burst follows it. The defaults count from the start of the process. */
  restMs(now = performance.now(), spentMs = cpuMs()): number {
    this.evenAt = Math.max(now, this.evenAt + (spentMs - this.spentMs) / this.share);
    this.spentMs = spentMs;
    return this.evenAt - now;
  }
}

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}
