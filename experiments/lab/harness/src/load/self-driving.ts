/** JSON lines with a program that makes its own load. site/docs/reference/self-driving.md is the contract. */
import { createInterface } from 'node:readline';
import * as z from 'zod';
import type { Clock } from '../clock.ts';
import { Failure, Hang } from '../errors.ts';
import { withLog } from '../host/execute.ts';
import type { Process } from '../host/host.ts';
import { maskOutput } from '../secrets.ts';
import type { Cell } from '../study/cell.ts';
import { type Sample, resultOf, sampleSchema } from './samples.ts';
import type { LoadSource, WindowResult } from './source.ts';
import { DEFAULT_TIMEOUT_S } from './traffic.ts';

const SAMPLE_EVERY_S = 0.5;

export class SelfDriving implements LoadSource {
  private readonly lines: AsyncIterator<string>;
  private readonly timeoutS: number;
  /** Those of the open window. */
  private samples: Sample[] = [];
  private last?: Sample;
  private items?: number;
  /** The first thing that its check found wrong, in a warm-up too. */
  private problem?: string;

  constructor(
    private readonly clock: Clock,
    private readonly program: Process,
    private readonly cell: Cell,
  ) {
    this.lines = createInterface({ input: program.stdout! })[Symbol.asyncIterator]();
    this.timeoutS = cell.settings.client?.timeoutS ?? DEFAULT_TIMEOUT_S;
  }

  /** From empty queues. With `items`, it ends by itself after so many. */
  async start(items?: number): Promise<void> {
    [this.last, this.items] = [undefined, items];
    const { loadModel: model, load } = this.cell;
    await this.ask({ do: 'start', model, load, items }, z.object({}));
  }

  async sample(): Promise<Sample> {
    const { last } = this;
    const now = await this.ask({ do: 'sample' }, sampleSchema);
    const fallen = (['offered', 'ok', 'failed'] as const).find((key) => now[key] < (last?.[key] ?? 0));
    if (fallen) throw this.failure(`reported less "${fallen}" than before. It counts from "start".`);
    if (last && now.time_s <= last.time_s) throw this.failure('reported a "time_s" that did not rise.');
    return (this.last = now);
  }

  /** Ends the work, and runs the program's own check. */
  async finish(): Promise<void> {
    const { problem } = await this.ask({ do: 'finish' }, z.object({ problem: z.string().min(1).optional() }));
    this.problem ??= problem;
  }

  async open(): Promise<void> {
    this.samples = [await this.sample()];
  }

  async hold(seconds: number): Promise<void> {
    if (this.items) return this.holdUntilDone(this.items);
    const beganS = this.clock.nowS();
    const intervals = Math.ceil(seconds / SAMPLE_EVERY_S);
    for (let interval = 1; interval <= intervals; interval++) {
      await this.clock.sleep(beganS + (seconds * interval) / intervals - this.clock.nowS());
      this.samples.push(await this.sample());
    }
  }

  /** Ends early if no item ends in time. The program's check then says what became of the rest. */
  private async holdUntilDone(items: number): Promise<void> {
    let [done, doneAtS] = [0, this.clock.nowS()];
    while (done < items && this.clock.nowS() - doneAtS < this.timeoutS) {
      await this.clock.sleep(SAMPLE_EVERY_S);
      this.samples.push(await this.sample());
      const { ok, failed } = this.last!;
      if (ok + failed > done) [done, doneAtS] = [ok + failed, this.clock.nowS()];
    }
  }

  /** The last sample has fixed the counts already. */
  async close(): Promise<void> {}

  async result(): Promise<WindowResult> {
    await this.finish();
    return {
      ...resultOf(this.samples, this.cell.timing.timeline && 1 / SAMPLE_EVERY_S),
      problem: this.problem && `Its check failed: ${maskOutput(this.problem)}.`,
    };
  }

  /** The program is its deployment's to stop. */
  async stop(): Promise<void> {}

  private failure(what: string): Failure {
    return new Failure(withLog(`The program ${what}`, this.program));
  }

  /** Skips what libraries print beside the answers. */
  private async nextAnswer(to: string): Promise<string> {
    for (;;) {
      const line = await this.lines.next();
      if (line.done) throw this.failure(`ended with ${await this.program.ended} before it answered "${to}".`);
      if (line.value.startsWith('{')) return line.value;
    }
  }

  private async ask<T>(command: Record<string, unknown> & { do: string }, schema: z.ZodType<T>): Promise<T> {
    this.program.stdin!.write(`${JSON.stringify(command)}\n`);
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      const what = `did not answer "${command.do}" within ${this.timeoutS} s. If it needs longer, raise "client.timeoutS".`;
      timer = setTimeout(() => reject(new Hang('reply', this.failure(what).message)), this.timeoutS * 1000);
    });
    const line = await Promise.race([this.nextAnswer(command.do), late]).finally(() => clearTimeout(timer));
    let json: unknown;
    try {
      json = JSON.parse(line);
    } catch {
      throw this.failure(
        `answered "${command.do}" with a line that is not JSON: ${maskOutput(line).slice(0, 80)}`,
      );
    }
    const { data, error } = schema.safeParse(json);
    if (!error) return data;
    const { path, message } = error.issues[0]!;
    throw this.failure(`answered "${command.do}" wrongly. At ${path.join('.') || 'the top'}: ${message}.`);
  }
}
