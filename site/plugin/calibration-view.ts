import { type Calibration, currentCalibration, describeTarget, meetsTarget } from '#analysis';
import type { CalibrationData } from '../src/data/types.ts';
import { machineView } from './machine-view.ts';

export function calibrationView(newestFirst: Calibration[]): CalibrationData {
  const names: CalibrationData['names'] = {};
  for (const { name, figures } of newestFirst.flatMap(({ checks }) => checks)) {
    names[name] = [...new Set([...(names[name] ?? []), ...figures.map((figure) => figure.name)])];
  }
  const current = currentCalibration(newestFirst);
  if (!current) return { names };
  const checks = current.checks.map(({ check, from }) => ({
    ...check,
    apart: from.partial && machineView(from),
    figures: check.figures.map((figure) => ({
      ...figure,
      samples: undefined,
      target: describeTarget(figure),
      met: meetsTarget(figure),
    })),
  }));
  return { names, newest: { ...machineView(current.whole), checks } };
}
