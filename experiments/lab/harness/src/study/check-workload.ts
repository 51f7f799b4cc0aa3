/** That a scenario's think time, search for capacity and events fit the rest of it. */
import { METRICS } from '#analysis';
import { UsageError } from '../errors.ts';
import { LIMITS, levelProblem } from '../limits.ts';
import { DEFAULT_WINDOW_S } from '../method.ts';
import type { Part } from './part.ts';
import type { Study } from './read.ts';
import { parseRequirement } from './requirements.ts';
import type { ScenarioSpec } from './schema.ts';
import { entriesOf, entrySettings } from './settings.ts';
import { workloadMetrics } from './workload-metrics.ts';

function checkCapacity(part: Part, scenario: ScenarioSpec): void {
  const { require, from = 0, upTo } = scenario.load.capacity!;
  const search = part.at('load', 'capacity');
  if (from > upTo) search.refuse(`its search begins at ${from}, above its "upTo" of ${upTo}.`);
  for (const key of ['cold', 'timeline', 'events'] as const)
    if (scenario[key]) part.at(key).refuse(`a search for capacity has many windows, and "${key}" needs one.`);
  for (const entry of entriesOf(part.manifest, scenario)) {
    const mix = Object.keys(entrySettings(part.manifest, entry).mix ?? {});
    for (const [index, text] of require.entries()) {
      try {
        const { figure } = parseRequirement(text, mix);
        if (figure === 'throughput')
          throw new UsageError(`the search finds the throughput, so "${text}" cannot limit it.`);
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
        search.at('require', index).refuse(error.message);
      }
    }
  }
}

function checkAnchor(part: Part, { load }: ScenarioSpec, name: string): void {
  const { manifest } = part;
  const { scenario, variant } = load.timesCapacityOf!;
  const names = Object.keys(manifest.scenarios);
  const search = names.slice(0, names.indexOf(name)).includes(scenario) && manifest.scenarios[scenario]!;
  if (!load.rate) part.refuse('"timesCapacityOf" is the unit of a "rate".');
  else if (!search || !search.load.capacity)
    part.refuse(`"${scenario}" must be an earlier scenario that finds a capacity.`);
  else if (!entriesOf(manifest, search).some((entry) => entry.variant === variant))
    part.refuse(`scenario "${scenario}" does not run "${variant}".`);
}

function checkEvents(part: Part, scenario: ScenarioSpec): void {
  const { manifest } = part;
  const { events = [], windowS = DEFAULT_WINDOW_S, load } = scenario;
  const used = entriesOf(manifest, scenario).map((entry) => entrySettings(manifest, entry).services ?? {});
  for (const [index, { atS, rate, post }] of events.entries()) {
    const fault = (cause: string): void => part.at('events', index).refuse(cause);
    if (!rate === !post) fault('an event needs exactly one of rate, post.');
    if (atS >= windowS) fault(`an event at ${atS} s lies past its window of ${windowS} s. Raise "windowS".`);
    if (rate && load.rate?.length !== 1)
      fault('an event can change the rate only where the load is one "rate".');
    if (rate && levelProblem('rate', rate)) fault(levelProblem('rate', rate)!);
    if (post?.service && used.some((services) => !(post.service! in services)))
      fault(`an event posts to service "${post.service}", which not every variant starts.`);
  }
}

/** A key that the scenario's kind of load never reads. */
function checkIdleKeys(part: Part, { load, bound, sliceMs }: ScenarioSpec): void {
  if (load.arrivals && (load.users || load.burst))
    part.at('load', 'arrivals').refuse('"arrivals" is for "rate" and "capacity".');
  for (const key of ['everyMs', 'bursts', 'trains'] as const)
    if (load[key] && !load.burst) part.at('load', key).refuse(`"${key}" is for "burst".`);
  if (sliceMs && !(load.users && bound === 'cpu'))
    part.at('sliceMs').refuse('"sliceMs" is for a closed loop with "bound: cpu".');
}

export function checkWorkload(part: Part, scenario: ScenarioSpec, name: string): void {
  const { thinkS, users, capacity, timesCapacityOf } = scenario.load;
  if (thinkS && (!users || scenario.bound === 'cpu'))
    part.at('load', 'thinkS').refuse('"thinkS" is for "users", and not for "bound: cpu".');
  if (capacity) checkCapacity(part, scenario);
  if (timesCapacityOf) checkAnchor(part.at('load', 'timesCapacityOf'), scenario, name);
  checkEvents(part, scenario);
  checkIdleKeys(part, scenario);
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
