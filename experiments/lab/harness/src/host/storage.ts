/** Where databases, scratch folders and logs go: on a disk, though /tmp is memory on many systems. */
import os from 'node:os';
import path from 'node:path';
import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import { readOptional } from './procfs.ts';

export interface Storage {
  dir: string;
  /** As `mount` names it, such as "ext4". */
  fileSystem: string;
  inMemory: boolean;
}

/** Of the mounts that hold `dir`, the deepest counts, and the latest of those. */
function mountOf(dir: string): Omit<Storage, 'dir'> {
  let found = { depth: -1, fileSystem: 'unknown', device: '' };
  for (const line of (readOptional('/proc/self/mounts') ?? '').trim().split('\n')) {
    const [device = '', escaped = '', fileSystem = 'unknown'] = line.split(' ');
    const point = escaped.replace(/\\([0-7]{3})/g, (_, octal) => String.fromCharCode(parseInt(octal, 8)));
    if (path.join(dir, '/').startsWith(path.join(point, '/')) && point.length >= found.depth)
      found = { depth: point.length, fileSystem, device };
  }
  const { fileSystem, device } = found;
  return { fileSystem, inMemory: ['tmpfs', 'ramfs'].includes(fileSystem) || /^\/dev\/z?ram/.test(device) };
}

function usable(place: string): Storage[] {
  try {
    const dir = realpathSync(place);
    accessSync(dir, constants.W_OK | constants.X_OK);
    return [{ dir, ...mountOf(dir) }];
  } catch {
    return [];
  }
}

/** Whether every user may pass through `dir` and all above it. */
export function isOpenToAll(dir: string): boolean {
  return (statSync(dir).mode & constants.S_IXOTH) !== 0 && (dir === '/' || isOpenToAll(path.dirname(dir)));
}

/** The first usual place that is on a disk, or else the first that can be written. */
export function findStorage({ openToAll = false } = {}): Storage {
  const cache = process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache');
  const usual = [os.tmpdir(), '/var/tmp', cache].flatMap(usable);
  const places = openToAll ? [...usual, ...usable('/tmp')].filter(({ dir }) => isOpenToAll(dir)) : usual;
  return (
    places.find(({ inMemory }) => !inMemory) ?? places[0] ?? { dir: os.tmpdir(), ...mountOf(os.tmpdir()) }
  );
}
