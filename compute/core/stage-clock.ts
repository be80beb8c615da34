/** Where a stage's time went, in milliseconds. */
export interface StageProfile {
  cpuMs: number;
  /** Waiting for the device to finish. */
  deviceMs: number;
  uploadMs: number;
  readbackMs: number;
}

type Transfer = Exclude<keyof StageProfile, 'cpuMs'>;

/** Adds up wall time under named stages, which may alternate many times. */
export class StageClock {
  readonly milliseconds: Record<string, number> = {};
  private readonly charges: Record<string, Partial<Record<Transfer, number>>> = {};
  private readonly open: string[] = [];

  async time<T>(stage: string, work: () => T | Promise<T>): Promise<T> {
    const start = performance.now();
    this.open.push(stage);
    try {
      return await work();
    } finally {
      this.open.splice(this.open.lastIndexOf(stage), 1);
      this.milliseconds[stage] = (this.milliseconds[stage] ?? 0) + performance.now() - start;
    }
  }

  /** Books the time since `start` to the device, in every stage that is under way. */
  charge(part: Transfer, start: number): void {
    const spent = performance.now() - start;
    for (const stage of new Set(this.open))
      this.charges[stage] = { ...this.charges[stage], [part]: (this.charges[stage]?.[part] ?? 0) + spent };
  }

  profileOf(stage: string): StageProfile {
    const { deviceMs = 0, uploadMs = 0, readbackMs = 0 } = this.charges[stage] ?? {};
    return {
      cpuMs: Math.max(0, this.milliseconds[stage] - deviceMs - uploadMs - readbackMs),
      deviceMs,
      uploadMs,
      readbackMs,
    };
  }
}
