/** Where a turn of traffic may end, and what a window of such turns counts. A pause is free time for a server. */
import type { LoadModel } from '#analysis';
import type { Clock } from '../clock.ts';
import { fellBehind, poolIsTheLimit, queueFromIdle } from '../load/fell-behind.ts';
import type { Generator, Totals, Turn } from '../load/generator.ts';
import { type Result, meanS } from '../load/source.ts';
import type { Traffic } from '../load/traffic.ts';
import type { Observation } from './observe.ts';

/** A stall or a slow reply is seen this soon at the latest, and can still lengthen its own turn. */
const LONGEST_SLEEP_S = 1;
const LEAST_PATIENCE_S = 0.5;
/** Of the window's length: a latency below this moves no count that matters. */
const SLIGHT = 0.02;

interface TurnRules {
  /** The sending time of all turns together. */
  windowS: number;
  /** The longest wait for last replies. */
  drainS: number;
  /** Asked again as the turn goes on. Infinity makes it the rest of the window. */
  lengthS(soFar: Totals): number;
}

/** A turn so long that a server's slow replies and stalls are short beside it, and its edges hardly count. */
export function soundTurnS({ ok, latency_sum_ms, fastest_ms, slowest_ms }: Totals, model: LoadModel): number {
  const meanMs = latency_sum_ms / (ok || 1);
  // An open loop is indifferent to a fixed delay, but a stall enters its mean latency squared.
  const ms =
    model === 'users' ? [20 * meanMs, 10 * slowest_ms] : [5 * meanMs, 20 * (slowest_ms - fastest_ms)];
  return Math.max(...ms) / 1000;
}

export async function takeTurn(clock: Clock, generator: Generator, rules: TurnRules): Promise<Turn> {
  const { windowS, drainS } = rules;
  let totals = await generator.totals();
  const fromS = totals.sending_s;
  const sendUntil = async (endS: () => number): Promise<void> => {
    for (let leftS; (leftS = endS() - totals.sending_s) > 0; totals = await generator.totals())
      await clock.sleep(Math.min(leftS, LONGEST_SLEEP_S));
  };

  await generator.start();
  await sendUntil(() => {
    const lengthS = rules.lengthS(totals);
    // Less than half a turn is not left over for a turn of its own.
    return fromS + 1.5 * lengthS > windowS ? windowS : fromS + lengthS;
  });
  let neverCaughtUp = false;
  if (generator.model === 'rate' && totals.sending_s < windowS) {
    const patienceS = Math.max(LEAST_PATIENCE_S, totals.sending_s - fromS);
    neverCaughtUp = !(await generator.lull(Math.min(patienceS, windowS - totals.sending_s)));
    totals = await generator.totals();
    if (neverCaughtUp) await sendUntil(() => windowS);
  }
  return { atStop: totals, atEnd: await generator.pause(drainS), neverCaughtUp };
}

function counting(result: Result, ok: number, durationS: number): Result {
  const bytes = result.ok === 0 ? result.bytes : (result.bytes * ok) / result.ok;
  return { ...result, ok, unfinished: result.offered - ok - result.failed, duration_s: durationS, bytes };
}

/** Over the time that a user spent, on average. */
function closedLoop(result: Result, users: number, { atStop, atEnd }: Turn): Result {
  const spentS = ({ sending_s, late }: Totals): number => sending_s + late.sum_ms / 1000 / users;
  // Some users' time is unknown.
  if (atEnd.abandoned > 0 && atStop.ok > 0) return counting(result, atStop.ok, spentS(atStop));
  const { first, ok, latency_sum_ms } = atEnd;
  const later = { ok: ok - first.ok, sum_ms: latency_sum_ms - first.sum_ms };
  if (later.ok === 0) return result;
  // A turn's first requests meet a queue that is still filling. They are charged as the later ones were.
  const headStartS = Math.max(0, first.ok * meanS(later) - first.sum_ms / 1000);
  return counting(result, ok, spentS(atEnd) + headStartS / users);
}

/**
 * Which replies a window of turns counts, and over what time. Counting at the close would lose the slow replies, and
 * counting to the last reply would charge everyone for one straggler. `last` is its last turn, or its only one.
 */
export function countWindow(
  result: Result,
  traffic: Traffic,
  windowS: number,
  last: Turn,
): Pick<Observation<Result>, 'result' | 'limitedBy'> {
  const { load } = traffic;
  if (load.model === 'burst') return { result };
  if (load.model === 'users') return { result: closedLoop(result, load.users, last) };

  const { atStop, atEnd } = last;
  // Each evenly spaced request stands for the gap that follows it, even where the window cuts that short.
  const scheduleS = (load.arrivals === 'even' && result.offered / load.rate) || windowS;
  const pool = poolIsTheLimit(traffic, result, meanS(atEnd.unloaded)) ? 'pool' : undefined;
  if (!fellBehind(queueFromIdle(result, load.rate, scheduleS, last)))
    return { result: counting(result, result.ok, scheduleS), limitedBy: pool };
  // A server may do better once no more load arrives, so the wait counts only where replies are too slow without it.
  const byTheClose = atEnd.fastest_ms / 1000 < SLIGHT * windowS || result.ok === 0;
  return {
    result: byTheClose
      ? counting(result, atStop.ok, atStop.sending_s)
      : counting(result, result.ok, Math.max(scheduleS, result.duration_s)),
    limitedBy: pool ?? 'server',
  };
}
