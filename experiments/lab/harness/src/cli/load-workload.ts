/** The mix and the values of a call of `load`. */
import { didYouMean } from '#analysis';
import { fromCaller } from '#store';
import { UsageError } from '../errors.ts';
import { mixProblem } from '../study/check-workload.ts';
import { describeBraces, mayBePlainText, namesIn, slipsIn } from '../study/placeholders.ts';
import { METHODS, NAME, type Request, type Settings, VALUE_NAME, type ValueSpec } from '../study/schema.ts';
import { type Values, readPool } from '../study/values.ts';

const VALUE_FORMS =
  'id=1..1000, key=uuid, email=csv:users.csv, tenant=env:TENANT or token=command:./login.sh';
const MIX_ENTRY = new RegExp(
  String.raw`^\s*(\S+)\s+(\S+)\s+(?:(${METHODS.join('|')})\s+)?(/(?:\{\{ *[\w-]+ *\}\}|\S)*)(?:\s+(\S.*))?\s*$`,
  'is',
);

function specOf(source: string): ValueSpec | undefined {
  const [, from, to] = /^(-?\d{1,15})\.\.(-?\d{1,15})$/.exec(source) ?? [];
  if (from) return { random: { from: Number(from), to: Number(to) } };
  if (source === 'uuid') return { uuid: true };
  const [, kind, rest] = /^(csv|env|command|login):(.+)$/s.exec(source) ?? [];
  if (kind === 'login') return { login: { command: rest } };
  if (kind !== 'csv') return kind ? { [kind]: rest } : undefined;
  const [, csv, column] = /^([^#]+)(?:#(.+))?$/s.exec(rest!) ?? [];
  return csv ? { csv, column } : undefined;
}

function checkUse(declared: string[], requests: Request[]): void {
  const slips = requests.flatMap((request) => slipsIn(request, declared));
  const slip = slips.find((each) => declared.length > 0 || !mayBePlainText(each));
  if (slip?.isDeclared) throw new UsageError(`A request uses ${describeBraces(slip)}`);
  if (slip) {
    const advice = declared.length > 0 ? didYouMean(slip.name, declared) : `Give one as in ${VALUE_FORMS}.`;
    throw new UsageError(`A request uses ${slip.typed}, which no --value declares. ${advice}`);
  }
  const plain = slips.find(({ name }) => VALUE_NAME.test(name));
  if (plain) console.error(`Note: ${plain.typed} is plain text, since no --value is given.`);
  const used = requests.flatMap(namesIn);
  const unused = declared.find((name) => !used.includes(name));
  if (unused) throw new UsageError(`No request uses --value ${unused}. Write {{${unused}}} in one.`);
}

/** A wrong one is never quoted, since it may be a token that was pasted in. */
export function valuesOf(declarations: string[], requests: Request[]): Values {
  const specs = new Map<string, ValueSpec>();
  for (const declaration of declarations) {
    const [, name = '', source = ''] = /^([^=]*)=(.*)$/s.exec(declaration) ?? [];
    const spec = VALUE_NAME.test(name) && specOf(source);
    if (!spec) throw new UsageError(`--value takes a name and a source, as in ${VALUE_FORMS}.`);
    if (specs.has(name)) throw new UsageError(`--value ${name} is given twice.`);
    specs.set(name, spec);
  }
  checkUse([...specs.keys()], requests);
  return new Map(
    [...specs].map(([name, spec]) => {
      try {
        return [name, readPool(name, spec, fromCaller('.'), requests)];
      } catch (error) {
        throw error instanceof UsageError ? new UsageError(`--value ${name}: ${error.message}`) : error;
      }
    }),
  );
}

export function mixOf(entries: string[] | undefined): Settings['mix'] {
  if (!entries) return undefined;
  const mix: NonNullable<Settings['mix']> = {};
  for (const entry of entries) {
    const [, name = '', weight, method, path, body] = MIX_ENTRY.exec(entry) ?? [];
    if (!NAME.test(name))
      throw new UsageError(
        `--mix takes a lower-case name, a weight, a path and any body, as in 'search 80 /search?q=lamp' or 'buy 20 POST /orders {"id":1}'.`,
      );
    if (!(Number(weight) > 0 && Number(weight) < Infinity))
      throw new UsageError(`--mix ${name}: a weight must be a number above 0.`);
    if (Object.hasOwn(mix, name)) throw new UsageError(`--mix ${name} is given twice.`);
    const upper = METHODS.find((each) => each === method?.toUpperCase());
    mix[name] = { weight: Number(weight), path, ...(upper && { method: upper }), ...(body && { body }) };
  }
  const problem = mixProblem(mix);
  if (problem) throw new UsageError(`--mix: ${problem}`);
  return mix;
}
