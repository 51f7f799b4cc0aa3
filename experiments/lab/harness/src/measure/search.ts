/** Searches for each target's capacity: the highest rate that meets its requirements. They take turns at each step. */
import { type Status, formatNumber, isDisturbed, isHeldBack } from '#analysis';
import { until } from '../clock.ts';
import type { Lab } from '../deploy/lab.ts';
import { type Failure, asFailure } from '../errors.ts';
import { fellBehind, poolIsTheLimit, queueUnderLoad } from '../load/fell-behind.ts';
import { type Generator, type Totals, probe } from '../load/generator.ts';
import type { Result } from '../load/source.ts';
import { type Cell, atRate } from '../study/cell.ts';
import { type Requirement, parseRequirement } from '../study/requirements.ts';
import type { Observation } from './observe.ts';
import { RateSearch } from './rate-search.ts';
import { type Assessment, assess, describeChecked } from './requirements.ts';
import { type Attempt, interleave, retakeIfDisturbed } from './rounds.ts';
import { type Measurement, measured } from './row.ts';
import { gravest } from './status.ts';
import { type Target, type Targets, leftBacklog, shedsBacklog, trafficFor } from './target.ts';
import { measureWindow } from './window.ts';

/** The longest wait for a step's last replies, and then for our own server to clear what was given up. */
const DRAIN_S = 10;
/** The same for someone else's server, which cannot be restarted. */
const RECOVERY_PATIENCE_S = 30;
/** Near a known capacity: one such stride and one halving end a search. */
const SHORT_STRIDE = 1.1;
/** Also the shortest step, since CPU times come in ticks of 10 ms. */
const LOOK_EVERY_S = 0.25;
const FAILING = { requests: 20, share: 0.1 };

export interface Step extends Assessment {
  rate: number;
  measurement: Measurement;
  seen: Observation;
  /** In words. Empty where it met every requirement, and kept up. */
  missed: string[];
  /** It missed nothing, and nothing casts doubt on it. */
  passed: boolean;
  /** The server was failing, so the load was taken off before the step's end. */
  cutShort: boolean;
}

export interface Search {
  cell: Cell;
  /** In the order of measuring. Where a rate was tried twice, the second counts. */
  steps: Step[];
  /** The variant's own, which leaves it no figures. */
  failure?: Failure;
  /** Why the search could not go on. */
  problem?: string;
}

export interface SearchObserver {
  measuring?(cell: Cell): void;
  tookStep?(cell: Cell, step: Step): void;
  /** Called when noise has spoilt what is about to be taken again. */
  awaitQuiet?: () => Promise<void>;
}

/** Far past any limit: a tenth of the requests fail, or a second's worth and more are pending. */
function isFailing(totals: Totals, rate: number, requirements: Requirement[]): boolean {
  const { offered, ok, failed, fastest_ms } = totals;
  const errorBudgets = requirements.filter(({ figure }) => figure === 'errors');
  const latencies = requirements.filter(({ figure }) => figure !== 'errors');
  const share = Math.max(FAILING.share, ...errorBudgets.map(({ limit }) => (2 * limit) / 100));
  const waitMs = Math.max(1000, 3 * fastest_ms, ...latencies.map(({ limit }) => 2 * limit));
  return (
    failed > Math.max(FAILING.requests, share * offered) ||
    offered - ok - failed > Math.max(FAILING.requests, (rate * waitMs) / 1000)
  );
}

async function takeStep(lab: Lab, target: Target): Promise<Step> {
  const { cell, deployment } = target;
  const mix = Object.keys(cell.settings.mix ?? {});
  const requirements = cell.timing.search!.require.map((text) => parseRequirement(text, mix));
  let cutShort = false;
  // Someone else's server must not be driven into the ground.
  const holdUntilFailing = async (generator: Generator, windowS: number): Promise<void> => {
    const failing = async (): Promise<boolean> =>
      isFailing(await generator.totals(), cell.load, requirements);
    await lab.clock.sleep(Math.min(LOOK_EVERY_S, windowS));
    cutShort = await until(lab.clock, { everyS: LOOK_EVERY_S, patienceS: windowS - LOOK_EVERY_S }, failing);
  };
  const seen = await measureWindow(lab, target, deployment.isOurs ? undefined : holdUntilFailing);
  deployment.assertAlive();
  const result = seen.result as Result;
  if (poolIsTheLimit(trafficFor(target), result, (result.latency?.min_ms ?? 0) / 1000))
    seen.limitedBy = 'pool';

  const assessment = assess(target, seen, requirements);
  const checked = [...assessment.checked, ...assessment.implied];
  const missed = checked.filter(({ met }) => !met).map(describeChecked);
  if (missed.length === 0 && (cutShort || fellBehind(queueUnderLoad(result))))
    missed.push('its queue kept growing');
  if (missed.length === 0 && seen.crash) missed.push('it stopped answering');
  if (result.offered === 0) missed.push('no request fell due');
  const passed = missed.length === 0 && !assessment.doubt;
  return {
    ...assessment,
    checked,
    implied: [],
    rate: cell.load,
    measurement: measured(target, seen),
    seen,
    missed,
    passed,
    cutShort,
  };
}

