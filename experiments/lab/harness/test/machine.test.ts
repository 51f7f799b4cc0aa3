import path from 'node:path';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compareRuns, describeSharedCores } from '#analysis';
import { renderRun } from '../src/cli/render/run.ts';
import { planCpus } from '../src/host/cpu-plan.ts';
import { describeMachine } from '../src/host/machine.ts';
import { CLI, FIXTURES, makeStudy, start } from './support.ts';

const onOneCore = (...args: string[]) =>
  start(process.execPath, ['--import', path.join(FIXTURES, 'hyperthreads.mjs'), CLI, ...args]).done;
const brief = { steady: { about: 'Steady.', load: { rate: [20] }, windowS: 0.5, settleS: 0.1 } };

test('two hyperthreaded cores are not passed off as four cores', () => {
  const wordsFor = (cores: number[][]) =>
    describeSharedCores({
      machine: { ...describeMachine(), cores },
      cpuSets: planCpus('4-core', cores, null),
    });
  expect(
    wordsFor([
      [0, 1],
      [2, 3],
    ]),
  ).toEqual([
    'The load generator and the services share a physical core.',
    "The server's 2 CPUs are threads of one core.",
  ]);
  expect(
    wordsFor([
      [0, 4],
      [1, 5],
      [2, 6],
      [3, 7],
    ]),
  ).toEqual([]);
});

test('a shared core is warned of, recorded and shown, and a busy sibling is noise', async () => {
  const words = 'The server, the load generator and the services share a physical core.';
  const study = makeStudy({ scenarios: brief });
  const [{ stderr }, doctor] = await Promise.all([
    onOneCore('run', study.file, '--out', study.out),
    onOneCore('doctor'),
  ]);

  expect(stderr).toContain(`Warning: ${words}`);
  expect(doctor.stdout).toContain(words);
  const run = study.runs()[0]!;
  expect(run.info.cpuSets).toMatchObject({
    sharedCores: [['server', 'generator', 'services']],
  });
  expect(renderRun(run, 'text')).toContain(words);
  expect(run.rows[0]!.status).toBe('noisy');
});

test.runIf(process.arch === 'x64')('the CPU’s family and model are those that lscpu gives', () => {
  const { stdout } = spawnSync('lscpu', { encoding: 'utf8', env: { ...process.env, LC_ALL: 'C' } });
  const { cpuFamily, cpuModelNumber } = describeMachine();
  expect(stdout).toMatch(
    new RegExp(`^\\s*CPU family:\\s+${cpuFamily}\\n\\s*Model:\\s+${cpuModelNumber}$`, 'm'),
  );
});

const canMount = spawnSync('unshare', ['-rm', 'true']).status === 0;

test.runIf(canMount)(
  'scratch folders keep out of memory where they can, and the run says where they were',
  async () => {
    const runWithMemoryAt = async (others: string[]) => {
      const check =
        'echo "$LOADBEARING_TMP" > ../folder; findmnt -no FSTYPE -T "$LOADBEARING_TMP" | tail -n 1 > ../type';
      const study = makeStudy({ variants: { plain: { about: 'x', check } } });
      const memory = path.join(study.home, 'in memory');
      mkdirSync(memory);
      const mounts = ['"$TMPDIR"', ...others].map((dir) => `mount -t tmpfs none ${dir} && `).join('');
      const call = [process.execPath, CLI, 'run', study.file, '--profile', 'smoke', '--out', study.out];
      const env = { TMPDIR: memory, XDG_CACHE_HOME: memory };
      const { stderr } = await start('unshare', ['-rm', 'sh', '-c', `${mounts}exec "$@"`, 'sh', ...call], env)
        .done;
      const seen = (name: string) => readFileSync(path.join(study.home, name), 'utf8').trim();
      return { stderr, run: study.runs()[0]!, folder: seen('folder'), type: seen('type') };
    };

    const disk = await runWithMemoryAt([]);
    expect(disk.type).not.toBe('tmpfs');
    expect(disk.run.info.machine).toMatchObject({ fileSystem: disk.type, fileSystemInMemory: false });
    expect(existsSync(path.dirname(disk.folder))).toBe(false);
    expect(disk.stderr).not.toContain('in memory, so');

    const memory = await runWithMemoryAt(['/var/tmp']);
    expect(memory.stderr).toContain('Warning: Databases and scratch files are in memory');
    expect(compareRuns(disk.run, memory.run).environment).toContainEqual({
      what: 'file system',
      a: disk.type,
      b: 'tmpfs',
    });
  },
);
