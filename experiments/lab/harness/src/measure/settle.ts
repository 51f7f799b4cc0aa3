/** Brings a variant to its real load, unmeasured. The traffic is still running afterwards, except under bursts. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Cell } from '../plan/resolve.ts';
import { type Generator, probe } from './generator.ts';
import { type Repetition, type Subject, trafficFor } from './subject.ts';
import { untilJitQuiet } from './warm-up.ts';

const MOST_STEPS = 50;

/**
 * Users who start together and wait equally long stay in step, and a window then counts whole waves of replies,
 * wrong in the same way every time. Steps that spread their starts over one reply's time prevent that.
 */
async function startStaggered(generator: Generator, users: number, replyMs: number): Promise<void> {
  const steps = Math.min(users, MOST_STEPS);
  const began = performance.now();
  for (let step = 1; step <= steps; step++) {
    await generator.setUsers(Math.ceil((users * step) / steps));
    if (step === 1) await generator.start();
    await sleep(Math.max(0, began + (replyMs * step) / steps - performance.now()));
  }
}

export async function settle(
  repetition: Repetition,
  cell: Cell,
  subject: Subject,
  generator: Generator,
): Promise<void> {
  const { loadModel, timing } = repetition.scenario;
  const { deployment, hasJit, warmUp } = subject;
  if (loadModel === 'users') {
    const { meanMs } = await probe(repetition.lab, trafficFor(repetition, cell, deployment));
    await startStaggered(generator, cell.load, meanMs);
  } else await generator.start();
  // One whole train has now come and gone.
  if (loadModel === 'burst') return;

  // The real load reaches code that the warm-up's few connections did not.
  if (hasJit && warmUp.warm) {
    await untilJitQuiet(deployment, 1);
    // That took a varying time, over which an overloaded variant's queue grew. All must start from an empty one.
    if (loadModel === 'rate') await generator.pause().then(() => generator.start());
  }
  await sleep(timing.settleS * 1000);
}
