/** One variant's running processes: its servers and their services. */
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../errors.ts';
import { allCpus } from '../host/cpu-plan.ts';
import { execute, withLog } from '../host/execute.ts';
import type { Process } from '../host/host.ts';
import { type Lab, cpuCountOf } from '../lab.ts';
import type { Manifest, Program, Settings } from '../manifest/schema.ts';
import { answers } from './answers.ts';

const START_TIMEOUT_S = 120;
/** Enough to find and start a program. Any other variable of the caller's could change a variant unrecorded. */
const INHERITED = ['PATH', 'HOME', 'USER', 'LANG', 'TMPDIR', 'JAVA_HOME', 'LD_LIBRARY_PATH'];

/** As much of a study as measuring needs. */
export interface Measurable {
  name: string;
  dir: string;
  manifest: Pick<Manifest, 'services' | 'metrics'>;
}

/** Fixed, since a JVM otherwise picks its collector and pool sizes from the CPUs that it happens to see. */
export function jvmFlagsOf(program: Program, cpuCount: number): string[] | undefined {
  if (!program.jvm && !program.maven) return undefined;
  const { heapMb = 512, collector = 'G1', flags = [] } = program.jvm ?? {};
  return [
    `-Xms${heapMb}m`,
    `-Xmx${heapMb}m`,
    `-XX:+Use${collector}GC`,
    `-XX:ActiveProcessorCount=${cpuCount}`,
    // Compiler threads that come and go would take their CPU time with them.
    '-XX:-UseDynamicNumberOfCompilerThreads',
    ...flags,
  ];
}

/** The services that a variant uses, each with what the variant and scenario set for it. */
export function servicesOf({ manifest }: Measurable, settings: Settings): [string, Program][] {
  return Object.entries(settings.services ?? {}).map(([name, use]) => {
    const service = manifest.services[name]!;
    return [name, { ...service, env: { ...service.env, ...use?.env } }];
  });
}

export class Deployment {
  readonly servers: Process[] = [];
  readonly services: Process[] = [];
  readonly addresses: string[] = [];
  private readonly names = new Map<Process, string>();
  private readonly env: Record<string, string>;

  private constructor(
    private readonly lab: Lab,
    private readonly study: Measurable,
    readonly settings: Settings,
    seed: number,
  ) {
    this.env = {
      LOADBEARING_SEED: String(seed),
      LOADBEARING_CPUS: String(cpuCountOf(lab)),
      LOADBEARING_TMP: lab.host.scratchDir(),
    };
  }

  /** Servers start on all the class's CPUs, and stay there until `pin`. */
  static async start(lab: Lab, study: Measurable, settings: Settings, seed: number): Promise<Deployment> {
    const deployment = new Deployment(lab, study, settings, seed);
    try {
      for (const [name, program] of servicesOf(study, settings)) {
        const address = await deployment.launch(`Service "${name}"`, program, deployment.services);
        deployment.env[`${name.toUpperCase().replaceAll('-', '_')}_ADDR`] = address;
      }
      while (deployment.addresses.length < (settings.instances ?? 1)) {
        deployment.addresses.push(await deployment.launch('The server', settings, deployment.servers));
      }
    } catch (error) {
      await deployment.stop();
      throw error;
    }
    return deployment;
  }

  private async launch(name: string, program: Settings, party: Process[]): Promise<string> {
    const { host, builder, cpuSets } = this.lab;
    const argv = await builder.build(program, this.study.dir);
    const address = await host.freeAddress();
    const flags = jvmFlagsOf(program, cpuCountOf(this.lab));
    const env = {
      ...this.env,
      ...(flags && { JDK_JAVA_OPTIONS: flags.join(' ') }),
      ...program.env,
      PORT: address.split(':').at(-1)!,
    };
    const inherit = [...INHERITED, ...(program.passEnv ?? [])];
    const child = host.start({ argv, cwd: this.study.dir, env, inherit }, { cpus: allCpus(cpuSets) });
    party.push(child);
    this.names.set(child, name);

    const deadline = performance.now() + START_TIMEOUT_S * 1000;
    while (!(await answers(address, program.readyPath))) {
      this.assertAlive();
      if (performance.now() > deadline) {
        throw new Failure(
          withLog(`${name} did not answer on the port in $PORT within ${START_TIMEOUT_S} s.`, child),
        );
      }
      await sleep(50);
    }
    this.assertAlive();
    return address;
  }

  private get all(): Process[] {
    return [...this.servers, ...this.services];
  }

  assertAlive(): void {
    const dead = this.all.find(({ exit }) => exit !== undefined);
    if (dead) throw new Failure(withLog(`${this.names.get(dead)} ended with ${dead.exit}.`, dead));
  }

  pin(): void {
    for (const server of this.servers) server.pin(this.lab.cpuSets.server);
    for (const service of this.services) service.pin(this.lab.cpuSets.services);
  }

  freeze(): void {
    for (const each of this.all) each.freeze();
  }

  thaw(): void {
    for (const each of this.all) each.thaw();
  }

  /** Runs the study's own check, if the variant has one. `acknowledged` counts the window's right replies. */
  async check(acknowledged: number): Promise<void> {
    const { check, env } = this.settings;
    if (!check) return;
    const facts = { SERVER_ADDR: this.addresses.join(), LOADBEARING_OK: String(acknowledged) };
    const command = {
      argv: ['sh', '-c', check],
      cwd: this.study.dir,
      env: { ...this.env, ...env, ...facts },
    };
    await execute(this.lab.host, `The check "${check}"`, command, { timeoutS: 120 });
  }

  async stop(): Promise<void> {
    await Promise.all(this.all.map((each) => each.stop()));
  }
}
