/** Decides whether an interrupted run may go on: its parts must be measurements of the same thing. */
import { METHOD_VERSION, type Provenance, type Test } from '#analysis';
import type { Venue } from '../deploy/lab.ts';
import { UsageError } from '../errors.ts';
import { hashOf } from '../study/hash.ts';
import { passedVariables } from '../study/passed.ts';
import type { Resolved } from '../study/resolve.ts';
import type { Fingerprint, Journal } from './journal.ts';

const MOST_NAMED = 5;

const measureOf = ({ id, min, max, fixed }: Test): unknown => [id, min, max, fixed];

/** Prose is left out. */
function studyParts({ study, scenarios, inspections, plan: { claims } }: Resolved): [string, unknown][] {
  return [
    ['"shareProcesses"', !!study.manifest.shareProcesses],
    ...scenarios.flatMap(({ name, timing, cells }): [string, unknown][] => [
      [`the times of scenario "${name}"`, timing],
      ...cells.map(({ variant, settings, services }): [string, unknown] => [
        `variant "${variant}" in scenario "${name}"`,
        [
          settings,
          services,
          cells.flatMap((cell) => (cell.variant === variant ? [cell.load, cell.repetitions] : [])),
        ],
      ]),
    ]),
    ...claims.map(({ name, tests, controls }): [string, unknown] => [
      `claim "${name}"`,
      [tests.map(measureOf), controls.map((control) => [control.role, control.tests.map(measureOf)])],
    ]),
    ...inspections.map(({ pass, variant, settings }): [string, unknown] => [
      `variant "${variant}" in pass "${pass}"`,
      settings,
    ]),
  ];
}

export function fingerprintOf(resolved: Resolved, { machine, cpuSets, spread }: Venue): Fingerprint {
  const { study } = resolved;
  // The memory that the kernel reports moves a little with each boot.
  const stable = (each: Venue['machine']): object => ({
    ...each,
    memoryMb: Math.round(each.memoryMb / 1024),
  });
  const metrics = Object.entries(study.manifest.metrics).map(([name, each]) => [
    name,
    each.counter,
    each.per,
    each.gauge ?? each.snapshot,
  ]);
  const parts: [string, unknown][] = [
    ['the machine', [stable(machine), cpuSets]],
    ...(spread?.slice(1) ?? []).map(({ roles, machine }): [string, unknown] => [
      `the machine of the ${roles[0]}`,
      stable(machine),
    ]),
    ['"metrics"', metrics],
    ...(study.manifest.values ? [['"values"', study.manifest.values] as [string, unknown]] : []),
    ...studyParts(resolved),
    ...Object.entries(passedVariables(resolved)).map(([name, value]): [string, unknown] => [
      `the variable ${name}`,
      value,
    ]),
  ];
  return Object.fromEntries(parts.map(([name, value]) => [name, hashOf(value)]));
}

export function refuseIfAny({ study }: Journal, changed: string[]): void {
  if (changed.length === 0) return;
  const more = changed.length > MOST_NAMED ? [`${changed.length - MOST_NAMED} more`] : [];
  const what = new Intl.ListFormat('en').format([...changed.slice(0, MOST_NAMED), ...more]);
  throw new UsageError(
    `Cannot resume ${study}: ${what} changed since it was interrupted. Undo that, or start anew without --resume.`,
  );
}

/** What can be told before building. */
export function refuseIfChanged(journal: Journal, now: Fingerprint): void {
  const { provenance, fingerprint: before } = journal;
  if (provenance.method !== METHOD_VERSION)
    refuseIfAny(journal, [`the measuring method (version ${provenance.method} to ${METHOD_VERSION})`]);
  refuseIfAny(
    journal,
    Object.keys({ ...before, ...now }).filter((part) => now[part] !== before[part]),
  );
}

type Versions = Provenance['variantVersions'];

/** Such as "jdk (21.0.4 to 25.0.1)". */
export function upgrades(before: Versions = {}, now: Versions = {}): string[] {
  const all = Object.entries(now).flatMap(([variant, versions]) =>
    Object.entries(versions).flatMap(([name, version]) => {
      const then = before[variant]?.[name] ?? version;
      return then === version ? [] : `${name} (${then} to ${version})`;
    }),
  );
  return [...new Set(all)];
}
