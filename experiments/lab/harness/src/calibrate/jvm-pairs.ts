/** Pairs of fresh JVMs, warmed and interleaved by the engine that measures studies. */
import { Failure } from '../errors.ts';
import { measureSlices } from '../measure/slices.ts';
import { type Target, Targets } from '../measure/target.ts';
import { warmTogether } from '../measure/warm-up.ts';
import { type Cell, type Way, adHocCell } from '../study/cell.ts';
import type { Timing } from '../study/profiles.ts';
import { quickToStart } from '../study/programs.ts';
import { type Bench, JVM, assertAllRight, get, measureCells, specimen } from './bench.ts';
import { byLoad } from './turns-checks.ts';

const USERS = 64;
/** So few users that `load` has no cause to lengthen its turns. */
const USERS_BY_TURNS = 4;

/** What the first and the second server are asked for. */
export type Paths = [string, string];

export class JvmPair {
  private readonly targets: Targets;
  private both: Target[] = [];

  constructor(
    private readonly bench: Bench,
    number: number,
  ) {
    this.targets = new Targets(bench.lab, number);
  }

  private cells(paths: Paths, way: Way, timing: Partial<Timing>): Cell[] {
    const { smoke } = this.bench;
    const times = smoke ? { ...timing, windowS: 0.5, settleS: 0.1, warm: false } : timing;
    return paths.map((path, index) => {
      const launch = specimen({ ...(smoke ? quickToStart(JVM) : JVM), ...get(path) });
      return adHocCell(`${index}`, launch, ['users', USERS], way, times);
    });
  }

  /** Warms both on `path`, and gives the seconds that each took. */
  async start(path: string): Promise<number[]> {
    const cells = this.cells([path, path], 'window', { warm: true });
    await warmTogether(this.bench.lab, cells, async (cell) => void (await this.targets.get(cell)));
    this.both = await Promise.all(cells.map((cell) => this.targets.get(cell)));
    if (!this.bench.smoke && this.both.some(({ warmUp }) => !warmUp.warm))
      throw new Failure('The JVM specimen never became warm.');
    await this.settle(path);
    return this.both.map(({ warmUp }) => warmUp.seconds);
  }

  /** Lets each compile what a new kind of request has made hot, so that no contest pays for it. */
  async settle(path: string): Promise<void> {
    await measureCells(this.bench, this.cells([path, path], 'window', { windowS: 1 }), this.targets);
  }

  /** Keeps the second server under load, while the first stays frozen. */
  async warmSecond(path: string, windowS: number): Promise<void> {
    await measureCells(this.bench, this.cells([path, path], 'window', { windowS }).slice(1), this.targets);
  }

  /** Sends one request to the second server. */
  tellSecond(path: string): Promise<void> {
    const { deployment } = this.both[1]!;
    return deployment.whileThawed(() => deployment.post(path, path));
  }

  /** The second server's throughput over the first's, from slices alone: no check here needs their latencies. */
  async ratio(paths: Paths, sliceMs: number, windowS: number): Promise<number> {
    const cells = this.cells(paths, 'slices', { windowS, sliceMs, warm: true });
    const sliced = await measureSlices(
      this.bench.lab,
      await Promise.all(cells.map((cell) => this.targets.get(cell))),
    );
    sliced.forEach(assertAllRight);
    this.bench.progress.advance(2 * (windowS + 1));
    const [first, second] = sliced.map(({ result }) => result.ok / result.duration_s);
    return second! / first!;
  }

  /** The same ratio as `load` finds it: nothing is frozen, and the traffic takes turns. */
  async ratioByTurns(paths: Paths, windowS: number): Promise<number> {
    const [first, second] = this.both.map(({ deployment }) => deployment);
    const urls = [first!, second!].map(({ addresses }, index) => ({
      address: addresses[0]!,
      settings: get(paths[index]!),
    }));
    const times = this.bench.smoke ? { windowS: 1 } : { windowS, settleS: 1 };
    const [baseline, other] = await first!.whileThawed(() =>
      second!.whileThawed(() => byLoad(this.bench, urls, ['users', USERS_BY_TURNS], times)),
    );
    return other!.throughput_rps! / baseline!.throughput_rps!;
  }

  stop(): Promise<void> {
    return this.targets.stop();
  }
}
