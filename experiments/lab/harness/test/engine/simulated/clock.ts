/** Time that jumps from one event to the next, as soon as the engine has nothing left to do but wait. */
import { setImmediate as engineIsWaiting } from 'node:timers/promises';
import TinyQueue from 'tinyqueue';
import type { Clock } from '../../../src/clock.ts';

export class SimulatedClock implements Clock {
  private now = 0;
  private count = 0;
  private woke = false;
  private readonly events = new TinyQueue<{ atS: number; order: number; act: () => void }>(
    [],
    (a, b) => a.atS - b.atS || a.order - b.order,
  );

  nowS = () => this.now;

  after(seconds: number, act: () => void) {
    this.events.push({ atS: this.now + Math.max(0, seconds), order: this.count++, act });
  }

  /** An event has given the engine something to do. */
  wake() {
    this.woke = true;
  }

  sleep(seconds: number) {
    const rounded = Math.max(1, Math.ceil(1000 * seconds)) / 1000;
    return new Promise<void>((resolve) => this.after(rounded, () => resolve(this.wake())));
  }

  async run<T>(work: Promise<T>): Promise<T> {
    let isDone = false;
    work.catch(() => undefined).then(() => (isDone = true));
    for (await engineIsWaiting(); !isDone; await engineIsWaiting()) {
      for (this.woke = false; !this.woke;) {
        const event = this.events.pop();
        if (!event) throw new Error('The engine waits for something that will never happen.');
        this.now = event.atS;
        event.act();
      }
    }
    return work;
  }
}
