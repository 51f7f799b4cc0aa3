import { expect, it } from 'vitest';
import { headline, headlines, type Run, type Status } from '../src/index.ts';
import { sampleRun, type CellSpec, type RunSpec } from './fixtures.ts';

function runOn(day: number, spec: Partial<RunSpec> = {}): Run {
  return sampleRun({ id: `day-${day}`, startedAt: `2026-01-0${day}T00:00:00Z`, ...spec });
}

function cell(variant: string, value: number, statuses: Status[] = []): CellSpec {
  return { variant, baseline: 'slow', values: { throughput_rps: Array(5).fill(value) }, statuses };
}

const crashing = (times: number): Partial<RunSpec> => ({
  cells: [cell('slow', 100), cell('fast', 200, Array(times).fill('crashed'))],
});

it('is the newest clean, whole, standard run', () => {
  expect(headline([runOn(1), runOn(3), runOn(2)])).toMatchObject({
    run: { info: { id: 'day-3' } },
    caveats: [],
  });
  expect(headline([])).toBeUndefined();
});

it.each<[Partial<RunSpec>, string]>([
  [{ dirty: true }, 'uncommitted changes'],
  [{ profile: 'quick' }, 'quick profile: provisional'],
  [{ profile: 'original' }, 'original profile'],
  [{ plan: { whole: false } }, 'partial'],
  [crashing(3), 'lost a claim to a crash'],
  [crashing(5), 'lost a claim to a crash'],
  [
    { cells: [cell('slow', 100), cell('fast', 200, Array(5).fill('wrong-replies'))] },
    'lost a claim to wrong replies',
  ],
  [{ source: { repository: null, commit: null, dirty: true, workflow: false } }, 'not from a commit'],
])(
  'passes over a newer run with a caveat, and labels it when it is all there is, case %#',
  (spec, caveat) => {
    const flawed = runOn(2, spec);
    expect(headline([runOn(1), flawed])?.run.info.id).toBe('day-1');
    expect(headline([flawed, runOn(3, { profile: 'smoke' })])).toMatchObject({
      run: flawed,
      caveats: [caveat],
    });
  },
);

it('accepts a crash that cost no claim', () => {
  expect(headline([runOn(1), runOn(2, crashing(2))])).toMatchObject({
    run: { info: { id: 'day-2' } },
    caveats: [],
  });
});

it('adds a missing variant from its newest partial run, beside its baseline', () => {
  const partial = { plan: { whole: false }, cells: [cell('slow', 100), cell('fast', 200), cell('new', 300)] };
  const runs = [runOn(1), runOn(2, partial), runOn(3, partial), runOn(4, { ...partial, profile: 'smoke' })];
  expect(headline(runs)?.supplements).toEqual([{ run: runs[2], variants: ['new', 'slow'] }]);
});

it('keeps studies and runners apart', () => {
  const runs = [runOn(1), runOn(2, { runner: '4-core' }), runOn(3, { plan: { experiment: 'another' } })];
  expect(headlines(runs).map(({ run }) => run.info.id)).toEqual(['day-3', 'day-1', 'day-2']);
});

/** A local run of "slow" and the variants named, each with the version of its code. */
function measured(day: number, code: Record<string, string>, spec: Partial<RunSpec> = {}): Run {
  const cells = [cell('slow', 100), ...Object.keys(code).map((name) => cell(name, 200))];
  const run = runOn(day, { runner: 'local', cells, ...spec });
  for (const variant of run.info.plan.variants) variant.hash = code[variant.name] ?? variant.hash;
  return run;
}

const TRIAL: Partial<RunSpec> = { profile: 'quick', dirty: true, plan: { whole: false } };
const FIRST = measured(1, { fast: 'a', third: 'a' });

it.each<[string, Run[], string[]]>([
  ['nothing changed', [measured(2, { fast: 'a' }, TRIAL)], ['day-1']],
  ['a variant changed', [measured(2, { fast: 'b' }, TRIAL)], ['day-2', 'day-1 third,slow']],
  ['only a smoke run saw the change', [measured(2, { fast: 'b' }, { profile: 'smoke' })], ['day-1']],
  ['a change was undone', [measured(2, { fast: 'b' }, TRIAL), measured(3, { fast: 'a' }, TRIAL)], ['day-1']],
  [
    'the new code has a better run',
    [measured(2, { fast: 'b', third: 'a' }), measured(3, { fast: 'b' }, TRIAL)],
    ['day-2'],
  ],
  [
    'two variants changed in turn',
    [measured(2, { fast: 'b' }, { plan: { whole: false } }), measured(3, { third: 'b' }, TRIAL)],
    ['day-3', 'day-2 fast,slow'],
  ],
  ['one changed and one was removed', [measured(2, { fast: 'b' }, { profile: 'quick' })], ['day-2']],
  [
    'a whole quick run has a new variant',
    [measured(2, { fast: 'a', third: 'a', added: 'a' }, { profile: 'quick' })],
    ['day-1', 'day-2 added,slow'],
  ],
])('shows the code as it is where %s', (_, later, shown) => {
  const { run, supplements } = headline([FIRST, ...later])!;
  expect([run.info.id, ...supplements.map((each) => `${each.run.info.id} ${each.variants}`)]).toEqual(shown);
});

it('counts an edited scenario as a change', () => {
  const edited = measured(2, { fast: 'a' }, TRIAL);
  edited.info.plan.scenarios[0]!.hash = 'edited';
  expect(headline([FIRST, edited])?.run).toBe(edited);
});

it('keeps a published headline, and adds a variant that was changed and measured again', () => {
  const [whole, trial, retest] = [
    measured(1, { fast: 'a' }, { runner: '2-vcpu' }),
    measured(2, { fast: 'b' }, { ...TRIAL, runner: '2-vcpu' }),
    measured(2, { fast: 'b' }, { runner: '2-vcpu', plan: { whole: false, onlyClaims: true } }),
  ];
  expect(headline([whole, trial])).toMatchObject({
    run: whole,
    supplements: [{ run: trial, variants: ['fast', 'slow'] }],
  });
  expect(headline([whole, retest])).toMatchObject({ run: whole, supplements: [] });
  trial.info.source.study = { path: 'a user’s own' };
  expect(headline([whole, trial])?.run).toBe(trial);
});
