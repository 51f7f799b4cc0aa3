/** What `load` says of one URL, beside its figures. */
import { formatNumber } from '#analysis';
import type { Driven, Target } from '../measure/turns.ts';
import { maskOutput } from '../secrets.ts';
import { connectionWarnings } from './connection-warnings.ts';

const FEW_REPLIES = 20;

/** The generator names the protocol that it met, and knows nothing of our options. */
export function hintOn(failure: string, { protocol, tls }: Target['traffic']): string {
  if (/speaks TLS/.test(failure)) return ' Use https://.';
  if (/not speak TLS/.test(failure)) return ' Use http://.';
  if (/is self-signed|is not trusted/.test(failure))
    return " Give it, or its authority's certificate, with --cacert FILE. To skip the check, give --insecure.";
  if (/for another host/.test(failure))
    return " Use the name that it is for, in the URL or with -H 'Host: name'. To skip the check, give --insecure.";
  if (/server's certificate/.test(failure)) return ' To measure all the same, give --insecure.';
  if (protocol === 'http1')
    return /(answered in|may speak).*HTTP\/2/.test(failure)
      ? ` Try --protocol ${tls ? 'h2' : 'h2c'}, or --protocol grpc.`
      : '';
  if (/(answered in|may speak) HTTP\/1\.1/.test(failure)) return ' Try --protocol http1.';
  if (protocol === 'grpc')
    return /(no|without( a)?) grpc-status/.test(failure)
      ? ' If it is no gRPC server, try --protocol h2c.'
      : '';
  return /status 415/.test(failure) ? ' If it is a gRPC server, try --protocol grpc.' : '';
}

export function notesOn({ traffic }: Target, { observation: { result }, heldBackBy }: Driven): string[] {
  const { ok, refused, first_failure, duration_s } = result;
  const failed = result.failed - refused;
  const { load, connections } = traffic;
  const notes = connectionWarnings(result);
  if (refused > 0) notes.push(`${refused} requests were refused.`);
  if (failed > 0)
    notes.push(
      `${failed} requests failed, such as: ${maskOutput(String(first_failure))}.${hintOn(first_failure!, traffic)}`,
    );
  else if (ok + refused === 0)
    notes.push(
      result.offered ? 'no request was answered in time.' : 'no request fell due. Raise --duration.',
    );

  if (ok > 0 && heldBackBy && load.model === 'rate') {
    const served = `${formatNumber(ok / duration_s)} of the ${formatNumber(load.rate)} requests a second offered`;
    if (heldBackBy === 'pool')
      notes.push(
        `${connections} connections carried only ${served}. The pool is the limit: raise --connections.`,
      );
    else if (result.stream_limit === null) {
      notes.push(
        `the server is overloaded: it served ${served}. Its latencies measure the backlog, and grow with --duration.`,
      );
    }
  } else if (ok > 0 && ok < FEW_REPLIES)
    notes.push(`the window is too short for firm figures: it held only ${ok} replies. Raise --duration.`);
  return notes;
}
