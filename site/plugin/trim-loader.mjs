// The bundler loads this file itself, so it is not TypeScript.

/**
 * Takes out of a study's first run the metrics and timelines that the page which requires it never shows.
 *
 * @this {{ resourceQuery: string }}
 * @param {string} source
 * @returns {string}
 */
export default function trim(source) {
  /** @type {import('./needs.ts').Needs} */
  const needs = JSON.parse(new URLSearchParams(this.resourceQuery).get('needs') ?? '');
  /** @type {import('../src/data/types.ts').StudyData} */
  const study = JSON.parse(source);
  const metrics = [...needs.metrics, ...study.ownMetrics];
  for (const { scenario, points } of study.firstRun?.series ?? []) {
    for (const point of points) {
      point.metrics = pick(point.metrics, (name) => metrics.includes(name));
      if (!point.timeline || !needs.timelines.includes(scenario)) delete point.timeline;
      else
        point.timeline.metrics = pick(point.timeline.metrics, (key) =>
          needs.counters.some((word) => word === key || word === key.replace(/\d+$/, '')),
        );
    }
  }
  return JSON.stringify(study);
}

/**
 * @template T
 * @param {Record<string, T>} record
 * @param {(key: string) => boolean} isKept
 * @returns {Record<string, T>}
 */
function pick(record, isKept) {
  return Object.fromEntries(Object.entries(record).filter(([key]) => isKept(key)));
}
