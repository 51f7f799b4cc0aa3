/** That a scenario's think time, search for capacity and events fit the rest of it. */
import { METRICS } from '#analysis';
import { UsageError } from '../errors.ts';
import { LIMITS, levelProblem } from '../limits.ts';
import { DEFAULT_WINDOW_S } from '../method.ts';
import type { Place, Study } from './read.ts';
import { parseRequirement } from './requirements.ts';
import type { ScenarioSpec } from './schema.ts';
import { entriesOf, entrySettings } from './settings.ts';
import { workloadMetrics } from './workload-metrics.ts';

type Refuse = (within: Place, cause: string) => void;

function checkCapacity(study: Study, scenario: ScenarioSpec, refuse: Refuse): void {
  const { require, from = 0, upTo } = scenario.load.capacity!;
  if (from > upTo) refuse(['load', 'capacity'], `its search begins at ${from}, above its "upTo" of ${upTo}.`);
  for (const key of ['cold', 'timeline', 'events'] as const)
    if (scenario[key]) refuse([key], `a search for capacity has many windows, and "${key}" needs one.`);
  for (const entry of entriesOf(study.manifest, scenario)) {
    const mix = Object.keys(entrySettings(study.manifest, entry).mix ?? {});
    for (const [index, text] of require.entries()) {
      try {
        const { figure } = parseRequirement(text, mix);
        if (figure === 'throughput')
          throw new UsageError(`the search finds the throughput, so "${text}" cannot limit it.`);
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
        refuse(['load', 'capacity', 'require', index], error.message);
      }
    }
  }
}

function checkAnchor({ manifest }: Study, name: string, { load }: ScenarioSpec, refuse: Refuse): void {
  const { scenario, variant } = load.timesCapacityOf!;
  const names = Object.keys(manifest.scenarios);
  const search = names.slice(0, names.indexOf(name)).includes(scenario) && manifest.scenarios[scenario]!;
  const fault = (cause: string): void => refuse(['load', 'timesCapacityOf'], cause);
  if (!load.rate) fault('"timesCapacityOf" is the unit of a "rate".');
  else if (!search || !search.load.capacity)
    fault(`"${scenario}" must be an earlier scenario that finds a capacity.`);
  else if (!entriesOf(manifest, search).some((entry) => entry.variant === variant))
    fault(`scenario "${scenario}" does not run "${variant}".`);
}

function checkEvents({ manifest }: Study, scenario: ScenarioSpec, refuse: Refuse): void {
  const { events = [], windowS = DEFAULT_WINDOW_S, load } = scenario;
  const used = entriesOf(manifest, scenario).map((entry) => entrySettings(manifest, entry).services ?? {});
  for (const [index, { atS, rate, post }] of events.entries()) {
    const fault = (cause: string): void => refuse(['events', index], cause);
    if (!rate === !post) fault('an event needs exactly one of rate, post.');
    if (atS >= windowS) fault(`an event at ${atS} s lies past its window of ${windowS} s. Raise "windowS".`);
    if (rate && load.rate?.length !== 1)
      fault('an event can change the rate only where the load is one "rate".');
    if (rate && levelProblem('rate', rate)) fault(levelProblem('rate', rate)!);
    if (post?.service && used.some((services) => !(post.service! in services)))
      fault(`an event posts to service "${post.service}", which not every variant starts.`);
  }
}

export function checkWorkload(study: Study, name: string, scenario: ScenarioSpec): void {
  const refuse: Refuse = (within, cause) =>
    study.problems.add(study.error(['scenarios', name, ...within], `scenario "${name}": ${cause}`));
  const { thinkS, users, capacity, timesCapacityOf } = scenario.load;
  if (thinkS && (!users || scenario.bound === 'cpu'))
    refuse(['load', 'thinkS'], '"thinkS" is for "users", and not for "bound: cpu".');
  if (capacity) checkCapacity(study, scenario, refuse);
  if (timesCapacityOf) checkAnchor(study, name, scenario, refuse);
  checkEvents(study, scenario, refuse);
}

export function mixProblem(mix: object): string | undefined {
  const size = Object.keys(mix).length;
  return size > 0 && size <= LIMITS.mix ? undefined : `a mix has 1 to ${LIMITS.mix} requests, not ${size}.`;
}

export function checkColumns(study: Study): void {
  const { manifest } = study;
  const taken = Object.keys(workloadMetrics(manifest)).find(
    (name) => name in METRICS || name in manifest.metrics,
  );
  if (taken)
    throw study.error(
      taken in METRICS ? ['scenarios'] : ['metrics', taken],
      `results.csv would have the column "${taken}" twice. Rename the metric, or the request of the mix.`,
    );
}
