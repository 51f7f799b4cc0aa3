import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import {
  DataError,
  MAX_FILE_BYTES,
  checkRun,
  formatResults,
  parseOriginal,
  parseResults,
  parseRunInfo,
  type Row,
  type Run,
} from '../src/index.ts';
import { buildRun, sampleRun, type CellSpec } from './fixtures.ts';

const SEEDED = { seed: 20260101, numRuns: 150 };
const HEADER =
  'experiment,scenario,variant,load_model,load,repetition,duration_s,offered,ok,failed,unfinished,' +
  'throughput_rps,mean_ms,p50_ms,p95_ms,p99_ms,max_ms,cpu_us_per_op,rss_mb,status';
const LINE = 'demo,steady,a,rate,100,1,10,1000,990,4,6,99,2,2,4,8,16,25,40,ok';
const CLEAN = `${HEADER}\n${LINE}\n`;
const OWN = { name: 'backlog', about: 'Backlog', unit: '', better: 'lower' } as const;

const read = (text: string): Row[] => parseResults(text, 'r.csv');
const write = (run: Run): string => formatResults(run.rows, [OWN.name]);
const semicolons = (text: string): string => text.replaceAll(',', ';');

const thrice = (scale: number): fc.Arbitrary<number[]> =>
  fc.array(
    fc.integer({ min: 0, max: 1e6 }).map((value) => value / scale),
    { minLength: 3, maxLength: 3 },
  );
const runs = fc
  .uniqueArray(
    fc.record({
      variant: fc.constantFrom('a', '3.10', 'http://localhost/?a=1,2;b="c"', 'größe'),
      values: fc.record({ throughput_rps: thrice(10), mean_ms: thrice(1000), backlog: thrice(1e9) }),
      statuses: fc.array(fc.constantFrom('ok', 'noisy', 'crashed'), { maxLength: 3 }),
      lowerBounds: fc.subarray(['p99_ms', 'max_ms']),
    }) as fc.Arbitrary<CellSpec>,
    { minLength: 1, selector: ({ variant }) => variant },
  )
  .map((cells) => buildRun({ cells, plan: { metrics: [OWN] } }));

const forms = fc.record({
  delimiter: fc.constantFrom(',', ';', '\t'),
  newline: fc.constantFrom('\n', '\r\n', '\r'),
  title: fc.constantFrom('', 'Results, "final', 'sep=;'),
  rotate: fc.nat(30),
  decimalComma: fc.boolean(),
  quotes: fc.boolean(),
  upperCase: fc.boolean(),
  bom: fc.boolean(),
  blankRows: fc.boolean(),
  finalNewline: fc.boolean(),
});
type Form = typeof forms extends fc.Arbitrary<infer T> ? T : never;

function saveAgain(text: string, form: Form): string {
  const [header = [], ...rows] = Papa.parse<string[]>(text.trimEnd(), { delimiter: ',' }).data;
  const table = [
    header.map((name) => (form.upperCase ? name.toUpperCase() : name)),
    ...(form.blankRows ? [header.map(() => ''), []] : []),
    ...rows.map((row) =>
      row.map((cell, at) => (form.decimalComma && at > 3 ? cell.replace('.', ',') : cell)),
    ),
  ].map((row) => [...row.slice(form.rotate), ...row.slice(0, form.rotate)]);
  const body = Papa.unparse(table, form);
  return (
    (form.bom ? '\uFEFF' : '') +
    (form.title && form.title + form.newline) +
    body +
    (form.finalNewline ? form.newline : '')
  );
}

