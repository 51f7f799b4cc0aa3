import defaults from '@theme-original/MDXComponents';
import { Answer } from '../components/study/Answer.tsx';
import { ClaimPlot } from '../components/claim/ClaimPlot.tsx';
import { Model } from '../components/model/Model.tsx';
import { More } from '../components/ui/More.tsx';
import { Background, Prose } from '../components/ui/Prose.tsx';
import { Balance } from '../components/study/Balance.tsx';
import { Bands } from '../components/study/Bands.tsx';
import { Because } from '../components/claim/Because.tsx';
import { Calibration, CalibrationFigure, CalibrationMachine } from '../components/run/Calibration.tsx';
import { Chart } from '../components/chart/Chart.tsx';
import { Curve } from '../components/chart/Curve.tsx';
import { OverTime } from '../components/chart/OverTime.tsx';
import { DistanceChart } from '../components/chart/DistanceChart.tsx';
import { Percentiles } from '../components/chart/Percentiles.tsx';
import { Timeline } from '../components/chart/Timeline.tsx';
import { Checklist } from '../components/claim/Checklist.tsx';
import { Claim } from '../components/claim/Claim.tsx';
import { Diff } from '../components/study/Diff.tsx';
import { Effect, Found } from '../components/claim/Effect.tsx';
import { Figure } from '../components/study/Figure.tsx';
import { Findings } from '../components/study/Findings.tsx';
import { FlameGraph } from '../components/flame/FlameGraph.tsx';
import { CpuByKind } from '../components/flame/CpuByKind.tsx';
import { Ranking } from '../components/ranking/Ranking.tsx';
import { Sizing } from '../components/ranking/Sizing.tsx';
import { Share } from '../components/flame/Share.tsx';
import { Why } from '../components/flame/Why.tsx';
import { Flow } from '../components/study/Flow.tsx';
import { HighestLoad } from '../components/study/HighestLoad.tsx';
import { Overview } from '../components/study/Overview.tsx';
import { RunAgain } from '../components/run/RunAgain.tsx';
import { RunBar } from '../components/run/RunBar.tsx';
import { Verdicts } from '../components/claim/Scoreboard.tsx';
import { Scorecard } from '../components/study/Scorecard.tsx';
import { Source } from '../components/study/Source.tsx';
import { StudyPage } from '../components/StudyPage.tsx';
import { Table } from '../components/ui/Table.tsx';
import { Variants } from '../components/study/Variants.tsx';
import { YourResults } from '../components/yours/YourResults.tsx';

/** What an .mdx page can use without importing it. */
export default {
  ...defaults,
  table: Table,
  Answer,
  Background,
  Balance,
  Bands,
  Because,
  Calibration,
  CalibrationFigure,
  CalibrationMachine,
  Chart,
  Checklist,
  Claim,
  ClaimPlot,
  CpuByKind,
  Curve,
  DistanceChart,
  Diff,
  Effect,
  Figure,
  Findings,
  FlameGraph,
  Flow,
  Found,
  HighestLoad,
  Model,
  More,
  OverTime,
  Overview,
  Percentiles,
  Prose,
  Ranking,
  RunAgain,
  RunBar,
  Scorecard,
  Share,
  Sizing,
  Source,
  Study: StudyPage,
  Timeline,
  Variants,
  Verdicts,
  Why,
  YourResults,
};
