/** `load`: drives servers that are not ours, and says whether they meet their requirements. */
import { type PlanMetric, type Row, formatNumber, formatResults } from '#analysis';
import { ROOT } from '#store';
import { comparisonsOf } from '../campaign/url-ratios.ts';
import { type Judgement, findRates, measureUrls, worstOf } from '../campaign/urls.ts';
import { type Lab, type Venue, openLab, surveyVenue, unpinnedFor } from '../deploy/lab.ts';
import { Failure, UsageError, problemOf } from '../errors.ts';
import { answers } from '../host/answers.ts';
import { GENERATOR, Generator } from '../load/generator.ts';
import { hintOn } from '../load/hints.ts';
import { logIn } from '../load/login.ts';
import { using } from '../load/source.ts';
import { type Traffic, cellTraffic } from '../load/traffic.ts';
import { Progress } from '../progress.ts';
import type { Cell } from '../study/cell.ts';
import { metricsOfSettings } from '../study/workload-metrics.ts';
import { EXIT_STATUSES } from './gate.ts';
import { type LoadCall, type LoadOptions, planCall } from './load-call.ts';
import { paragraphs } from './render/blocks.ts';
import { foundJson, windowJson } from './render/load-json.ts';
import { describeNoise, describeStep, notesOn } from './render/load-notes.ts';
import {
  describeFound,
  renderFound,
  renderRatios,
  renderRequirements,
  renderRows,
} from './render/load-text.ts';

const SPARE_FILES = 32;
const PROGRESS_EVERY_S = 5;

/** The same results for each format. */
interface Results {
  judgement: Judgement;
  text: string;
  /** The part of `text` that is not in the rows. */
  remarks: string;
  rows: Row[];
  json: object;
}

const trafficOf = (cell: Cell): Traffic => cellTraffic(cell, [cell.address!], 1);

async function requireReachable(cells: Cell[], { machine }: Venue): Promise<void> {
  const { connections } = trafficOf(cells[0]!);
  if (connections + SPARE_FILES > machine.openFiles) {
    throw new UsageError(
      `${connections} connections do not fit the hard limit of ${machine.openFiles} open files. Raise it, or give --connections.`,
    );
  }
  for (const { variant, address } of cells)
    if (!(await answers(address!)))
      throw new Failure(`Nothing accepts connections at ${variant}. Is it running?`);
}

/** Sends no request, so no token goes to a server that is not trusted. */
async function requireHandshakes(lab: Lab, cells: Cell[]): Promise<void> {
  for (const cell of cells.filter(({ settings }) => settings.client?.tls)) {
    const launching = Generator.launch(lab, { ...trafficOf(cell), preconnect: 1 });
    const failure = await using(launching, async ({ handshakeFailure }) => handshakeFailure);
    if (failure) throw new Failure(`${cell.variant}: ${failure}.${hintOn(failure, trafficOf(cell))}`);
  }
}

async function withProgress<T>(lab: Lab, cells: Cell[], work: (lab: Lab) => Promise<T>): Promise<T> {
  const { settleS, windowS } = cells[0]!.timing;
  const progress = new Progress(cells.length * (settleS + windowS));
  let step = 'warming up';
  if (settleS > 0) progress.begin(step);
  const ticker = setInterval(() => {
    progress.advance(PROGRESS_EVERY_S);
    progress.begin(step);
  }, 1000 * PROGRESS_EVERY_S);
  try {
    return await work({
      ...lab,
      enter: (phase) => phase === 'measure' && progress.begin((step = 'measuring')),
    });
  } finally {
    clearInterval(ticker);
    progress.end();
  }
}

async function measure(
  lab: Lab,
  { cells, requirements, leastRatio }: LoadCall,
  metrics: PlanMetric[],
): Promise<Results> {
  const judged = await withProgress(lab, cells, (shown) => measureUrls(shown, cells, requirements));
  for (const [index, cell] of cells.entries())
    for (const note of notesOn(trafficOf(cell), judged[index]!.seen))
      console.error(`${cell.variant}: ${note}`);
  const noise = describeNoise(judged[0]!.seen.noise);
  if (noise) console.error(noise);

  const rows = judged.map(({ row }) => row);
  const comparisons = comparisonsOf(cells[0]!, judged, leastRatio);
  const remarks = paragraphs([
    renderRatios(cells[0]!, judged, comparisons),
    ...judged.map(renderRequirements),
  ]);
  return {
    ...{
      rows,
      remarks,
      judgement: worstOf([
        ...judged.map(({ judgement }) => judgement),
        ...comparisons.flatMap(({ requirement }) => requirement?.outcome ?? []),
      ]),
    },
    text: paragraphs([renderRows(rows, metrics), remarks]),
    json: { results: judged.map((each) => windowJson(each, metrics)), comparisons },
  };
}

async function search(lab: Lab, { cells, requirements }: LoadCall, metrics: PlanMetric[]): Promise<Results> {
  const { load: maxRate, timing } = cells[0]!;
  console.error(
    `Searching from ${formatNumber(timing.search!.from)}/s up to ${formatNumber(maxRate)}/s (--max-rate), in steps of ${timing.windowS} s.`,
  );
  const found = await findRates(lab, cells, requirements, {
    tookStep: ({ variant }, step) => console.error(describeStep(variant, step)),
  });
  return {
    judgement: worstOf(found.map(({ judgement }) => judgement)),
    text: paragraphs(found.map((each) => renderFound(each, metrics))),
    remarks: paragraphs(found.map(describeFound)),
    rows: found.flatMap(({ steps }) => steps.map(({ row }) => row)),
    json: { searches: found.map((each) => foundJson(each, metrics)) },
  };
}

export async function load(urls: string[], options: LoadOptions): Promise<number> {
  const call = planCall(urls, options);
  const { way, settings } = call.cells[0]!;
  const venue = surveyVenue('local');
  await requireReachable(call.cells, venue);
  const lab = unpinnedFor(await openLab(venue, 'load'), call.cells);
  await lab.builder.build(GENERATOR, ROOT);
  await requireHandshakes(lab, call.cells);
  for (const cell of call.cells) {
    const problem = await logIn(lab, cell, cell.address!).catch(problemOf);
    if (problem) throw new Failure(`${cell.variant}: ${problem}`);
  }

  const metrics = Object.entries(metricsOfSettings(settings)).map(([name, metric]) => ({ name, ...metric }));
  const ownColumns = metrics.map(({ name }) => name);
  const { judgement, text, remarks, rows, json } = await (way === 'search' ? search : measure)(
    lab,
    call,
    metrics,
  );
  if (options.format === 'text') console.log(text);
  if (options.format === 'json') console.log(JSON.stringify({ outcome: judgement, ...json }, null, 2));
  if (options.format === 'csv') process.stdout.write(formatResults(rows, ownColumns));
  if (options.format !== 'text' && remarks) console.error(remarks);
  return EXIT_STATUSES[judgement];
}
