/** Where things are on the site and on GitHub, and the commands that make them. */
import type { Repeatable, RunOrigin, Runner, StudyData } from './types.ts';
import { claimAnchor } from './words.ts';

/** These three are relative to the site's base. */
export function studyViewPath(study: string): string {
  return `views/${study}.json`;
}

export function runViewPath(study: string, { runner, id }: Pick<RunOrigin, 'runner' | 'id'>): string {
  return `views/${study}/${runner}/${id}.json`;
}

export function previewPath(study: string): string {
  return `img/previews/${study}.png`;
}

export function historyPath(study: string): string {
  return `/history/${study}/`;
}

type Opening = Pick<StudyData, 'defaultRunner' | 'isBehind'>;

/** The query that makes a study's pages show a class's headline run. */
export function runnerQuery({ defaultRunner, isBehind }: Opening, runner: Runner): string {
  return runner === defaultRunner && !isBehind ? '' : `?runner=${runner}`;
}

export function claimHistory(study: Opening & { name: string }, runner: Runner, claim: string): string {
  return `${historyPath(study.name)}${runnerQuery(study, runner)}#${claimAnchor(claim)}`;
}

export function dispatchUrl(repository: string): string {
  return `https://github.com/${repository}/actions/workflows/benchmark.yml`;
}

export type RunOptions = Partial<Record<'variant' | 'scenario' | 'claim' | 'profile', string>> & { runner: Runner };

export function runCommand({ name, isExternal }: Repeatable, { runner, ...options }: RunOptions): string {
  const start = isExternal ? 'npx loadbearing run path/to/experiment.yaml' : `npm run bench -- run ${name}`;
  const flags = Object.entries({ ...options, ...(runner !== 'local' && { runner }) });
  return [start, ...flags.map(([flag, value]) => `--${flag} ${value}`)].join(' ');
}
