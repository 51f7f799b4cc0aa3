/**
 * Brings a variant to a steady state, unmeasured: warm once, and settled at each load level.
 * A flat throughput curve proves nothing about a JVM: it is warm when its compiler threads have gone quiet.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Deployment } from '../deploy/deployment.ts';
import { type Lab, cpuCountOf } from '../deploy/lab.ts';
import { allCpus, asideCpus } from '../host/cpu-plan.ts';
import { Generator } from '../load/generator.ts';
import type { SelfDriving } from '../load/self-driving.ts';
import { using } from '../load/source.ts';
import { warmUpTraffic } from '../load/traffic.ts';
import { JIT_QUIET_PCT, WARMUP_CONNECTIONS, WARMUP_CROWD } from '../method.ts';
import { type Cell, queueS } from '../study/cell.ts';
import { isJvm } from '../study/programs.ts';

const DEFAULT_MAX_S = 120;
/** For a runtime whose compiler we cannot watch, such as Node's. */
const DEFAULT_BLIND_S = 3;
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
  deployment: Deployment,
  readings: number,
  between: () => Promise<unknown> = () => sleep(1000),
): Promise<boolean> {
  const deadline = performance.now() + (deployment.settings.warmup?.maxS ?? DEFAULT_MAX_S) * 1000;
  let last = await deployment.jitCpuS();
  for (let quiet = 0; last !== undefined && quiet < readings;) {
    const began = performance.now();
    if (began > deadline) return false;
    await between();
    deployment.assertAlive();
    const now = (await deployment.jitCpuS()) ?? last;
    const elapsedS = (performance.now() - began) / 1000;
    quiet = Math.round((100 * (now - last)) / elapsedS) < JIT_QUIET_PCT ? quiet + 1 : 0;
    last = now;
  }
  return true;
}

/** Runs `work` while the warm-up's load is on. */
type UnderLoad = (work: () => Promise<boolean>, hasJit: boolean) => Promise<boolean>;

/**
 * Compiled code is thrown away when it meets a case that it has never seen. So between readings, `rehearse` shows
 * it all that measuring will.
 */
async function warm(
  { settings, timing }: Cell,
  deployment: Deployment,
  underLoad: UnderLoad,
  rehearse: () => Promise<void>,
): Promise<WarmUp> {
  const minimumS = settings.warmup?.minS ?? (settings.start ? DEFAULT_BLIND_S : 0);
  const hasJit = (await deployment.jitCpuS()) !== undefined;
  const needed = minimumS > 0 || hasJit;
  if (!needed || !timing.warm) return { hasJit, warm: !needed, seconds: 0 };
  const began = performance.now();
  const quiet = await underLoad(async () => {
    await sleep(minimumS * 1000);
    return untilJitQuiet(deployment, 2, () => sleep(1000).then(rehearse));
  }, hasJit);
  return { hasJit, warm: quiet, seconds: (performance.now() - began) / 1000 };
}

export function warmServer(lab: Lab, cell: Cell, deployment: Deployment): Promise<WarmUp> {
  const withUsers = <T>(users: number, work: () => Promise<T>): Promise<T> =>
    using(Generator.launch(lab, warmUpTraffic(cell, deployment.addresses, users)), async (generator) => {
      await generator.start();
      const outcome = await work();
      deployment.acknowledge(await generator.pause());
      return outcome;
    });
  const underLoad: UnderLoad = async (work, hasJit) => {
    // Request threads would starve the compiler, so they leave the server's CPUs to it.
    if (hasJit) await deployment.pin(asideCpus(lab.cpuSets), allCpus(lab.cpuSets));
    return withUsers(cell.settings.warmup?.users ?? WARMUP_CONNECTIONS, work);
  };
  // Sockets that open and close, queues, a freeze, and the lab's own requests.
  return warm(cell, deployment, underLoad, async () => {
    await withUsers(WARMUP_CROWD.users, async () => {
      await sleep(WARMUP_CROWD.stayMs / 2);
      await deployment.blink();
      await sleep(WARMUP_CROWD.stayMs / 2);
    });
    await deployment.ownMetrics();
    await deployment.reset();
  });
}

/** Takes one that has been started at its real load. Its queues are empty afterwards. */
export async function warmProgram(cell: Cell, deployment: Deployment, program: SelfDriving): Promise<WarmUp> {
  // Finishing and starting take branches that steady work does not.
  const rehearse = async (): Promise<void> => {
    await program.sample();
    await program.finish();
    await program.start();
  };
  const warmUp = await warm(cell, deployment, (work) => work(), rehearse);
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
export async function startStaggered(generator: Generator, users: number, replyMs: number): Promise<void> {
  const steps = Math.min(users, MOST_STEPS);
  const began = performance.now();
  for (let step = 1; step <= steps; step++) {
    await generator.setUsers(Math.ceil((users * step) / steps));
    if (step === 1) await generator.start();
    await sleep(Math.max(0, began + (replyMs * step) / steps - performance.now()));
  }
}

/** Brings a server to its real load. The traffic is still running afterwards, except under bursts. `replyMs` spreads the starts of a closed loop's users. */
export async function settleServer(
  lab: Lab,
  cell: Cell,
  { deployment, warmUp }: { deployment: Deployment; warmUp: WarmUp },
  generator: Generator,
  replyMs = 0,
): Promise<void> {
  const { loadModel, timing } = cell;
  let fillS = queueS(cell);
  await deployment.reset();
  if (loadModel === 'users') {
    if (timing.idleToIdle) fillS = Math.min(timing.windowS, (cell.load * replyMs) / 1000);
    await startStaggered(generator, cell.load, replyMs);
  } else await generator.start();
  const loadedAt = performance.now();

  // The real load reaches code that the warm-up's few connections did not.
  if (warmUp.hasJit && warmUp.warm) {
    await deployment.pin(lab.cpuSets.server, allCpus(lab.cpuSets));
    await untilJitQuiet(deployment, 1, loadModel === 'burst' ? () => generator.start() : undefined);
    await deployment.pin();
    // That took a varying time, over which an overloaded variant's queue grew. All must start from an empty one.
    if (loadModel === 'rate') await generator.pause().then(() => generator.start());
    await deployment.reset();
  }
  // At least one whole train has now come and gone.
  if (loadModel === 'burst') return;
  if (timing.cold) fillS = 0;

  // The first requests met a shorter queue than all later ones. A queue longer than the window is not waited for.
  const fillingMs = fillS <= timing.windowS ? loadedAt + fillS * 1000 - performance.now() : 0;
  await sleep(Math.max(timing.settleS * 1000, fillingMs));
}
