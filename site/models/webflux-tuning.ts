import type { Mechanism } from '../src/model/system.ts';
import { onePool } from './parts.ts';

const USERS = 750;

export const blockedLoop: Mechanism = {
  id: 'blocked-loop',
  title: 'One blocking call on an event loop',
  about:
    'Every request makes one call that blocks. It takes one of 4 event loops, or one of the 20 threads of boundedElastic, and their number sets the limit. Make the call longer.',
  scenario: 'ad-lookup',
  load: USERS,
  metric: 'throughput_rps',
  knob: { label: 'The call takes', unit: 'ms', values: [1, 2, 5, 10, 20, 50], start: 5 },
  forMs: (ms) => 500 * ms,
  pace: 10,
  lanes: [
    { variant: 'meltdown', system: (ms) => onePool({ users: USERS }, 'event loops', 4, ms) },
    { variant: 'meltdown-isolated', system: (ms) => onePool({ users: USERS }, 'own threads', 20, ms) },
  ],
};
