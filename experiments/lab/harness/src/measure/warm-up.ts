/**
 * Brings a variant to a steady state, unmeasured: warm once, and settled at each load level.
 * A flat throughput curve proves nothing about a JVM: it is warm when its compiler threads have gone quiet. Any other
 * runtime is warm when its CPU for a request has stopped falling.
 */
import type { Clock } from '../clock.ts';
import type { Deployment } from '../deploy/deployment.ts';
import { cpuOf } from '../deploy/held.ts';
import { type Lab, cpuCountOf } from '../deploy/lab.ts';
import { allCpus, asideCpus } from '../host/cpu-plan.ts';
import { Generator } from '../load/generator.ts';
import type { SelfDriving } from '../load/self-driving.ts';
import { using } from '../load/source.ts';
import { warmUpTraffic } from '../load/traffic.ts';
import { JIT_QUIET_PCT, WARMUP_CONNECTIONS, WARMUP_CROWD } from '../method.ts';
import { type Cell, queueS } from '../study/cell.ts';
import { isJvm } from '../study/programs.ts';
import { type Totals, untilCostIsFlat } from './flat-cost.ts';

const DEFAULT_MAX_S = 120;
/** The least for a runtime whose compiler we cannot watch, such as Node's. */
const DEFAULT_MIN_S = 3;
/** For a server that Docker or systemd runs, which may be a JVM. */
const DEFAULT_UNSEEN_S = 30;
const MOST_STEPS = 50;

export interface WarmUp {
  hasJit: boolean;
  warm: boolean;
  seconds: number;
}

/**
 * Waits, while load runs, for `readings` quiet ones in a row. `between` fills the time from one to the next.
 * False if they do not come in time.
 */
async function untilJitQuiet(
  clock: Clock,
  deployment: Deployment,
  readings: number,
  between: () => Promise<unknown> = () => clock.sleep(1),
): Promise<boolean> {
  const deadlineS = clock.nowS() + (deployment.settings.warmup?.maxS ?? DEFAULT_MAX_S);
  let last = await deployment.jitCpuS();
  for (let quiet = 0; last !== undefined && quiet < readings;) {
    const beganS = clock.nowS();
    if (beganS > deadlineS) return false;
    await between();
    deployment.assertAlive();
    const now = (await deployment.jitCpuS()) ?? last;
    const elapsedS = clock.nowS() - beganS;
    quiet = Math.round((100 * (now - last)) / elapsedS) < JIT_QUIET_PCT ? quiet + 1 : 0;
    last = now;
  }
  return true;
}

/** Given a way to count the requests done so far. */
type Work = (done: () => Promise<number>) => Promise<boolean>;
/** Runs `work` while the warm-up's load is on. */
type UnderLoad = (work: Work, hasJit: boolean) => Promise<boolean>;

/**
 * Compiled code is thrown away when it meets a case that it has never seen. So between readings, `rehearse` shows
 * it all that measuring will.
 */
async function warm(
  { clock }: Lab,
  { settings, timing }: Cell,
  deployment: Deployment,
  underLoad: UnderLoad,
  rehearse: () => Promise<void>,
): Promise<WarmUp> {
  const isSeen = deployment.held.servers.length > 0;
  const minimumS = settings.warmup?.minS ?? (!settings.start ? 0 : isSeen ? DEFAULT_MIN_S : DEFAULT_UNSEEN_S);
  const hasJit = (await deployment.jitCpuS()) !== undefined;
  const needed = minimumS > 0 || hasJit;
  if (!needed || !timing.warm) return { hasJit, warm: !needed, seconds: 0 };
  const beganS = clock.nowS();
  const quiet = await underLoad(async (done) => {
    if (isSeen && !hasJit) {
      const read = async (): Promise<Totals> => {
        deployment.assertAlive();
        return { cpuS: (await cpuOf(deployment.held.servers))!, requests: await done() };
      };
      return untilCostIsFlat(clock, read, minimumS, settings.warmup?.maxS ?? DEFAULT_MAX_S);
    }
    await clock.sleep(minimumS);
    return untilJitQuiet(clock, deployment, 2, () => clock.sleep(1).then(rehearse));
  }, hasJit);
  return { hasJit, warm: quiet, seconds: clock.nowS() - beganS };
}

