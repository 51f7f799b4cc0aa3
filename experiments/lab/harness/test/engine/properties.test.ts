/** What must hold of any server, however it misbehaves. */
import path from 'node:path';
import { readFileSync, readdirSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { writeRun } from '../../src/campaign/write-run.ts';
import { report } from '../../src/cli/report.ts';
import { dataFolder, printed } from '../data-folder.ts';
import { SimulatedLab } from './simulated/lab.ts';
import type { Ending, Model } from './simulated/server.ts';

const LEVELS = fc.constantFrom({ users: 1 }, { users: 8 }, { rate: 50 }, { burst: 10, every: 200 });
const MIX = ['a 1 /a', 'b 1 /b'];

/** Befalls every `nth` request from a time on, of one request of a mix or of all. */
const FAULTS = fc.record({
  kind: fc.constantFrom<Ending | 'silent' | 'slower'>('wrong', 'refused', 'broken', 'silent', 'slower'),
  nth: fc.constantFrom(1, 3, 7, 50),
  fromS: fc.constantFrom(0, 1, 3),
  only: fc.constantFrom(undefined, 0, 1),
});
type Fault = typeof FAULTS extends fc.Arbitrary<infer T> ? T : never;

/** A failure takes a worker for as long as a reply does, so no fault relieves the server. */
function modelOf(ms: number, faults: Fault[], workers?: number): Model {
  const met = (count: number, nowS: number, request: number) =>
    faults
      .filter(({ nth, fromS, only = request }) => count % nth === 0 && nowS >= fromS && only === request)
      .map(({ kind }) => kind);
  return {
    workers,
    ms: (...when) =>
      met(...when).includes('silent') ? Infinity : met(...when).includes('slower') ? 5 * ms : ms,
    fault: (...when) => met(...when).find((kind) => kind !== 'silent' && kind !== 'slower'),
  };
}

test('every request that was due is counted once, in the whole and in its part of a mix', async () => {
  const timeouts = fc.constantFrom(1, 30);
  await fc.assert(
    fc.asyncProperty(LEVELS, fc.array(FAULTS, { maxLength: 3 }), timeouts, async (level, faults, timeout) => {
      const lab = new SimulatedLab({ it: modelOf(20, faults) });
      const require = ['errors<=100%', 'a:errors<=100%', 'b:errors<=100%'];
      const { values, judged } = await lab.load({
        ...level,
        duration: 4,
        timeout,
        mix: MIX,
        refusal: [503],
        require,
      });
      // Without the probe that follows a silence.
      const ledger = lab
        .started('it')[0]!
        .ledger.slice(0, judged[0]!.seen.result.went_silent && values[0]!.ok ? -2 : undefined);
      const countOf = (ending: string) => ledger.filter((each) => each.ending === ending).length;
      const row = values[0]!;

      expect(row).toMatchObject({
        offered: ledger.length,
        wrong: countOf('wrong'),
        refused: countOf('refused'),
        broken: countOf('broken'),
        failed: row.wrong! + row.refused! + row.broken! + row.timeouts!,
        unfinished: row.offered! - row.ok! - row.failed!,
      });
      expect(row.timeouts! + judged[0]!.seen.result.abandoned!).toBe(countOf('unanswered'));
      const parts = [ledger, ...[0, 1].map((index) => ledger.filter(({ request }) => request === index))];
      for (const [index, part] of parts.entries()) {
        if (part.length === 0) continue;
        const truth = (100 * part.filter(({ ending }) => ending !== 'ok').length) / part.length;
        const errors = judged[0]!.checked[index]!.value!;
        // A closed loop also counts what its stuck users could not send.
        if ('users' in level && countOf('unanswered') > 0)
          expect(errors).toBeGreaterThanOrEqual(truth - 1e-9);
        else expect(errors).toBeCloseTo(truth, 6);
        if (index > 0) expect(row[`${'ab'[index - 1]}_failed_pct`]).toBeCloseTo(truth, 3);
      }
    }),
    { seed: 1, numRuns: 150 },
  );
});

test('a server that is made worse never turns a miss into a pass', async () => {
  const requirements = fc.subarray(
    ['p50<30ms', 'p99<60ms', 'b:p99<60ms', 'errors<1%', 'b:errors<1%', 'throughput>45'],
    {
      minLength: 1,
    },
  );
  // A closed loop sends less to a slower server, which truly meets a rare or a late fault less often.
  const steadyFaults = FAULTS.map((fault) => ({ ...fault, nth: Math.min(fault.nth, 7), fromS: 0 }));
  let misses = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.record({ level: LEVELS, require: requirements, timeout: fc.constantFrom(1, 30) }),
      fc.record({ ms: fc.constantFrom(10, 40), workers: fc.constantFrom(undefined, 1), first: steadyFaults }),
      FAULTS,
      async ({ level, ...options }, { ms, workers, first }, more) => {
        const passes = async (faults: Fault[]) => {
          const lab = new SimulatedLab({ it: modelOf(ms, faults, workers) });
          const { judged } = await lab.load({ ...level, ...options, duration: 5, mix: MIX, refusal: [503] });
          return judged[0]!.judgement === 'passed';
        };
        if (await passes([first])) return;
        misses++;
        expect(await passes([first, more])).toBe(false);
      },
    ),
    { seed: 1, numRuns: 200 },
  );
  expect(misses).toBeGreaterThan(100);
});

test("no secret of a study of one's own is in anything that is meant for sharing", async () => {
  const tails = fc.array(fc.stringMatching(/^[a-zA-Z0-9_./=-]{0,12}$/), { minLength: 8, maxLength: 8 });
  const faults = fc.record({
    kind: fc.constantFrom<Ending | 'dies'>('dies', 'wrong', 'broken'),
    after: fc.constantFrom(0, 20),
  });
  await fc.assert(
    fc.asyncProperty(tails, faults, async (tails, { kind, after }) => {
      const [arg, env, inPath, header, body, passed, variable, cell] = tails.map((tail, index) =>
        index < 5 ? `zqSetting${index}${tail}` : `zqHanded${index}${tail}`,
      );
      const dir = dataFolder({ 'keys.csv': `cell\n${cell}\n` });
      vi.stubEnv('PASSED', passed).stubEnv('VARIABLE', variable);
      const lab = new SimulatedLab({ it: { ms: 10, fault: (count) => (count > after ? kind : undefined) } });
      vi.mocked(console.error).mockClear();
      const request = {
        path: `/${inPath}/{{cell}}`,
        headers: { 'x-a': header, 'x-b': '{{variable}}' },
        body,
      };
      const { plan, journal } = await lab.run({ load: { rate: [50] }, windowS: 1, request }, undefined, {
        settings: { args: ['-p', arg], passEnv: ['PASSED'], env: { MODEL: 'it', ANY: env } },
        values: { cell: { csv: path.join(dir, 'keys.csv') }, variable: { env: 'VARIABLE' } },
      });
      const terminal = vi.mocked(console.error).mock.calls.join();

      const data = path.join(dir, 'out');
      const run = writeRun(data, plan, journal, false);
      const shared = [
        JSON.stringify(journal),
        ...readdirSync(run.dir).map((name) => readFileSync(path.join(run.dir, name), 'utf8')),
        ...(['markdown', 'json'] as const).map(
          (format) => printed(() => report(undefined, { data, format }, [])).stdout,
        ),
      ];
      expect(run.causes).toHaveLength(1);
      expect(shared.join()).not.toContain('zq');
      expect(terminal).toContain('zqSetting');
      expect(terminal).not.toContain('zqHanded');
    }),
    { seed: 1, numRuns: 25 },
  );
});
