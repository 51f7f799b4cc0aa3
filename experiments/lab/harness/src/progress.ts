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
  constructor(private readonly plannedS: number) {
    this.bar.start(plannedS, 0, this.payload());
  }

  private payload(): { left: string; step: string } {
    const pace = ((performance.now() - this.began) / 1000 + PRIOR_S) / (this.doneS + PRIOR_S);
    const step = this.step.slice(0, Math.max(20, (process.stderr.columns || 200) - 48));
    return { left: formatDuration((this.plannedS - this.doneS) * pace), step };
  }

  begin(step: string): void {
    this.step = step;
    const payload = this.payload();
    if (process.stderr.isTTY) this.bar.update(this.doneS, payload);
    else console.error(`${Math.floor((100 * this.doneS) / this.plannedS)}%, ${payload.left} left: ${step}`);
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
