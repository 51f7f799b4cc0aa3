import { useMemo } from 'react';
import { runViewPath } from '../data/addresses.ts';
import { runnerNamed } from '../data/runners.ts';
import type { RunEntry, RunView, Runner, StudyData } from '../data/types.ts';
import { useJson } from './useJson.ts';
import { useQuery } from './useQuery.ts';

export interface RunChoice {
  runner: Runner;
  /** Both are absent where the class has no run. While the entry's run loads, `run` is the one before it. */
  entry?: RunEntry;
  run?: RunView;
  isLoading: boolean;
  /** Says that the URL names a run that there is not. */
  problem?: string;
  /** Why the entry's run could not be loaded. */
  failure?: string;
  retry: () => void;
  /** Without an id, the class's headline run. */
  choose: (runner: string, id?: string) => void;
}

function asOfItsDay(run: RunView): RunView {
  return {
    ...run,
    claims: run.claims.map((claim) => run.claimsThen?.find(({ name }) => name === claim.name) ?? claim),
  };
}

/** The run that the URL asks for. Only the first is part of the page, so the page does not grow with their number. */
export function useRun(study: StudyData): RunChoice {
  const query = useQuery();
  const [askedRunner, askedId] = [runnerNamed(query.get('runner')), query.get('run')];
  const { firstRun } = study;
  const wantedId = askedId ?? (askedRunner ? undefined : firstRun?.id);
  const asked = study.runs.find(
    (each) => each.id === wantedId && each.runner === (askedRunner ?? each.runner),
  );
  const runner = asked?.runner ?? askedRunner ?? study.defaultRunner;
  const entry = asked ?? study.runs.find((each) => each.runner === runner && each.isHeadline);
  const isFirst = entry && entry.id === firstRun?.id && runner === firstRun.runner;
  const { data, isLoading, failure, retry } = useJson<RunView>(
    entry && !isFirst ? `${runViewPath(study.name, entry)}?v=${study.version}` : undefined,
  );
  const view = isFirst || (isLoading && !data) ? firstRun : data;
  const isCited = asked !== undefined && asked.id === askedId;
  const run = useMemo(() => (view && isCited ? asOfItsDay(view) : view), [view, isCited]);
  const unknown =
    askedId !== undefined && !asked ? `This study has no run “${askedId}” on this class.` : undefined;
  return {
    runner,
    entry,
    run,
    isLoading,
    problem: unknown,
    failure,
    retry,
    choose: (chosen, id) => query.set({ runner: chosen, run: id }),
  };
}
