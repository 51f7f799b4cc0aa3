import type { Lane, Mechanism } from '../src/model/system.ts';
import { onePool } from './parts.ts';

function waiting(variant: string, pool: string, size: number): Lane {
  return {
    variant,
    system: (users) => onePool({ users }, pool, size, 100),
    measuredAt: (users) => ([2, 4].includes(users) ? { load: users } : undefined),
  };
}

export const workers: Mechanism = {
  id: 'workers',
  title: 'A worker that blocks, and one that awaits',
  about:
    'Each request waits for 100 ms. actix-web starts one worker for each CPU, which makes two here. Add clients.',
  scenario: 'shared-workers',
  load: 8,
  metric: 'mean_ms',
  isLatency: true,
  knob: { label: 'Clients', values: [1, 2, 4, 8, 16, 50], start: 8 },
  forMs: () => 60_000,
  pace: 250,
  lanes: [waiting('sleep-default-workers', 'workers', 2), waiting('sleep-timer', 'timers', Infinity)],
};
