/** What a measurement must meet, such as `p99<200ms`, `errors<0.1%` or `search:mean<50ms`. */
import { UsageError } from '../errors.ts';

export interface Requirement {
  /** As it was given, without its spaces. */
  text: string;
  /** The one request of a mix that it is about. */
  request?: string;
  /** A number is a percentile of latency. */
  figure: 'throughput' | 'errors' | 'mean' | 'max' | number;
  /** In requests a second, percent or milliseconds. Throughput must be above it, and the others below. */
  limit: number;
  orEqual: boolean;
}

const FORM = /^(?:([a-z][a-z\d-]*):)?([a-z]+|p\(?\d+(?:\.\d+)?\)?)([<>])(=?)(\d+(?:\.\d+)?|\.\d+)(\D*)$/;
const ALIASES = new Map([
  ['median', 'p50'],
  ['avg', 'mean'],
  ['p999', 'p99.9'],
]);
const KINDS = {
  latency: { sign: '<', units: { ms: 1, s: 1000, us: 0.001, µs: 0.001 }, example: 'p99<200ms' },
  errors: { sign: '<', units: { '%': 1 }, example: 'errors<0.1%' },
  throughput: { sign: '>', units: { '': 1, '/s': 1, rps: 1 }, example: 'throughput>1000/s' },
};
/** Those that the generator works out for each request of a mix. */
export const MIX_PERCENTILES = [50, 75, 95, 99, 99.9];

function figureOf(word: string): Requirement['figure'] | undefined {
  const name = ALIASES.get(word) ?? word;
  const percentile = Number(/^p\(?([\d.]+)\)?$/.exec(name)?.[1]);
  if (percentile > 0 && percentile < 100) return percentile;
  return (['throughput', 'errors', 'mean', 'max'] as const).find((each) => each === name);
}

/** `mix` holds the names that it may begin with. */
export function parseRequirement(given: string, mix: string[]): Requirement {
  const text = given.replace(/\s/g, '').replace('≤', '<=').replace('≥', '>=');
  const refuse = (advice: string): UsageError =>
    new UsageError(`${JSON.stringify(given)} is not a requirement. ${advice}`);
  const [, request, word = '', sign, equal, amount, unit = ''] = FORM.exec(text.toLowerCase()) ?? [];
  const figure = figureOf(word);
  if (figure === undefined)
    throw refuse("Write one such as 'p99<200ms', 'mean<50ms', 'errors<0.1%' or 'throughput>1000/s'.");

  const kind = KINDS[figure === 'errors' || figure === 'throughput' ? figure : 'latency'];
  const scale = Object.entries(kind.units).find(([name]) => name === unit)?.[1];
  if (sign !== kind.sign || scale === undefined)
    throw refuse(`It needs "${kind.sign}", a number and its unit, as in '${kind.example}'.`);
  const limit = Number(amount) * scale;
  if (limit === 0 && sign === '<' && !(equal && figure === 'errors'))
    throw refuse(
      `Nothing can meet it. ${figure === 'errors' ? "For none, write 'errors<=0%'." : 'Raise the limit.'}`,
    );
  if (request && !mix.includes(request))
    throw refuse(
      mix.length ? `The mix has ${mix.join(', ')}, and no "${request}".` : 'There is no mix of requests.',
    );
  if (request && typeof figure === 'number' && !MIX_PERCENTILES.includes(figure))
    throw refuse(`One request of a mix has only p${MIX_PERCENTILES.join(', p')}.`);
  return { text, request, figure, limit, orEqual: !!equal };
}
