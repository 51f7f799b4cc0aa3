import { type ReactNode, createContext, useContext } from 'react';
import { claimHistory } from '../../data/addresses.ts';
import { named } from '../../data/lookup.ts';
import { runnerNamed } from '../../data/runners.ts';
import type { Runner, StudySummary, SummaryData } from '../../data/types.ts';
import { useQuery } from '../../hooks/useQuery.ts';
import { Flips } from '../claim/Flip.tsx';
import { RunnerSelect } from '../run/RunnerSelect.tsx';
import { ProseContext } from '../ui/Prose.tsx';
import { inside } from '../Study.tsx';

export interface Standing {
  study: StudySummary;
  runner: Runner;
  run: StudySummary['headlines'][Runner];
}

const SummaryContext = createContext<SummaryData | undefined>(undefined);

export function useChosenClass(): Runner | undefined {
  return runnerNamed(useQuery().get('runner'));
}

/** Surrounds a page about several studies. `data` is added at build time, by plugin/attach-data.ts. */
export function AllStudies({ data, children }: { data: SummaryData; children: ReactNode }): ReactNode {
  const chosen = useChosenClass();
  const classes = data.studies.flatMap(({ explained, isExternal }) =>
    isExternal ? [] : (explained?.runner ?? []),
  );
  const isExplained = classes.length > 0 && classes.every((runner) => runner === (chosen ?? runner));
  return (
    <SummaryContext value={data}>
      <ProseContext value={isExplained}>{children}</ProseContext>
    </SummaryContext>
  );
}

/** Each study with its headline run on the class that the URL names, or else on its own best. */
export function useStandings(): Standing[] {
  const { studies } = inside('<AllStudies>', useContext(SummaryContext));
  const chosen = useChosenClass();
  return studies.map((study) => {
    const runner = chosen ?? study.defaultRunner;
    return { study, runner, run: study.headlines[runner] };
  });
}

export function useStanding(study: string): Standing {
  const standings = useStandings().map((standing) => ({ ...standing, name: standing.study.name }));
  return named('The site', 'study', study, standings);
}

export function ClassChoice(): ReactNode {
  const standings = useStandings();
  const query = useQuery();
  return (
    <RunnerSelect
      runner={runnerNamed(query.get('runner'))}
      hasRun={(runner) => standings.some(({ study }) => study.headlines[runner])}
      onChange={(runner) => query.set({ runner: runner || undefined })}
      any="Best measured"
    />
  );
}

export function AllFlips(): ReactNode {
  const claims = useStandings().flatMap(
    ({ study, runner, run }) =>
      run?.claims.map((claim) => ({ claim, to: claimHistory(study, runner, claim.name) })) ?? [],
  );
  return <Flips claims={claims} />;
}
