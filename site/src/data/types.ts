/** What the plugin hands the pages. Every figure in it was computed by the analysis code at build time. */
import type { Figure } from '../../../experiments/lab/analysis/src/calibration.ts';
import type { Bound, Gap, PassResult, Verdict } from '../../../experiments/lab/analysis/src/index.ts';
import type {
  Control,
  LoadModel,
  Plan,
  PlanVariant,
  Profile,
  Runner,
} from '../../../experiments/lab/analysis/src/plan.ts';
import type { Metric, Status } from '../../../experiments/lab/analysis/src/row.ts';
import type { Timeline } from '../../../experiments/lab/analysis/src/timeline.ts';

export type { Gap, Metric, Runner, Status, Verdict };

export interface Amount {
  value: number;
  /** The 95% interval, where there were repetitions to give one. */
  low?: number;
  high?: number;
  /** Set where the true value is at least this. */
  atLeast?: boolean;
}

export interface Point {
  load: number;
  flags: Status[];
  ceilingRps?: number;
  orderedWindowRps?: number;
  /** Of one repetition: the first that was not flagged, or else the first. */
  timeline?: Timeline;
  metrics: Record<string, Amount | undefined>;
}

/** One variant in one scenario of one run. */
export interface Series {
  scenario: string;
  variant: string;
  /** The date of the partial run that it comes from, where that is not the headline run. */
  supplement?: string;
  /** The variant's code is no longer what was measured. */
  changed: boolean;
  points: Point[];
}

export interface TestView {
  label: string;
  min?: number;
  max?: number;
  bounds: string;
  amount?: Amount;
  /** Set where the amount is known from one side only. */
  bound?: Bound;
  /** In words, with the interval and without. */
  effect?: string;
  shortEffect?: string;
  originalEffect?: string;
  outcome?: string;
  reason?: string;
}

export interface ControlView {
  role: Control['role'];
  about: string;
  /** Absent for a context control, which is only shown. */
  gap?: Gap;
  tests: (TestView & { repeats: number })[];
}

export interface ClaimView {
  name: string;
  statement: string;
  original: string;
  verdict: Verdict;
  /** The run has figures, but is of a kind that gives no verdicts. */
  withheld: boolean;
  notes: string[];
  tests: TestView[];
  controls: ControlView[];
}

export interface MachineView {
  date: string;
  runner: Runner;
  commit?: string;
  commitUrl?: string;
  machine: string;
  cpuSplit: string;
  versions: string;
}

export interface ProfileView {
  scenario: string;
  variant: string;
  load: number;
  /** Of the folded stacks, relative to the site's base. */
  path: string;
  samples: number;
  /** By library, from 0 to 1. */
  shares: Record<string, number>;
}

export interface RunView extends MachineView {
  id: string;
  profile: Profile;
  provisional: boolean;
  caveats: string[];
  /** Relative to the site's base. */
  resultsPath: string;
  series: Series[];
  profiles: ProfileView[];
  passes: PassResult[];
  /** One for each claim of today's manifest. */
  claims: ClaimView[];
}

export interface VariantView extends Omit<PlanVariant, 'hash'> {
  /** Picks the variant's colour, marker and dash. */
  slot: number;
}

export interface ScenarioView {
  name: string;
  about: string;
  loadModel: LoadModel;
  /** Where all its variants have a service at one distance. */
  roundTripMs?: number;
  cells: { variant: string; load: number }[];
}

export interface PassView {
  name: string;
  about: string;
  variants: string[];
}

export interface OriginalPoint {
  scenario: string;
  variant: string;
  load: number;
  metric: string;
  value: number;
}

/** Today's manifest, with the headline run of each runner class that has one. */
export interface StudyData {
  name: string;
  title: string;
  question: string;
  original: Plan['original'];
  originalPoints: OriginalPoint[];
  variants: VariantView[];
  scenarios: ScenarioView[];
  passes: PassView[];
  metrics: Record<string, Metric>;
  /** The metrics that the manifest adds. */
  ownMetrics: string[];
  /** As they stand where there is no run. */
  claims: ClaimView[];
  /** The text of each variant's sources, by path. */
  files: Record<string, string>;
  defaultRunner: Runner;
  runs: Partial<Record<Runner, RunView>>;
}

export interface ScoreboardStudy {
  name: string;
  title: string;
  question: string;
  original: Plan['original'];
  /** Of its write-up, or else of its plain page of results. */
  path: string;
  run?: Pick<RunView, 'runner' | 'profile' | 'date' | 'caveats'>;
  claims: ClaimView[];
}

export interface HomeData {
  repository: string | null;
  studies: ScoreboardStudy[];
}

export interface CalibrationFigureView extends Omit<Figure, 'samples'> {
  target: string;
  met?: boolean;
}

export interface CalibrationCheckView {
  name: string;
  title: string;
  method: string;
  figures: CalibrationFigureView[];
}

export interface CalibrationData {
  /** The figures of each check in any calibration: a page that names another has a typo. */
  names: Record<string, string[]>;
  newest?: MachineView & { checks: CalibrationCheckView[] };
}
