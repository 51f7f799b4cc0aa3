/** The data files that the plugin writes, and the names by which a page requires them. */
import { studyNames } from '../../experiments/lab/harness/src/catalog.ts';
import { requireName } from '../src/data/lookup.ts';

export const PLUGIN_NAME = 'loadbearing';
export const CALIBRATION_FILE = 'calibration.json';

export function studyFile(study: string): string {
  return `study-${study}.json`;
}

export function studyModule(study: string): string {
  requireName('The experiments folder', 'study', study, studyNames());
  return `@generated/${PLUGIN_NAME}/default/${studyFile(study)}`;
}

export const CALIBRATION_MODULE = `@generated/${PLUGIN_NAME}/default/${CALIBRATION_FILE}`;
