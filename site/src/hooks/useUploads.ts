import { useEffect, useState } from 'react';
import type { StudyData, Upload } from '../data/types.ts';

export interface Uploads {
  /** One for each study in the file. Empty while it is being read. */
  uploads: Upload[];
  problem?: string;
}

/** Reads a file whenever it, or the study by whose names it is read, changes. */
export function useUploads(file: File | undefined, study?: StudyData): Uploads {
  const [last, setLast] = useState<Uploads & { file: File }>();
  useEffect(() => {
    if (!file) return;
    let isWanted = true;
    import('../data/upload.ts')
      .then(({ readUpload }) => readUpload(file, study))
      .then(
        (uploads) => isWanted && setLast({ file, uploads }),
        (error: Error) => isWanted && setLast({ file, uploads: [], problem: error.message }),
      );
    return () => {
      isWanted = false;
    };
  }, [file, study]);
  return last && last.file === file ? last : { uploads: [] };
}
