/** Parsers for option values. Each refuses with the cause, and the nearest valid value where there is one. */
import { type Command, InvalidArgumentError, Option, type OptionValues } from 'commander';
import { sum } from 'simple-statistics';
import { didYouMean } from '#analysis';

export function choice(flags: string, about: string, values: readonly string[]): Option {
  return new Option(flags, about).choices(values).argParser((text: string) => {
    const value = values.find((each) => each.toLowerCase() === text.toLowerCase());
    if (value === undefined) throw new InvalidArgumentError(didYouMean(text, values));
    return value;
  });
}

export function number(
  min: number,
  max: number,
  kind: 'number' | 'whole number' = 'number',
): (text: string) => number {
  return (text) => {
    const value = (kind === 'number' ? /^\d*\.?\d+(e\d+)?$/ : /^\d+$/).test(text) ? Number(text) : NaN;
    if (value > max) throw new InvalidArgumentError(`The limit is ${max}.`);
    if (!(value >= min))
      throw new InvalidArgumentError(`Give a ${kind} from ${min} to ${max}, without a unit.`);
    return value;
  };
}

const UNIT_MS = { ms: 1, s: 1000, m: 60_000, min: 60_000, h: 3_600_000 };
const TIME_PART = /(\d*\.?\d+(?:e\d+)?) ?(ms|s|min|m|h) ?/gi;

/** Takes "500ms", "10s", "2m" or "1m30s". A bare number, the limits and the result are in `unit`. */
export function time(unit: 's' | 'ms', min: number, max: number): (text: string) => number {
  return (text) => {
    const parts = /^[\d.e]+$/.test(text) ? text + unit : text;
    const ms = [...parts.matchAll(TIME_PART)].map(
      ([, amount, name]) => Number(amount) * UNIT_MS[name!.toLowerCase() as keyof typeof UNIT_MS],
    );
    if (ms.length === 0 || parts.replace(TIME_PART, '') !== '')
      throw new InvalidArgumentError(`Give a time such as 500ms, 10s or 2m. A bare number is in ${unit}.`);
    const value = sum(ms) / UNIT_MS[unit];
    if (value > max) throw new InvalidArgumentError(`The limit is ${max} ${unit}.`);
    if (value < min) throw new InvalidArgumentError(`The least is ${min} ${unit}.`);
    return value;
  };
}

export function names(text: string, earlier: string[] = []): string[] {
  const given = text.split(',').flatMap((name) => name.trim() || []);
  if (given.length === 0) throw new InvalidArgumentError('Give one name or more, with commas between them.');
  return [...earlier, ...given];
}

export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** Commander lets the last of two win. An option that may be repeated has a parser that gives a list. */
export function refuseRepeats(command: Command): void {
  const given = new Map<string, Option>();
  for (const option of command.options) {
    command.on(`option:${option.name()}`, () => {
      const key = option.attributeName();
      const earlier = given.get(key);
      given.set(key, option);
      if (!earlier || Array.isArray(command.getOptionValue(key))) return;
      const fault = earlier === option ? 'is given twice' : `cannot be used with option '${earlier.flags}'`;
      command.error(`error: option '${option.flags}' ${fault}`);
    });
  }
  command.commands.forEach(refuseRepeats);
}

/** Refuses an option that was given in a call where it has no effect. `purpose` says where it has one. */
export function onlyFor(
  command: Command,
  flag: string,
  purpose: string,
  hasEffect: (options: OptionValues, args: string[]) => unknown,
): void {
  const key = command.options.find(({ long }) => long === flag)!.attributeName();
  command.hook('preAction', () => {
    if (command.getOptionValueSource(key) === 'cli' && !hasEffect(command.opts(), command.args))
      command.error(`error: ${flag} has no effect here. It is for ${purpose}.`);
  });
}

/** An action whose command gives the exit status. */
export function exitWith<Args extends unknown[]>(
  command: (...args: Args) => number | Promise<number>,
): (...args: Args) => Promise<void> {
  return async (...args) => {
    process.exitCode = await command(...args);
  };
}
