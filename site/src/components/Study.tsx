import Head from '@docusaurus/Head';
import useBaseUrl from '@docusaurus/useBaseUrl';
import { type ReactNode, createContext, useContext } from 'react';
import { previewPath } from '../data/addresses.ts';
import type { HasClaims } from '../data/lookup.ts';
import type { RunView, StudyData, Upload } from '../data/types.ts';
import { type RunChoice, useRun } from '../hooks/useRun.ts';
import { type Uploads, useUploads } from '../hooks/useUploads.ts';
import { ProseNotice } from './run/ProseNotice.tsx';
import { ProseContext } from './ui/Prose.tsx';

interface Shown extends RunChoice {
  study: StudyData;
  /** All that was read from the reader's own file, and the part that is about this study. */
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

function Preview({ study }: { study: StudyData }): ReactNode {
  const image = useBaseUrl(previewPath(study.name), { absolute: true });
  return (
    <Head>
      <meta property="og:image" content={image} />
      <meta
        property="og:image:alt"
        content={`The claims of “${study.title}”, each with its effect and its verdict`}
      />
    </Head>
  );
}

export interface StudyProps {
  name: string;
  /** The id of the run that the prose was written for. By default, whichever the page opens on. */
  run?: string;
  /** Set by plugin/guard-prose.ts. */
  hasProse?: boolean;
  /** Added at build time from `name`, by plugin/attach-data.ts. */
  data: StudyData;
  children: ReactNode;
}

/** A scenario's description and events may have changed since the run on show. */
function asMeasured(study: StudyData, run?: RunView): StudyData {
  return {
    ...study,
    scenarios: study.scenarios.map((each) => ({ ...each, ...run?.scenariosThen?.[each.name] })),
  };
}

/** Says which study the components inside are about. */
export function Study({
  data: study,
  run: writtenFor = study.firstRun?.id,
  hasProse,
  children,
}: StudyProps): ReactNode {
  const read = useUploads(study);
  const upload = read.uploads.find((each) => each.study === study.experiment);
  const choice = useRun(study);
  const shown = { study: asMeasured(study, choice.run), ...choice, read, upload };
  const explained = study.runs.find(({ id }) => id === writtenFor);
  const isExplained = explained !== undefined && shown.entry === explained && shown.run?.id === writtenFor;
  return (
    <StudyContext value={shown}>
      {!study.isExternal && <Preview study={study} />}
      {hasProse && <ProseNotice {...{ study, explained }} choice={shown} />}
      <ClaimsContext value={shown}>
        <ProseContext value={isExplained}>{children}</ProseContext>
      </ClaimsContext>
    </StudyContext>
  );
}
