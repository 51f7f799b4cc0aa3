/** Where a run's time goes. */
import type { Phase, Phases } from '#analysis';
import type { Clock } from '../clock.ts';

export class Stopwatch {
  private phase: Phase = 'other';
  private sinceS: number;
  private held = false;

  /** Adds to `seconds`, which a resumed run has from its earlier parts. */
  constructor(
    private readonly clock: Clock,
    private readonly seconds: Phases,
  ) {
    this.sinceS = clock.nowS();
  }

  enter(phase: Phase): void {
    if (this.held) return;
    const nowS = this.clock.nowS();
    this.seconds[this.phase] = Number(((this.seconds[this.phase] ?? 0) + nowS - this.sinceS).toFixed(3));
    [this.phase, this.sinceS] = [phase, nowS];
  }

  /** All of `work` counts as `phase`, whatever it enters. */
  async during(phase: Phase, work: () => Promise<void>): Promise<void> {
    this.enter(phase);
    this.held = true;
    await work().finally(() => (this.held = false));
  }
}
