import path from 'node:path';
import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { loadStudy, manifestOf, standardPlan } from '../src/study/catalog.ts';
import { resolve } from '../src/study/resolve.ts';
import { makeStudy } from './support.ts';

const MANIFEST = `title: Demo
question: Which?
defaults:
  start: node server.mjs
  request: { path: /, expect: { body: ok } }
variants:
  count:
    about: Counts.
    env: { VERSION: 3.10, ZIP: 007 }
  health:
    about: Answers.
    ceiling: { workersPerCpu: 3, heldMs: 100 }
scenarios:
  steady:
    about: Steady.
    load: { rate: [10, 20, 30, 40] }
    variants: [count, health]
claims:
  free:
    statement: It is free.
    original: It was.
    metric: mean_ms
    tests:
      - { subject: count, beats: health, load: 20 }
`;

const planOf = (text: string) => standardPlan(loadStudy(makeStudy(text).file));
const cellsOf = (text: string) =>
  resolve(loadStudy(makeStudy(text).file), { profile: 'standard' }, 2).scenarios[0]!.cells;

describe('a broken manifest is refused with its line and cause', () => {
  test.each([
    [
      'subject: count',
      'subject: counter',
      ':24: claim "free" names variant "counter". Did you mean "count"?',
    ],
    ['about: Counts.', 'abuot: Counts.', ':8: unknown key "abuot". Did you mean "about"?'],
    ['heldMs: 100', 'heldms: 100', ':12: unknown key "heldms". Did you mean "heldMs"?'],
    [
      '[count, health]',
      '[count, helth]',
      ':17: scenario "steady" names variant "helth". Did you mean "health"?',
    ],
    ['[count, health]', '{ count: { level: [1] } }', ':17: unknown key "level". Did you mean "levels"?'],
    [
      'about: Steady.',
      'about: Steady.\n    labels: { cuont: a counter }',
      'names variant "cuont". Did you mean "count"?',
    ],
    ['[count, health]', '[count]', ':10: no scenario runs variant "health"'],
    ['metric: mean_ms', 'metric: mean', 'names metric "mean". Did you mean "mean_ms"?'],
    [
      'load: 20',
      'load: 25',
      ':24: claim "free" names load 25, but "count" runs in "steady" at 10, 20, 30, 40.',
    ],
    ['beats: health', 'beats: health, under: 1', ':24: a test of claim "free" needs one of'],
    ['title: Demo', 'title:', ':1: title is empty.'],
    ['    about: Steady.\n', '', ':14: scenarios.steady.about is missing.'],
    ['[10, 20,', '[ten, 20,', ':16: scenarios.steady.load.rate.0: Invalid input: expected number'],
    ['[10, 20,', '[2000000, 20,', ':16: scenario "steady": rate of 2000000 is past the limit of 1000000.'],
    ['40] }', '40], arrivals: poison }', 'cannot be "poison". Did you mean "poisson"?'],
    ['rate:', 'users:', ':14: scenario "steady" is a closed loop: say what limits it'],
    [
      'about: Steady.',
      'about: Steady.\n    repetitions: 3',
      ':16: scenario "steady" needs 5 repetitions or more',
    ],
    ['  health:', '  count:', ':10: this is not valid YAML: Map keys must be unique'],
    ['  health:', '  Health_1:', ':10: variants.Health_1: a name is lower-case words'],
    ['    about: Counts.', '\tabout: Counts.', ':8: this is not valid YAML: Tabs are not allowed'],
    ['about: Counts.', 'about: Counts.\n    from: count', ':9: "from" goes in a circle: count -> count.'],
    ['about: Counts.', 'about: Counts.\n    source: [gone.rs]', ':9: variant "count" names "gone.rs"'],
    [
      ', expect: { body: ok }',
      '',
      ':7: variant "count" in scenario "steady" does not say what a right reply is',
    ],
    ['  start: node server.mjs\n', '', 'needs exactly one of cargo, maven, start; it has none.'],
    [', heldMs: 100', '', ':12: the ceiling of variant "health" needs "heldMs"'],
    [/[^]*/, '', ':1: the manifest: Invalid input: expected object'],
  ])('%j -> %j', (from, to, message) => {
    expect(() => planOf(MANIFEST.replace(from, to))).toThrow(message);
  });

  test('a control that changes nothing', () => {
    const control = '    controls:\n      - { role: rival, about: Same., load: 20 }\n';
    expect(() => planOf(MANIFEST + control)).toThrow(':26: this control of claim "free" changes no test');
  });
});

