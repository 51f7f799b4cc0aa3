import { X509Certificate } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { shown } from '#store';
import { UsageError } from '../errors.ts';
import { LIMITS } from '../limits.ts';

/** The certificates of a PEM file, without any key that it holds too. The error's message begins with the file. */
export function readCertificates(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new UsageError(`${shown(file)}: no such file.`);
  if (stats.size > LIMITS.certificateBytes) throw new UsageError(`${shown(file)} is past the limit of 1 MB.`);
  const blocks = readFileSync(file, 'utf8').match(
    /-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g,
  );
  try {
    return blocks!.map((block) => new X509Certificate(block).toString()).join('');
  } catch {
    throw new UsageError(`${shown(file)} holds no certificate in PEM form, or a damaged one.`);
  }
}
