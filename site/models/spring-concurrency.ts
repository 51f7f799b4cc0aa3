import type { Lane, Mechanism } from '../src/model/system.ts';
import { onePool } from './parts.ts';

const USERS = 400;
const ROUND_TRIP_MS = 170;
const JPA_TRIPS = 4;
const EVENT_LOOPS = 4;

function sleeping(variant: string, title: string, pool: string, size: number, levels = [50, 200, 500]): Lane {
  return {
    variant,
    title: () => title,
    system: (users) => onePool({ users }, pool, size, 1000),
    measuredAt: (users) => (levels.includes(users) ? { load: users } : undefined),
  };
}

export const threads: Mechanism = {
  id: 'threads',
  title: 'A thread pool against an event loop',
  about: 'Each request waits for one second. Move the users past 200, and watch who has to queue.',
  scenario: 'block',
  load: USERS,
  metric: 'throughput_rps',
  knob: { label: 'Users', values: [4, 50, 100, 200, 300, 400, 500, 800], start: USERS },
  forMs: () => 25_000,
  pace: 1000,
  lanes: [
    sleeping('mvc-platform', 'a thread for each wait', 'threads', 200),
    sleeping('mvc-virtual', 'a virtual thread for each wait', 'virtual threads', Infinity),
    sleeping('webflux-r2dbc', 'event loops that block', 'event loops', EVENT_LOOPS, []),
    sleeping('webflux-offloaded', 'event loops that set a timer', 'timers', Infinity),
  ],
};

function querying(variant: string, title: string, trips: number): Lane {
  return {
    variant,
    title: () => title,
    system: (size) => onePool({ users: USERS }, 'connections', size, trips * ROUND_TRIP_MS),
  };
}

export const connections: Mechanism = {
  id: 'connections',
  title: 'A connection pool and round trips',
  about:
    'A request keeps its connection through every round trip of 170 ms. Enlarge the pool, and see whom that cannot help.',
  scenario: 'far-read',
  load: USERS,
  metric: 'throughput_rps',
  knob: { label: 'Pool size', values: [2, 4, 10, 20, 40, 100], start: 10 },
  forMs: () => 170_000,
  pace: 500,
  lanes: [
    querying('mvc-virtual', 'JPA: four round trips', JPA_TRIPS),
    querying('mvc-virtual-jdbc', 'plain JDBC: one round trip', 1),
    {
      variant: 'webflux-jdbc',
      title: () => 'JPA on the event loops',
      system: (size) => ({
        load: { users: USERS },
        pools: [
          { label: 'event loops', size: EVENT_LOOPS },
          { label: 'connections', size },
        ],
        kinds: [
          {
            steps: [
              { pool: 0, ms: 0, keeps: true },
              { pool: 1, ms: JPA_TRIPS * ROUND_TRIP_MS },
            ],
          },
        ],
      }),
    },
    querying('webflux-r2dbc', 'R2DBC: one round trip', 1),
  ],
};