const problemsOf = (text: string) => {
  try {
    planOf(text);
  } catch (error) {
    return (error as Error).message.split('\n').map((line) => line.replace(/^.*?yaml:/, ''));
  }
  return [];
};

test('all problems are told at once, in order, and none that only follows from another', () => {
  const broken = MANIFEST.replace(
    'question: Which?',
    'qestion: Which?\nservices: { db: { start: db, cassandra: {} } }',
  )
    .replace('about: Counts.', 'abuot: Counts.\n    source: [gone.rs]')
    .replace('heldMs: 100', 'heldMs: soon')
    .replace('[count, health]', '[count, helth]\n    windowS: 0')
    .replace('load: 20 }', 'load: 25 }\n      - { subject: zebra, beats: health, load: 20 }');
  expect(problemsOf(broken)).toEqual([
    '2: unknown key "qestion". Did you mean "question"?',
    expect.stringMatching(/^3: unknown key "cassandra". Choose from: cargo, /),
    '9: unknown key "abuot". Did you mean "about"?',
    expect.stringMatching(/^10: variant "count" names "gone.rs"/),
    expect.stringMatching(/^14: variants.health.ceiling.heldMs: .*expected number/),
    '19: scenario "steady" names variant "helth". Did you mean "health"?',
    expect.stringMatching(/^20: scenarios.steady.windowS: Too small/),
    expect.stringMatching(/^27: claim "free" names load 25/),
    '28: claim "free" names variant "zebra". Choose from: count, health.',
  ]);
});

test('a slip in a block that is used twice is told once, on its own line', () => {
  const shared = MANIFEST.replace('env: {', 'client: &client { reuze: true }\n    env: {').replace(
    'about: Answers.',
    'about: Answers.\n    client: { <<: *client }',
  );
  expect(problemsOf(shared)).toEqual(['9: unknown key "reuze". Did you mean "reuse"?']);
});

test.each([
  ['CR line ends', MANIFEST.replaceAll('\n', '\r')],
  ['doubled CRs', MANIFEST.replaceAll('\n', '\r\r\n')],
  ['no-break spaces in the layout', MANIFEST.replace(/(?<=^ *|[:,{-]) | (?=\})/gm, '\u00a0')],
  ['no-break spaces at the ends of lines', MANIFEST.replaceAll('\n', '\u00a0\n')],
  ['a no-break space in a command', MANIFEST.replace('node server', 'node\u00a0server')],
])('%s change nothing', (_, text) => {
  expect(planOf(text)).toEqual(planOf(MANIFEST));
});

test('a no-break space within a value stays', () => {
  const { settings } = cellsOf(MANIFEST.replace('body: ok', 'body: 5\u00a0km'))[0]!;
  expect(settings).toMatchObject({ request: { expect: { body: '5\u00a0km' } } });
});

test('a label marks nothing as changed since it was measured', () => {
  const labelled = planOf(
    MANIFEST.replace('about: Counts.', '$&\n    label: a counter').replace(
      'about: Steady.',
      '$&\n    label: a steady load\n    labels: { count: a tally }',
    ),
  );
  const hashes = ({ variants, scenarios }: typeof labelled) =>
    [...variants, ...scenarios].map(({ hash }) => hash);
  expect([labelled.variants[0]!.label, labelled.scenarios[0]!.label]).toEqual(['a counter', 'a steady load']);
  expect(hashes(labelled)).toEqual(hashes(planOf(MANIFEST)));
});

