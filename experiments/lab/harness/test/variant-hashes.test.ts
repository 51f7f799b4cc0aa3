/** A variant's hash covers its own code and settings, and no other's. */
import path from 'node:path';
import { mkdirSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readManifest } from '../src/study/read.ts';
import { resolve } from '../src/study/resolve.ts';
import { makeStudy } from './support.ts';

const pom = (name: string, needs = '') =>
  `<project><parent><artifactId>all</artifactId></parent><artifactId>${name}</artifactId>${needs}</project>`;

const FILES = {
  'schema.sql': '',
  'pom.xml': '<project><modules><module>mvc</module></modules></project>',
  'mvc/pom.xml': pom('app-mvc', '<dependency><artifactId>app-base</artifactId></dependency>'),
  'mvc/App.java': '',
  'base/pom.xml': pom('app-base'),
  'base/Base.java': '',
  'rust/Cargo.toml': '[package]\nname = "orders"',
  'rust/main.rs': '',
  'node/main.js': "require('../helpers/a.js'); // then go on",
  'express/app.js': '',
  'helpers/a.js': '',
  'helpers/b.js': '',
  'rust/shown.rs': 'use setup; fn main() {}',
  'rust/setup.rs': '',
  'rust/apart.rs': '',
};
const VARIANTS = {
  mvc: { about: 'x', maven: 'mvc' },
  base: { about: 'x', maven: 'base' },
  rust: { about: 'x', cargo: 'orders', source: ['rust/shown.rs'] },
  tuned: { about: 'x', cargo: 'orders', source: ['rust/setup.rs', 'rust/apart.rs'] },
  node: { about: 'x', start: 'node node/main.js', source: ['node/main.js'] },
  express: { about: 'x', start: 'A=b exec node express/app.js' },
  top: { about: 'x', start: 'npm start' },
};

function hashesOf(files: Record<string, string>, variants: object = {}) {
  const all = { ...VARIANTS, ...variants };
  const entries = Object.fromEntries(Object.keys(all).map((name) => [name, { env: { NAME: name } }]));
  const scenarios = { only: { about: 'x', load: { users: [1] }, variants: entries } };
  const { file } = makeStudy({ variants: all, scenarios });
  for (const [name, text] of Object.entries({ ...FILES, ...files })) {
    mkdirSync(path.dirname(path.join(path.dirname(file), name)), { recursive: true });
    writeFileSync(path.join(path.dirname(file), name), text);
  }
  const { plan } = resolve(readManifest(file), { profile: 'standard' }, 2);
  return Object.fromEntries([...plan.variants, ...plan.scenarios].map(({ name, hash }) => [name, hash]));
}

function changedBy(...edit: Parameters<typeof hashesOf>) {
  const after = hashesOf(...edit);
  return Object.entries(hashesOf({})).flatMap(([name, hash]) => (after[name] === hash ? [] : name));
}

test.each([
  ['mvc/App.java', ['mvc']],
  ['base/Base.java', ['mvc', 'base']],
  ['rust/main.rs', ['rust', 'tuned']],
  ['rust/setup.rs', ['rust', 'tuned']],
  ['rust/apart.rs', ['tuned']],
  ['node/other.js', ['node']],
  ['helpers/b.js', ['node', 'top']],
  ['unknown/file.txt', ['top']],
  ['schema.sql', Object.keys(VARIANTS)],
])('an edit of %s changes %j', (file, changed) => {
  expect(changedBy({ [file]: 'edited' })).toEqual(changed);
});

test('a new variant with a folder of its own changes no other, and no scenario', () => {
  const files = {
    'go/main.go': '',
    'quarkus/pom.xml': pom('app-quarkus'),
    'pom.xml': FILES['pom.xml'].replace('</modules>', '<module>quarkus</module></modules>'),
  };
  const added = {
    go: { about: 'x', start: 'go/server', source: ['go/main.go'] },
    quarkus: { about: 'x', maven: 'quarkus' },
  };
  expect(changedBy(files, added)).toEqual([]);
});
