/** `load`: drives servers that are not ours, and says whether they meet their requirements. */
import { type PlanMetric, type Row, formatResults } from '#analysis';
import { ROOT } from '#store';
import { type Lab, type Venue, openLab, surveyVenue } from '../deploy/lab.ts';
import { Failure, UsageError } from '../errors.ts';
import { GENERATOR, Generator } from '../load/generator.ts';
import { using } from '../load/source.ts';
import { watchNeighbours } from '../measure/neighbours.ts';
import { drive } from '../measure/turns.ts';
import { Progress } from '../progress.ts';
import { metricsOfSettings } from '../study/workload-metrics.ts';
import { type LoadCall, type LoadOptions, planCall } from './load-call.ts';
import { EXIT_STATUSES, type Judged, type Outcome, isListening, judgeTarget, worstOf } from './load-judge.ts';
import { hintOn, notesOn } from './load-notes.ts';
import { comparisonsOf, renderRatios } from './load-ratios.ts';
import { findRates } from './load-search.ts';
import { paragraphs } from './render/blocks.ts';
import { foundJson, windowJson } from './render/load-json.ts';
import { describeFound, renderFound, renderRequirements, renderRows } from './render/load-text.ts';

const SPARE_FILES = 32;

/** The same results for each format. */
interface Results {
  outcome: Outcome;
  text: string;
  /** The part of `text` that is not in the rows. */
  remarks: string;
  rows: Row[];
  json: object;
}

async function requireReachable({ targets }: LoadCall, { machine }: Venue): Promise<void> {
  const { connections } = targets[0]!.traffic;
  if (connections + SPARE_FILES > machine.openFiles) {
    throw new UsageError(
      `${connections} connections do not fit the hard limit of ${machine.openFiles} open files. Raise it, or give --connections.`,
    );
  }
  for (const target of targets) {
    if (!(await isListening(target)))
      throw new Failure(`Nothing accepts connections at ${target.name}. Is it running?`);
  }
}

/** Sends no request, so no token goes to a server that is not trusted. */
async function requireHandshakes(lab: Lab, { targets }: LoadCall): Promise<void> {
  for (const { name, traffic } of targets.filter((each) => each.traffic.tls)) {
    const launching = Generator.launch(lab, { ...traffic, preconnect: 1 });
    const failure = await using(launching, async ({ handshakeFailure }) => handshakeFailure);
    if (failure) throw new Failure(`${name}: ${failure}.${hintOn(failure, traffic)}`);
  }
}

async function measure(lab: Lab, call: LoadCall, metrics: PlanMetric[]): Promise<Results> {
  const progress = new Progress(call.targets.length * (call.warmupS + call.durationS));
  const stopWatching = await watchNeighbours(lab, call.targets);
  const { driven, turns } = await drive(lab, call, progress).finally(() => progress.end());
  const neighbours = await stopWatching();

  const judged: Judged[] = [];
  for (const [index, target] of call.targets.entries()) {
    judged.push(await judgeTarget(call, lab, target, driven[index]!, neighbours));
    for (const note of notesOn(target, driven[index]!)) console.error(`${target.name}: ${note}`);
  }
  if (neighbours.crowded) {
    console.error(
      `The CPUs were full, and other programs used ${neighbours.foreignPct}% of one. A database on this machine counts as another program.`,
    );
  }
  const rows = judged.map(({ row }) => row);
  const comparisons = comparisonsOf(call, driven, rows);
  const remarks = paragraphs([renderRatios(call, comparisons, turns), ...judged.map(renderRequirements)]);
  return {
    ...{ rows, remarks, outcome: worstOf(judged.map(({ outcome }) => outcome)) },
    text: paragraphs([renderRows(rows, metrics), remarks]),
    json: { results: judged.map((each) => windowJson(each, metrics)), comparisons },
  };
}

async function search(lab: Lab, call: LoadCall, metrics: PlanMetric[]): Promise<Results> {
  const found = await findRates(lab, call);
  return {
    outcome: worstOf(found.map(({ outcome }) => outcome)),
    text: paragraphs(found.map((each) => renderFound(each, metrics))),
    remarks: paragraphs(found.map(describeFound)),
    rows: found.flatMap(({ steps }) => steps.map(({ row }) => row)),
    json: { searches: found.map((each) => foundJson(each, metrics)) },
  };
}

export async function load(urls: string[], options: LoadOptions): Promise<number> {
  const call = planCall(urls, options);
  const venue = surveyVenue('local');
  await requireReachable(call, venue);
  const lab = await openLab(venue, 'load');
  await lab.builder.build(GENERATOR, ROOT);
  await requireHandshakes(lab, call);

  const metrics = Object.entries(metricsOfSettings(call.settings)).map(([name, metric]) => ({
    name,
    ...metric,
  }));
  const { outcome, text, remarks, rows, json } = await (call.maxRate ? search : measure)(lab, call, metrics);
  if (options.format === 'text') console.log(text);
  else {
    if (options.format === 'json') console.log(JSON.stringify({ outcome, ...json }, null, 2));
    else
      process.stdout.write(
        formatResults(
          rows,
          metrics.map(({ name }) => name),
        ),
      );
    if (remarks) console.error(remarks);
  }
  return EXIT_STATUSES[outcome];
}
