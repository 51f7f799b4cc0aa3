/** A real JVM's compiler in a slice. test/engine has the rest of what is measured again. */
import path from 'node:path';
import { expect, test } from 'vitest';
import { LAB_DIR } from '#store';
import { needTool } from '../src/tools/install.ts';
import { makeStudy } from './support.ts';

test('a slice that the compiler works in is taken again, and flags nothing', async () => {
  const source = path.join(LAB_DIR, 'jvm-specimen/src/test/java/loadbearing/specimen/LateCompiler.java');
  await needTool('jdk');
  const late = { about: 'x', jvm: {}, start: `"$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 "${source}"` };
  const steady = { about: 'x', load: { users: [2] }, bound: 'cpu', settleS: 0.1, windowS: 8 };
  const study = makeStudy({ variants: { late, plain: { about: 'x' } }, scenarios: { steady } });
  const { status, stderr } = await study.run();
  expect(status, stderr).toBe(0);

  const [compiling, plain] = study.runs()[0]!.rows;
  expect(compiling!.slicesStatus).not.toBe('not-warm');
  expect(compiling!.values.slices_retaken).toBeGreaterThan(0);
  expect(plain!.values.slices_retaken).toBe(0);
  expect(Object.keys(plain!.values)).toEqual(
    expect.arrayContaining(['window_steal_pct', 'window_foreign_cpu_pct', 'costly_steal_pct']),
  );
}, 300_000);
