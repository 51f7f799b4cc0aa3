/** Whether a server kept up with an open loop, and if not, whether it or the pool of connections was the limit. */
import { sum } from 'simple-statistics';
import { MAX_QUEUE_GROWTH } from '../method.ts';
import type { Turn } from './generator.ts';
import { type Part, type Result, meanS } from './source.ts';
import type { Traffic } from './traffic.ts';

const MOST_LOST_SHARE = 0.05;
/** Requests begin to wait for a connection before all are in use. */
const FULL_POOL_SHARE = 0.9;

/** How a window changed the number of pending requests. */
interface Queue {
  offered: number;
  growth: number;
  /** False where a stall, a slow reply or luck could explain the growth. */
  isTrend: boolean;
  /** Requests that were never answered. */
  lost?: number;
}

/** The one rule, for every source of load and every way of measuring. */
export function fellBehind({ offered, growth, isTrend, lost = 0 }: Queue): boolean {
  return lost > MOST_LOST_SHARE * offered || (growth > MAX_QUEUE_GROWTH * offered && isTrend);
}

/** Kendall's test. A stall or a heavy tail raises the latency of some stretches, and a growing queue that of each. */
function risesSteadily(stretches: Part[]): boolean {
  const means = stretches.filter(({ ok }) => ok > 0).map(meanS);
  const signs = means.flatMap((mean, index) => means.slice(index + 1).map((next) => Math.sign(next - mean)));
  const count = means.length;
  const deviation = Math.sqrt((count * (count - 1) * (2 * count + 5)) / 18);
  return sum(signs) === signs.length || sum(signs) > Math.max(0.6 * signs.length, 2.4 * deviation);
}

/** Of a window that opened and closed under load. */
export function queueUnderLoad({ offered, unfinished, carried_in, stretches }: Result): Queue {
  const growth = unfinished - carried_in;
  // The requests in flight at the two ends differ by chance, as two Poisson counts do, and by one from timing alone.
  const byChance = 3 * Math.sqrt(unfinished + carried_in);
  const rises = growth > 1 && risesSteadily(stretches);
  return { offered, growth, isTrend: growth > byChance || rises };
}

/** Of a window that began with an idle server, sent `rate` for `scheduleS`, and waited for the last replies. */
export function queueFromIdle(result: Result, rate: number, scheduleS: number, last: Turn): Queue {
  const { offered, timeouts, stretches } = result;
  const { atStop, atEnd } = last;
  const fastestS = atEnd.fastest_ms / 1000;
  const lastWaitS = atEnd.active_s - atStop.active_s;
  const overrunS = atEnd.sending_s + lastWaitS - fastestS - scheduleS;
  // A server that answers out of order shows no steady rise. Over half its requests are then pending when sending
  // stops, and drain at under 60% of the offered rate.
  const pending = { ok: atEnd.late.ok - atStop.late.ok, sum_ms: atEnd.late.sum_ms - atStop.late.sum_ms };
  const drainsSlowly =
    pending.ok - rate * fastestS > offered / 2 && pending.ok / (2 * meanS(pending)) < 0.6 * rate;
  return {
    offered,
    growth: rate * overrunS,
    isTrend: drainsSlowly || risesSteadily(stretches),
    lost: atEnd.abandoned + timeouts,
  };
}

/** By Little's law: the rate fills the pool even at an idle server's latency, and this server kept the pool working. */
export function poolIsTheLimit(traffic: Traffic, result: Result, idleLatencyS: number): boolean {
  const { protocol, connections, load } = traffic;
  if (protocol !== 'http1' || load.model !== 'rate' || result.offered <= connections) return false;
  const servedRps = result.ok / result.duration_s;
  return (
    load.rate * idleLatencyS > FULL_POOL_SHARE * connections && servedRps * idleLatencyS > connections / 2
  );
}
