import useBaseUrl from '@docusaurus/useBaseUrl';
import { type ReactNode, useCallback, useState } from 'react';
import { variantLabel } from '#analysis';
import { requireVariantIn, scenarioOf } from '../../data/lookup.ts';
import type { ProfileView } from '../../data/types.ts';
import { capitalised, formatLoad, formatShare } from '../../data/words.ts';
import { useEarlyInput } from '../../hooks/useEarlyInput.ts';
import { useLoaded } from '../../hooks/useLoaded.ts';
import { LoadFailure } from '../ui/LoadFailure.tsx';
import { Select } from '../ui/Select.tsx';
import shared from '../ui/shared.module.css';
import { useStudy } from '../Study.tsx';
import styles from './FlameGraph.module.css';

async function loadFlames(url: string) {
  const { Flames, fetchStacks } = await import('./Flames.tsx');
  return { Flames, root: await fetchStacks(url) };
}

/** A library under this share in every variant gets no row. */
const LEAST_SHARE = 0.02;

type Labelled = ProfileView & { label: string };

function ShareTable({ profiles }: { profiles: Labelled[] }): ReactNode {
  const most = (library: string): number => Math.max(...profiles.map(({ shares }) => shares[library] ?? 0));
  const libraries = [...new Set(profiles.flatMap(({ shares }) => Object.keys(shares)))]
    .filter((library) => most(library) >= LEAST_SHARE)
    .sort((a, b) => most(b) - most(a));
  return (
    <table className={shared.figures} tabIndex={0} aria-label="Share of CPU samples by library">
      <thead>
        <tr>
          <th scope="col">Share of CPU samples</th>
          {profiles.map(({ variant, label }) => (
            <th key={variant} scope="col">
              {label}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {libraries.map((library) => (
          <tr key={library}>
            <th scope="row">{library}</th>
            {profiles.map(({ variant, shares }) => (
              <td key={variant}>{formatShare(shares[library] ?? 0)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Graph({ profile }: { profile: Labelled }): ReactNode {
  const url = useBaseUrl(profile.path);
  const { data, isLoading, failure, retry } = useLoaded(useCallback(() => loadFlames(url), [url]));
  return (
    <>
      <p className={styles.note}>
        {formatLoad(profile.samples)} samples at a load of {formatLoad(profile.load)}, from an unmeasured
        pass. Callers are above, and width is CPU time. Click a frame to zoom.{' '}
        <a href={url} download>
          Folded stacks
        </a>
      </p>
      <LoadFailure what="The flame graph" failure={failure} retry={retry} />
      {isLoading ? (
        <p role="status">Loading the flame graph…</p>
      ) : (
        data && <data.Flames root={data.root} name={`Flame graph of ${profile.label}`} />
      )}
    </>
  );
}

interface FlameGraphProps {
  scenario: string;
  /** The one shown first. */
  variant?: string;
  /** By default, all that were profiled. */
  variants?: string[];
}

/** Where a scenario's CPU time went: a table in the page, and graphs that load when it is opened. */
export function FlameGraph({ scenario, variant, variants }: FlameGraphProps): ReactNode {
  const { study, run } = useStudy();
  const declared = scenarioOf(study, scenario);
  if (variant) requireVariantIn(declared, variant);
  variants?.forEach((each) => requireVariantIn(declared, each));
  const [opened, setOpened] = useState(false);
  const [chosen, setChosen] = useState(variant);
  const labelOf = (name: string): string => capitalised(variantLabel(study, scenario, name));
  const profiles = (run?.profiles ?? [])
    .filter((each) => each.scenario === scenario && (variants?.includes(each.variant) ?? true))
    .map((each) => ({ ...each, label: labelOf(each.variant) }));
  const shown = profiles.find((each) => each.variant === chosen) ?? profiles[0];
  const lacking = variants?.filter((name) => profiles.every((each) => each.variant !== name)) ?? [];
  const ref = useEarlyInput<HTMLDetailsElement>(({ open }) => setOpened(open));

  return (
    <details ref={ref} className={styles.flames} data-flames={scenario} onToggle={() => setOpened(true)}>
      <summary>Flame graphs of {declared.label}</summary>
      {shown ? (
        <>
          <ShareTable profiles={profiles} />
          <p className={styles.note}>
            Time in the standard library and the kernel counts for the library that called it.
            {lacking.length > 0 && ` The run shown has no profile of ${lacking.map(labelOf).join(', ')}.`}
          </p>
          <Select
            label="Variant"
            value={shown.variant}
            options={profiles.map((each) => [each.variant, each.label])}
            onChange={setChosen}
          />
          {opened && <Graph profile={shown} />}
        </>
      ) : (
        <p>
          {run && !run.profiles
            ? 'The site has the profiles of main runs only. Any others are in their run’s folder.'
            : 'The run shown has no profile of this scenario.'}
        </p>
      )}
    </details>
  );
}
