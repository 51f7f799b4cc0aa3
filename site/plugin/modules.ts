/** The data files that the plugin writes, and the names by which a page requires them. */
import { studyViewPath } from '../src/data/addresses.ts';
import { requireName } from '../src/data/lookup.ts';
import { listedStudies } from './listed-studies.ts';

export const PLUGIN_NAME = 'loadbearing';
/** Docusaurus's id for a plugin that is given none. */
export const DEFAULT_ID = 'default';
export const SUMMARY_FILE = 'summary.json';
export const INDEX_FILE = 'index.json';
export const WAITING_FILE = 'waiting.json';
export const CAPACITY_FILE = 'capacity.json';
export const CALIBRATION_FILE = 'calibration.json';

export function studyFile(study: string): string {
  return studyViewPath(study);
}

/** By alias, since an absolute path would be written into the published script. */
export function moduleOf(file: string, pluginId = DEFAULT_ID): string {
  return `@generated/${PLUGIN_NAME}/${pluginId}/${file}`;
}

export function studyModule(study: string, pluginId?: string): string {
  requireName(
    'The experiments folder',
    'study',
    study,
    listedStudies().map(({ plan }) => plan.experiment),
  );
  return moduleOf(studyFile(study), pluginId);
}
