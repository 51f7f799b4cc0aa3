import type { Mechanism, System } from '../src/model/system.ts';
import { upTo } from './parts.ts';

const RATE = 10_000;

function pipeline(size: number, isOrdered: boolean): System {
  return {
    load: { rate: RATE },
    pools: [
      { label: 'window', size, isOrdered },
      { label: 'final threads', size: 64 },
    ],
    kinds: [
      {
        steps: [
          { pool: 0, ms: upTo(4) },
          { pool: 1, ms: upTo(9) },
        ],
      },
    ],
  };
}

export const orderedWindow: Mechanism = {
  id: 'window',
  title: 'A pipeline’s stages and its ordered window',
  about:
    'Items come at 10,000 a second, take 0 to 4 ms in a window, and 0 to 9 ms on a final thread. In order, a finished item keeps its place until all before it are done. Widen the window.',
  scenario: 'as-run',
  load: RATE,
  metric: 'throughput_rps',
  knob: { label: 'Window', values: [8, 16, 24, 32, 48, 64, 128], start: 32 },
  forMs: () => 1000,
  pace: 2,
  lanes: [
    {
      variant: 'merged-ordered',
      title: () => 'in order, with flatMapSequential',
      system: (size) => pipeline(size, true),
      measuredAt: (size) => (size === 128 ? { variant: 'merged-ordered-128' } : undefined),
    },
    {
      variant: 'merged-flatmap',
      title: () => 'in any order, with flatMap',
      system: (size) => pipeline(size, false),
    },
  ],
};