export function warmServer(lab: Lab, cell: Cell, deployment: Deployment): Promise<WarmUp> {
  const withUsers = <T>(users: number, work: (done: () => Promise<number>) => Promise<T>): Promise<T> =>
    using(Generator.launch(lab, warmUpTraffic(cell, deployment.addresses, users)), async (generator) => {
      await generator.start();
      const result = await work(async () => (await generator.totals()).ok_ever);
      deployment.acknowledge(await generator.pause());
      return result;
    });
  const underLoad: UnderLoad = async (work, hasJit) => {
    // Request threads would starve the compiler, so they leave the server's CPUs to it.
    if (hasJit) await deployment.pin(asideCpus(lab.cpuSets), allCpus(lab.cpuSets));
    return withUsers(cell.settings.warmup?.users ?? WARMUP_CONNECTIONS, work);
  };
  // Sockets that open and close, queues, a freeze, and the lab's own requests.
  return warm(lab, cell, deployment, underLoad, async () => {
    await withUsers(WARMUP_CROWD.users, async () => {
      await lab.clock.sleep(WARMUP_CROWD.stayS / 2);
      await deployment.blink();
      await lab.clock.sleep(WARMUP_CROWD.stayS / 2);
    });
    await deployment.ownMetrics();
    await deployment.reset();
  });
}

/** Takes one that has been started at its real load. Its queues are empty afterwards. */
export async function warmProgram(
  lab: Lab,
  cell: Cell,
  deployment: Deployment,
  program: SelfDriving,
): Promise<WarmUp> {
  // Finishing and starting take branches that steady work does not.
  const rehearse = async (): Promise<void> => {
    await program.sample();
    await program.finish();
    await program.start();
  };
  const warmUp = await warm(
    lab,
    cell,
    deployment,
    (work) => work(async () => (await program.sample()).ok),
    rehearse,
  );
  await program.finish();
  return warmUp;
}

/** A JVM's warm-up waits for its one optimizing compiler thread, and ends by what that has done, not by the clock. */
const warmsBesideOthers = ({ settings, timing }: Cell): boolean =>
  isJvm(settings) && timing.warm && !settings.warmup?.minS;

/** Calls `ready` for each cell: for as many JVMs at once as there are CPUs, and for the others alone. */
export async function warmTogether(
  lab: Lab,
  cells: Cell[],
  ready: (cell: Cell) => Promise<void>,
): Promise<void> {
  const drain = async (queue: Cell[]): Promise<void> => {
    while (queue.length > 0) await ready(queue.shift()!);
  };
  const jvms = cells.filter(warmsBesideOthers);
  const workers = Array.from({ length: cpuCountOf(lab) }, () => drain(jvms));
  // Where the lab fails at one, the others must still come to where they can be stopped.
  await Promise.allSettled(workers);
  await Promise.all(workers);
  await drain(cells.filter((cell) => !warmsBesideOthers(cell)));
}

/**
 * Users who start together and wait equally long stay in step, and a window then counts whole waves of replies,
 * wrong in the same way every time. Steps that spread their starts over one reply's time prevent that.
 */
async function startStaggered(
  clock: Clock,
  generator: Generator,
  users: number,
  replyMs: number,
): Promise<void> {
  const steps = Math.min(users, MOST_STEPS);
  const beganS = clock.nowS();
  for (let step = 1; step <= steps; step++) {
    await generator.setUsers(Math.ceil((users * step) / steps));
    if (step === 1) await generator.start();
    await clock.sleep(beganS + (replyMs * step) / steps / 1000 - clock.nowS());
  }
}

/**
 * Brings a server to its real load. The traffic is still running afterwards, except under bursts. A closed loop's
 * users start over `replyMs`.
 */
export async function settleServer(
  lab: Lab,
  { cell, deployment, warmUp }: { cell: Cell; deployment: Deployment; warmUp: WarmUp },
  generator: Generator,
  replyMs = 0,
): Promise<void> {
  const { clock } = lab;
  const { loadModel, timing } = cell;
  let fillS = queueS(cell);
  await deployment.reset();
  if (loadModel === 'users') {
    if (timing.idleToIdle) fillS = Math.min(timing.windowS, (cell.load * replyMs) / 1000);
    await startStaggered(clock, generator, cell.load, replyMs);
  } else await generator.start();
  const loadedAtS = clock.nowS();

  // The real load reaches code that the warm-up's few connections did not.
  if (warmUp.hasJit && warmUp.warm) {
    await deployment.pin(lab.cpuSets.server, allCpus(lab.cpuSets));
    await untilJitQuiet(clock, deployment, 1, loadModel === 'burst' ? () => generator.start() : undefined);
    await deployment.pin();
    // That took a varying time, over which an overloaded variant's queue grew. All must start from an empty one.
    if (loadModel === 'rate') await generator.pause().then(() => generator.start());
    await deployment.reset();
  }
  // At least one whole train has now come and gone.
  if (loadModel === 'burst') return;
  if (timing.cold) fillS = 0;

  // The first requests met a shorter queue than all later ones. A queue longer than the window is not waited for.
  const fillingS = fillS <= timing.windowS ? loadedAtS + fillS - clock.nowS() : 0;
  await clock.sleep(Math.max(timing.settleS, fillingS));
}
