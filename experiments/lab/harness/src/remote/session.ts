/** One script of `sh` on another host, whatever its login shell is and whatever that prints. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Readable, type Writable } from 'node:stream';

/** The script prints this first. All before it is from the login shell's own files. */
const MARK = '--loadbearing-begins--\n';

const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

/** ssh hands the login shell one line. csh and fish each quote in their own way, and this line needs none of it. */
function lineFor(script: string, words: string[]): string {
  const whole = `printf %s ${quoted(MARK)}; set -- ${words.map(quoted).join(' ')}\n${script}`;
  return `exec sh -c 'eval "$(echo ${Buffer.from(whole).toString('base64')} | base64 -d)"'`;
}

export class SshSession {
  readonly stdin: Writable;
  /** The script's own. */
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Settles with ssh's exit status. */
  readonly closed: Promise<number | null>;
  readonly kill: () => void;
  hasBegun = false;

  /** The script's $1, $2 and so on are `words`. */
  constructor(sshArgs: string[], script: string, words: string[]) {
    // Detached, so that Ctrl-C reaches the harness alone. It ends when its input closes.
    const child = spawn('ssh', [...sshArgs, lineFor(script, words)], { detached: true });
    this.stdin = child.stdin.on('error', () => undefined);
    this.stdout = Readable.from(this.afterMark(child.stdout.setEncoding('utf8')));
    this.stderr = child.stderr;
    this.closed = once(child, 'close').then(([status]) => status as number | null);
    this.kill = () => {
      child.kill('SIGKILL');
      // The connection's master holds these pipes too, and may keep them open.
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
    };
  }

  private async *afterMark(output: Readable): AsyncGenerator<string> {
    let before = '';
    try {
      for await (const chunk of output as AsyncIterable<string>) {
        if (this.hasBegun) yield chunk;
        else if ((before += chunk).includes(MARK)) {
          this.hasBegun = true;
          yield before.slice(before.indexOf(MARK) + MARK.length);
        }
      }
    } catch {
      // It was killed, which ends its output.
    }
  }
}
