/**
 * Closes in on the highest rate that passes: outward in growing strides, and then by halving. One miss can be chance,
 * such as a cold start or a pause, so the miss that would end the search is tried once more.
 */
import { CAPACITY_PRECISION } from '../method.ts';

const LONGEST_STRIDE = 2;
/** Below this, a window of a few seconds holds next to no requests. */
const LOWEST_RATE = 2;

export class RateSearch {
  highestPassed?: number;
  /** Undefined once the search is over. */
  next?: number;
  /** The rates above `highestPassed` that missed, from the lowest. */
  private missed: number[] = [];

  constructor(
    from: number,
    private readonly upTo: number,
    private stride = LONGEST_STRIDE,
  ) {
    this.next = Math.min(from, upTo);
  }

  /** Takes whether the step at `next` passed. */
  note(passed: boolean): void {
    const rate = this.next!;
    if (passed) this.highestPassed = rate;
    this.missed = passed ? this.missed.filter((each) => each > rate) : [rate, ...this.missed];
    const [lowest, again] = this.missed;
    this.next = this.following() ?? (lowest === again ? undefined : lowest);
    this.stride = Math.min(LONGEST_STRIDE, this.stride ** 2);
  }

  private following(): number | undefined {
    const {
      highestPassed: low,
      missed: [high],
      stride,
      upTo,
    } = this;
    if (low && high) return high / low > CAPACITY_PRECISION ? Math.sqrt(low * high) : undefined;
    if (low) return low < upTo ? Math.min(upTo, low * stride) : undefined;
    return high! > LOWEST_RATE ? Math.max(LOWEST_RATE, high! / stride) : undefined;
  }
}
