/** What the caller's shell has set for its own work does not reach the lab's databases. */
import path from 'node:path';
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeStudy, startCli } from './support.ts';

const hostOf = (name: string) => `"\${${name}_ADDR%:*}"`;
const portOf = (name: string) => `"\${${name}_ADDR#*:}"`;

test("every database starts and is checked, with a private TMPDIR and the variables of the caller's own clients", async () => {
  const check = [
    `PGPASSWORD=$PG_PASSWORD psql -XAt -h ${hostOf('PG')} -p ${portOf('PG')} -U loadbearing -c 'SELECT word FROM t'`,
    `MYSQL_PWD=$MY_PASSWORD mariadb --no-defaults -N -h ${hostOf('MY')} -P ${portOf('MY')} -u loadbearing loadbearing -e 'SELECT char_length(word) FROM t'`,
    'REDISCLI_AUTH=$KV_PASSWORD redis-cli -u "redis://$KV_ADDR" get word',
    'echo "${http_proxy-no proxy}, $PASSED"',
  ];
  const study = makeStudy({
    services: {
      pg: { postgres: { init: 'init.sql' } },
      my: { mariadb: { init: 'init.sql' } },
      kv: { redis: { init: 'init.redis' } },
    },
    variants: {
      plain: {
        about: 'x',
        services: { pg: {}, my: {}, kv: {} },
        passEnv: ['PASSED'],
        check: `(${check.join(' && ')}) > ../answers`,
      },
    },
  });
  writeFileSync(
    path.join(study.dir, 'init.sql'),
    "CREATE TABLE t (word text); INSERT INTO t VALUES ('안녕');",
  );
  writeFileSync(path.join(study.dir, 'init.redis'), 'SET word hello\n');
  const TMPDIR = path.join(study.home, 'private');
  mkdirSync(TMPDIR, { mode: 0o700 });

  const { status, stderr } = await startCli(['run', study.file, '--profile', 'smoke', '--out', study.out], {
    ...{ TMPDIR, LANG: 'C', PASSED: 'passed', http_proxy: 'set' },
    ...{ PGSSLMODE: 'require', PGOPTIONS: '-c default_transaction_read_only=on', PGDATABASE: 'other' },
    ...{ MYSQL_PWD: 'other', REDISCLI_AUTH: 'other' },
  }).done;
  expect(status, stderr).toBe(0);
  expect(readFileSync(path.join(study.home, 'answers'), 'utf8')).toBe('안녕\n2\nhello\nno proxy, passed\n');
  expect(readdirSync(TMPDIR).filter((name) => name.startsWith('loadbearing-'))).toEqual([]);
});
