/** Profiles a warm JVM under a cell's load. The profiler stays in the process, so nothing is measured there afterwards. */
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatStacks, parseStacks, pruneStacks } from '../../../analysis/src/stacks.ts';
import { Failure } from '../errors.ts';
import { execute, withLog } from '../host/execute.ts';
import type { Cell } from '../plan/resolve.ts';
import { needTool } from '../setup/install.ts';
import { needProfiler } from '../setup/profiler.ts';
import { Generator } from './generator.ts';
import { settle } from './settle.ts';
import { type Repetition, type Subject, trafficFor } from './subject.ts';

/** `ctimer` needs no privilege. Time in the kernel goes to the call that entered it. */
const START = 'start,event=ctimer,interval=4ms';
const SECONDS = 5;
/** Lighter branches are too narrow to read, and most of the bytes. */
const LEAST_SHARE = 0.003;

/** The server's stacks, folded. */
export async function recordStacks(repetition: Repetition, cell: Cell, subject: Subject): Promise<string> {
  const { lab, scenario } = repetition;
  const { deployment } = subject;
  const server = deployment.servers[0]!;
  const pid = server.jvmPid();
  if (pid === undefined) throw new Failure(withLog('The server runs no JVM to profile.', server));
  const jcmd = path.join(path.dirname((await needTool('jdk')).file), 'jcmd');
  const library = await needProfiler(lab);
  const dir = lab.host.scratchDir();
  const run = (what: string, argv: string[]): Promise<string> =>
    execute(lab.host, what, { argv, cwd: dir }, { cpus: lab.cpuSets.services, capture: true, timeoutS: 60 });
  const tell = async (options: string): Promise<void> => {
    const answer = await run('The profiler', [
      jcmd,
      String(pid),
      'JVMTI.agent_load',
      library,
      `"${options}"`,
    ]);
    if (!answer.includes('return code: 0'))
      throw new Failure(withLog(`The profiler refused "${options}": ${answer.trim()}.`, server));
  };

  try {
    await Generator.using(lab, trafficFor(repetition, cell, deployment), async (generator) => {
      await settle(repetition, cell, subject, generator);
      await tell(START);
      if (scenario.loadModel === 'burst') await generator.start();
      else await sleep(Math.min(SECONDS, 2 * scenario.timing.windowS) * 1000);
      await tell(`stop,collapsed,dot,norm,file=${dir}/stacks`);
      await generator.close(scenario.timing.drainS);
      const { ok_ever, first_failure } = await generator.result();
      if (ok_ever === 0 && first_failure) throw new Failure(`No reply was right: ${first_failure}.`);
    });
    // A frame without a symbol is named by the path of its library.
    const text = (await run('Reading the profile', ['cat', 'stacks'])).replace(/(?<=^|;)\/[^;\n]*\//gm, '');
    if (!text.trim()) throw new Failure('The profiler took no sample.');
    return formatStacks(pruneStacks(parseStacks(text, 'the profile'), LEAST_SHARE));
  } finally {
    lab.host.removeScratch(dir);
  }
}
