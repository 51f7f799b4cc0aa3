/** A dispatch's inputs -> a job for each study and runner class. Only names that the catalog has get through. */
import { PROFILES, type Profile, type Runner, didYouMean } from '#analysis';
import { UsageError } from '../errors.ts';
import { findStudies, studyNames } from '../study/catalog.ts';

/** As typed. A scheduled run leaves all but `attached` empty. */
export interface Dispatch {
  studies: string;
  variants: string;
  claims?: string;
  profile: string;
  runner: string;
  /** In seconds. */
  timeLimit?: number;
  /** The repository variable RUNNER_CLASSES. */
  attached: string;
}

interface MatrixJob {
  runner: Runner;
  labels: string[];
  study: string;
  /** With commas between them; empty for all. */
  variants: string;
  /** Likewise; absent for a whole study. */
  claims?: string;
  profile: Profile;
  /** As `run` takes it; absent for none. */
  timeLimit?: string;
}

/** As in the workflow files. `ubuntu-latest` moves to a new release, with other tools, at a time of GitHub's choosing. */
export const HOSTED_IMAGE = 'ubuntu-24.04';

const SELF_HOSTED = ['4-core', '2-vcpu', 'multi-host'] as const;
/** GitHub ends a hosted job after 6 hours. Builds come before the limit, and the last repetition runs past it. */
const HOSTED_LIMIT_H = { usual: 4, most: 5 };

const listOf = (text: string): string[] => [...new Set(text.split(/[\s,]+/).filter(Boolean))];

function oneOf<T extends string>(kind: string, name: string, valid: readonly T[]): T {
  const found = valid.find((each) => each === name);
  if (found) return found;
  throw new UsageError(`There is no ${kind} ${JSON.stringify(name)}. ${didYouMean(name, valid)}`);
}

/** A job for a runner that is not there would wait for a day. */
function classesOf({ runner, attached }: Dispatch): Runner[] {
  if (runner === 'hosted') return ['hosted'];
  const present = listOf(attached).map((name) => oneOf('class in RUNNER_CLASSES called', name, SELF_HOSTED));
  const choice = runner && oneOf('runner class', runner, [...SELF_HOSTED, 'both', 'hosted'] as const);
  const isChosen = (each: Runner): boolean => (choice === 'both' ? each !== 'multi-host' : each === choice);
  const wanted = choice === '' ? present : SELF_HOSTED.filter(isChosen);
  const missing = wanted.filter((each) => !present.includes(each));
  if (wanted.length > 0 && missing.length === 0) return wanted;
  throw new UsageError(
    `No ${missing.join(' or ') || 'self-hosted'} runner is attached. Attach one and list its class in the ` +
      'repository variable RUNNER_CLASSES, or choose "hosted".',
  );
}

function timeLimitOf(runner: Runner, profile: Profile, givenS?: number): string | undefined {
  const { usual, most } = HOSTED_LIMIT_H;
  // Only the standard profile adds repetitions, which are all that a limit ends.
  if (givenS === undefined) return runner === 'hosted' && profile === 'standard' ? `${usual}h` : undefined;
  if (runner === 'hosted' && givenS > most * 3600)
    throw new UsageError(`GitHub ends a hosted job after 6 hours. Give a time limit of ${most}h or less.`);
  return `${givenS}s`;
}

export function matrixOf(dispatch: Dispatch): MatrixJob[] {
  const classes = classesOf(dispatch);
  const profile = oneOf('profile', dispatch.profile || 'standard', PROFILES);
  const names = listOf(dispatch.studies).map((name) => oneOf('study', name, ['all', ...studyNames()]));
  const studies = findStudies(names.length > 0 ? names : ['all']);
  const known = studies.flatMap(({ manifest }) => Object.keys(manifest.variants));
  const asked = listOf(dispatch.variants).map((name) => oneOf('variant', name, known));
  const declared = studies.flatMap(({ manifest }) => Object.keys(manifest.claims));
  const claimed = listOf(dispatch.claims ?? '').map((name) => oneOf('claim', name, ['all', ...declared]));
  if (claimed.length > 0 && (asked.length > 0 || profile !== 'standard'))
    throw new UsageError(
      'Claims choose their own variants, and need the standard profile. Leave the variants empty.',
    );
  return classes.flatMap((runner) =>
    studies.flatMap(({ name: study, manifest }) => {
      const own = asked.filter((name) => Object.hasOwn(manifest.variants, name));
      if (asked.length > 0 && own.length === 0) return [];
      const claims = Object.keys(manifest.claims).filter(
        (name) => claimed.includes(name) || claimed.includes('all'),
      );
      if (claimed.length > 0 && claims.length === 0) return [];
      const labels = runner === 'hosted' ? [HOSTED_IMAGE] : ['self-hosted', runner];
      const chosen = { variants: own.join(), claims: claims.join() || undefined };
      const timeLimit = timeLimitOf(runner, profile, dispatch.timeLimit);
      return [{ runner, labels, study, ...chosen, profile, timeLimit }];
    }),
  );
}
