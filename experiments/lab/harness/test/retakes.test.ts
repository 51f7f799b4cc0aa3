/** What is measured again, and what is not. The harness runs in this process, so that each step can be seen. */
import path from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { LAB_DIR } from '#store';
import { planJobs } from '../src/campaign/jobs.ts';
import { buildJobs } from '../src/campaign/prepare.ts';
import { type Lab, openLab, surveyVenue } from '../src/deploy/lab.ts';
import { measureRepetition } from '../src/measure/repetition.ts';
import { measured } from '../src/measure/row.ts';
import { measureSlices } from '../src/measure/slices.ts';
import { Subjects } from '../src/measure/subject.ts';
import { measureWindow } from '../src/measure/window.ts';
import type { Cell } from '../src/study/cell.ts';
import { needTool } from '../src/tools/install.ts';
import { makeStudy, whileCpusAreHogged } from './support.ts';

let lab: Lab;
beforeAll(async () => {
  lab = await openLab(surveyVenue('local'), 'a test');
});

async function prepare(variants: object, scenario: object, repetition = 1) {
  const steady = { about: 'x', load: { users: [2] }, bound: 'cpu', settleS: 0.1, ...scenario };
  const { jobs } = await planJobs([makeStudy({ variants, scenarios: { steady } }).file], {});
  await buildJobs(lab, jobs);
  const subjects = new Subjects(lab, repetition);
  onTestFinished(() => subjects.stop());
  return { cells: jobs[0]!.resolved.scenarios[0]!.cells, subjects };
}

/** In order: each end of a first window, with how many were taken, and each wait for quiet. */
async function stepsUnderNoise(scenario: object, repetition: number) {
  const { cells, subjects } = await prepare(
    { plain: { about: 'x' } },
    { windowS: 1, ...scenario },
    repetition,
  );
  const steps: string[] = [];
  let windows = 0;
  const counting = { ...lab, enter: (phase: string) => void (windows += Number(phase === 'measure')) };
  const ignore = () => undefined;
  const observer = {
    measuring: ignore,
    readied: ignore,
    sawWhole: () => void steps.push(`${windows} windows`),
    sawNoise: async ([cell]: Cell[]) => void steps.push(cell!.timing.sliceMs ? 'wait for slices' : 'wait'),
    measured: (_: Cell, { row }: { row: { status: string } }) => void steps.push(row.status),
  };
  await whileCpusAreHogged(() => measureRepetition(counting, cells, subjects, observer));
  return steps;
}

test('a noisy window is taken three times, each after a wait', async () => {
  expect(await stepsUnderNoise({ bound: 'wait' }, 2)).toEqual(['wait', 'wait', '3 windows', 'noisy']);
});

test.each([
  [1, '3 windows'],
  [2, '1 windows'],
])('noisy slices are taken three times, and in repetition %i follow %s', async (repetition, windows) => {
  // The hogs may also make the server look like one that waits, which then gets a whole window.
  const steps = (await stepsUnderNoise({}, repetition)).filter((step) => step !== 'wait');
  expect(steps).toEqual([windows, 'wait for slices', 'wait for slices', 'noisy']);
});

test('a slice that the compiler works in is taken again, and flags nothing', async () => {
  const source = path.join(LAB_DIR, 'jvm-specimen/src/test/java/loadbearing/specimen/LateCompiler.java');
  await needTool('jdk');
  const late = { about: 'x', start: `"$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 "${source}"` };
  const { cells, subjects } = await prepare({ late, plain: { about: 'x' } }, { windowS: 8 });
  const entrants = [];
  for (const cell of cells) {
    const subject = await subjects.get(cell);
    entrants.push({ cell, subject, whole: await measureWindow(lab, cell, subject, 0.5) });
  }
  const sliced = await measureSlices(lab, entrants);
  const [compiling, plain] = entrants.map(({ cell, subject, whole }, index) =>
    measured(cell, subject, whole, sliced[index]),
  );

  expect(compiling!.row.slicesStatus).not.toBe('not-warm');
  expect(compiling!.row.values.slices_retaken).toBeGreaterThan(0);
  expect(plain!.row.values.slices_retaken).toBe(0);
  expect(Object.keys(plain!.row.values)).toEqual(
    expect.arrayContaining(['window_steal_pct', 'window_foreign_cpu_pct', 'costly_steal_pct']),
  );
  for (const { slices, row } of [compiling!, plain!]) {
    expect(slices).toHaveLength(20);
    expect(slices!.reduce((all, [, ok]) => all + ok, 0)).toBe(row.values.ok);
  }
}, 300_000);
