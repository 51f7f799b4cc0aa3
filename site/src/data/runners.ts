import type { Runner } from './types.ts';

/** In the order of preference, where several classes have a run fit to publish. */
export const RUNNER_LABELS: Record<Runner, string> = {
  '4-core': '4 cores',
  '2-vcpu': '2 vCPUs',
  'multi-host': 'Several hosts',
  hosted: 'GitHub-hosted',
  local: 'Local',
};

export const RUNNERS_BY_RANK = Object.keys(RUNNER_LABELS) as Runner[];

/** A name from a URL, if it is a class's. */
export function runnerNamed(name: string | undefined): Runner | undefined {
  return RUNNERS_BY_RANK.find((runner) => runner === name);
}
