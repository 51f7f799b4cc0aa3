/** What a study takes from the caller's environment. */
import { addSecrets } from '../secrets.ts';
import { loadValues } from './check-values.ts';
import type { Resolved } from './resolve.ts';

const launchesOf = ({ scenarios, inspections }: Resolved) => [
  ...scenarios.flatMap(({ cells }) => cells),
  ...inspections,
];

/** By name: those of `passEnv`, and those that fill `values`. */
export function passedVariables(resolved: Resolved): Record<string, string> {
  const programs = launchesOf(resolved).flatMap(({ settings, services }) => [
    settings,
    ...services.map(([, each]) => each),
  ]);
  const names = [
    ...programs.flatMap(({ passEnv = [] }) => passEnv),
    ...Object.values(resolved.study.manifest.values ?? {}).flatMap(({ env }) => env ?? []),
  ];
  return Object.fromEntries(names.map((name) => [name, process.env[name] ?? '']));
}

/** Fetches a run's values, and has them and its variables masked from now on. Call it before any command runs. */
export function takeInputs(resolved: Resolved): void {
  addSecrets(Object.values(passedVariables(resolved)));
  loadValues(
    resolved.study,
    launchesOf(resolved).map(({ settings }) => settings),
  );
}
