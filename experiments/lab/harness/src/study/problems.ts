/** Collects what is wrong with a manifest, so that one attempt shows all of it. */
import { oneLine } from '#analysis';
import { shown } from '#store';
import { UsageError } from '../errors.ts';

const MOST_SHOWN = 50;

export type Place = PropertyKey[];

/** One line of output. */
export class Problem extends UsageError {
  constructor(
    file: string,
    readonly line: number,
    readonly place: Place,
    cause: string,
  ) {
    super(oneLine(`${shown(file)}:${line}: ${cause}`));
  }
}

export class Problems {
  private readonly found = new Map<string, Problem>();
  private readonly malformed: Place[] = [];

  get any(): boolean {
    return this.found.size > 0;
  }

  /** Of several problems with the same `key`, only the first is shown. */
  add(problem: Problem, key = problem.message): void {
    const isFollowUp = this.malformed.some((place) => place.every((step, at) => step === problem.place[at]));
    if (!isFollowUp && !this.found.has(key)) this.found.set(key, problem);
  }

  /** Drops later problems at or below `place`, whose value is already known to have the wrong shape. */
  silence(place: Place): void {
    this.malformed.push(place);
  }

  /** Records the problem that `check` throws. Once there is a problem, any other error is taken for a result of it. */
  attempt(check: () => unknown): void {
    try {
      check();
    } catch (error) {
      if (error instanceof Problem) this.add(error);
      else if (!this.any) throw error;
    }
  }

  /** Like `items.map`. If one item fails, the problems of all are recorded before its error is thrown. */
  map<Item, Result>(items: Item[], work: (item: Item, index: number) => Result): Result[] {
    try {
      return items.map(work);
    } catch (error) {
      items.forEach((item, index) => this.attempt(() => work(item, index)));
      throw error;
    }
  }

  /** In the file's order, one on each line. */
  toError(): UsageError {
    const lines = [...this.found.values()].sort((a, b) => a.line - b.line).map(({ message }) => message);
    const more = lines.length > MOST_SHOWN ? [`And ${lines.length - MOST_SHOWN} more.`] : [];
    return new UsageError([...lines.slice(0, MOST_SHOWN), ...more].join('\n'));
  }
}
