/** Measuring a claim until it is decided. The program's clock is its own, so its figures are exact. */
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { judge } from '#analysis';
import { readJournals } from '../src/campaign/journal.ts';
import { findStudies } from '../src/study/catalog.ts';
import { resolve } from '../src/study/resolve.ts';
import { FIXTURES, PATIENT, cli, makeStudy } from './support.ts';

const claim = (subject: string, controls: object[] = []) => ({
  statement: 'x',
  original: 'x',
  tests: [{ subject, beats: 'base' }],
  controls,
});
/** Each repetition's capacity, again and again. */
const CAPACITIES = { base: '100', sure: '200', unsure: '130 150 170 150 150', shown: '300', curve: '50' };

const claimStudy = () =>
  makeStudy({
    defaults: {
      start: `node ${path.join(FIXTURES, 'self-driving.mjs')}`,
      selfDriving: true,
      passEnv: ['PIDS'],
      warmup: { minS: 0 },
    },
    variants: Object.fromEntries(
      Object.entries(CAPACITIES).map(([name, CAPACITY]) => [name, { about: 'x', env: { CAPACITY } }]),
    ),
    scenarios: { steady: { about: 'x', load: { rate: [1000] }, windowS: 0.05, settleS: 0.01 } },
    claims: {
      'is-sure': claim('sure', [{ role: 'context', about: 'x', replace: { sure: 'shown' } }]),
      'is-unsure': claim('unsure'),
    },
  });

function outcomeOf(study: ReturnType<typeof claimStudy>) {
  const run = study.runs()[0]!;
  return {
    repetitions: Object.fromEntries(
      run.info.plan.scenarios[0]!.cells.map((cell) => [cell.variant, cell.repetitions]),
    ),
    verdicts: judge(run).map(({ claim, verdict, tests }) => [claim, verdict, tests[0]!.pairs]),
  };
}

test('a standard run repeats each cell for as long as an open test needs it, also across a kill', async () => {
  const study = claimStudy();
  const { child, output, done } = study.launch('--profile', 'standard');
  await vi.waitUntil(
    () => readJournals(study.out, 'demo')[0]?.finished['steady/3'] && /still open/.test(output.stderr),
    PATIENT,
  );
  child.kill('SIGKILL');
  expect((await done).stderr).toMatch(
    /is-sure: Holds\.\nis-unsure is still open:\n.*1\.5× \(.*\) after 3 pairs/,
  );

  const { status, stdout, stderr } = await study.run('--resume', '--time-limit', '1h');
  expect(status, stderr).toBe(0);
  expect(outcomeOf(study)).toEqual({
    repetitions: { base: 4, sure: 3, unsure: 4, shown: 1, curve: 1 },
    verdicts: [
      ['is-sure', 'holds', 3],
      ['is-unsure', 'holds', 4],
    ],
  });
  expect(stdout).toContain(`Rests on run ${study.runs()[0]!.info.id} (4 pairs)`);
  const { phases, referenceSpeed } = study.runs()[0]!.info;
  expect(phases!.measure).toBeGreaterThan(13 * 0.05);
  expect(referenceSpeed).toBeGreaterThan(0);
  expect((await cli('validate', study.out)).status).toBe(0);
});

test('--time-limit leaves every cell its least repetitions, and an open claim says that time ran out', async () => {
  const study = claimStudy();
  const { status, stdout, stderr } = await study.run('--profile', 'standard', '--time-limit', '0');
  expect(status, stderr).toBe(0);
  expect(outcomeOf(study)).toEqual({
    repetitions: { base: 3, sure: 3, unsure: 3, shown: 1, curve: 1 },
    verdicts: [
      ['is-sure', 'holds', 3],
      ['is-unsure', 'inconclusive', 3],
    ],
  });
  expect(stdout).toContain('the run reached its time limit first');
  expect(study.runs()[0]!.info).toMatchObject({ outOfTime: true, plan: { whole: true } });
});

test('--claim measures nothing else, and is not the whole study', async () => {
  const study = claimStudy();
  const { status, stderr } = await study.run('--claim', 'is-sure');
  expect(status, stderr).toBe(0);
  expect(outcomeOf(study)).toEqual({
    repetitions: { base: 3, sure: 3 },
    verdicts: [['is-sure', 'holds', 3]],
  });
  expect(study.pids()).toHaveLength(6);
  expect(study.runs()[0]!.info).toMatchObject({ profile: 'standard', plan: { whole: false } });
});

test('--claim takes the controls that can change the verdict', () => {
  const selection = { profile: 'standard' as const, claims: ['r2dbc-wins-far'] };
  const { scenarios } = resolve(findStudies(['spring-concurrency'])[0]!, selection, 2);
  const cells = scenarios.flatMap((each) => each.cells);
  expect(new Set(cells.map(({ variant }) => variant))).toEqual(
    new Set(['webflux-r2dbc', 'webflux-jdbc', 'webflux-offloaded']),
  );
  expect(new Set(cells.map(({ load }) => load))).toEqual(new Set([400]));
});
