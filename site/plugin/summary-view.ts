import type { RunView, StudyData, StudySummary } from '../src/data/types.ts';

/** The little of a study that the home page and the guide need. */
export function summaryView(study: StudyData, views: RunView[], path: string): StudySummary {
  const { name, repository, isExternal, title, question, original, claims, defaultRunner } = study;
  const headlines = views
    .filter((_, index) => study.runs[index]!.isHeadline)
    .map(({ runner, profile, date, caveats, claims }) => [
      runner,
      { runner, profile, date, caveats, claims },
    ]);
  return {
    ...{ name, repository, isExternal, title, question, original, claims, defaultRunner, path },
    headlines: Object.fromEntries(headlines) as StudySummary['headlines'],
  };
}
