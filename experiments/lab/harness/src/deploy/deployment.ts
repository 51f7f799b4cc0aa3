/**
 * One variant's running processes: its servers, their services, and the relays between them. Someone else's server is
 * a deployment with an address and no processes, so there is nothing to pin, freeze or count.
 */
import { sum } from 'simple-statistics';
import { Failure, Hang, LabFault, PortTaken, asLabFault } from '../errors.ts';
import type { Reply } from '../host/ask.ts';
import { type CpuSets, allCpus, rolesWith } from '../host/cpu-plan.ts';
import { execute, withLiveLog, withLog } from '../host/execute.ts';
import { type Command, type Host, INHERITED, KEEPER_LOST, type Process } from '../host/host.ts';
import { LOOPBACK } from '../host/local.ts';
import { JVM_START_NOTE_S, START_NOTE_S } from '../method.ts';
import { addSecrets } from '../secrets.ts';
import { type Launch, distancesOf, isJvm, jvmFlagsOf, variableOf } from '../study/programs.ts';
import type { Service, Settings } from '../study/schema.ts';
import { mixPrefixes } from '../study/settings.ts';
import { Acknowledged, type RightReplies } from './acknowledged.ts';
import { databaseOf } from './databases.ts';
import { GRACE_S, HANDED_OVER_TIMEOUT_S, Held, mayHandOver } from './held.ts';
import { type Lab, cpusToldTo } from './lab.ts';
import { commandFor, folderOn } from './place.ts';
import { Relay, type RelayTotals } from './relay.ts';

const START_TIMEOUT_S = 120;

/** The request for a server's own metrics queues behind the load's. */
const METRICS_PATIENCE_MS = 5000;
const POST_PATIENCE_S = 30;

/** One object per server. Empty where there is nothing to read, or an overloaded server does not answer. */
export type Reading = Record<string, unknown>[];

/** They come from the harness's machine, wherever the program runs. */
function passedTo({ passEnv = [] }: Settings): Record<string, string> {
  return Object.fromEntries(
    passEnv.flatMap((name) => (process.env[name] === undefined ? [] : [[name, process.env[name]]])),
  );
}

interface Member {
  /** Begins a sentence. */
  name: string;
  role: 'server' | 'services';
  program: Settings;
  command: Command;
  address: string;
  /** By default, all of its host's that the run has. */
  cpus?: number[];
}

export class Deployment {
  readonly servers: Process[] = [];
  /** With their relays. */
  readonly services: Process[] = [];
  readonly held: Held = new Held(this);
  readonly addresses: string[] = [];
  readonly cpuSets: CpuSets;
  /** From a server's launch until it listened. Of several, the slowest. */
  startS = 0;
  private readonly acknowledged = new Acknowledged();
  private readonly relays = new Map<string, Relay>();
  private readonly names = new Map<Process, string>();
  private readonly folders: [Host, string][] = [];
  private readonly env: Record<string, string>;
  private frozen = false;

  private constructor(
    private readonly lab: Lab,
    private readonly dir: string,
    public settings: Settings,
    /** The repetition, so that paired variants meet the same arrivals and delays. */
    readonly seed: number,
  ) {
    const { generator, server } = lab.cpuSets;
    // A program that is its own generator gets that party's CPUs too.
    const takesBoth = settings.selfDriving && rolesWith(lab.cpuSets, 'server').includes('generator');
    this.cpuSets = {
      ...lab.cpuSets,
      server: takesBoth ? [...new Set([...generator, ...server])] : server,
    };
    this.env = { LOADBEARING_SEED: String(seed), LOADBEARING_CPUS: String(cpusToldTo(settings, lab)) };
  }

  /** Servers start on all the class's CPUs, and stay there until `pin`, unless their start is timed. Services are near until `setFar`. */
  static async start(
    lab: Lab,
    { dir, settings, services, address, relaysAll }: Launch,
    seed: number,
    isTimed = false,
  ): Promise<Deployment> {
    lab.enter('start');
    const deployment = new Deployment(lab, dir, settings, seed);
    if (address) {
      deployment.addresses.push(address);
      return deployment;
    }
    try {
      deployment.env.LOADBEARING_TMP = await deployment.newFolder(lab.hosts.server);
      for (const [name, service] of services)
        await deployment.startService(name, service, relaysAll ?? distancesOf(settings).has(name));
      while (deployment.addresses.length < (settings.instances ?? 1)) await deployment.startServer(isTimed);
    } catch (error) {
      await deployment.stop();
      throw error;
    }
    return deployment;
  }