test('a BOM and CRLF change nothing', () => {
  expect(planOf(`\uFEFF${MANIFEST.replaceAll('\n', '\r\n')}`)).toEqual(planOf(MANIFEST));
});

test('environment values reach the program as typed', () => {
  const [cell] = cellsOf(MANIFEST);
  expect(cell!.settings).toMatchObject({ env: { VERSION: '3.10', ZIP: '007' } });
});

test("naming a service in a scenario keeps a variant's settings for it", () => {
  const text = MANIFEST.replace('variants:', 'services: { db: { start: db } }\nvariants:')
    .replace('about: Counts.', 'about: Counts.\n    services: { db: { env: { LIMIT: 4 } } }')
    .replace('about: Steady.', 'about: Steady.\n    services:\n      db:');
  expect(cellsOf(text)[0]!.settings).toMatchObject({
    services: { db: { env: { LIMIT: '4' } } },
  });
});

test('a latency ratio is turned so that above 1 is better', () => {
  expect(planOf(MANIFEST).claims[0]!.tests[0]).toMatchObject({
    kind: 'beats',
    min: 1.05,
    terms: [
      { variant: 'count', load: 20, power: -1 },
      { variant: 'health', load: 20, power: 1 },
    ],
  });
});

test.each([
  ['smoke', ['10x1']],
  ['quick', ['10x1', '20x1', '40x1']],
  ['standard', ['10x1', '20x5', '30x1', '40x1']],
  ['original', ['10x1', '20x1', '30x1', '40x1']],
] as const)('the %s profile measures levels %j', (profile, expected) => {
  const { plan } = resolve(loadStudy(makeStudy(MANIFEST).file), { profile, variants: ['count'] }, 2);
  expect(plan.scenarios[0]!.cells.map(({ load, repetitions }) => `${load}x${repetitions}`)).toEqual(expected);
  expect(plan.whole).toBe(false);
});

test("a scenario's smoke level applies to that profile alone", () => {
  const study = loadStudy(makeStudy(MANIFEST.replace('about: Steady.', '$&\n    smoke: { level: 2 }')).file);
  const lowest = (profile: 'smoke' | 'quick') =>
    resolve(study, { profile }, 2).plan.scenarios[0]!.cells[0]!.load;
  expect([lowest('smoke'), lowest('quick')]).toEqual([2, 10]);
});

test("a ceiling follows the class's processor count", () => {
  const study = loadStudy(makeStudy(MANIFEST).file);
  const ceiling = (cpus: number) =>
    resolve(study, { profile: 'smoke' }, cpus).plan.scenarios[0]!.cells[1]!.ceilingRps;
  expect([ceiling(2), ceiling(4)]).toEqual([60, 120]);
});

test.each([
  ['its baseline', { base: 'CEILING' }],
  ['the defaults', { defaults: 'CEILING' }],
  ['the scenario', { scenario: 'CEILING' }],
  ['a scenario that lists its baseline', { scenario: 'CEILING, variants: [base]' }],
  ["its baseline's entry", { scenario: 'variants: { base: { CEILING } }' }],
  [
    'its baseline, even where both are listed',
    { base: 'CEILING', scenario: 'variants: [base, same, larger, heir, stated]' },
  ],
])('a variant with other settings takes no ceiling from %s', (_, places: Record<string, string>) => {
  const text = `title: Demo
question: Which?
defaults: { start: node server.mjs, request: { path: /, expect: { body: ok } }, ${places.defaults ?? ''} }
variants:
  base: { about: x, ${places.base ?? ''} }
  same: { about: x, from: base, repeated: true }
  larger: { about: x, from: base, env: { POOL: 50 } }
  heir: { about: x, from: larger }
  stated: { about: x, from: base, env: { POOL: 50 }, ceiling: { workers: 50 } }
scenarios:
  steady: { about: x, load: { rate: [10] }, ${places.scenario ?? ''} }
`.replace('CEILING', 'ceiling: { workers: 10, heldMs: 100 }');
  const ceilings = planOf(text).scenarios[0]!.cells.map(({ ceilingRps }) => ceilingRps);
  expect(ceilings).toEqual([100, 100, undefined, undefined, 500]);
});

