import { describe, expect, test } from 'vitest';
import { intervalAround } from '../../src/campaign/url-ratios.ts';
import { near } from './simulated/lab.ts';

describe('the interval', () => {
  const stretches = (meanMs: (index: number) => number) =>
    Array.from({ length: 40 }, (_, index) => ({ ok: 100, sum_ms: 100 * meanMs(index) }));

  test('is not widened by drift that both shared', () => {
    const { low, high } = intervalAround(
      2,
      stretches((index) => 10 + index),
      stretches((index) => 20 + 2 * index),
    );
    expect([low, high]).toEqual([expect.closeTo(2), expect.closeTo(2)]);
  });

  test('covers the truth about 95 times in 100 under skewed noise', () => {
    let seed = 1;
    const noise = () => -Math.log((seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647);
    const total = (parts: { sum_ms: number }[]) => parts.reduce((sum, part) => sum + part.sum_ms, 0);
    const covered = Array.from({ length: 2000 }, () => {
      const [side, baseline] = [stretches(() => 5 * noise()), stretches(() => 10 * noise())];
      const { low, high } = intervalAround(total(baseline) / total(side), side, baseline);
      return low! < 2 && 2 < high!;
    });
    expect(covered.filter(Boolean).length).toEqual(near(1900, 0.025));
  });
});