describe('results.csv', () => {
  it('starts with the columns of the format, and writes plain decimals', () => {
    const [row] = read(CLEAN);
    const text = formatResults(
      [{ ...row!, values: { ...row!.values, tiny: 1e-7, huge: 1e21 } }],
      ['tiny', 'huge'],
    );
    expect(text.startsWith(`${HEADER},lower_bounds,min_ms,`)).toBe(true);
    expect(text.endsWith(',0.0000001,1000000000000000000000\n')).toBe(true);
  });

  it('reads back what was written', () => {
    fc.assert(
      fc.property(runs, (run) => {
        expect(parseResults(write(run), 'r.csv', run.info.plan)).toEqual(run.rows);
        expect(checkRun(run)).toEqual([]);
      }),
      SEEDED,
    );
  });

  it('reads the same after a spreadsheet saved it', () => {
    fc.assert(
      fc.property(runs, forms, (run, form) => {
        expect(parseResults(saveAgain(write(run), form), 'r.csv', run.info.plan)).toEqual(run.rows);
      }),
      SEEDED,
    );
  });

  it('notices a cut anywhere before the last cell', () => {
    fc.assert(
      fc.property(runs, fc.nat(), (run, position) => {
        const text = write(run);
        const cut = text.slice(0, position % (text.lastIndexOf(',') + 1));
        let rows: Row[];
        try {
          rows = parseResults(cut, 'r.csv', run.info.plan);
        } catch (error) {
          expect(error).toBeInstanceOf(DataError);
          return;
        }
        expect(checkRun({ info: run.info, rows })).not.toEqual([]);
      }),
      { ...SEEDED, numRuns: 500 },
    );
  });

  it('notices a cut inside the last cell where it leaves a trace', () => {
    const run = buildRun({
      cells: [{ variant: 'a', values: { backlog: [1.5, 2.5] } }],
      plan: { metrics: [OWN] },
    });
    for (const lost of ['5\n', '2.5\n']) {
      expect(() => parseResults(write(run).slice(0, -lost.length), 'r.csv', run.info.plan)).toThrow(
        /:3: .*cut off/,
      );
    }
    expect(() => read(CLEAN.slice(0, -2))).toThrow(/:2: unknown status "o".*cut off/);
  });

  it('ignores unknown columns, and reads separators that the file settles', () => {
    expect(read(`${HEADER},note\n${LINE},-1 or so\n`)).toEqual(read(CLEAN));
    expect(read(semicolons(CLEAN).replace(';1000;', ';1.000;').replace(';99;', ';99,0;'))).toEqual(
      read(CLEAN),
    );
    expect(read(CLEAN.replace(',1000,', ',"1,000",').replace(',99,', ',99.0,'))).toEqual(read(CLEAN));
  });

  it.each([
    ['', ':1: the file is empty'],
    ['a\0b', ':1: this is not UTF-8'],
    [`${LINE}\n`, ':1: there is no header'],
    [`${HEADER}\n`, ':1: no rows follow'],
    [`${LINE}\n${CLEAN}`, ':1: a row stands above the header'],
    [CLEAN.replace('p95_ms', 'p90_ms'), ':1: the header lacks p95_ms'],
    [`${HEADER},OK\n${LINE},1\n`, ':1: column "ok" appears twice'],
    [`Title\n\n${CLEAN}\n${LINE}\n`, ':6: repetition 1 of "a" in "steady" at load 100 is also on line 4'],
    [CLEAN.replace(',25,', ',25,5,'), ':2: the header has 20 cells and this row 21'],
    [CLEAN.replace(',a,', ',"a,'), ':2: a quote is not closed'],
    [CLEAN.replace(',25,', ',"1,234",'), ':2: cpu_us_per_op is "1,234", which may mean 1234 or 1.234'],
    [semicolons(CLEAN).replace(';25;', ';1.234;'), ':2: cpu_us_per_op is "1.234", which may mean'],
    [semicolons(CLEAN).replace(';25;40', ';2.5;4,5'), ':2: rss_mb is "4,5", but line 2 has "2.5"'],
    [CLEAN.replace(',25,', ',NaN,'), ':2: cpu_us_per_op is "NaN", which is not a number'],
    [CLEAN.replace(',25,', ',1e999,'), ':2: cpu_us_per_op is "1e999", which is not a number'],
    [CLEAN.replace(',25,', ',-25,'), ':2: cpu_us_per_op is "-25", but cannot be negative'],
    [CLEAN.replace(',990,', ',,'), ':2: ok is empty'],
    [CLEAN.replace(',4,6,', ',4.5,5.5,'), ':2: failed is 4.5, but must be a whole number'],
    [CLEAN.replace(',1000,', ',1001,'), ':2: offered is 1001, but ok + failed + unfinished is 1000'],
    [CLEAN.replace(',99,', ',100,'), ':2: throughput_rps is 100, but ok / duration_s is 99'],
    [CLEAN.replace(',4,8,', ',9,8,'), ':2: p95_ms is 9, above p99_ms at 8'],
    [CLEAN.replace(',ok\n', ',noisey\n'), ':2: unknown status "noisey". Did you mean "noisy"?'],
  ])('names the line and the cause, case %#', (text, message) => {
    expect(() => read(text)).toThrow(`r.csv${message}`);
  });

  it('refuses more than 20 MB', () => {
    expect(() => read('x'.repeat(MAX_FILE_BYTES + 1))).toThrow('over the limit of 20 MB');
  });
});

