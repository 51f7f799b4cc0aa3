/** What `load` says of one URL, beside its figures. */
import { formatNumber } from '#analysis';
import { hintOn } from '../../load/hints.ts';
import type { Result } from '../../load/source.ts';
import type { Traffic } from '../../load/traffic.ts';
import type { Noise, Observation } from '../../measure/observe.ts';
import type { Step } from '../../measure/search.ts';
import { isNoisy } from '../../measure/status.ts';

const FEW_REPLIES = 20;
const NOTABLE_SHARE = 0.001;

/** Where the server's connections, and not its work, may have set the figures. */
export function connectionWarnings({
  stream_limit,
  refusals,
  last_refusal,
  ok_ever,
  timeouts,
}: Result): string[] {
  const warnings: string[] = [];
  if (stream_limit !== null) {
    warnings.push(
      `requests waited for the server's limit of ${stream_limit} concurrent streams on each connection, so fewer were in flight than asked for. Raise --connections.`,
    );
  }
  // Some refusals are routine: nginx ends a connection after 1,000 requests.
  if (refusals > ok_ever || (refusals > 0 && timeouts > 0))
    warnings.push(
      `requests were turned away unprocessed ${refusals} times, and sent again: ${last_refusal}.`,
    );
  return warnings;
}

export function notesOn(traffic: Traffic, seen: Observation): string[] {
  const result = seen.result as Result;
  const { ok, refused, resent, first_failure, duration_s, stuck_share } = result;
  const failed = result.failed - refused;
  const { load, connections } = traffic;
  const notes = connectionWarnings(result);
  if (resent > 0)
    notes.push(
      `${resent} requests were sent again, since the server had closed an idle connection or left them unprocessed.`,
    );
  if (seen.crash) notes.push(seen.crash.replace(/^T/, 't'));
  else if (stuck_share >= NOTABLE_SHARE)
    notes.push(
      `users spent ${formatNumber(100 * stuck_share)}% of their time waiting for replies that never came.`,
    );
  if (refused > 0) notes.push(`${refused} requests were refused.`);
  if (failed > 0)
    notes.push(`${failed} requests failed, such as: ${first_failure}.${hintOn(first_failure!, traffic)}`);
  else if (ok + refused === 0)
    notes.push(
      result.offered ? 'no request was answered in time.' : 'no request fell due. Raise --duration.',
    );

  if (ok > 0 && seen.limitedBy && load.model === 'rate') {
    const served = `${formatNumber(ok / duration_s)} of the ${formatNumber(load.rate)} requests a second offered`;
    if (seen.limitedBy === 'pool')
      notes.push(`${connections} connections carried ${served}. The pool is the limit: raise --connections.`);
    else if (result.stream_limit === null) {
      notes.push(
        `the server is overloaded: it served ${served}. Its latencies measure the backlog, and grow with --duration.`,
      );
    }
  } else if (ok > 0 && ok < FEW_REPLIES)
    notes.push(`the window is too short for firm figures: it held only ${ok} replies. Raise --duration.`);
  return notes;
}

export function describeNoise(noise: Noise): string | undefined {
  if (!isNoisy({ ...noise, stealPct: 0 })) return undefined;
  return `The CPUs were full, and other programs used ${Math.round(noise.foreignPct!)}% of one. A database on this machine counts as another program.`;
}

export function describeStep(url: string, { rate, missed, seen, cutShort }: Step): string {
  const { first_failure } = seen.result;
  const cause = missed.length > 0 && first_failure ? ` (${first_failure})` : '';
  return `${url} at ${formatNumber(rate)}/s: ${missed.join('; ') || 'met'}${cause}${cutShort ? '. Backing off' : ''}.`;
}
