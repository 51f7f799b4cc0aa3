/** Checks of the load generator, against the native specimen. */
import { median } from 'simple-statistics';
import type { Check, Figure } from '#analysis';
import type { Load } from '../load/traffic.ts';
import type { Settings } from '../study/schema.ts';
import { type Bench, driveSpecimen, figure, get, withNativeSpecimen } from './bench.ts';
import { h2load, wrk } from './yardsticks.ts';

type Findings = Omit<Check, 'name'>;

export const USERS = 64;
export const CLOSED_LOOP: Load = { model: 'users', users: USERS };
const GRPC = { connections: 4, streams: USERS / 4, message: Buffer.from('0a0568656c6c6f', 'hex') };
const GRPC_PATH = '/specimen.Specimen/Echo';

/** Who goes first alternates, so that drift favours neither. */
export async function inPairs<A, B>(
  count: number,
  ours: () => Promise<A>,
  theirs: () => Promise<B>,
): Promise<[A, B][]> {
  const pairs: [A, B][] = [];
  for (let pair = 0; pair < count; pair++) {
    const early = pair % 2 ? await theirs() : undefined;
    pairs.push([await ours(), early ?? (await theirs())]);
  }
  return pairs;
}

export function medianOf(
  name: string,
  label: string,
  samples: number[],
  unit: string,
  target: Partial<Figure> = {},
): Figure {
  return figure(name, label, median(samples), unit, { ...target, samples });
}

export function peakRate(bench: Bench): Promise<Findings> {
  const [pairs, seconds] = bench.smoke ? [1, 1] : [5, 4];
  const echo = GRPC.message.toString('hex');
  const grpc: Settings = {
    client: { protocol: 'grpc', connections: GRPC.connections },
    request: { path: GRPC_PATH, bodyHex: echo, expect: { bodyHex: echo } },
  };
  return withNativeSpecimen(bench, async (server) => {
    const origin = `http://${server.addresses[0]}`;
    const race = async (
      key: string,
      tool: string,
      settings: Settings,
      theirs: () => Promise<number>,
      min: number,
    ) => {
      const protocol = key === 'grpc' ? 'gRPC' : 'HTTP/1.1';
      const runs = await inPairs(
        pairs,
        () => driveSpecimen(bench, server, [settings, CLOSED_LOOP], seconds),
        theirs,
      );
      const ratios = runs.map(([ours, rps]) => ours.throughputRps / rps);
      const cpu = runs.map(([{ sample, duration_s }]) => (100 * sample.cpuS) / duration_s);
      return [
        medianOf(`${key}-ratio`, `${protocol}: ours over ${tool}`, ratios, '×', { min }),
        medianOf(
          `${key}-ours`,
          `${protocol}: ours`,
          runs.map(([ours]) => ours.throughputRps),
          'req/s',
        ),
        medianOf(
          `${key}-theirs`,
          `${protocol}: ${tool}`,
          runs.map(([, rps]) => rps),
          'req/s',
        ),
        medianOf(`${key}-cpu`, `${protocol}: our generator's CPU`, cpu, '%'),
      ];
    };
    const byWrk = async (): Promise<number> =>
      (await wrk(bench, `${origin}/ok`, USERS, seconds)).throughputRps;
    return {
      title: "The generator's peak rate",
      method: `Each tool on one CPU, with ${USERS} requests in flight to a minimal server. Ours checks every reply. Medians of ${pairs} pairs of ${seconds} s runs.`,
      figures: [
        ...(await race('http1', 'wrk', get('/ok'), byWrk, 0.95)),
        ...(await race('grpc', 'h2load', grpc, () => h2load(bench, origin + GRPC_PATH, GRPC, seconds), 0.6)),
      ],
    };
  });
}

export function memory(bench: Bench): Promise<Findings> {
  const seconds = bench.smoke ? 0.2 : 5;
  return withNativeSpecimen(bench, async (server) => {
    const peakMb = async (length: number): Promise<number> =>
      (await driveSpecimen(bench, server, [get('/ok'), { model: 'users', users: 1000 }], length)).sample
        .peakRssMb;
    const [short, long] = [await peakMb(seconds), await peakMb(10 * seconds)];
    return {
      title: "The generator's memory",
      method: `Peak resident memory with 1,000 busy connections, in a run of ${seconds} s and one ten times longer. Growth of up to 1 MB counts as none.`,
      figures: [
        figure('peak', 'Peak in the longer run', long, 'MB', { max: 20 }),
        figure('growth', 'Growth over the shorter run', long - short, 'MB', { max: 1 }),
      ],
    };
  });
}

export function openLoop(bench: Bench): Promise<Findings> {
  const seconds = bench.smoke ? 0.2 : 5;
  return withNativeSpecimen(bench, async (server) => {
    const figures: Figure[] = [];
    for (const rate of [1000, 5000, 10_000, 14_000]) {
      const load: Load = { model: 'rate', rate, arrivals: 'even', seed: 1 };
      const { throughputRps, lag_p50_ms } = await driveSpecimen(bench, server, [get('/ok'), load], seconds);
      const at = `at ${rate.toLocaleString('en-US')}/s`;
      figures.push(
        figure(`error-${rate}`, `Achieved less offered ${at}`, 100 * (throughputRps / rate - 1), '%', {
          min: -0.5,
          max: 0.5,
        }),
        figure(`lateness-${rate}`, `Median lateness ${at}`, lag_p50_ms!, 'ms', { max: 0.1 }),
      );
    }
    const method = `Evenly spaced requests for ${seconds} s at each rate. Achieved counts right replies. Lateness runs from when a request was due to when the generator took it up.`;
    return { title: 'The open loop', method, figures };
  });
}

export function agreement(bench: Bench): Promise<Findings> {
  const [pairs, seconds] = bench.smoke ? [1, 1] : [3, 5];
  const path = '/delay?ms=10';
  const within = { min: 0.97, max: 1.03 };
  return withNativeSpecimen(bench, async (server) => {
    const runs = await inPairs(
      pairs,
      () => driveSpecimen(bench, server, [get(path), CLOSED_LOOP], seconds),
      () => wrk(bench, `http://${server.addresses[0]}${path}`, USERS, seconds),
    );
    const throughputs = runs.map(([ours, theirs]) => ours.throughputRps / theirs.throughputRps);
    const medians = runs.map(([ours, theirs]) => ours.latency!.p50_ms! / theirs.medianMs);
    return {
      title: 'Agreement with wrk',
      method: `${USERS} connections to a server that waits 10 ms before each reply. Medians of ${pairs} pairs of ${seconds} s runs.`,
      figures: [
        medianOf('throughput', 'Throughput: ours over wrk', throughputs, '×', within),
        medianOf('median', 'Median latency: ours over wrk', medians, '×', within),
        medianOf(
          'latency',
          'Median latency: ours',
          runs.map(([ours]) => ours.latency!.p50_ms!),
          'ms',
        ),
      ],
    };
  });
}
