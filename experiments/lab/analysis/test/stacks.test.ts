import { expect, test } from 'vitest';
import { NO_LIBRARY, formatStacks, parseStacks, pruneStacks, sharesByLibrary } from '../src/index.ts';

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

test("the JDK's time counts for the library that called it", () => {
  expect(sharesByLibrary(root).map(([library, share]) => [library, Math.round(100 * share)])).toEqual([
    ['org.hibernate', 60],
    [NO_LIBRARY, 20],
    ['org.apache', 19],
    ['com.example', 1],
  ]);
});

test.each([
  ['a;b 1\na;c\n', 'a.folded:2: a stack must end with a space and its count'],
  ['a;b 1.5\n', 'a.folded:1: a stack must end'],
  ['', 'a.folded: there is no sample'],
])('refuses %j', (text, message) => {
  expect(() => parseStacks(text, 'a.folded')).toThrow(message);
});
