import { type ReactNode, createContext, useContext, useState } from 'react';
import type { HasClaims } from '../data/lookup.ts';
import type { StudyData, Upload } from '../data/types.ts';
import { type RunChoice, useRun } from '../hooks/useRun.ts';
import { type Uploads, useUploads } from '../hooks/useUploads.ts';

interface Shown extends RunChoice {
  study: StudyData;
  /** The reader's own file, all that was read from it, and the part that is about this study. */
  file?: File;
  setFile: (file: File | undefined) => void;
  read: Uploads;
  upload?: Upload;
}

interface Judged {
  study: HasClaims & { name: string };
  run?: HasClaims;
}

const StudyContext = createContext<Shown | undefined>(undefined);
/** For components that need claims alone, which pages about several studies can also supply. */
export const ClaimsContext = createContext<Judged | undefined>(undefined);

export function inside<T>(owner: string, value: T | undefined): T {
  if (!value) throw new Error(`A component that shows results must be inside ${owner}.`);
  return value;
}

export function useStudy(): Shown {
  return inside('<Study name="...">', useContext(StudyContext));
}

export function useClaims(): Judged {
  return inside('<Study name="...">, <Advice> or <Finding>', useContext(ClaimsContext));
}

interface StudyProps {
  name: string;
  /** Added at build time from `name`, by plugin/attach-data.ts. */
  data: StudyData;
  /** For a page that asks for the reader's file itself. */
  file?: File;
  children: ReactNode;
}

/** Says which study the components inside are about. */
export function Study({ data: study, children, ...props }: StudyProps): ReactNode {
  const [file = props.file, setFile] = useState<File>();
  const read = useUploads(file, study);
  const upload = read.uploads.find((each) => each.study === study.name);
  const shown = { study, ...useRun(study), file, setFile, read, upload };
  return (
    <StudyContext value={shown}>
      <ClaimsContext value={shown}>{children}</ClaimsContext>
    </StudyContext>
  );
}