  private async newFolder(host: Host, forOthers?: boolean): Promise<string> {
    const folder = await host.scratchDir(forOthers);
    this.folders.push([host, folder]);
    return folder;
  }

  private async startServer(isTimed: boolean): Promise<void> {
    const command = await commandFor(this.lab, 'server', this.settings, this.dir);
    const address = await this.lab.hosts.server.freeAddress();
    const [cpus, beganS] = [isTimed ? this.cpuSets.server : undefined, this.lab.clock.nowS()];
    await this.launch({ name: 'The server', role: 'server', program: this.settings, command, address, cpus });
    this.startS = Math.max(this.startS, this.lab.clock.nowS() - beganS);
    this.addresses.push(address);
  }

  private async startService(name: string, service: Service, isRelayed: boolean): Promise<void> {
    const { lab, dir } = this;
    const prefix = variableOf(name);
    const address = await lab.hosts.services.freeAddress();
    const database = databaseOf(service);
    const laidOut = await database
      ?.layOut(lab, await this.newFolder(lab.hosts.services, database.shunsRoot), address, service)
      .catch(asLabFault);
    if (laidOut) addSecrets([laidOut.password]);
    const command = laidOut
      ? {
          argv: [...laidOut.argv, ...(service.args ?? [])],
          cwd: await folderOn(lab.hosts.services, dir, {}, database!.init ?? ''),
        }
      : await commandFor(lab, 'services', service, dir);
    await this.launch({ name: `Service "${name}"`, role: 'services', program: service, command, address });
    await laidOut?.ready?.();
    if (laidOut) this.env[`${prefix}_PASSWORD`] = laidOut.password;
    if (database?.init) await laidOut!.load(database.init, command.cwd);

    const relay = isRelayed ? await Relay.launch(lab, address) : undefined;
    this.env[`${prefix}_ADDR`] = relay?.address ?? address;
    if (!relay) return;
    this.relays.set(name, relay);
    this.services.push(relay.process);
    this.names.set(relay.process, `The relay to "${name}"`);
  }

  private async launch({
    name,
    role,
    program,
    command,
    address,
    cpus = allCpus(this.cpuSets, role),
  }: Member): Promise<void> {
    const flags = jvmFlagsOf(program, cpusToldTo(this.settings, this.lab));
    const ownFlags = { ...passedTo(program), ...program.env }.JDK_JAVA_OPTIONS;
    const host = this.lab.hosts[role];
    const env = {
      ...passedTo(program),
      ...this.env,
      LOADBEARING_HOST: host.address,
      // Spring Boot's own names for it, which overrule an application's properties.
      ...(flags &&
        host.address !== LOOPBACK && {
          SERVER_ADDRESS: host.address,
          SPRING_GRPC_SERVER_ADDRESS: host.address,
        }),
      ...program.env,
      // Of two flags for one thing, the later wins.
      ...(flags && { JDK_JAVA_OPTIONS: [...flags, ownFlags].join(' ').trim() }),
      PORT: address.split(':').at(-1)!,
    };
    const talk = program.selfDriving;
    const options = { cpus, talk, mayDetach: true, graceS: mayHandOver(program) ? GRACE_S : 0 };
    const child = host.start({ ...command, env, inherit: INHERITED }, options);
    (role === 'server' ? this.servers : this.services).push(child);
    this.names.set(child, name);
    if (mayHandOver(program)) this.held.assumeHandedOver(child, host, address);
    if (!talk) await this.untilAnswering(host, child, address, program);
  }

