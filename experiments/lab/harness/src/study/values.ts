/** What each declared value can be: a range, a UUID, or a list from a file, the environment or a command. */
import path from 'node:path';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { DataError, parseColumn } from '#analysis';
import { parseFile, shown } from '#store';
import { UsageError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { addSecrets, maskOutput } from '../secrets.ts';
import type { ValueSpec } from './schema.ts';

export type Pool =
  | { kind: 'random'; min: number; max: number }
  | { kind: 'uuid' }
  /** A request takes the same row from all the columns of one `table`. */
  | { kind: 'column'; table: string; cells: string[] };

export type Values = Map<string, Pool>;

const MOST_OUTPUT_BYTES = 20 * 2 ** 20;

function cellsOf(file: string, column: string): string[] {
  if (!existsSync(file)) throw new UsageError(`there is no file ${shown(file)}.`);
  try {
    return parseFile(file, (text, name) => parseColumn(text, name, column));
  } catch (error) {
    throw error instanceof DataError ? new UsageError(error.message) : error;
  }
}

function variable(name: string): string {
  const value = process.env[name];
  if (!value) throw new UsageError(`the variable ${name} is ${value === undefined ? 'not set' : 'empty'}.`);
  return value;
}

function linesOf(command: string, cwd: string): string[] {
  const { status, signal, error, stdout, stderr } = spawnSync('sh', ['-c', command], {
    cwd,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: LIMITS.valueCommandS * 1000,
    maxBuffer: MOST_OUTPUT_BYTES,
  });
  const { code } = (error ?? {}) as NodeJS.ErrnoException;
  if (code === 'ETIMEDOUT') throw new UsageError(`its command did not end within ${LIMITS.valueCommandS} s.`);
  if (code === 'ENOBUFS') throw new UsageError('its command printed over 20 MB.');
  if (error) throw error;
  const lines = stdout.split('\n').flatMap((line) => line.trim() || []);
  if (status !== 0) {
    addSecrets(lines);
    const said = maskOutput(stderr).trim().split('\n').slice(-3).join(' ');
    const ending = signal ? `signal ${signal}` : `status ${status}`;
    throw new UsageError(`its command failed with ${ending}${said ? `: ${said}` : '.'}`);
  }
  if (lines.length === 0) throw new UsageError('its command printed nothing.');
  return lines;
}

/** Throws a UsageError whose message can follow the value's name. Commands run, and files lie, in `dir`. */
export function readPool(name: string, spec: ValueSpec, dir: string): Pool {
  const { random, uuid, csv, column = name, env, command } = spec;
  if (uuid) return { kind: 'uuid' };
  if (random) {
    if (random.from > random.to) throw new UsageError(`no number lies from ${random.from} to ${random.to}.`);
    return { kind: 'random', min: random.from, max: random.to };
  }
  const file = csv && path.resolve(dir, csv);
  const cells = file ? cellsOf(file, column) : env ? [variable(env)] : linesOf(command!, dir);
  if (cells.length > LIMITS.valueRows)
    throw new UsageError(`its ${cells.length} rows are past the limit of ${LIMITS.valueRows}.`);
  addSecrets(cells);
  return { kind: 'column', table: file ?? name, cells };
}
