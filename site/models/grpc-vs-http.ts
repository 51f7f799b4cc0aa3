import type { Kind, Mechanism, System } from '../src/model/system.ts';

const RATE = 250;
const SLOW: Kind = { steps: [{ pool: 0, ms: 20 }], isOdd: true };
const QUICK: Kind = { steps: [{ pool: 0, ms: 0.5 }] };

function calls(label: string, size: number): System {
  return { load: { rate: RATE }, pools: [{ label, size }], kinds: [SLOW, ...Array<Kind>(9).fill(QUICK)] };
}

export const streams: Mechanism = {
  id: 'streams',
  title: 'HTTP/1.1 connections against HTTP/2 streams',
  about:
    'Of 250 calls a second, every tenth takes 20 ms. We assume half a millisecond for the rest. An HTTP/1.1 connection carries one call at a time. Give the client more connections.',
  scenario: 'one-slow-call',
  load: RATE,
  // The median would lie in the gap between the calls that queue and those that do not.
  metric: 'mean_ms',
  isLatency: true,
  knob: { label: 'HTTP/1.1 connections', values: [1, 2, 4, 10, 500], start: 1 },
  colours: ['quick calls', 'slow ones'],
  forMs: () => 5000,
  pace: 10,
  lanes: [
    {
      variant: 'netty-one-connection',
      title: () => 'HTTP/1.1',
      system: (size) => calls('connections', size),
      measuredAt: (size) => (size === 500 ? { variant: 'netty-http1' } : undefined),
    },
    {
      variant: 'netty-h2c',
      title: () => 'HTTP/2 on one connection',
      system: () => calls('streams', Infinity),
      measuredAt: () => ({}),
    },
  ],
};
