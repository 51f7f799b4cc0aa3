import type { ReactNode } from 'react';
import { type Limit, type Service, limitsOf } from '#analysis';
import { formatAmount, formatLoad } from '../../data/words.ts';
import styles from './Calculator.module.css';

export function nameOf({ what }: Limit, { stages }: Service): string {
  if (typeof what === 'number') return stages.length > 1 ? `the pool of stage ${what + 1}` : 'the pool';
  return { threads: 'the threads', users: 'the users', cpus: 'the CPU' }[what];
}

/** A service's lowest limit, and the next. */
export function Bottleneck({ service }: { service: Service }): ReactNode {
  const limits = limitsOf(service);
  const [first] = limits;
  if (!first)
    return <strong>Waiting sets no ceiling here. The CPU, or the service that you call, will.</strong>;
  const next = limits.find(({ ceilingRps }) => ceilingRps > first.ceilingRps);
  const rate = ({ ceilingRps }: Limit): string => formatAmount({ value: ceilingRps }, 'req/s');
  const tied = ({ ceilingRps }: Limit): string =>
    limits
      .filter((each) => each.ceilingRps === ceilingRps)
      .map((each) => nameOf(each, service))
      .join(' and ');
  return (
    <>
      <strong className={styles.answer}>
        At most {rate(first)}. The bottleneck: {tied(first)}.
      </strong>
      {formatLoad(first.atOnce)} can {first.what === 'cpus' ? 'compute' : 'wait'} at once, for{' '}
      {formatAmount({ value: first.heldMs }, 'ms')} each.{' '}
      {first.what !== 'cpus' &&
        first.heldMs < 1 &&
        'With so short a wait, the work counts as much: expect far less. '}
      {next && `The next limit is ${tied(next)}, at ${rate(next)}.`}
    </>
  );
}