  private async untilAnswering(
    host: Host,
    child: Process,
    address: string,
    program: Settings,
  ): Promise<void> {
    const { startTimeoutS = START_TIMEOUT_S } = this.settings;
    const { startTimeoutS: handedOverS = HANDED_OVER_TIMEOUT_S } = this.settings;
    let endedS: number | undefined;
    const { clock } = this.lab;
    const [name, port, beganS] = [this.names.get(child), address.split(':').at(-1)!, clock.nowS()];
    const silent = (seconds: number): string =>
      `${name} has not answered on the port in $PORT after ${seconds} s.`;
    const isUp = async (): Promise<boolean> =>
      (await host.answers(address, program.readyPath, !!program.client?.tls)) &&
      this.held.isUp(child, program);
    const noteS = isJvm(program) ? JVM_START_NOTE_S : START_NOTE_S;
    const note = setTimeout(
      () => this.lab.note(`${silent(noteS)} Waiting up to ${startTimeoutS} s.`),
      noteS * 1000,
    );
    try {
      while (!(await isUp())) {
        if (child.exit && /in use/i.test(child.logTail()) && child.logTail().includes(port))
          throw new PortTaken(withLog(`${name} found port ${port} in use.`, child));
        this.assertAlive();
        if (
          host.address !== LOOPBACK &&
          (await host.answers(`${LOOPBACK}:${port}`)) &&
          !(await host.answers(address))
        )
          throw new Hang(
            'start',
            `${name} listens on loopback, where no other host reaches it. Have it listen on $LOADBEARING_HOST.`,
          );
        if (child.exit) endedS ??= clock.nowS();
        if (clock.nowS() - (endedS ?? Infinity) > handedOverS && !(await host.answers(address)))
          throw new Hang(
            'start',
            withLog(
              `${name} ended with ${child.exit}, and nothing listened on $PORT within ${handedOverS} s. If Docker or systemd needs longer to start it, set "startTimeoutS".`,
              child,
            ),
          );
        if (clock.nowS() - beganS > startTimeoutS)
          throw new Hang(
            'start',
            await withLiveLog(`${silent(startTimeoutS)} If it needs longer, raise "startTimeoutS".`, child),
          );
        // Often at first, so that the time of a quick start is known as closely as that of a slow one.
        await clock.sleep(Math.min(0.05, 0.002 + (clock.nowS() - beganS) / 50));
      }
    } finally {
      clearTimeout(note);
    }
    this.assertAlive();
  }

  /** Whether the lab started it. */
  get isOurs(): boolean {
    return this.servers.length > 0;
  }

  /** Lets its servers run on any CPU and uncounted, as a rival does that the lab cannot hold. */
  async release(): Promise<void> {
    await this.thaw();
    await this.held.release(this.lab.machine.cores.flat());
  }

  /** Whether a server that the lab does not hold has stopped listening. For the others there is `assertAlive`. */
  async wentAway(): Promise<boolean> {
    return !this.held.isWhole && !(await this.lab.hosts.generator.answers(this.addresses[0]!));
  }

  private get hasTls(): boolean {
    return !!this.settings.client?.tls;
  }

  private get all(): Process[] {
    return [...this.servers, ...this.services];
  }

  /** Goes on to another scenario, which must start the same programs. */
  async adopt(settings: Settings): Promise<void> {
    this.settings = settings;
    this.acknowledged.newScenario();
    for (const server of this.held.servers) await server.pin(allCpus(this.cpuSets));
    for (const service of this.held.services) await service.pin(allCpus(this.cpuSets, 'services'));
  }

  /** Puts each service at the distance that the settings give, or brings them all near. Not while frozen. */
  async setFar(far: boolean): Promise<void> {
    for (const [name, roundTripMs] of distancesOf(this.settings))
      await this.relays.get(name)!.delay(far ? roundTripMs : 0);
  }

  /** Of those that have a relay. Not while frozen. */
  async totalsByService(): Promise<Map<string, RelayTotals & { waited_ms: number }>> {
    const asked = [...this.relays].map(async ([name, relay]) => [name, await relay.totals()] as const);
    return new Map(await Promise.all(asked));
  }

  async relayTotals(): Promise<RelayTotals> {
    const all = [...(await this.totalsByService()).values()];
    const total = (key: keyof RelayTotals): number => sum(all.map((each) => each[key]));
    return { round_trips: total('round_trips'), held_ms: total('held_ms') };
  }

  assertAlive(): void {
    const dead = this.all.find((each) => this.held.hasDied(each));
    if (!dead) return;
    const isRelay = [...this.relays.values()].some(({ process }) => process === dead);
    throw new (isRelay || dead.exit!.startsWith(KEEPER_LOST) ? LabFault : Failure)(
      withLog(`${this.names.get(dead)} ended with ${dead.exit}.`, dead),
    );
  }

  /** The servers keep to `cpus`, and their JIT compilers to `compilerCpus`. */
  async pin(cpus = this.cpuSets.server, compilerCpus?: number[]): Promise<void> {
    for (const server of this.held.servers) await server.pin(cpus, compilerCpus);
    for (const service of this.held.services) await service.pin(this.cpuSets.services);
  }

