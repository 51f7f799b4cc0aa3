/** What the plugin hands the pages. Every figure in it was computed by the analysis code at build time. */
import type { Bound, CellName, CellSummary, Control, ExplanationText, Figure, Found, Gap, LoadKind, Metric, OtherCpu, PassResult, Plan, PlanScenario, PlanVariant, Profile, Ranking, Runner, Service, Status, Test, Tested, Timeline, VariantFailure, Verdict } from '#analysis';

export type { Gap, Metric, Runner, Status, Verdict };

export interface Amount {
  value: number;
  /** The interval, where there were repetitions to give one. */
  low?: number;
  high?: number;
  /** They are the smallest and the largest measurement instead. */
  isRange?: true;
  /** Set where the true value is at least this. */
  atLeast?: boolean;
  /** Set where it is at most this, as a ratio over a lower bound is. */
  atMost?: boolean;
}

export interface Point {
  load: number;
  flags: Status[];
  ceilingRps?: number;
  orderedWindowRps?: number;
  /** Of one repetition: the first that was not flagged, or else the first. */
  timeline?: Timeline;
  isTimelineFlagged?: boolean;
  /** The percentage of requests in each latency band, over all its repetitions. */
  bands?: number[];
  overloaded?: true;
  /** Set where garbage collection paused it for much of a window. */
  collectingPct?: number;
  /** Of its first search for capacity, which has the widest range. They rise by rate. */
  steps?: { rate: number; missed: string[]; flags: Status[]; metrics: Record<string, Amount | undefined> }[];
  metrics: Record<string, Amount | undefined>;
  /** What the run's results.csv gives by itself, where that differs: it has no histograms to pool. A reader's file is held against these. */
  fromCsv?: Record<string, Amount | undefined>;
}

/** One variant in one scenario of one run. */
export interface Series {
  scenario: string;
  variant: string;
  /** The run that it comes from, where that is not the run shown. */
  supplement?: RunOrigin;
  /** The variant's code is no longer what was measured. */
  changed: boolean;
  points: Point[];
}

export interface TestView {
  id: string;
  name?: string;
  label: string;
  kind: Test['kind'];
  min?: number;
  max?: number;
  /** In words: "above 1.05×". */
  threshold: string;
  amount?: Amount;
  /** Set where the amount is known from one side only. */
  bound?: Bound;
  /** In words, with the interval and without. */
  effect?: string;
  shortEffect?: string;
  found?: Found;
  originalEffect?: string;
  originalValue?: number;
  outcome?: 'passes' | 'fails' | 'undecided';
}

export interface ControlView {
  name?: string;
  role: Control['role'];
  about: string;
  /** Absent for a context control, which is only shown. */
  gap?: Gap;
  tests: (TestView & { repeats: number })[];
}

export interface ClaimView {
  name: string;
  /** Its statement, where the manifest has nothing shorter. */
  label: string;
  statement: string;
  original: string;
  verdict: Verdict;
  /** The run has figures, but is of a kind that gives no verdicts. */
  withheld: boolean;
  /** More repetitions might have decided it. */
  ranOutOfTime?: true;
  /** The verdict of an earlier run on this class of machine, from which this one differs. */
  flippedFrom?: { verdict: Verdict; date: string };
  /** How many runs on this class of machine gave each verdict. */
  record?: Partial<Record<Verdict, number>>;
  /** The runs whose pairs gave the verdict, oldest first. */
  restsOn?: { run: string; date: string; pairs: number }[];
  otherCpus?: (OtherCpu & { date: string })[];
  /** "confirmed on 2 CPU models", or "depends on the machine". */
  confirmation?: string;
  /** Where our effect and the original's differ by more than a factor of two. */
  sizes?: string[];
  /** Set where later runs have added to it since. */
  verdictNow?: Verdict;
  tests: TestView[];
  controls: ControlView[];
}

/** A variant's figures over its baseline's, at one load. */
export interface BaselineView {
  scenario: string;
  variant: string;
  baseline: string;
  load: number;
  /** In words, one for each of BASELINE_METRICS. */
  effects: string[];
  pairs: number;
  /** What its marks mean, and why a figure is missing. */
  notes: string[];
  /** The date of the run that it comes from, where that is not the run shown. */
  separateRunOf?: string;
  /** It was named with --variant. */
  isAsked?: boolean;
}

export interface MachineView {
  date: string;
  runner: Runner;
  commit?: string;
  commitUrl?: string;
  machine: string;
  cpuSplit: string;
  /** Where the roles were spread out, a sentence for each host and each link. It then stands for the two above. */
  arrangement?: string[];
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
  /** The same by kind of work. Absent where the run stored none. */
  kinds?: Record<string, number>;
  kernelShare?: number;
}

/** Why two cells differ. Each pair of values is in the order of `names`. */
export interface ExplanationView extends ExplanationText {
  cells: [CellName, CellName];
  cpuUs: [number, number];
  /** Two stacks, compared by kind of work. They share too few functions for a graph of their difference. */
  isByKind?: true;
  /** Those that compare the two. Without any, they are a variant and its baseline. */
  claims: string[];
}

/** With the words and the colour of each variant. */
export interface RankingView extends Ranking {
  looks: Record<string, { label: string; slot: number }>;
}

export interface RunOrigin extends MachineView {
  id: string;
  profile: Profile;
}

/** A run on offer. Its view is a file of its own, which loads when it is chosen. */
export interface RunEntry extends Pick<RunOrigin, 'id' | 'runner' | 'profile' | 'date'> {
  isHeadline: boolean;
}

