import type { Lane, Mechanism } from '../src/model/system.ts';

/** Of five requests, four wait this long for other services. */
const CALLS_MS = 100;
const MEASURED: Record<number, string> = { 300: 'everyday', 1000: 'busy' };

function lane(variant: string, cpuMs: number): Lane {
  const work = { pool: 0, ms: cpuMs };
  const order = { steps: [work, { pool: 1, ms: CALLS_MS }] };
  return {
    variant,
    measuredAt: (load) => (MEASURED[load] ? { scenario: MEASURED[load], load } : undefined),
    system: (rate) => ({
      load: { rate },
      pools: [
        { label: 'CPU', size: 1 },
        { label: 'calls', size: Infinity },
      ],
      kinds: [order, order, order, order, { steps: [work] }],
    }),
  };
}

export const cpuAndWaiting: Mechanism = {
  id: 'cpu-and-waiting',
  title: 'A stack that needs more CPU is as quick, until its CPU is full',
  about:
    'Each request takes its turn on one CPU, which we set to 0.2 ms for Go and 0.8 ms for Python. Four in five then wait 100 ms for other services. Raise the rate until one falls behind.',
  scenario: 'everyday',
  load: 300,
  metric: 'mean_ms',
  isLatency: true,
  knob: { label: 'Requests a second', values: [300, 600, 1000, 1200, 1400, 2000], start: 300 },
  forMs: () => 4000,
  pace: 100,
  lanes: [lane('go', 0.2), lane('python', 0.8)],
};
