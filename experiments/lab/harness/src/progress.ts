/** Progress with time left, on standard error. */
import { SingleBar } from 'cli-progress';

/** Planned seconds are trusted like this much evidence, so that the first steps do not swing the estimate. */
const PRIOR_S = 20;

export function formatDuration(seconds: number): string {
  const whole = Math.max(0, Math.round(seconds));
  return whole < 60 ? `${whole} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

export class Progress {
  private readonly began = performance.now();
  private doneS = 0;
  /** What may come on top of the planned seconds. */
  private spareS = 0;
  private step = 'starting';
  // Redrawn seldom, since the harness shares a CPU with the generator.
  private readonly bar = new SingleBar({
    format: '{bar} {percentage}%, {left} left: {step}',
    barsize: 20,
    fps: 1,
    linewrap: true,
    clearOnComplete: true,
    hideCursor: false,
    gracefulExit: false,
  });

  /** Steps differ in length, so progress counts planned seconds. */
  constructor(private plannedS: number) {
    this.bar.start(plannedS, 0, this.payload());
  }

  private payload(): { left: string; step: string } {
    const pace = ((performance.now() - this.began) / 1000 + PRIOR_S) / (this.doneS + PRIOR_S);
    const step = this.step.slice(0, Math.max(20, (process.stderr.columns || 200) - 64));
    const leftS = Math.max(0, this.plannedS - this.doneS);
    const [least, most] = [leftS, leftS + this.spareS].map((seconds) => formatDuration(seconds * pace));
    return { left: this.spareS > 0 ? `${least} to ${most}` : least!, step };
  }

  begin(step: string): void {
    this.step = step;
    const payload = this.payload();
    if (process.stderr.isTTY) this.bar.update(this.doneS, payload);
    else
      console.error(
        `${Math.min(100, Math.floor((100 * this.doneS) / this.plannedS))}%, ${payload.left} left: ${step}`,
      );
  }

  /** From now on, so many planned seconds are left, at the least and at the most. */
  replan(leastS: number, mostS: number): void {
    [this.plannedS, this.spareS] = [this.doneS + Math.max(1, leastS), mostS - leastS];
    this.bar.setTotal(this.plannedS);
  }

  advance(plannedS: number): void {
    this.doneS += plannedS;
  }

  note(message: string): void {
    this.bar.stop();
    console.error(message);
    this.bar.start(this.plannedS, this.doneS, this.payload());
  }

  end(): void {
    this.bar.stop();
  }
}
