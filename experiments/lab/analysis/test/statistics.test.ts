import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { geometricInterval } from '../src/index.ts';
import { meanInterval, welchRatio } from '../src/judge/statistics.ts';

const SEEDED = { seed: 20260101, numRuns: 300 };
const positive = fc.integer({ min: 1, max: 1e7 }).map((value) => value / 1000);
const samples = fc.array(positive, { minLength: 3, maxLength: 12 });
const near = (value: number, digits = 3): unknown => expect.closeTo(value, digits);

describe('intervals', () => {
  it('gives the textbook interval of a mean', () => {
    // 3 ± 2.7764 × 1.5811 / √5
    expect(meanInterval([1, 2, 3, 4, 5])).toEqual({ value: 3, low: near(1.0368), high: near(4.9632) });
  });

  it('works on logs for ratios', () => {
    // exp(0.40398 ± 4.3027 × 0.066778 / √3)
    expect(geometricInterval([1.4, 1.5, 1.6])).toEqual({
      value: near(1.4978),
      low: near(1.2688),
      high: near(1.768),
    });
  });

  it('has none for one sample, and a point for equal ones', () => {
    expect(meanInterval([7])).toEqual({ value: 7 });
    expect(geometricInterval([7])).toEqual({ value: 7 });
    expect(geometricInterval([1.05, 1.05, 1.05])).toEqual({ value: 1.05, low: 1.05, high: 1.05 });
  });

  it("uses Welch's degrees of freedom for unpaired groups", () => {
    // Logs differ by 3, each group has variance 1: 3 ± t(4) × √(2/3) = 3 ± 2.2670
    const { low = 0, high = 0 } = welchRatio([1, 2, 3].map(Math.exp), [4, 5, 6].map(Math.exp), 0.05);
    expect([Math.log(low), Math.log(high)]).toEqual([near(0.733), near(5.267)]);
  });

  it('turns over when the ratios are turned over', () => {
    fc.assert(
      fc.property(samples, (ratios) => {
        const forward = geometricInterval(ratios);
        const backward = geometricInterval(ratios.map((ratio) => 1 / ratio));
        expect(forward.low! * backward.high!).toBeCloseTo(1, 6);
        expect(forward.value * backward.value).toBeCloseTo(1, 6);
      }),
      SEEDED,
    );
  });

  it('holds its value, follows a change of unit and ignores order', () => {
    fc.assert(
      fc.property(samples, positive, (ratios, scale) => {
        const { value, low, high } = geometricInterval(ratios);
        expect(low! <= value && value <= high!).toBe(true);
        const scaled = geometricInterval(ratios.map((ratio) => ratio * scale).reverse());
        expect(scaled.high! / high! / scale).toBeCloseTo(1, 6);
      }),
      SEEDED,
    );
  });
});