export interface RunView extends RunOrigin {
  provisional: boolean;
  olderMethod?: string;
  caveats: string[];
  /** Relative to the site's base. */
  resultsPath: string;
  series: Series[];
  /** By name, the scenarios whose description or events were not today's. */
  scenariosThen?: Record<string, Pick<ScenarioView, 'about' | 'events' | 'require'>>;
  /** Absent unless it is a headline run, or its write-up's: the site serves no others' profiles. */
  profiles?: ProfileView[];
  explanations?: ExplanationView[];
  passes: PassResult[];
  /** Absent where no cause was stored. */
  failures?: (VariantFailure & { title: string })[];
  baselines: BaselineView[];
  ranking?: RankingView;
  /** One for each claim of today's manifest. */
  claims: ClaimView[];
  /** Those that later runs have added to, as they stood on this run's day. */
  claimsThen?: ClaimView[];
}

export interface VariantView extends Omit<PlanVariant, 'hash'> {
  label: string;
  /** Picks the variant's colour, marker and dash. */
  slot: number;
}

export interface ScenarioView extends Pick<PlanScenario, 'name' | 'labels' | 'about' | 'events'>, LoadKind {
  label: string;
  /** Where all its variants have a service at one distance. */
  roundTripMs?: number;
  cells: { variant: string; load: number }[];
}

export interface PassView {
  name: string;
  about: string;
  variants: string[];
}

/** What it takes to say how a study is run again. */
export interface Repeatable {
  name: string;
  /** The site's own, as owner/name. */
  repository: string | null;
  /** A reader's own study, whose manifest is elsewhere. */
  isExternal: boolean;
}

interface OriginalPoint {
  scenario: string;
  variant: string;
  load: number;
  metric: string;
  value: number;
}

/** Today's manifest, with the one run that its page shows first. */
export interface StudyData extends Repeatable {
  /** Its name in results.csv. `name` differs only for a reader's study that has the name of another. */
  experiment: string;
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
  /** The run that its write-up was written for, or else the headline run of the default class. */
  firstRun?: RunView;
  /** Set where `firstRun` is no longer that headline. */
  isBehind?: boolean;
  /** The claims that the headline judges otherwise than `firstRun`. */
  overturned: { name: string; label: string; verdict: Verdict }[];
  /** Newest first. */
  runs: RunEntry[];
  /** Changes with the views of the runs, so that no cache pairs an old one with a new page. */
  version: string;
}

/** A study's claims, without its measurements. */
export interface StudySummary
  extends Repeatable,
    Pick<StudyData, 'title' | 'question' | 'original' | 'claims' | 'defaultRunner' | 'isBehind'> {
  /** The run that its write-up was written for. Its claims are left out where it is a headline. */
  explained?: { runner: Runner; claims?: ClaimView[] };
  /** Of its write-up, or else of its plain page of results. */
  path: string;
  headlines: Partial<Record<Runner, Pick<RunView, 'runner' | 'profile' | 'date' | 'caveats' | 'claims' | 'ranking'>>>;
}

export interface SummaryData {
  repository: string | null;
  studies: StudySummary[];
  /** Under `site`, the address of the study that the reader measured last. */
  lastOwn?: string;
}

/** A measured cell in which waiting was to set the limit. */
export interface WaitingPoint {
  study: string;
  runner: Runner;
  scenario: string;
  variant: string;
  load: number;
  /** The scenario's and the variant's. */
  labels: [string, string];
  service: Service;
  measured: Amount;
  serverCpuPct?: number;
  orderedWindowRps?: number;
  flags: Status[];
}

/** A variant's capacity in a headline run, and its CPU for a request in each scenario. */
export interface CapacityPoint extends CellName {
  study: string;
  runner: Runner;
  label: string;
  capacity: Amount;
  flags: Status[];
  cpus: number;
  cpuUs: Record<string, number | undefined>;
}

export interface HistoryRun extends Pick<RunOrigin, 'id' | 'date' | 'profile'> {
  cpuModel: string;
  jdk?: string;
  method: number;
  /** From the run before it. */
  changes: string[];
}

export interface HistoryClaim {
  record: Tested[];
  /** The runs in which it had other tests than today. */
  changedSince: string[];
  name: string;
  statement: string;
  /** This and each test's `effects` have an element for each run. */
  verdicts: Verdict[];
  tests: (Pick<TestView, 'label' | 'min' | 'max' | 'threshold'> & { unit: string; effects: (Amount | null)[] })[];
}

export interface HistoryData extends Repeatable, Pick<StudySummary, 'title' | 'path' | 'defaultRunner' | 'isBehind'> {
  /** As they stand where there is no run. */
  claims: HistoryClaim[];
  /** Runs are oldest first. */
  classes: Partial<Record<Runner, { runs: HistoryRun[]; claims: HistoryClaim[] }>>;
}

/** What the page for a reader's own file needs in order to fetch a study. */
export type StudyIndex = Pick<StudySummary & StudyData, 'name' | 'title' | 'path' | 'version'>[];

/** One study's rows of a reader's file. It is read in the browser, and never leaves it. */
export interface Upload {
  file: string;
  study: string;
  cells: CellSummary[];
}

interface CalibrationFigureView extends Omit<Figure, 'samples'> {
  target: string;
  met?: boolean;
}

export interface CalibrationCheckView {
  name: string;
  title: string;
  method: string;
  figures: CalibrationFigureView[];
  /** Set where it was measured later than the rest. */
  apart?: MachineView;
}

export interface CalibrationData {
  /** The figures of each check in any calibration: a page that names another has a typo. */
  names: Record<string, string[]>;
  newest?: MachineView & { checks: CalibrationCheckView[] };
}