  /** From now on it runs only within `whileThawed`, and takes nothing from the other variants, if it can be frozen. */
  async freeze(): Promise<void> {
    if (!this.held.canFreeze) return;
    this.frozen = true;
    await Promise.all(this.all.map((each) => each.freeze()));
  }

  /** Leaves it as it was, frozen or not. */
  async whileThawed<T>(work: () => Promise<T>): Promise<T> {
    if (!this.frozen) return work();
    await this.thaw();
    return work().finally(() => this.freeze());
  }

  /** Freezes a running deployment for a moment. */
  async blink(): Promise<void> {
    await this.freeze();
    await this.thaw();
  }

  private async thaw(): Promise<void> {
    if (!this.frozen) return;
    this.frozen = false;
    await Promise.all(this.all.map((each) => each.thaw()));
  }

  /** CPU seconds used by the servers' JIT compilers; undefined where they have none that can be watched. */
  async jitCpuS(): Promise<number | undefined> {
    const times = await Promise.all(this.held.servers.map((server) => server.jitCpuS()));
    return times.some((each) => each !== undefined) ? sum(times.map((each) => each ?? 0)) : undefined;
  }

  /** One of the lab's own requests to a server. */
  ask(address: string, urlPath: string, patienceMs: number): Promise<Reply> {
    return this.lab.hosts.server.ask({ address, tls: this.hasTls }, urlPath, patienceMs);
  }

  /** The JSON object that each server offers at `metricsPath`, or at another path. */
  async ownMetrics(
    patienceMs = METRICS_PATIENCE_MS,
    metricsPath = this.settings.metricsPath,
  ): Promise<Reading> {
    if (!metricsPath) return [];
    const read = async (address: string): Promise<Record<string, unknown>> => {
      return { ...(JSON.parse((await this.ask(address, metricsPath, patienceMs)).text) as object) };
    };
    return Promise.all(this.addresses.map(read)).catch(() => []);
  }

  /** Has each server drop what earlier requests left in it, if it declares a `resetPath`. Not while frozen. */
  async reset(): Promise<void> {
    const { resetPath } = this.settings;
    if (resetPath) await this.post('"resetPath"', resetPath);
  }

  /** To a service, or else to every server. `what` names the path in an error. */
  async post(what: string, urlPath: string, service?: string): Promise<void> {
    const addresses = service ? [this.env[`${variableOf(service)}_ADDR`]!] : this.addresses;
    for (const address of addresses) {
      const asked = { address, tls: !service && this.hasTls };
      const reply = await this.lab.hosts.server
        .ask(asked, urlPath, POST_PATIENCE_S * 1000, { method: 'POST' })
        .catch(() => undefined);
      if (reply?.ok) continue;
      this.assertAlive();
      const answer = reply ? `status ${reply.status}` : `no answer within ${POST_PATIENCE_S} s`;
      const problem = `A POST to ${what} got ${answer}.`;
      throw new Failure(service ? problem : await withLiveLog(problem, this.servers[0]!));
    }
  }

  /** Takes what one generator counted in its life, for the study's own check. */
  acknowledge(counted: RightReplies): void {
    this.acknowledged.add(counted, mixPrefixes(this.settings));
  }

  /** Runs the study's own check, if the variant has one. `ok` counts the window's right replies. */
  async check(ok: number): Promise<void> {
    const { check } = this.settings;
    if (check) await this.runBeside('The check', check, this.acknowledged.asVariables(ok));
  }

  /** Runs one of the study's commands with the server's own variables. `what` names it in the error. */
  async runBeside(what: string, script: string, facts: Record<string, string> = {}): Promise<void> {
    const { settings, lab } = this;
    const command = {
      argv: ['sh', '-c', script],
      cwd: await folderOn(lab.hosts.server, this.dir, settings, script),
      env: {
        ...passedTo(settings),
        ...this.env,
        ...settings.env,
        ...facts,
        SERVER_ADDR: this.addresses.join(),
      },
      inherit: INHERITED,
    };
    await execute(lab.hosts.server, `${what} "${script}"`, command, { timeoutS: 120 });
  }

  async stop(): Promise<void> {
    await Promise.all(this.all.map((each) => each.stop()));
    for (const address of await this.held.stillRunning())
      this.lab.note(
        `The server at ${address} still runs. To have it ended, give a "start" that stays in the foreground and ends it on SIGTERM.`,
      );
    for (const [host, folder] of this.folders) await host.removeScratch(folder);
  }
}