test('a variant made from another runs where that one does, and brings it as its baseline', () => {
  const added = MANIFEST.replace(
    'scenarios:',
    '  tuned: { about: Tuned., from: count, env: { ZIP: 1 } }\nscenarios:',
  );
  const { scenarios } = resolve(
    loadStudy(makeStudy(added).file),
    { profile: 'smoke', variants: ['tuned'] },
    2,
  );
  expect(scenarios[0]!.cells).toMatchObject([
    { variant: 'count' },
    { variant: 'tuned', settings: { env: { VERSION: '3.10', ZIP: '1' } } },
  ]);
});

test("what a variant sets itself wins over its baseline's entry, but not over the scenario", () => {
  const text = MANIFEST.replace(
    'scenarios:',
    '  tuned: { about: Tuned., from: count, env: { A: own, B: own }, ceiling: { workers: 9, heldMs: 10 } }\nscenarios:',
  ).replace(
    'variants: [count, health]',
    'env: { B: all }\n    variants: { health: null, count: { env: { A: entry, C: entry }, ceiling: { workersPerCpu: 1, heldMs: 20 } } }',
  );
  expect(cellsOf(text).filter(({ load }) => load === 10)).toMatchObject([
    { variant: 'count', ceilingRps: 100, settings: { env: { A: 'entry', B: 'all', C: 'entry' } } },
    { variant: 'health' },
    { variant: 'tuned', ceilingRps: 900, settings: { env: { A: 'own', B: 'all', C: 'entry' } } },
  ]);
});

test("a variant's hash follows its code and settings, but not prose or another variant's source", () => {
  const study = makeStudy(MANIFEST.replace('about: Counts.', 'about: Counts.\n    source: [count.txt]'));
  const write = (name: string, text: string) => writeFileSync(path.join(study.dir, name), text);
  const hashes = () => standardPlan(loadStudy(study.file)).variants.map(({ hash }) => hash);
  const changedBy = (change: () => void) => {
    const before = hashes();
    change();
    return hashes().map((hash, index) => hash !== before[index]);
  };
  write('count.txt', '1');
  expect(changedBy(() => write('README.md', 'Words.'))).toEqual([false, false]);
  expect(changedBy(() => study.edit('Counts.', 'It counts.'))).toEqual([false, false]);
  expect(changedBy(() => write('count.txt', '2'))).toEqual([true, false]);
  expect(changedBy(() => study.edit('heldMs: 100', 'heldMs: 50'))).toEqual([false, true]);
  expect(changedBy(() => write('server.mjs', ''))).toEqual([true, true]);
});

describe('a study’s claims compile', () => {
  test('tests that differ only in their scenario say so', () => {
    const { claims } = standardPlan(loadStudy(manifestOf('spring-concurrency')));
    expect(claims.find(({ name }) => name === 'r2dbc-wins-far')!.tests.map(({ label }) => label)).toEqual([
      'Throughput: webflux-r2dbc beats webflux-jdbc on far-read at 400 users',
      'Throughput: webflux-r2dbc beats webflux-jdbc on far-write at 400 users',
    ]);
  });

  test('a ratio of ratios across scenarios', () => {
    const study = loadStudy(manifestOf('spring-concurrency'));
    const claim = standardPlan(study).claims.find(({ name }) => name === 'yield-hurts-threads')!;
    expect(claim.tests[0]!.terms.map(({ variant, scenario, power }) => [variant, scenario, power])).toEqual([
      ['mvc-virtual', 'heavy-yield', 1],
      ['mvc-virtual', 'heavy', -1],
      ['mvc-platform', 'heavy-yield', -1],
      ['mvc-platform', 'heavy', 1],
    ]);
  });
});