/** Readies a target for its next step. Ours is restarted if need be. False if someone else's does not come back. */
async function recover(lab: Lab, targets: Targets, target: Target, { seen, missed }: Step): Promise<boolean> {
  const { cell, deployment } = target;
  if (deployment.isOurs) {
    if (leftBacklog(seen.result) && !(await deployment.whileThawed(() => shedsBacklog(lab, target, DRAIN_S))))
      await targets.discard(cell.variant);
    return true;
  }
  const traffic = { ...trafficFor(target), timeout_s: RECOVERY_PATIENCE_S };
  const answers = async (): Promise<boolean> => (await probe(lab, traffic)).ok > 0;
  return missed.length === 0 || until(lab.clock, { everyS: 1, patienceS: RECOVERY_PATIENCE_S }, answers);
}

function stepAt(cell: Cell, rate: number, windowS = cell.timing.windowS): Cell {
  const drainS = Math.max(cell.timing.drainS, DRAIN_S);
  return atRate({ ...cell, timing: { ...cell.timing, windowS, drainS } }, rate);
}

export async function searchCapacities(
  lab: Lab,
  cells: Cell[],
  targets: Targets,
  observer: SearchObserver,
): Promise<Search[]> {
  const attempt = async (search: Search, cell: Cell): Promise<Attempt & { step: Step }> => {
    const target = await targets.get(cell);
    const step = await takeStep(lab, target);
    observer.tookStep?.(cell, step);
    if (!(await recover(lab, targets, target, step)))
      search.problem = `after ${formatNumber(step.rate)}/s the server gave no right reply for ${RECOVERY_PATIENCE_S} s`;
    // One stall of the generator puts a step in doubt that met everything, and would end the search far too low.
    const isSpoilt = isDisturbed(step.labStatus) || (step.missed.length === 0 && !step.seen.limitedBy);
    const disturbance = step.labStatus === 'noisy' ? 'noise' : isSpoilt ? 'other' : undefined;
    return { step, disturbance, canRetake: cell.timing.warm && !step.passed && !search.problem };
  };

  const advance = async ({ search, rates }: { search: Search; rates: RateSearch }): Promise<void> => {
    const { warmUpS } = search.cell.timing.search!;
    if (warmUpS && search.steps.length === 0)
      await takeStep(lab, await targets.get(stepAt(search.cell, rates.next!, warmUpS)));
    const cell = stepAt(search.cell, rates.next!);
    observer.measuring?.(cell);
    const take = async () => [await attempt(search, cell)];
    const [taken] = await retakeIfDisturbed([cell], take, observer.awaitQuiet);
    search.steps = [...search.steps.filter(({ rate }) => rate !== cell.load), taken!.step];
    rates.note(taken!.step.passed);
  };

  const lanes = cells.map((cell) => {
    const { rate, isNear } = cell.searchFrom ?? { rate: cell.timing.search!.from };
    const search: Search = { cell, steps: [] };
    return { search, rates: new RateSearch(rate, cell.load, isNear ? SHORT_STRIDE : undefined) };
  });
  await interleave(
    lanes,
    ({ search: { cell, steps, failure, problem }, rates }) =>
      !!(failure ?? problem) || rates.next === undefined || steps.length === cell.timing.search!.mostSteps,
    (lane) => advance(lane).catch((error: unknown) => (lane.search.failure = asFailure(error))),
  );
  return lanes.map(({ search }) => search);
}

/** The highest step that passed, and the lowest above it, which set the capacity. */
export function endsOf({ steps }: Search): { best?: Step; limit?: Step; atLeast: boolean } {
  const rising = steps.toSorted((a, b) => a.rate - b.rate);
  const best = rising.findLast(({ passed }) => passed);
  const limit = rising.find(({ rate }) => rate > (best?.rate ?? 0));
  return { best, limit, atLeast: !limit || !!limit.doubt };
}

/** Past its capacity a server may fail in any way. What matters of such a step is whether the lab set the limit. */
const statusOfStep = ({ missed, labStatus, measurement }: Step): Status =>
  missed.length > 0 ? labStatus : measurement.row.status;

/** The figures of the highest step that passed, with the status of the lowest that did not. */
export function measurementOf(search: Search): Measurement {
  const { best, limit, atLeast } = endsOf(search);
  const { measurement } = best ?? limit!;
  const { row } = measurement;
  const own = best && (isDisturbed(row.status) || isHeldBack(row.status)) ? 'ok' : row.status;
  return {
    ...measurement,
    row: {
      ...row,
      status: gravest(own, limit ? statusOfStep(limit) : 'ok'),
      values: { ...row.values, ...(best && { capacity_rps: best.rate }) },
      lowerBounds: best && atLeast ? [...row.lowerBounds, 'capacity_rps'] : row.lowerBounds,
    },
    steps: search.steps.map((step) => {
      const { values, lowerBounds } = step.measurement.row;
      return { rate: step.rate, missed: step.missed, status: statusOfStep(step), values, lowerBounds };
    }),
  };
}
