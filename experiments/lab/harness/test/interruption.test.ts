import path from 'node:path';
import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { strToU8, zipSync } from 'fflate';
import { METHOD_VERSION } from '#analysis';
import { readJournals, saveJournal } from '../src/campaign/journal.ts';
import { CLI, PATIENT, childrenOf, isGone, makeStudy, start, startCli, stateOf } from './support.ts';

const scenario = (windowS: number) => ({ about: 'Steady.', load: { rate: [50] }, windowS, settleS: 0.1 });

test.each(['SIGINT', 'SIGTERM', 'SIGKILL'] as const)(
  '%s leaves nothing running, frozen or half-written',
  async (signal) => {
    const study = makeStudy({
      services: { db: { start: 'node server.mjs', passEnv: ['PIDS'] } },
      // The trailing command keeps the shell alive, so that the server is a grandchild of the harness.
      variants: { a: { about: 'x', start: 'node server.mjs; true' }, b: { about: 'x', from: 'a' } },
      scenarios: { steady: { ...scenario(2), services: { db: {} } } },
    });
    const temp = path.join(study.home, 'tmp');
    mkdirSync(temp);
    const { child, done } = startCli(['run', study.file, '--out', study.out], {
      PIDS: study.pidFile,
      TMPDIR: temp,
    });
    const midway = () => study.pids().length === 4 && childrenOf(child.pid!, 'loadgen').length > 0;
    await vi.waitUntil(midway, PATIENT);
    const started = [...study.pids(), ...childrenOf(child.pid!)];
    expect(study.pids().map(stateOf)).toContain('T');

    child.kill(signal);
    await done;
    await vi.waitUntil(() => started.every(isGone), { timeout: 20_000 });
    expect(existsSync(path.join(study.out, 'runs'))).toBe(false);
    expect(readdirSync(temp).filter((name) => name.startsWith('loadbearing'))).toEqual([]);
  },
);

async function interrupted(manifest = {}, prepare?: (dir: string) => void) {
  const study = makeStudy({ scenarios: { first: scenario(0.5), second: scenario(2) }, ...manifest });
  prepare?.(study.dir);
  const { child, done } = study.launch();
  await vi.waitUntil(() => study.pids().length === 2, PATIENT);
  child.kill('SIGKILL');
  await done;
  return study;
}

test('--resume repeats only the repetition in progress, even after an edit to prose', async () => {
  const study = await interrupted();
  const kept = readJournals(study.out, 'demo')[0]!.finished['first/1']![0]!.row;
  study.edit(/Steady\.|Plain\.|Demo/g, 'Reworded.');
  writeFileSync(path.join(study.dir, 'README.md'), 'Words.');

  expect((await study.run('--resume')).status).toBe(0);
  expect(study.pids()).toHaveLength(3);
  const [run] = study.runs();
  expect(run!.rows).toMatchObject([kept, { scenario: 'second' }]);
  expect(run!.info.resumed).toBe(true);
  expect((await study.run('--resume')).status).toBe(2);
});

test('--resume refuses after a change to any setting or variable, whatever its name', async () => {
  const study = await interrupted({
    variants: { plain: { about: 'x', env: { PASSWORD_HASH_COST: 'low' } } },
  });
  const elsewhere = await startCli(['run', study.file, '--out', study.out, '--resume'], { PIDS: 'other' })
    .done;
  expect(elsewhere).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('the variable PIDS changed'),
  });
  study.edit('COST: low', 'COST: high');
  expect(await study.run('--resume')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('variant "plain"'),
  });
});

test('of two calls that resume one run, the second says that it has finished', async () => {
  const study = await interrupted();
  const [journal] = readJournals(study.out, 'demo');
  const both = await Promise.all([study.run('--resume'), study.run('--resume')]);
  const finished = { status: 2, stderr: expect.stringContaining('has finished already') };
  expect(both.toSorted((a, b) => a.status - b.status)).toMatchObject([{ status: 0 }, finished]);

  // As a harness leaves it that is killed just after it has written the run.
  saveJournal(study.out, journal!);
  expect(await study.run('--resume')).toMatchObject(finished);
  expect([study.runs().length, readJournals(study.out, 'demo')]).toEqual([1, []]);
});

