/** The results of `load`, for a program. site/docs/reference/load.md documents the shape, which only grows. */
import type { PlanMetric } from '#analysis';
import type { Found, Judged } from '../../campaign/urls.ts';
import type { Checked } from '../../measure/requirements.ts';

const requirementJson = ({ text, limit, value, atLeast, met }: Checked): object => ({
  requirement: text,
  limit,
  value: value ?? null,
  atLeast,
  met,
});

export function windowJson({ row, checked, doubt, judgement }: Judged, metrics: PlanMetric[]): object {
  const requests: Record<string, Record<string, number | undefined>> = {};
  const figures = { ...row.values };
  for (const { name, request, of } of metrics.filter((each) => each.request)) {
    (requests[request!] ??= {})[of!] = figures[name];
    delete figures[name];
  }
  return {
    ...{ url: row.variant, loadModel: row.loadModel, load: row.load },
    ...{ outcome: judgement, doubt: doubt ?? null, status: row.status },
    ...{ figures, lowerBounds: row.lowerBounds, requests },
    requirements: checked.map(requirementJson),
  };
}

export function foundJson(
  { url, judgement, problem, best, atLeast, checked, steps }: Found,
  metrics: PlanMetric[],
): object {
  return {
    ...{ url, outcome: judgement, problem: problem ?? null, rate: best?.rate ?? null, atLeast },
    requirements: checked.map(requirementJson),
    steps: steps.map((step) => ({ ...windowJson(step, metrics), missed: step.missed })),
  };
}
