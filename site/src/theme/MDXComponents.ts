import defaults from '@theme-original/MDXComponents';
import { Balance } from '../components/Balance.tsx';
import { Because } from '../components/Because.tsx';
import { Calibration, CalibrationFigure, CalibrationMachine } from '../components/Calibration.tsx';
import { Chart } from '../components/chart/Chart.tsx';
import { DistanceChart } from '../components/chart/DistanceChart.tsx';
import { Percentiles } from '../components/chart/Percentiles.tsx';
import { Timeline } from '../components/chart/Timeline.tsx';
import { Checklist } from '../components/Checklist.tsx';
import { Claim } from '../components/Claim.tsx';
import { Diff } from '../components/Diff.tsx';
import { Effect } from '../components/Effect.tsx';
import { Figure } from '../components/Figure.tsx';
import { Findings } from '../components/Findings.tsx';
import { FlameGraph } from '../components/flame/FlameGraph.tsx';
import { Share } from '../components/flame/Share.tsx';
import { Flow } from '../components/Flow.tsx';
import { HighestLoad } from '../components/HighestLoad.tsx';
import { Overview } from '../components/Overview.tsx';
import { RunAgain } from '../components/RunAgain.tsx';
import { RunBar } from '../components/RunBar.tsx';
import { Verdicts } from '../components/Scoreboard.tsx';
import { Source } from '../components/Source.tsx';
import { Study } from '../components/Study.tsx';
import { Table } from '../components/Table.tsx';
import { Variants } from '../components/Variants.tsx';
import { YourResults } from '../components/yours/YourResults.tsx';

/** What an .mdx page can use without importing it. */
export default {
  ...defaults,
  table: Table,
  Balance,
  Because,
  Calibration,
  CalibrationFigure,
  CalibrationMachine,
  Chart,
  Checklist,
  Claim,
  DistanceChart,
  Diff,
  Effect,
  Figure,
  Findings,
  FlameGraph,
  Flow,
  HighestLoad,
  Overview,
  Percentiles,
  RunAgain,
  RunBar,
  Share,
  Source,
  Study,
  Timeline,
  Variants,
  Verdicts,
  YourResults,
};
