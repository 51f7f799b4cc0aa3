/** The check of the delay relay, which sits on the generator's CPU as it does in a study. */
import { Relay, relayedBetween, roundTripValues } from '../deploy/relay.ts';
import type { LoadLevel } from '../study/cell.ts';
import { type Bench, type Findings, NATIVE, type Reading, drive, figure, get, withServer } from './bench.ts';

const FAR_MS = 170;
const NEAR_MS = 0.3;
const FAR_USERS = 1000;
/** It keeps as many requests in the relay. */
const FAR_RATE = Math.round((1000 * FAR_USERS) / FAR_MS);
const NEAR_USERS = 4;

export function relay(bench: Bench): Promise<Findings> {
  const windowS = bench.smoke ? 0.5 : 10;
  return withServer(bench, NATIVE, async (upstream) => {
    const line = await Relay.launch(bench.lab, upstream);
    const settings = { ...get('/ok'), client: { connections: 2 * FAR_USERS } };
    const through = async (roundTripMs: number, load: LoadLevel): Promise<Reading['values']> => {
      await line.delay(roundTripMs);
      const before = await line.totals();
      const { values } = await drive(bench, { address: line.address, settings }, load, {
        windowS,
        settleS: 1,
      });
      return { ...values, ...roundTripValues(relayedBetween(before, await line.totals()), values.ok!) };
    };
    try {
      const near = await through(NEAR_MS, ['users', NEAR_USERS]);
      const far = await through(FAR_MS, ['rate', FAR_RATE]);
      // Users whom any pause has bunched stay in step, and queue behind each other in the generator and the server.
      // That is no delay of the relay's, so this figure has no target.
      const bunched = await through(FAR_MS, ['users', FAR_USERS]);
      const within = { min: 0.98 * FAR_MS, max: 1.02 * FAR_MS };
      return {
        title: 'The delay relay',
        method: `A minimal server behind the relay, for ${windowS} s at each distance: at ${FAR_MS} ms, evenly spaced requests that keep ${FAR_USERS.toLocaleString('en-US')} in flight, and then as many users in a closed loop. At ${NEAR_MS} ms, ${NEAR_USERS} users. Latency is the generator's, so it includes the server and both hops.`,
        figures: [
          figure('far-mean', `${FAR_MS} ms: mean latency`, far.mean_ms!, 'ms', within),
          figure('far-held', `${FAR_MS} ms: mean time in the relay`, far.round_trip_ms!, 'ms'),
          figure('far-p99', `${FAR_MS} ms: p99 latency`, far.p99_ms!, 'ms'),
          figure('far-rate', `${FAR_MS} ms: throughput`, far.throughput_rps!, 'req/s'),
          figure('closed-mean', `${FAR_MS} ms, closed loop: mean latency`, bunched.mean_ms!, 'ms'),
          figure(
            'closed-held',
            `${FAR_MS} ms, closed loop: mean time in the relay`,
            bunched.round_trip_ms!,
            'ms',
          ),
          figure('near-held', `${NEAR_MS} ms: mean time in the relay`, near.round_trip_ms!, 'ms'),
          figure('near-mean', `${NEAR_MS} ms: mean latency`, near.mean_ms!, 'ms'),
        ],
      };
    } finally {
      await line.process.stop();
    }
  });
}
