import defaults from '@theme-original/MDXComponents';
import { Because } from '../components/Because.tsx';
import { Calibration, CalibrationFigure, CalibrationMachine } from '../components/Calibration.tsx';
import { Chart } from '../components/chart/Chart.tsx';
import { DistanceChart } from '../components/chart/DistanceChart.tsx';
import { Claim } from '../components/Claim.tsx';
import { Effect } from '../components/Effect.tsx';
import { Figure } from '../components/Figure.tsx';
import { FlameGraph } from '../components/flame/FlameGraph.tsx';
import { Share } from '../components/flame/Share.tsx';
import { RunBar } from '../components/RunBar.tsx';
import { Verdicts } from '../components/Scoreboard.tsx';
import { Source } from '../components/Source.tsx';
import { Study } from '../components/Study.tsx';
import { Variants } from '../components/Variants.tsx';

/** What an .mdx page can use without importing it. */
export default {
  ...defaults,
  Because,
  Calibration,
  CalibrationFigure,
  CalibrationMachine,
  Chart,
  Claim,
  DistanceChart,
  Effect,
  Figure,
  FlameGraph,
  RunBar,
  Share,
  Source,
  Study,
  Variants,
  Verdicts,
};
