/** Closes in on the highest rate that passes: outward in growing strides, and then by halving. */
import { CAPACITY_PRECISION } from '../method.ts';

const LONGEST_STRIDE = 2;
/** Below this, a window of a few seconds holds next to no requests. */
const LOWEST_RATE = 2;

export class RateSearch {
  highestPassed?: number;
  lowestMissed?: number;
  /** Undefined once the search is over. */
  next?: number;

  constructor(
    from: number,
    private readonly upTo: number,
    private stride = LONGEST_STRIDE,
  ) {
    this.next = Math.min(from, upTo);
  }

  /** Takes whether the step at `next` passed. */
  note(passed: boolean): void {
    if (passed) this.highestPassed = this.next;
    else this.lowestMissed = this.next;
    this.next = this.following();
    this.stride = Math.min(LONGEST_STRIDE, this.stride ** 2);
  }

  private following(): number | undefined {
    const { highestPassed: low, lowestMissed: high, stride, upTo } = this;
    if (low && high) return high / low > CAPACITY_PRECISION ? Math.sqrt(low * high) : undefined;
    if (low) return low < upTo ? Math.min(upTo, low * stride) : undefined;
    return high! > LOWEST_RATE ? Math.max(LOWEST_RATE, high! / stride) : undefined;
  }
}
