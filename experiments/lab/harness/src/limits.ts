import type { LoadModel } from '#analysis';

/** Well above real use: past these, a value is far more likely a slip than a wish. */
export const LIMITS = {
  connections: 16_000,
  rate: 1_000_000,
  burst: 100_000,
  durationS: 3_600,
  timeLimitS: 86_400,
  roundTripMs: 60_000,
  urls: 16,
  mix: 32,
  valueRows: 100_000,
  valueCommandS: 60,
  bodyBytes: 8 * 2 ** 20,
  manifestBytes: 2 ** 20,
  certificateBytes: 2 ** 20,
};

/** Why a load level is not allowed, if it is not. */
export function levelProblem(model: LoadModel, level: number): string | undefined {
  const limit = { users: LIMITS.connections, rate: LIMITS.rate, burst: LIMITS.burst }[model];
  if (level > limit) return `${model} of ${level} is past the limit of ${limit}.`;
  if (model !== 'rate' && !Number.isInteger(level)) return `${model} must be a whole number, not ${level}.`;
  return undefined;
}
