import { createInterface } from 'node:readline';
import { Failure, LabFault } from '../errors.ts';
import { maskOutput } from '../secrets.ts';
import { withLog } from './execute.ts';
import type { Process } from './host.ts';

/** JSON lines with one of the lab's own programs. `name` begins a sentence. */
export class Conversation {
  private readonly lines: AsyncIterator<string>;

  constructor(
    private readonly name: string,
    private readonly process: Process,
  ) {
    this.lines = createInterface({ input: process.stdout! })[Symbol.asyncIterator]();
  }

  async next<T>(): Promise<T> {
    const line = await this.lines.next();
    if (line.done)
      throw new LabFault(withLog(`${this.name} ended with ${await this.process.ended}.`, this.process));
    const answer = JSON.parse(line.value) as T & { event: string; message?: string };
    if (answer.event === 'error') {
      // The spec is a variant's own requests.
      const Fault = answer.message?.startsWith('bad spec') ? Failure : LabFault;
      throw new Fault(`${this.name} refused: ${maskOutput(answer.message ?? '')}`);
    }
    return answer;
  }

  ask<T>(message: object): Promise<T> {
    this.process.stdin!.write(`${JSON.stringify(message)}\n`);
    return this.next();
  }
}
