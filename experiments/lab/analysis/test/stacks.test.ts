import { expect, test } from 'vitest';
import {
  NO_LIBRARY,
  costsOf,
  formatStacks,
  inclusiveSamples,
  libraryOf,
  parseStacks,
  pruneStacks,
} from '../src/index.ts';

const FOLDED = [
  'java.lang.Thread.run;org.apache.tomcat.Worker.run 10',
  'java.lang.Thread.run;org.apache.tomcat.Worker.run;org.hibernate.Loader.load;java.util.HashMap.get 60',
  'java.lang.Thread.run;org.apache.tomcat.Worker.run;com.example.Rare.call 1',
  'java.lang.Thread.run;org.apache.tomcat.Worker.run;sun.nio.ch.Net.poll;__poll 9',
  'libc.so.6;G1 worker(int, long) 20',
  '',
].join('\n');
const root = parseStacks(FOLDED, 'a.folded');

test('reads back what was written, frames with spaces included', () => {
  expect(root.children.map(({ name, value }) => [name, value])).toEqual([
    ['java.lang.Thread.run', 80],
    ['libc.so.6', 20],
  ]);
  expect(formatStacks(root)).toBe(FOLDED);
});

test("pruning gives a light branch's samples to its caller", () => {
  const pruned = formatStacks(pruneStacks(root, 0.05));
  expect(pruned).not.toContain('Rare');
  expect(pruned).toContain('Worker.run 11\n');
  expect(parseStacks(pruned, 'b.folded').value).toBe(100);
});

test("the JDK's time counts for the function and the library that called it", () => {
  expect(costsOf(root)).toEqual({
    samples: 100,
    functions: [
      ['org.hibernate.Loader.load', 60],
      ['G1 worker(int, long)', 20],
      ['org.apache.tomcat.Worker.run', 19],
    ],
    libraries: [
      ['org.hibernate', 60],
      [NO_LIBRARY, 20],
      ['org.apache', 19],
      ['com.example', 1],
    ],
    kinds: [
      ['database', 60],
      ['the rest', 20],
      ['HTTP', 20],
    ],
  });
});

test("a collector's many functions count as one, whoever set it off", () => {
  const folded = [
    'runtime.gcBgMarkWorker [the runtime];runtime.scanobject [the runtime] 5',
    'main.answer [main];runtime.gcAssistAlloc [the runtime];runtime.greyobject [the runtime] 3',
    'main.answer [main];time.Time.Format [the runtime] 2',
  ];
  expect(costsOf(parseStacks(folded.join('\n'), 'go')).functions).toEqual([
    ['garbage collection', 8],
    ['main.answer [main]', 2],
  ]);
});

test.each([
  ['ch.qos.logback.classic.Logger.getChildByName', 'ch.qos'],
  ['shop.Routes.lambda$orders$0', 'shop'],
  ['Server.handle', 'the default package'],
  ['java.util.HashMap.get', undefined],
  ['G1ParScanThreadState::trim_queue', undefined],
  ['libc.so.6', undefined],
  ['handle (layer.js) [express]', 'express'],
])('%s is of %s', (frame, library) => expect(libraryOf(frame)).toBe(library));

test('a function that calls itself counts each sample once', () => {
  expect(inclusiveSamples(parseStacks('a;b;a;b 3\nc;b 2\n', 'x')).get('b')).toBe(5);
});

test.each([
  ['a;b 1\na;c\n', 'a.folded:2: a stack must end with a space and its count'],
  ['a;b 1.5\n', 'a.folded:1: a stack must end'],
  ['a;b 1 \n', 'a.folded:1: a stack must end'],
  ['', 'a.folded: there is no sample'],
])('refuses %j', (text, message) => {
  expect(() => parseStacks(text, 'a.folded')).toThrow(message);
});
