/** What a run keeps of why a variant failed. */
import { MAX_CAUSES, MAX_CAUSE_CHARS, type RowCause, isFailed } from '#analysis';
import { anonymous } from '../anonymous.ts';
import type { Measurement } from '../measure/row.ts';

const MOST_CHARS = { sentence: 500, logLine: 300 };
const STACK_FRAME = /^[\s|]*at \S/;

const clipped = (line: string, most: number): string =>
  line.length > most ? `${line.slice(0, most - 1)}…` : line;

/** Of a public study. A long log loses stack frames, then its start. */
export function publicCause(problem: string): string {
  const [first = '', ...rest] = anonymous(problem).split('\n');
  const log = rest.map((line) => clipped(line, MOST_CHARS.logLine));
  const whole = (): string => [clipped(first, MOST_CHARS.sentence), ...log].join('\n');
  while (whole().length > MAX_CAUSE_CHARS) {
    const frame = log.findLastIndex((line) => STACK_FRAME.test(line));
    log.splice(Math.max(0, frame), 1);
  }
  return whole();
}

/** How the lab's own sentences begin. Each ends before anything that a manifest or a program may have put in it. */
const OWN_WORDS = [
  /^(The server|The program|Service "[a-z\d-]+") (ended with (status \d+|signal SIG\w+)|has not answered on the port in \$PORT after [\d.]+ s|did not answer "[a-z]+" within [\d.]+ s|still held requests|listens on loopback|went away|stopped answering)/,
  /^(The server did not answer (requests?( "[a-z\d-]+",?)+ )?rightly|Some replies were wrong)((, such as)?: ((grpc-)?status \d+|no reply( within [\d.]+ s)?|it refused a request while idle|the server closed the connection before a whole reply))?/,
  /^(The build|The check|The contract test)(?= .* failed with)|^Its check failed|^The login for value "[\w-]+" (got status \d+|got no reply|failed with status \d+)|^Its rate is a multiple of the capacity of "[a-z\d-]+", which was not found/,
];

/** Of any other study. What is not known to be the lab's own words is left out. */
export function privateCause(problem: string): string {
  const said = OWN_WORDS.map((words) => words.exec(problem)?.[0]).find(Boolean) ?? 'It failed';
  const sentence = said.replace(/^The (build|check|contract test)$/, '$& failed');
  return `${sentence}. Only the terminal showed more, since a program's output may hold secrets.`;
}

/** If there are too many, those of later repetitions go. */
export function causesOf(measurements: Measurement[]): RowCause[] {
  return measurements
    .filter(({ row, problem }) => problem && isFailed(row.status))
    .sort((a, b) => a.row.repetition - b.row.repetition)
    .slice(0, MAX_CAUSES)
    .map(({ row: { scenario, variant, load, repetition }, problem }) => ({
      ...{ scenario, variant, load, repetition },
      cause: problem!,
    }));
}
