/** What each declared value can be: a range, a UUID, or a list from a file, the environment or a command. */
import path from 'node:path';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { type Column, DataError, parseColumn } from '#analysis';
import { parseFile, shown } from '#store';
import { UsageError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { addSecrets, maskOutput } from '../secrets.ts';
import { usesIn } from './placeholders.ts';
import type { Request, ValueSpec } from './schema.ts';

export type Pool =
  | { kind: 'random'; min: number; max: number }
  | { kind: 'uuid' }
  /** A request takes the same row from all the columns of one `table`. */
  | ({ kind: 'column'; table: string } & Column);

/** A value that each server gives out for itself. */
export interface Login {
  kind: 'login';
  spec: NonNullable<ValueSpec['login']>;
  /** By the address of each server that has been logged in to. */
  cells: Map<string, string[]>;
}

export type Values = Map<string, Pool | Login>;

/** As one server's requests get them. */
export function poolsFor(address: string, values: Values = new Map()): Map<string, Pool> {
  const poolOf = (name: string, { cells }: Login): Pool => ({
    kind: 'column',
    table: name,
    cells: cells.get(address) ?? [''],
  });
  return new Map(
    [...values].map(([name, each]) => [name, each.kind === 'login' ? poolOf(name, each) : each]),
  );
}

const MOST_OUTPUT_BYTES = 20 * 2 ** 20;

function columnOf(file: string, column: string, mustBePlain: boolean): Column {
  if (!existsSync(file)) throw new UsageError(`there is no file ${shown(file)}.`);
  try {
    return parseFile(file, (text, name) => parseColumn(text, name, column, mustBePlain));
  } catch (error) {
    throw error instanceof DataError ? new UsageError(error.message) : error;
  }
}

function variable(name: string): string {
  const value = process.env[name];
  if (!value) throw new UsageError(`the variable ${name} is ${value === undefined ? 'not set' : 'empty'}.`);
  return value;
}

export const linesIn = (output: string): string[] => output.split('\n').flatMap((line) => line.trim() || []);

/** A pipe has the status of its last command, so an earlier one's failure shows only in the output. */
export function faultIn(lines: string[]): string | undefined {
  if (lines.length === 0) return 'printed nothing';
  // What jq and node print for a key that is missing.
  return lines.every((line) => /^(null|undefined)$/.test(line)) ? `printed only "${lines[0]}"` : undefined;
}

function linesOf(name: string, command: string, cwd: string): string[] {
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
  const lines = linesIn(stdout);
  const fault =
    status === 0 ? faultIn(lines) : `failed with ${signal ? `signal ${signal}` : `status ${status}`}`;
  if (fault || stderr.trim()) {
    addSecrets(lines);
    const said = maskOutput(stderr).trim().split('\n').slice(-3).join(' ');
    if (fault) throw new UsageError(`its command ${fault}${said ? `: ${said}` : '.'}`);
    console.error(`The command of value "${name}" said: ${said}`);
  }
  return lines;
}

const isBareInJson = (name: string, requests: Request[]): boolean =>
  requests.flatMap(usesIn).some((use) => use.name === name && use.place === 'json' && !use.isRaw);

/**
 * Throws a UsageError whose message can follow the value's name. Commands run, and files lie, in `dir`. A file's cells
 * must fit the places where `requests` put them.
 */
export function readPool(name: string, spec: ValueSpec, dir: string, requests: Request[] = []): Pool | Login {
  const { random, uuid, csv, column = name, env, command, login } = spec;
  if (login) return { kind: 'login', spec: login, cells: new Map() };
  if (uuid) return { kind: 'uuid' };
  if (random) {
    if (random.from > random.to) throw new UsageError(`no number lies from ${random.from} to ${random.to}.`);
    return { kind: 'random', min: random.from, max: random.to };
  }
  const file = csv && path.resolve(dir, csv);
  const { cells, asSaved }: Column = file
    ? columnOf(file, column, isBareInJson(name, requests))
    : { cells: env ? [variable(env)] : linesOf(name, command!, dir) };
  if (cells.length > LIMITS.valueRows)
    throw new UsageError(`its ${cells.length} rows are past the limit of ${LIMITS.valueRows}.`);
  addSecrets(cells);
  return { kind: 'column', table: file ?? name, cells, asSaved };
}
