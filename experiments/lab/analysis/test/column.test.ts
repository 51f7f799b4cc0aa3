/** A column of a user's own CSV file. */
import { expect, test } from 'vitest';
import { parseColumn } from '#analysis';

const cellsOf = (text: string, column: string, mustBePlain?: boolean) =>
  parseColumn(text, 'd.csv', column, mustBePlain).cells;

test.each([
  ['a cell', 'login,role\nann,admin\nbo,user\ncy,admin\n'],
  ['the last cell', 'login,role\nann,user\n'],
  ['a cell of a file without a header', 'ann,pw1\nbo,user\ncy,pw3\n'],
  ['a cell of a lone column', 'role\nadmin\nuser\nguest\n'],
  ['a cell beside an unnamed index', ',role\n0,user\n1,admin\n'],
  ['nothing', 'login,role\nann,admin\n'],
])('a column is missing where %s has its name', (_, text) => {
  expect(() => cellsOf(text, 'user')).toThrow('d.csv:1: there is no column "user"');
});

test.each([
  ['a title', 'Our users\nExported today\n\nuser,role\nann,a\nbo,b\n'],
  ['a title with its empty cells', ';Our users;\n;;\n;user;role\n;ann;a\n;bo;b\n'],
  ['blank lines and sep= above a lone column', 'sep=;\n\nuser\nann\nbo\n'],
  ['the header again, where two exports were joined', 'user,role\nann,a\nuser,role\nbo,b\n'],
])('%s is no row', (_, text) => {
  expect(cellsOf(text, 'user')).toEqual(['ann', 'bo']);
});

test("a lone column keeps a value that is the column's name", () => {
  expect(cellsOf('user\nadmin\nUser\nuser\n', 'user')).toEqual(['admin', 'User', 'user']);
});

test.each([
  ['n;price\na;12,5\nb;3\n', ['12.5', '3']],
  ['n\tprice\na\t1.234,50\nb\t-0,250\n', ['1234.50', '-0.250']],
  ['tax;price\n0,2;1,250\n0,1;3\n', ['1.250', '3']],
  ['price\n12,5\n3\n', ['12.5', '3']],
  ['n,price\na,1.250\nb,3\n', ['1.250', '3']],
  ['tax;price\n0.2;1.250\n0.1;3\n', ['1.250', '3']],
])('the numbers of %j have a decimal point', (text, cells) => {
  expect(cellsOf(text, 'price', true)).toEqual(cells);
});

test.each([
  ['n;price\na;3\nb;1,234\n', '1,234'],
  ['n;price\na;3\nb;1.234\n', '1.234'],
  ['n;price\na;free\nb;12,5\n', '12,5'],
  ['n,price\na,3\nb,"12,5"\n', '12,5'],
  ['n,price\na,3\nb,"1,234.50"\n', '1,234.50'],
])('an unsure number in %j stays as text, and is refused where JSON would misread it', (text, cell) => {
  expect(cellsOf(text, 'price')[1]).toBe(cell);
  expect(() => cellsOf(text, 'price', true)).toThrow(`d.csv:3: price is "${cell}", which is not surely`);
});
