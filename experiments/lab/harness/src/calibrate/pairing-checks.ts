/** Checks of paired, interleaved measurement. The same fresh JVMs serve them all, since warming them takes longest. */
import { median, shuffle } from 'simple-statistics';
import { type Check, type Figure, type Interval, geometricInterval } from '#analysis';
import { DEFAULT_SLICE_MS, DEFAULT_TURN_MS, SEQUENTIAL_SLICES_S } from '../method.ts';
import { type Bench, figure } from './bench.ts';
import { JvmPair, type Paths } from './jvm-pairs.ts';

/** Below 50 ms, the lead-in would take too much of the time. */
const SLICES_MS = [...new Set([50, 200, 1000, DEFAULT_SLICE_MS])].sort((a, b) => a - b);
const MAX_BIAS_POINTS = 2;
const IDENTICAL_S = SEQUENTIAL_SLICES_S;
const START_S = 45;
const MORE_WARM_UP_S = 60;
const WARMER_S = 10;
const SWEEP_S = 5;
const IDLE_THREADS = 200;

const work = (rounds: number): string => `/work/${rounds}`;
/** Well under a microsecond, but enough for the warm-up to compile the loop. */
const TRIVIAL = work(100);
/** A millisecond or two, beside which the framework's own cost hardly dilutes the planted difference. */
const ROUNDS = 1_000_000;
const PLANTED = 1.1;

interface Samples {
  warmUpS: number[];
  identical: number[];
  /** The same ratio once the second server has had more warm-up. */
  warmer: number[];
  /** The planted difference, as `load` finds it. */
  byTurns: number[];
  /** For each slice length, a ratio from each pair. */
  planted: number[][];
  threaded: number[][];
}

async function samplePairs(bench: Bench, pairs: number, slices: number[]): Promise<Samples> {
  const samples: Samples = {
    warmUpS: [],
    identical: [],
    warmer: [],
    byTurns: [],
    planted: slices.map(() => []),
    threaded: slices.map(() => []),
  };
  for (let number = 1; number <= pairs; number++) {
    const pair = new JvmPair(bench, number);
    const sweep = async (into: number[][], secondRounds: number): Promise<void> => {
      const paths: Paths = [work(ROUNDS), work(Math.round(secondRounds))];
      await pair.settle(paths[0]);
      for (const [index, sliceMs] of shuffle([...slices.entries()])) {
        into[index]!.push(await pair.ratio(paths, sliceMs, SWEEP_S));
      }
    };
    try {
      bench.progress.begin(`pairing: JVM pair ${number} of ${pairs}`);
      samples.warmUpS.push(...(await pair.start(TRIVIAL)));
      bench.progress.advance(START_S);
      const trivial = (windowS: number): Promise<number> =>
        pair.ratio([TRIVIAL, TRIVIAL], DEFAULT_SLICE_MS, windowS);
      samples.identical.push(await trivial(IDENTICAL_S));
      await pair.warmSecond(TRIVIAL, MORE_WARM_UP_S);
      samples.warmer.push(await trivial(WARMER_S));
      await sweep(samples.planted, ROUNDS * PLANTED);
      const planted: Paths = [work(ROUNDS), work(Math.round(ROUNDS * PLANTED))];
      samples.byTurns.push(await pair.ratioByTurns(planted, SWEEP_S));
      await pair.tellSecond(`/threads/${IDLE_THREADS}`);
      await sweep(samples.threaded, ROUNDS);
    } finally {
      await pair.stop();
    }
  }
  return samples;
}

/** How far ratios lie from the truth, in points. */
function errorOf(ratios: number[], truth: number): Interval {
  const { value, low = value, high = value } = geometricInterval(ratios);
  return { value: 100 * (value - truth), low: 100 * (low - truth), high: 100 * (high - truth) };
}

function identicalCheck({ identical, warmUpS }: Samples): Check {
  const ratio = geometricInterval(identical);
  return {
    name: 'identical',
    title: 'Two identical JVM servers',
    method: `${identical.length} pairs of fresh Spring WebFlux processes with a trivial endpoint, each running for ${IDENTICAL_S} s in slices of ${DEFAULT_SLICE_MS} ms.`,
    figures: [
      figure('ratio', 'Throughput of one over the other', ratio, '×', {
        min: 0.97,
        max: 1.03,
        samples: identical,
      }),
      figure(
        'half-width',
        'Half-width of its interval',
        100 * ((ratio.high ?? ratio.value) / ratio.value - 1),
        '%',
        { max: 5 },
      ),
      figure('warm-up', 'Median time until the compiler was quiet', median(warmUpS), 's', {
        samples: warmUpS,
      }),
    ],
  };
}

