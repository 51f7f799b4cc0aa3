/** The parts of `calibrate`, in the order in which they run. */
import { type Check, RULE, simulate } from '#analysis';
import type { Settings } from '../study/schema.ts';
import type { ToolName } from '../tools/tools.ts';
import { type Bench, type Findings, JVM, NATIVE, figure } from './bench.ts';
import { GATE_PLANNED_S, gate } from './gate-check.ts';
import { agreement, memory, openLoop, overTls, peakRate, workload } from './generator-checks.ts';
import { PAIRING_PLANNED_S, pairing } from './pairing-checks.ts';
import { relay } from './relay-check.ts';
import {
  DOUBLED_PLANNED_S,
  KNOWN_LIMIT_PLANNED_S,
  TWINS_PLANNED_S,
  doubled,
  knownLimit,
  twins,
} from './rule-checks.ts';
import { heavyTail, openTurns } from './turns-checks.ts';

export interface Part {
  plannedS: number;
  specimen?: Settings;
  tools?: ToolName[];
  /** One check, which takes the part's name, or several with their own. */
  measure(bench: Bench): Promise<Findings | Check[]>;
}

const AT_THRESHOLD = 1.05;

async function coverage({ smoke }: Bench): Promise<Findings> {
  const trials = smoke ? 20 : 10_000;
  const fixed = simulate(1, trials, 1.1);
  const sequential = simulate(2, trials, AT_THRESHOLD, RULE);
  return {
    title: 'Intervals',
    method: `${trials.toLocaleString('en-US')} seeded simulations of process pairs, with shared drift and an offset for each process, put through the code that judges claims. The fixed rule has five pairs. The sequential rule tests a lead of exactly 5%, which is as near as a false claim can come.`,
    figures: [
      figure('coverage', 'Fixed rule: intervals that cover the truth', 100 * fixed.covered, '%', {
        min: 93,
        max: 97,
      }),
      figure(
        'sequential-coverage',
        'Sequential rule: intervals that cover the truth',
        100 * sequential.covered,
        '%',
        { min: 94, max: 97 },
      ),
      figure('false-pass', 'Sequential rule: the false claim passes', 100 * sequential.passed, '%', {
        max: 3,
      }),
      figure('pairs', 'Sequential rule: mean pairs until it stops', sequential.meanPairs, 'pairs'),
    ],
  };
}

export const PARTS: Record<string, Part> = {
  peak: { plannedS: 80, specimen: NATIVE, tools: ['wrk', 'h2load'], measure: peakRate },
  tls: { plannedS: 40, tools: ['wrk', 'nginx', 'openssl'], measure: overTls },
  memory: { plannedS: 55, specimen: NATIVE, measure: memory },
  'open-loop': { plannedS: 20, specimen: NATIVE, measure: openLoop },
  agreement: { plannedS: 30, specimen: NATIVE, tools: ['wrk'], measure: agreement },
  workload: { plannedS: 60, specimen: NATIVE, measure: workload },
  capacity: { plannedS: KNOWN_LIMIT_PLANNED_S, specimen: NATIVE, measure: knownLimit },
  relay: { plannedS: 20, specimen: NATIVE, measure: relay },
  'heavy-tail': { plannedS: 135, specimen: NATIVE, measure: heavyTail },
  'open-turns': { plannedS: 90, specimen: NATIVE, measure: openTurns },
  pairing: { plannedS: PAIRING_PLANNED_S, specimen: JVM, measure: pairing },
  twins: { plannedS: TWINS_PLANNED_S, specimen: JVM, measure: twins },
  doubled: { plannedS: DOUBLED_PLANNED_S, specimen: JVM, measure: doubled },
  gate: { plannedS: GATE_PLANNED_S, specimen: NATIVE, measure: gate },
  intervals: { plannedS: 5, measure: coverage },
};

export const CHECK_NAMES = Object.keys(PARTS);
