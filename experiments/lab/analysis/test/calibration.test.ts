import { expect, test } from 'vitest';
import { type Calibration, currentCalibration } from '../src/index.ts';

const calibration = (id: string, names: string[], more = {}) =>
  ({ id, method: 6, checks: names.map((name) => ({ name })), ...more }) as Calibration;

test('a partial calibration adds to the whole one before it, by the same method, and never stands alone', () => {
  const newestFirst = [
    calibration('other-method', ['peak'], { partial: true, method: 7 }),
    calibration('later', ['gate', 'relay'], { partial: true }),
    calibration('whole', ['peak', 'relay']),
    calibration('earlier', ['tls'], { partial: true }),
  ];
  const { whole, checks } = currentCalibration(newestFirst)!;
  expect(whole.id).toBe('whole');
  expect(checks.map(({ check, from }) => `${check.name} ${from.id}`)).toEqual([
    'peak whole',
    'relay later',
    'gate later',
  ]);
  expect(currentCalibration(newestFirst.slice(0, 2))).toBeUndefined();
});
