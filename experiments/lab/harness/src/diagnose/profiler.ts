/** Attaches async-profiler to a running JVM. It stays in the process, so nothing is measured there afterwards. */
import path from 'node:path';
import { formatStacks, parseStacks, pruneStacks } from '#analysis';
import type { Lab } from '../deploy/lab.ts';
import { fileOn } from '../deploy/place.ts';
import { Failure } from '../errors.ts';
import { asideCpus } from '../host/cpu-plan.ts';
import { execute, withLiveLog } from '../host/execute.ts';
import type { Process } from '../host/host.ts';
import { needProfiler } from '../tools/profiler.ts';

/** `ctimer` needs no privilege. Time in the kernel goes to the call that entered it. */
const START = 'start,event=ctimer,interval=4ms';
/** Lighter branches are too narrow to read, and most of the bytes. */
const LEAST_SHARE = 0.003;

type SampleDuring = (stretch: () => Promise<void>) => Promise<void>;

/** The folded stacks of the stretch that `drive` picks. */
export async function withProfiler(
  lab: Lab,
  server: Process,
  drive: (sampleDuring: SampleDuring) => Promise<void>,
): Promise<string> {
  const host = lab.hosts.server;
  const pid = await server.jvmPid();
  if (pid === undefined) throw new Failure(await withLiveLog('The server runs no JVM to profile.', server));
  const jcmd = path.join(path.dirname((await host.needTools(['jdk'])).jdk.file), 'jcmd');
  const library = await fileOn(host, await needProfiler(lab.home, lab.builder));
  const dir = await host.scratchDir();
  const run = (what: string, argv: string[]): Promise<string> =>
    execute(host, what, { argv, cwd: dir }, { cpus: asideCpus(lab.cpuSets), capture: true, timeoutS: 60 });
  const tell = async (options: string): Promise<void> => {
    const argv = [jcmd, String(pid), 'JVMTI.agent_load', library, `"${options}"`];
    const answer = await run('The profiler', argv);
    if (!answer.includes('return code: 0'))
      throw new Failure(await withLiveLog(`The profiler refused "${options}": ${answer.trim()}.`, server));
  };

  try {
    await drive(async (stretch) => {
      await tell(START);
      await stretch();
      await tell(`stop,collapsed,dot,norm,file=${dir}/stacks`);
    });
    // A frame without a symbol is named by the path of its library.
    const text = (await run('Reading the profile', ['cat', 'stacks'])).replace(/(?<=^|;)\/[^;\n]*\//gm, '');
    if (!text.trim()) throw new Failure('The profiler took no sample.');
    return formatStacks(pruneStacks(parseStacks(text, 'the profile'), LEAST_SHARE));
  } finally {
    await host.removeScratch(dir);
  }
}