test('--resume names what changed, and keeps what it has', async () => {
  const study = await interrupted();
  const refusal = (what: string) => ({ status: 2, stderr: expect.stringContaining(`${what} changed since`) });

  study.edit('windowS: 2', 'windowS: 6');
  expect(await study.run('--resume')).toMatchObject(refusal('the times of scenario "second"'));
  study.edit('windowS: 6', 'windowS: 2');

  study.edit('node server.mjs', 'node ./server.mjs');
  expect(await study.run('--resume')).toMatchObject(refusal('variant "plain" in scenario "second"'));
  study.edit('node ./server.mjs', 'node server.mjs');

  const elsewhere = { XDG_STATE_HOME: path.join(study.home, 'another-machine') };
  const moved = await startCli(['run', study.file, '--out', study.out, '--resume'], {
    ...elsewhere,
    PIDS: study.pidFile,
  }).done;
  expect(moved).toMatchObject(refusal('the machine'));

  const [journal] = readJournals(study.out, 'demo');
  saveJournal(study.out, { ...journal!, provenance: { ...journal!.provenance, method: 5 } });
  expect(await study.run('--resume')).toMatchObject(
    refusal(`the measuring method (version 5 to ${METHOD_VERSION})`),
  );
  saveJournal(study.out, journal!);

  appendFileSync(path.join(study.dir, 'server.mjs'), '// edited');
  expect(await study.run('--resume')).toMatchObject(refusal('server.mjs'));
  expect(readJournals(study.out, 'demo')).toEqual([journal]);
});

test('--resume overlooks what the server writes beside itself, but not a rebuilt jar that git ignores', async () => {
  const jar = (text: string, mtime: string) =>
    zipSync({ 'lib/common.jar': zipSync({ 'App.class': strToU8(text) }, { mtime }) }, { mtime });
  const start = 'date +%N | tee -a server.log visits.txt "$$.new"; exec node server.mjs target/app.jar';
  const study = await interrupted({ variants: { plain: { about: 'x', start } } }, (dir) => {
    mkdirSync(path.join(dir, 'target'));
    writeFileSync(path.join(dir, 'target/app.jar'), jar('old', '2020-01-01'));
    writeFileSync(
      path.join(dir, 'launcher.jar'),
      Buffer.concat([strToU8('#!/bin/sh\n'), jar('x', '2020-01-01')]),
    );
    writeFileSync(path.join(dir, 'visits.txt'), 'From an earlier run');
  });

  writeFileSync(path.join(study.dir, 'target/app.jar'), jar('new', '2020-01-01'));
  expect((await study.run('--resume')).stderr).toContain('Cannot resume demo: target/app.jar changed since');
  writeFileSync(path.join(study.dir, 'target/app.jar'), jar('old', '2021-01-01'));
  const { status, stderr } = await study.run('--resume');
  expect(status, stderr).toBe(0);
});

test('a second run waits, even to build, until the first is killed', async () => {
  const first = makeStudy({ scenarios: { long: scenario(120) } });
  const holder = first.launch();
  await vi.waitUntil(() => first.pids().length > 0, PATIENT);

  const waiter = makeStudy({}).launch('--profile', 'smoke');
  await vi.waitUntil(() => waiter.output.stderr.includes(`process ${holder.child.pid}`), PATIENT);
  expect(waiter.output.stderr).not.toContain('Building');
  holder.child.kill('SIGKILL');
  expect((await waiter.done).status).toBe(0);
});

const canMount = spawnSync('unshare', ['-rm', 'true']).status === 0;

test.runIf(canMount)('a full disk gives a clear error and no half-written run', async () => {
  const study = makeStudy({});
  mkdirSync(study.out);
  // Three pages: room for the journal, but not for the run beside it.
  const script = `mount -t tmpfs -o size=12k none "$1" && "$2" "$3" run "$4" --profile smoke --out "$1"
    echo "status $?"; find "$1" -type f`;
  const args = ['-rm', 'sh', '-c', script, 'sh', study.out, process.execPath, CLI, study.file];
  const { stdout, stderr } = await start('unshare', args).done;

  expect(stderr).toContain('the disk is full');
  expect(stderr).toContain('--resume');
  expect(stderr).not.toMatch(/\n\s+at /);
  expect(stdout).toMatch(/^status 1\n\S+\.interrupted\/demo\S+\.json\n$/);
});