/** Two processes differ for as long as they live, and the host drifts. The ratio of two contests cancels both. */
function warmUpCheck({ identical, warmer }: Samples): Check {
  const samples = identical.map((before, index) => before / warmer[index]!);
  return {
    name: 'warm-up',
    title: 'Warm enough',
    method: `The same pairs, which were warmed side by side as a study's servers are. One server then has ${MORE_WARM_UP_S} s more of load while the other stays frozen, and the two meet again for ${WARMER_S} s each.`,
    figures: [
      figure(
        'ratio',
        `Throughput after the warm-up, over that after ${MORE_WARM_UP_S} s more`,
        geometricInterval(samples),
        '×',
        {
          min: 0.98,
          max: 1.02,
          samples,
        },
      ),
    ],
  };
}

function plantedCheck(ratios: number[]): Check {
  const ratio = geometricInterval(ratios);
  return {
    name: 'planted',
    title: 'A planted difference',
    method: `The same pairs, with one server asked for 10% more arithmetic per request, for ${SWEEP_S} s each. The true ratio is ${(1 / PLANTED).toFixed(3)}. It is found if the whole interval lies below 1 / 1.05, so that the other server "beats" it.`,
    figures: [
      figure('ratio', 'Throughput with more work, over that without', ratio, '×', { samples: ratios }),
      figure('found', 'Top of its interval', ratio.high ?? ratio.value, '×', { max: 0.952 }),
      figure('error', 'Distance from the truth', errorOf(ratios, 1 / PLANTED), 'points', { min: -3, max: 3 }),
    ],
  };
}

function slicesCheck({ planted, threaded }: Samples, slices: number[]): Check {
  const biases = slices.map((sliceMs, index): Figure[] => {
    const target = sliceMs === DEFAULT_SLICE_MS ? { min: -MAX_BIAS_POINTS, max: MAX_BIAS_POINTS } : {};
    const bias = (name: string, label: string, samples: number[], truth: number): Figure =>
      figure(`${name}-${sliceMs}`, `${sliceMs} ms: ${label}`, errorOf(samples, truth), 'points', {
        ...target,
        samples,
      });
    return [
      bias('planted', 'bias in the planted difference', planted[index]!, 1 / PLANTED),
      bias('threads', `bias from ${IDLE_THREADS} idle threads`, threaded[index]!, 1),
    ];
  });
  const shortest = slices.find((_, index) =>
    biases[index]!.every(({ value }) => Math.abs(value) < MAX_BIAS_POINTS),
  );
  return {
    name: 'slices',
    title: 'The bias of short slices',
    method: `The planted difference again at each slice length. Then equal work, with ${IDLE_THREADS} idle threads in one server, since freezing and thawing touches every thread. The default slice is ${DEFAULT_SLICE_MS} ms.`,
    figures: [
      ...biases.flat(),
      ...(shortest
        ? [figure('shortest', `Shortest slice with both under ${MAX_BIAS_POINTS} points`, shortest, 'ms')]
        : []),
    ],
  };
}

function turnsCheck({ byTurns }: Samples): Check {
  return {
    name: 'turns',
    title: 'Taking turns in load',
    method: `The planted difference once more, with neither server frozen and the traffic alternating every ${DEFAULT_TURN_MS} ms.`,
    figures: [
      figure('bias', 'Bias in the planted difference', errorOf(byTurns, 1 / PLANTED), 'points', {
        min: -MAX_BIAS_POINTS,
        max: MAX_BIAS_POINTS,
        samples: byTurns,
      }),
    ],
  };
}

export const PAIRING_PLANNED_S =
  5 *
  (START_S + MORE_WARM_UP_S + 2 * (IDENTICAL_S + WARMER_S + 2) + (4 * SLICES_MS.length + 2) * (SWEEP_S + 1));

export async function pairing(bench: Bench): Promise<Check[]> {
  const slices = bench.smoke ? [DEFAULT_SLICE_MS] : SLICES_MS;
  const samples = await samplePairs(bench, bench.smoke ? 1 : 5, slices);
  const atDefault = samples.planted[slices.indexOf(DEFAULT_SLICE_MS)]!;
  return [
    identicalCheck(samples),
    warmUpCheck(samples),
    plantedCheck(atDefault),
    slicesCheck(samples, slices),
    turnsCheck(samples),
  ];
}
