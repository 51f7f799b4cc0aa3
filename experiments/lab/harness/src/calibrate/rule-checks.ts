/** Claims whose truth is known, measured until they are decided by the very code that runs studies. */
import path from 'node:path';
import { type ClaimResult, type Figure, type Row, judge } from '#analysis';
import { LAB_DIR } from '#store';
import { measurementsOf } from '../campaign/journal.ts';
import { measureStudy } from '../campaign/measure-study.ts';
import { openJournal } from '../campaign/prepare.ts';
import { infoOf } from '../campaign/write-run.ts';
import { cpuCountOf } from '../deploy/lab.ts';
import { Failure } from '../errors.ts';
import { loadStudy } from '../study/catalog.ts';
import type { Selection } from '../study/profiles.ts';
import { resolve } from '../study/resolve.ts';
import { type Bench, type Findings, figure } from './bench.ts';

const MANIFEST = path.join(LAB_DIR, 'calibration/experiment.yaml');
export const TWINS_PLANNED_S = 500;
export const DOUBLED_PLANNED_S = 200;
export const KNOWN_LIMIT_PLANNED_S = 170;
/** As the manifest's scenario has it. */
const KNOWN_LIMIT_RPS = 2500;

/** Gives the claims in the manifest's order, and the minutes that they took. */
export async function decide(
  { lab, progress, smoke }: Bench,
  claims: string[],
  plannedS: number,
): Promise<{ results: ClaimResult[]; rows: Row[]; minutes: number }> {
  const selection: Selection = { profile: smoke ? 'smoke' : 'standard', claims, flameGraphs: false };
  const resolved = resolve(loadStudy(MANIFEST), selection, cpuCountOf(lab));
  const { journal } = await openJournal(lab, { resolved, selection });
  // A study shows its own progress.
  progress.end();
  const began = performance.now();
  await measureStudy(lab, resolved, journal, () => undefined);
  const minutes = (performance.now() - began) / 60_000;
  progress.advance(plannedS);
  progress.note(`Measured ${claims.join(' and ')}.`);

  const measurements = measurementsOf(journal);
  const problem = measurements.find((each) => each.problem)?.problem;
  if (problem) throw new Failure(`A specimen failed. ${problem}`);
  const info = infoOf(resolved.plan, journal);
  const rows = measurements.map(({ row }) => row);
  return { results: judge({ rows, info }), rows, minutes };
}

/** Empty where no pair was usable. */
function ratioOf({ tests: [test] }: ClaimResult, label: string): Figure[] {
  const { ratio, low, high } = test!;
  if (ratio === null) return [];
  return [figure('ratio', label, { value: ratio, low: low ?? undefined, high: high ?? undefined }, '×')];
}

const count = (...facts: boolean[]): number => facts.filter(Boolean).length;

export async function twins(bench: Bench): Promise<Findings> {
  const { results, minutes } = await decide(bench, ['twins-are-equal', 'one-twin-wins'], TWINS_PLANNED_S);
  const [equals, beats] = results as [ClaimResult, ClaimResult];
  const right = count(equals.verdict === 'holds', beats.verdict !== 'holds');
  return {
    title: 'Verdicts on two identical JVM servers',
    method: `Fresh pairs of Spring WebFlux processes with a trivial endpoint, until the sequential rule stopped. "equals" must hold, and "beats" must not. Their verdicts were ${equals.verdict} and ${beats.verdict}.`,
    figures: [
      figure('right', 'Right verdicts, of two', right, '', { min: 2 }),
      ...ratioOf(beats, 'Throughput of one over the other'),
      figure('equals-pairs', 'Pairs for "equals"', equals.tests[0]!.pairs, ''),
      figure('beats-pairs', 'Pairs for "beats"', beats.tests[0]!.pairs, ''),
      figure('time', 'Time after the build', minutes, 'min'),
    ],
  };
}

export async function doubled(bench: Bench): Promise<Findings> {
  const { results, minutes } = await decide(bench, ['half-the-work-wins'], DOUBLED_PLANNED_S);
  const beats = results[0]!;
  return {
    title: 'A verdict on a twofold difference',
    method: `Fresh pairs of the same JVM server, one asked for half the arithmetic, until the sequential rule stopped. "beats" must hold. Its verdict was ${beats.verdict}.`,
    figures: [
      figure('right', 'Right verdicts, of one', count(beats.verdict === 'holds'), '', { min: 1 }),
      ...ratioOf(beats, 'Throughput with half the work, over that with all'),
      figure('pairs', 'Pairs', beats.tests[0]!.pairs, '', { max: 3 }),
      figure('time', 'Time after the build', minutes, 'min', { max: 5 }),
    ],
  };
}

export async function knownLimit(bench: Bench): Promise<Findings> {
  const { rows } = await decide(bench, ['limit-is-found'], KNOWN_LIMIT_PLANNED_S);
  const samples = rows.map(({ values }) => 100 * ((values.capacity_rps ?? 0) / KNOWN_LIMIT_RPS - 1));
  const worst = samples.reduce((a, b) => (Math.abs(a) > Math.abs(b) ? a : b));
  return {
    title: 'The search for capacity',
    method: `${rows.length} searches for the highest rate with p99 under 100 ms, on a server that takes exactly ${KNOWN_LIMIT_RPS.toLocaleString('en-US')} requests a second.`,
    figures: [figure('error', 'Error of the worst search', worst, '%', { min: -5, max: 5, samples })],
  };
}