describe('run.json', () => {
  const text = JSON.stringify(sampleRun().info, null, 2);
  const lineOf = (part: string): number => text.split('\n').findIndex((line) => line.includes(part)) + 1;

  it('reads, with a BOM and with fields it does not know', () => {
    expect(parseRunInfo(`\uFEFF${text.replace('{', '{"later": 1,')}`, 'run.json')).toEqual(sampleRun().info);
  });

  it('works out who shared a core in a run that recorded only that the server did', () => {
    const { info } = sampleRun();
    const older = {
      ...info,
      machine: { ...info.machine, cores: [[0, 1]] },
      cpuSets: { ...info.cpuSets, sharedCore: true },
    };
    expect(parseRunInfo(JSON.stringify(older), 'run.json').cpuSets).toEqual({
      ...info.cpuSets,
      sharedCores: [['server', 'generator', 'services']],
    });
  });

  it('says that a newer format needs a newer reader', () => {
    expect(() => parseRunInfo('{\n"format": 2\n}', 'run.json')).toThrow(
      /^run.json:2: format 2 is newer.*Update/,
    );
  });

  it('finds the line of a wrong value, of broken syntax and of a cut', () => {
    const at = `run.json:${lineOf('"hash-fast"')}: `;
    expect(() => parseRunInfo(text.replace('"hash-fast"', '7'), 'run.json')).toThrow(
      `${at}plan.variants.1.hash`,
    );
    expect(() => parseRunInfo(text.replace('"hash-fast"', 'oops'), 'run.json')).toThrow(
      `${at}this is not valid`,
    );
    expect(() => parseRunInfo(text.slice(0, text.indexOf('hash-fast')), 'run.json')).toThrow(
      `${at}this is not valid`,
    );
  });
});

it('checks rows against the plan', () => {
  const { info, rows } = sampleRun();
  const [first, ...rest] = rows as [Row, ...Row[]];
  const problems = (...extra: Row[]): string => checkRun({ info, rows: [...rest, ...extra] }).join('\n');
  expect(problems()).toBe('"slow" in "steady" at load 100 has no row for repetition 1 of 5');
  expect(problems(first, first)).toContain('repetition 1 twice');
  expect(problems(first, { ...first, repetition: 6 })).toContain('but the plan has 5');
  expect(problems(first, { ...first, load: 7 })).toContain('at load 7 is not in the plan');
  expect(problems({ ...first, loadModel: 'users' })).toContain('load_model users');
  expect(problems({ ...first, experiment: 'other' })).toContain('the study "other"');
});

it("reads an original's figures, and refuses two for one cell", () => {
  const line = 'steady,a,rate,100,mean_ms,0.4,"README, table 1"\n';
  const text = `scenario,variant,load_model,load,metric,value,source\n${line}`;
  expect(parseOriginal(text, 'o.csv')).toMatchObject([
    { variant: 'a', load: 100, value: 0.4, source: 'README, table 1' },
  ]);
  expect(() => parseOriginal(text + line, 'o.csv')).toThrow(/^o.csv:3: .* also on line 2/);
});
