/** The queueing model against arithmetic, and each study's figures against the plan of the run that they stand beside. */
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cellKey, summarize } from '#analysis';
import { DATA_DIR, ROOT, readRuns } from '#store';
import * as actix from '../../models/actix-web.ts';
import * as grpc from '../../models/grpc-vs-http.ts';
import { onePool } from '../../models/parts.ts';
import * as reactor from '../../models/reactor-pipelines.ts';
import { slowDependency } from '../../models/realistic-service.ts';
import * as spring from '../../models/spring-concurrency.ts';
import * as stacks from '../../models/stacks.ts';
import * as webflux from '../../models/webflux-tuning.ts';
import { writtenFor } from '../../plugin/write-ups.ts';
import { runModel, readingOf } from '../../src/model/simulation.ts';
import type { Mechanism } from '../../src/model/system.ts';

const MECHANISMS = Object.entries({
  'actix-web': actix,
  'grpc-vs-http': grpc,
  'reactor-pipelines': reactor,
  'realistic-service': { slowDependency },
  'spring-concurrency': spring,
  stacks,
  'webflux-tuning': webflux,
}).flatMap(([study, all]) => Object.values<Mechanism>(all).map((of) => ({ study, id: of.id, of })));

const runs = readRuns([DATA_DIR]);
const outcomeAt = (of: Mechanism, lane: number, value: number) =>
  runModel(of.lanes[lane]!.system(value), of.forMs(value));
const readingAt = (of: Mechanism, lane: number, value: number) => readingOf(outcomeAt(of, lane, value), of);

test('a closed loop serves as many as can wait at once, over the time that each waits', () => {
  const some = fc.integer({ min: 1, max: 30 });
  fc.assert(
    fc.property(some, some, some, (users, size, ms) => {
      const { throughputRps } = runModel(onePool({ users }, 'threads', size, ms), 200 * ms);
      expect(throughputRps / ((1000 * Math.min(users, size)) / ms)).toBeCloseTo(1, 1);
    }),
    { seed: 1, numRuns: 30 },
  );
});

describe.each(MECHANISMS)('$id', ({ study, of }) => {
  test('meets its study’s limits wherever it shows a measured figure as its own', async () => {
    const id = await writtenFor(path.join(ROOT, 'site/docs'), study);
    const { scenarios } = runs.find(({ info }) => info.id === id)!.info.plan;
    expect(of.knob.values).toContain(of.knob.start);
    for (const [index, lane] of of.lanes.entries()) {
      for (const value of of.knob.values.filter(
        (each) => each === of.knob.start || lane.measuredAt?.(each),
      )) {
        const at = {
          scenario: of.scenario,
          variant: lane.variant,
          load: of.load,
          ...lane.measuredAt?.(value),
        };
        const { cells, loadModel } = scenarios.find(({ name }) => name === at.scenario)!;
        expect(lane.system(value).load).toEqual({ [loadModel]: at.load });
        // The slow dependency's limit is not declared, since it lasts for part of the window.
        if (of === slowDependency) continue;
        const cell = cells.find(({ variant, load }) => variant === at.variant && load === at.load)!;
        const limits = [cell.ceilingRps, cell.orderedWindowRps, loadModel === 'rate' ? at.load : undefined];
        const limit = Math.min(...limits.map((each) => each ?? Infinity));
        if (limit === Infinity) continue;
        expect(
          Math.abs(outcomeAt(of, index, value).throughputRps / limit - 1),
          `${lane.variant} at ${value}`,
        ).toBeLessThan(0.03);
      }
    }
  });

  test('is within 15% of what was measured, or says why not', async () => {
    const id = await writtenFor(path.join(ROOT, 'site/docs'), study);
    const cells = summarize(runs.find(({ info }) => info.id === id)!);
    for (const [index, lane] of of.lanes.entries()) {
      const values = of.knob.values.filter((each) => each === of.knob.start || lane.measuredAt?.(each));
      const errors = values.map((value) => {
        const at = { ...of, variant: lane.variant, ...lane.measuredAt?.(value) };
        const measured = cells.find((cell) => cellKey(cell) === cellKey(at))!.metrics[of.metric]!.value;
        return Math.abs(readingAt(of, index, value) / measured - 1);
      });
      expect
        .soft(Math.max(...errors) > 0.15, `${lane.variant} is off by ${errors.join()}`)
        .toBe(Boolean(lane.gap));
    }
  });

  test('gives the same figure every time, at every value', () => {
    for (const value of of.knob.values) {
      expect(readingAt(of, 0, value)).toBeGreaterThan(0);
      expect(readingAt(of, 0, value)).toBe(readingAt(of, 0, value));
    }
  });
});

test('a larger pool cannot help requests that wait on four event loops', () => {
  expect(readingAt(spring.connections, 2, 100)).toBeCloseTo(readingAt(spring.connections, 2, 10), 1);
  expect(readingAt(spring.connections, 0, 100) / readingAt(spring.connections, 0, 10)).toBeCloseTo(10, 0);
});

test('quick calls wait behind a slow one on one connection, and not on two', () => {
  expect(readingAt(grpc.streams, 0, 1)).toBeGreaterThan(6);
  expect(readingAt(grpc.streams, 0, 2)).toBeCloseTo((20 + 9 * 0.5) / 10, 1);
});

test('a slow dependency reaches other requests once its callers fill the threads', () => {
  expect(readingAt(slowDependency, 0, 400)).toBeCloseTo(100, 0);
  expect(readingAt(slowDependency, 0, 700)).toBeLessThan(50);
  expect(readingAt(slowDependency, 1, 2000)).toBeCloseTo(100, 0);
});

test('one limit refuses the requests that need no slow service, and a limit for that service spares them', () => {
  // 200 places serve 192 of the 400 orders a second, and a product finds a free one about as often.
  const whileSlow = 200 / 1.041 / 400;
  expect(readingAt(slowDependency, 2, 1000) / ((100 * (12 * whileSlow + 9)) / 21)).toBeCloseTo(1, 0.7);
  for (const ms of slowDependency.knob.values) expect(readingAt(slowDependency, 3, ms)).toBeCloseTo(100, 0);
});

test('four times the CPU adds under a millisecond, until the CPU is full', () => {
  const gapMs = (rate: number) =>
    readingAt(stacks.cpuAndWaiting, 1, rate) - readingAt(stacks.cpuAndWaiting, 0, rate);
  expect(gapMs(1200)).toBeCloseTo(0.6, 0);
  expect(gapMs(1400)).toBeGreaterThan(100);
});
