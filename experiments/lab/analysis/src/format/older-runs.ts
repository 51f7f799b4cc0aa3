/**
 * What runs from earlier versions did not store, worked out from what they did. A stored run is never edited, so this
 * happens on reading, and the rest of the code sees only today's format.
 */
import * as z from 'zod';
import { type PlanCell, type PlanScenario, testId } from './plan.ts';
import { RENAMED_HASHES } from './renamed-hashes.ts';
import { type Provenance, type RunInfo, sharedCoresOf } from './run.ts';

const ceilingSettings = z.object({ ceiling: z.object({ heldMs: z.number() }) });
const serviceSettings = z.object({
  services: z.record(z.string(), z.object({ roundTripMs: z.number().optional() }).nullish()),
});
const burstTiming = z.object({ burst: z.object({ everyMs: z.number().positive() }) });

function upgradeCell(cell: PlanCell): void {
  const heldMs = ceilingSettings.safeParse(cell.settings).data?.ceiling.heldMs;
  if (heldMs) cell.heldMs ??= heldMs;
  const services = Object.values(serviceSettings.safeParse(cell.settings).data?.services ?? {});
  const roundTripsMs = services.flatMap((use) => use?.roundTripMs ?? []);
  if (roundTripsMs.length > 0) cell.roundTripsMs ??= roundTripsMs;
}

function upgradeScenario(scenario: PlanScenario): void {
  const everyMs = burstTiming.safeParse(scenario.timing).data?.burst.everyMs;
  if (scenario.loadModel === 'burst' && everyMs) scenario.burstsPerS ??= 1000 / everyMs;
  scenario.cells.forEach(upgradeCell);
}

/** Fills in a run or a calibration that has just been parsed. */
export function upgradeProvenance<T extends Provenance>(provenance: T): T {
  const sharedCores = sharedCoresOf(provenance.machine.cores, provenance.cpuSets);
  if (sharedCores) provenance.cpuSets.sharedCores ??= sharedCores;
  return provenance;
}

export function upgradeRun(info: RunInfo): RunInfo {
  info.plan.scenarios.forEach(upgradeScenario);
  for (const variant of info.plan.variants) variant.hash = RENAMED_HASHES[variant.hash] ?? variant.hash;
  const groups = info.plan.claims.flatMap((claim) => [claim, ...claim.controls]);
  for (const { tests } of groups) for (const test of tests) test.id ||= testId(test);
  return upgradeProvenance(info);
}

/** A run that recorded no libraries by variant has the versions of its whole call. */
export function librariesOf({ plan, versions }: RunInfo, variant: string): Record<string, string> {
  return plan.variants.find(({ name }) => name === variant)?.libraries ?? versions;
}

/** Up to method 6, the hashes of variants and scenarios covered more, so they cannot be held against today's. */
export const hasTodaysHashes = ({ method }: RunInfo): boolean => method > 6;
