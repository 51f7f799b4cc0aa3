import { useHistory, useLocation } from '@docusaurus/router';
import useIsBrowser from '@docusaurus/useIsBrowser';
import { type ReactNode, createContext, useContext } from 'react';
import { RUNNER_LABELS } from '../data/runners.ts';
import type { RunView, Runner, StudyData } from '../data/types.ts';

interface Shown {
  study: StudyData;
  runner: Runner;
  /** Absent where the chosen class has no run. */
  run?: RunView;
  chooseRunner: (runner: string) => void;
}

const StudyContext = createContext<Shown | undefined>(undefined);

export function useStudy(): Shown {
  const shown = useContext(StudyContext);
  if (!shown) throw new Error('A component that shows results must be inside <Study name="...">.');
  return shown;
}

function isRunner(name: string | null): name is Runner {
  return name !== null && Object.hasOwn(RUNNER_LABELS, name);
}

interface StudyProps {
  name: string;
  /** Added at build time from `name`, by plugin/attach-data.ts. */
  data: StudyData;
  children: ReactNode;
}

/** Says which study the components inside are about. The runner class lives in the URL, so a link keeps it. */
export function Study({ data: study, children }: StudyProps): ReactNode {
  const history = useHistory();
  const { search, hash } = useLocation();
  // The built HTML knows no query, and the first render has to match it.
  const query = new URLSearchParams(useIsBrowser() ? search : '');
  const asked = query.get('runner');
  const runner = isRunner(asked) ? asked : study.defaultRunner;

  const chooseRunner = (chosen: string): void => {
    query.set('runner', chosen);
    history.replace({ search: query.toString(), hash });
  };
  return (
    <StudyContext value={{ study, runner, run: study.runs[runner], chooseRunner }}>{children}</StudyContext>
  );
}
