import { type Headline, type Plan, type Run, rankingOf } from '#analysis';
import type { RankingView } from '../src/data/types.ts';
import { assignSlots } from './slots.ts';

/** What today's manifest no longer has is left out, and takes no rank from the others. */
export function rankingView(
  { run, supplements }: Headline,
  runs: readonly Run[],
  today: Plan,
): RankingView | undefined {
  if (!run.info.plan.ranking) return undefined;
  const ranking = rankingOf(
    { run, supplements },
    runs,
    today.variants.map(({ name }) => name),
  );
  const slots = assignSlots(today);
  const looks = today.variants.map(({ name, label = name }) => [name, { label, slot: slots.get(name)! }]);
  if (!ranking) return undefined;
  const columns = ranking.columns.map((column) => {
    const now = today.ranking?.columns.find(
      ({ scenario, metric }) => scenario === column.scenario && metric === column.metric,
    );
    return { ...column, title: now?.title ?? column.title };
  });
  return { ...ranking, columns, looks: Object.fromEntries(looks) as RankingView['looks'] };
}
