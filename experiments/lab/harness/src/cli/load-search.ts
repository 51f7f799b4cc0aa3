/** `load --find-rate`: the highest rate at which each URL meets the requirements. Several take turns at each step. */
import { shuffle } from 'simple-statistics';
import { formatNumber } from '#analysis';
import type { Lab } from '../deploy/lab.ts';
import { watchNeighbours } from '../measure/neighbours.ts';
import { RateSearch } from '../measure/rate-search.ts';
import { RECOVERY_PATIENCE_S, takeRateStep, untilRecovered } from '../measure/rate-step.ts';
import { type Checked, checkValue, missesOf, queueGrew, withErrorBudget } from '../measure/requirements.ts';
import { columnPrefix } from '../study/settings.ts';
import type { Target } from '../measure/turns.ts';
import { MOST_WINDOWS } from '../method.ts';
import { maskOutput } from '../secrets.ts';
import type { LoadCall } from './load-call.ts';
import { type Judged, type Outcome, judgeTarget, worstOf } from './load-judge.ts';

export interface Step extends Judged {
  rate: number;
  /** In words. Empty where it passed. */
  missed: string[];
}

export interface Found {
  url: string;
  /** They rise by rate. */
  steps: Step[];
  /** The highest step that passed. */
  best?: Step;
  /** The true capacity may be higher. */
  atLeast: boolean;
  /** The requirements on throughput, which the rate found must meet. */
  checked: Checked[];
  /** Why the search could not tell. */
  problem?: string;
  outcome: Outcome;
}

interface Searcher {
  target: Target;
  search: RateSearch;
  steps: Step[];
  problem?: string;
}

async function takeStep(
  lab: Lab,
  call: LoadCall,
  { name, traffic }: Target,
  rate: number,
  seconds: number,
): Promise<Step> {
  const requirements = withErrorBudget(call.requirements.filter(({ figure }) => figure !== 'throughput'));
  const target = { name, traffic: { ...traffic, load: { ...traffic.load, rate } } };
  const stopWatching = await watchNeighbours(lab, [target]);
  const { observation, cutShort } = await takeRateStep(lab, target.traffic, seconds, requirements);
  const { result } = observation;
  // By Little's law, even the fastest replies would need more connections.
  const needed = (rate * (result.latency?.min_ms ?? 0)) / 1000;
  const heldBackBy = traffic.protocol === 'http1' && needed > 0.9 * traffic.connections ? 'pool' : undefined;
  const step = { ...call, level: rate, requirements };
  const judged = await judgeTarget(step, lab, target, { observation, heldBackBy }, await stopWatching());

  const missed = missesOf(judged.checked, cutShort || queueGrew(result));
  const cause = missed.length > 0 && result.first_failure ? ` (${maskOutput(result.first_failure)})` : '';
  lab.note(
    `${name} at ${formatNumber(rate)}/s: ${missed.join('; ') || 'met'}${cause}${cutShort ? '. Backing off' : ''}.`,
  );
  return { ...judged, rate, missed };
}

async function advance(lab: Lab, call: LoadCall, searcher: Searcher): Promise<void> {
  const { target, search, steps } = searcher;
  const rate = Number(search.next!.toPrecision(4));
  for (let attempt = 1; ; attempt++) {
    const step = await takeStep(lab, call, target, rate, call.durationS);
    if (step.missed.length > 0 && !(await untilRecovered(lab, target.traffic)))
      searcher.problem = `after ${formatNumber(rate)}/s the server gave no right reply for ${RECOVERY_PATIENCE_S} s`;
    if (step.row.status !== 'noisy' || attempt === MOST_WINDOWS || searcher.problem) {
      steps.push(step);
      return search.note(step.missed.length === 0 && !step.doubt);
    }
  }
}

function conclusionOf({ requirements }: LoadCall, { target, steps: taken, problem }: Searcher): Found {
  const steps = taken.toSorted((a, b) => a.rate - b.rate);
  const best = steps.findLast(({ missed, doubt }) => missed.length === 0 && !doubt);
  const limit = steps.find(({ missed, doubt }) => missed.length > 0 || doubt);
  const checked = requirements
    .filter(({ figure }) => figure === 'throughput')
    .map((each) => checkValue(each, { value: best && throughputOf(best, each.request), atLeast: false }));
  const doubt = limit?.doubt && `at ${formatNumber(limit.rate)}/s ${limit.doubt}`;
  return {
    ...{ url: target.name, steps, best, checked },
    atLeast: !limit || !!doubt,
    problem: problem ?? doubt,
    outcome: worstOf([
      problem ? 'failed' : doubt ? 'untrusted' : 'passed',
      best && checked.every(({ met }) => met) ? 'passed' : 'missed',
    ]),
  };
}

const throughputOf = ({ rate, row }: Step, request: string | undefined): number | undefined =>
  request ? row.values[`${columnPrefix(request)}_throughput_rps`] : rate;

export async function findRates(lab: Lab, call: LoadCall): Promise<Found[]> {
  const { targets, level, maxRate, durationS, warmupS } = call;
  lab.note(
    `Searching from ${formatNumber(level)}/s up to ${formatNumber(maxRate!)}/s (--max-rate), in steps of ${durationS} s.`,
  );
  const searchers = targets.map((target): Searcher => ({
    target,
    search: new RateSearch(level, maxRate!),
    steps: [],
  }));
  if (warmupS > 0)
    for (const { traffic } of targets) await takeRateStep(lab, traffic, warmupS, call.requirements);
  const isOpen = ({ search, problem }: Searcher): boolean => search.next !== undefined && !problem;
  for (let open = searchers; open.length > 0; open = open.filter(isOpen))
    for (const searcher of shuffle(open)) await advance(lab, call, searcher);
  return searchers.map((searcher) => conclusionOf(call, searcher));
}
