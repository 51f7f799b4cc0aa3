/** The parts of `calibrate`, in the order in which they run. */
import type { Check } from '#analysis';
import type { Settings } from '../study/schema.ts';
import type { ToolName } from '../tools/tools.ts';
import { AGAINST_WRK_PLANNED_S, againstWrk } from './against-wrk-check.ts';
import { type Bench, type Findings, JVM, NATIVE } from './bench.ts';
import { COLLECTOR_PLANNED_S, collectorCost } from './collector-check.ts';
import { GATE_PLANNED_S, gate } from './gate-check.ts';
import { agreement, memory, openLoop, overTls, peakRate, workload } from './generator-checks.ts';
import { PAIRING_PLANNED_S, pairing } from './pairing-checks.ts';
import { PLANTED, PROFILES_PLANNED_S, plantedFunctions } from './profile-checks.ts';
import { relay } from './relay-check.ts';
import {
  DOUBLED_PLANNED_S,
  KNOWN_LIMIT_PLANNED_S,
  TWINS_PLANNED_S,
  doubled,
  knownLimit,
  twins,
} from './rule-checks.ts';
import { SEARCHES_PLANNED_S, repeatedSearches } from './search-check.ts';
import { errorRates, simulatedGate } from './simulated-checks.ts';
import { heavyTail, openTurns } from './turns-checks.ts';

export interface Part {
  plannedS: number;
  specimens?: Settings[];
  tools?: ToolName[];
  /** One check, which takes the part's name, or several with their own. */
  measure(bench: Bench): Promise<Findings | Check[]>;
}

export const PARTS: Record<string, Part> = {
  peak: { plannedS: 80, specimens: [NATIVE], tools: ['wrk', 'h2load'], measure: peakRate },
  tls: { plannedS: 40, tools: ['wrk', 'nginx', 'openssl'], measure: overTls },
  memory: { plannedS: 55, specimens: [NATIVE], measure: memory },
  'open-loop': { plannedS: 20, specimens: [NATIVE], measure: openLoop },
  agreement: { plannedS: 30, specimens: [NATIVE], tools: ['wrk'], measure: agreement },
  workload: { plannedS: 60, specimens: [NATIVE], measure: workload },
  capacity: { plannedS: KNOWN_LIMIT_PLANNED_S, specimens: [NATIVE], measure: knownLimit },
  searches: { plannedS: SEARCHES_PLANNED_S, specimens: [JVM], measure: repeatedSearches },
  relay: { plannedS: 20, specimens: [NATIVE], measure: relay },
  'heavy-tail': { plannedS: 135, specimens: [NATIVE], measure: heavyTail },
  'open-turns': { plannedS: 90, specimens: [NATIVE], measure: openTurns },
  pairing: { plannedS: PAIRING_PLANNED_S, specimens: [JVM], measure: pairing },
  twins: { plannedS: TWINS_PLANNED_S, specimens: [JVM], measure: twins },
  doubled: { plannedS: DOUBLED_PLANNED_S, specimens: [JVM], measure: doubled },
  gate: { plannedS: GATE_PLANNED_S, specimens: [NATIVE], measure: gate },
  'against-wrk': {
    plannedS: AGAINST_WRK_PLANNED_S,
    specimens: [NATIVE],
    tools: ['wrk'],
    measure: againstWrk,
  },
  collector: { plannedS: COLLECTOR_PLANNED_S, specimens: [JVM], measure: collectorCost },
  profiles: {
    plannedS: PROFILES_PLANNED_S,
    specimens: Object.values(PLANTED),
    tools: ['go', 'perf', 'py-spy'],
    measure: plantedFunctions,
  },
  intervals: { plannedS: 10, measure: errorRates },
  'simulated-gate': { plannedS: 20, measure: simulatedGate },
};

export const CHECK_NAMES = Object.keys(PARTS);
