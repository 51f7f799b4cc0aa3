/** What the checks of `calibrate` share: servers with known behaviour, and a plain measurement of one. */
import type { Figure, Interval } from '#analysis';
import { LAB_DIR } from '#store';
import { Deployment } from '../deploy/deployment.ts';
import type { Lab } from '../deploy/lab.ts';
import { Failure } from '../errors.ts';
import type { Sample } from '../host/host.ts';
import { Generator } from '../load/generator.ts';
import { type Outcome, type Result, using } from '../load/source.ts';
import { DEFAULT_TIMEOUT_S, type Load, trafficOf } from '../load/traffic.ts';
import { observe } from '../measure/observe.ts';
import type { Progress } from '../progress.ts';
import type { Launch } from '../study/programs.ts';
import type { Settings } from '../study/schema.ts';
import type { Values } from '../study/values.ts';

export interface Bench {
  lab: Lab;
  progress: Progress;
  /** Short and cold, to see that the checks run. The figures then mean nothing. */
  smoke: boolean;
}

export const NATIVE: Settings = { cargo: 'specimen' };
export const JVM: Settings = { maven: 'jvm-specimen' };
/** Specimens are built and started in the lab's folder, and use no services. */
export const specimen = (settings: Settings): Launch => ({ dir: LAB_DIR, settings, services: [] });

export const get = (path: string): Settings => ({ request: { path, expect: { status: 200, body: 'ok' } } });

export async function withNativeSpecimen<T>(
  { lab }: Bench,
  work: (server: Deployment) => Promise<T>,
): Promise<T> {
  const server = await Deployment.start(lab, specimen(NATIVE), 1);
  try {
    await server.pin();
    return await work(server);
  } finally {
    await server.stop();
  }
}

export function assertAllRight({ failed, ok, first_failure }: Outcome): void {
  if (failed > 0 || ok === 0)
    throw new Failure(`A specimen did not answer rightly: ${first_failure ?? 'no reply'}.`);
}

/**
 * One window, opened without settling as wrk and h2load do, unless `settle` starts the load first.
 * `sample` is of the generator, at the window's end.
 */
export function driveSpecimen(
  { lab, progress }: Bench,
  server: Pick<Deployment, 'addresses'>,
  [settings, load, values]: [Settings, Load, Values?],
  seconds: number,
  settle?: (generator: Generator) => Promise<void>,
): Promise<Result & { throughputRps: number; sample: Sample }> {
  const traffic = trafficOf(settings, server.addresses, load, DEFAULT_TIMEOUT_S, { values });
  return using(Generator.launch(lab, traffic), async (generator) => {
    await settle?.(generator);
    let sample!: Sample;
    const [seen] = await observe(lab, [{ source: generator }], 1, async () => {
      if (!settle) await generator.start();
      await generator.hold(seconds);
      sample = await generator.process.sample();
    });
    const { result } = seen!;
    assertAllRight(result);
    progress.advance(seconds);
    return { ...result, throughputRps: result.ok / result.duration_s, sample };
  });
}

const tidy = (value: number): number => Number(value.toPrecision(5));

export function figure(
  name: string,
  label: string,
  measured: number | Interval,
  unit: string,
  rest: Pick<Figure, 'min' | 'max' | 'samples'> = {},
): Figure {
  const { value, low, high }: Interval = typeof measured === 'number' ? { value: measured } : measured;
  const interval = low === undefined || high === undefined ? {} : { low: tidy(low), high: tidy(high) };
  return { name, label, value: tidy(value), unit, ...interval, ...rest, samples: rest.samples?.map(tidy) };
}
