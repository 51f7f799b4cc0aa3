/** Builds a job's programs and opens its journal. */
import { Failure } from '../errors.ts';
import { type Lab, cpuCountOf, newProvenance } from '../lab.ts';
import { jvmFlagsOf, servicesOf } from '../measure/deployment.ts';
import { withoutPaths } from '../plan/redact.ts';
import { describeSource } from '../source.ts';
import type { Journal } from '../store/journal.ts';
import { fingerprintOf, refuseIfUpgraded } from './fingerprint.ts';
import type { Job } from './jobs.ts';

/** A failed build is remembered, and reported for each variant that needs it when its turn comes. */
export async function buildJob(lab: Lab, { resolved: { study, scenarios } }: Job): Promise<void> {
  for (const { settings } of scenarios.flatMap(({ cells }) => cells)) {
    for (const program of [settings, ...servicesOf(study, settings).map(([, service]) => service)]) {
      await lab.builder.build(program, study.dir).catch((error: unknown) => {
        if (!(error instanceof Failure)) throw error;
      });
    }
  }
}

/** Called once the job is built, so that versions are known. */
export function openJournal(lab: Lab, { resolved, selection, journal }: Job): Journal {
  const { study, scenarios } = resolved;
  const versions = { ...lab.builder.versions };
  if (journal) {
    refuseIfUpgraded(journal, versions);
    return journal;
  }
  const jvmFlags = Object.fromEntries(
    scenarios
      .flatMap(({ cells }) => cells)
      .flatMap(({ variant, settings }) => {
        const flags = jvmFlagsOf(settings, cpuCountOf(lab));
        return flags ? [[variant, withoutPaths(flags)] as const] : [];
      }),
  );
  return {
    study: study.name,
    selection,
    provenance: { ...newProvenance(lab, describeSource(study.dir)), versions, jvmFlags },
    fingerprint: fingerprintOf(resolved, lab),
    finished: {},
  };
}
