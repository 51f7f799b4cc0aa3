/** The generator against wrk, over TLS. */
import path from 'node:path';
import type { Check } from '#analysis';
import { Deployment } from '../deploy/deployment.ts';
import { type Bench, driveSpecimen, get, specimen } from './bench.ts';
import { CLOSED_LOOP, USERS, inPairs, medianOf } from './generator-checks.ts';
import { wrk } from './yardsticks.ts';

export async function overTls(bench: Bench): Promise<Omit<Check, 'name'>> {
  const [pairs, seconds] = bench.smoke ? [1, 1] : [5, 4];
  const dir = await bench.lab.hosts.server.scratchDir();
  const nginx = specimen({ start: 'sh calibration/nginx-tls.sh', env: { CERTIFICATE_DIR: dir } });
  const server = await Deployment.start(bench.lab, nginx, 1);
  try {
    await server.pin();
    const settings = { ...get('/'), client: { tls: { cacert: path.join(dir, 'certificate.pem') } } };
    const runs = await inPairs(
      pairs,
      () => driveSpecimen(bench, server, [settings, CLOSED_LOOP], seconds),
      () => wrk(bench, `https://${server.addresses[0]}/`, USERS, seconds),
    );
    const each = (read: (run: (typeof runs)[number]) => number): number[] => runs.map(read);
    return {
      title: "The generator's peak rate over TLS",
      method: `Each tool on one CPU, with ${USERS} HTTP/1.1 connections to nginx on another. Ours verifies the certificate and checks every reply. Medians of ${pairs} pairs of ${seconds} s runs.`,
      figures: [
        medianOf(
          'ratio',
          'Ours over wrk',
          each(([ours, theirs]) => ours.throughputRps / theirs.throughputRps),
          '×',
          { min: 0.9 },
        ),
        medianOf(
          'ours',
          'Ours',
          each(([ours]) => ours.throughputRps),
          'req/s',
        ),
        medianOf(
          'cpu',
          "Our generator's CPU",
          each(([{ sample, duration_s }]) => (100 * sample.cpuS) / duration_s),
          '%',
        ),
      ],
    };
  } finally {
    await server.stop();
  }
}
