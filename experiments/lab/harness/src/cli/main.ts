/** The command line. Results go to standard output, all else to standard error. */
import { Command, CommanderError, Option } from 'commander';
import { DataError, PROFILES, RUNNERS, printable } from '#analysis';
import { CHECK_NAMES } from '../calibrate/checks.ts';
import { Failure, UsageError, describeSystemError } from '../errors.ts';
import { isReaderGone, surviveHangUp } from '../host/hang-up.ts';
import { LIMITS } from '../limits.ts';
import { DEFAULT_TURN_MS } from '../method.ts';
import { maskOutput } from '../secrets.ts';
import { studyNames } from '../study/catalog.ts';
import { METHODS } from '../study/schema.ts';
import { calibrate } from './calibrate.ts';
import { compare } from './compare.ts';
import { doctor } from './doctor.ts';
import { list } from './list.ts';
import { load } from './load.ts';
import { newVariant } from './new.ts';
import { choice, exitWith, names, number, repeated, time } from './options.ts';
import { report } from './report.ts';
import { run } from './run.ts';
import { schema } from './schema.ts';
import { site } from './site.ts';
import { guardConsole } from './terminal.ts';
import { validate } from './validate.ts';
import { addWorkflowCommands } from './workflow.ts';

const runner = (): Option => choice('--runner <class>', 'the class of machine (default: local)', RUNNERS);
const out = (): Option =>
  new Option(
    '--out <dir>',
    'the data folder to write to (default: data/, or .loadbearing/ for the local runner)',
  );
const data = (): Option =>
  new Option('--data <dir>', 'the data folder to read (default: data/ and .loadbearing/)');
const seconds = (min: number): ((text: string) => number) => time('s', min, LIMITS.durationS);
const connections = number(1, LIMITS.connections, 'whole number');

guardConsole();

const program = new Command('loadbearing')
  .description('Re-runs backend performance claims, and says which hold.')
  .configureOutput({ outputError: (message, write) => write(printable(message)) })
  .exitOverride();

program
  .command('list')
  .description('show the studies, with their variants, scenarios and claims')
  .addOption(choice('--format <format>', 'how to print', ['text', 'json']).default('text'))
  .action(exitWith(list));

program
  .command('run')
  .description('measure studies, print the results and store the run')
  .argument('<study...>', 'a study\'s name, "all", or the path of an experiment.yaml')
  .option('--variant <a,b>', 'only these variants, with their baselines', names)
  .option('--scenario <x,y>', 'only these scenarios', names)
  .option('--claim <a,b>', 'only what these claims need, or "all", until each is decided', names)
  .addOption(
    choice('--profile <profile>', 'how thoroughly (default: quick, or standard with --claim)', PROFILES),
  )
  .option(
    '--time-limit <time>',
    'after this long, such as 90m, give open claims no more repetitions',
    time('s', 0, LIMITS.timeLimitS),
  )
  .addOption(runner())
  .addOption(out())
  .option(
    '--flame-graphs',
    'profile every JVM variant afterwards (default: those in claims, in standard and original)',
  )
  .option('--no-flame-graphs', 'profile none')
  .option('--passes', "run the study's unmeasured passes afterwards (default: in standard and original)")
  .option('--no-passes', 'run none')
  .option('--resume', 'go on with an interrupted run')
  .action(exitWith(run));

program
  .command('report')
  .description('print the headline results and verdicts')
  .argument('[study]')
  .addOption(data())
  .addOption(choice('--format <format>', 'how to print', ['text', 'markdown', 'json']).default('text'))
  .action(
    exitWith((study: string | undefined, options: Parameters<typeof report>[1]) =>
      report(study, options, studyNames()),
    ),
  );

program
  .command('compare')
  .description('show what changed beyond noise between two runs, and how their environments differ')
  .argument('<run-a>', "a run's folder or id")
  .argument('<run-b>')
  .addOption(data())
  .action(exitWith(compare));

program
  .command('validate')
  .description('check manifests, runs and CSV files')
  .argument('[path...]', 'default: every manifest, and data/')
  .action(exitWith(validate));

program
  .command('load')
  .description('measure your own service; several URLs are interleaved and compared')
  .argument('<url...>')
  .option('--users <n>', 'closed loop: this many requests in flight', connections)
  .option('--rate <n>', 'open loop: this many requests a second', number(0.1, LIMITS.rate))
  .option(
    '--burst <n>',
    'this many requests at once, again and again',
    number(1, LIMITS.burst, 'whole number'),
  )
  .requiredOption(
    '--duration <time>',
    'of traffic for each URL: 500ms, 10s, 2m, or bare seconds',
    seconds(0.1),
  )
  .option('--timeout <time>', 'for each request (default: 30s)', seconds(0.001))
  .option('--warmup <time>', 'of unmeasured traffic first', seconds(0), 0)
  .addOption(choice('-X, --method <method>', 'default: GET, or POST with a body', METHODS))
  .option('-H, --header <line>', '"Name: value"; may be repeated', repeated)
  .option('--body <text>', "the request's body")
  .addOption(new Option('--body-file <file>', "the request's body, from a file").conflicts('body'))
  .addOption(new Option('--data-raw <text>', "curl's name for --body").conflicts(['body', 'bodyFile']))
  .option('-b, --cookie <pairs>', '"name=value; other=value", as in curl')
  .option('--compressed', 'ask for a compressed reply, as in curl')
  .option('--expect-status <code>', 'default: any 2xx', number(200, 599, 'whole number'))
  .option('--expect-body <text>', 'a right reply has exactly this body')
  .option('--expect-contains <text>', 'a right reply has this in its body')
  .addOption(
    choice('--protocol <protocol>', 'grpc takes a bare message as body', ['http1', 'h2c', 'grpc']).default(
      'http1',
    ),
  )
  .option('--connections <n>', 'at most this many (default: --users, or 1024; 1 over HTTP/2)', connections)
  .addOption(choice('--arrivals <kind>', 'how --rate spaces requests', ['even', 'poisson']).default('even'))
  .option('--every <time>', 'between bursts; a bare number is in ms', time('ms', 1, 60_000), 10)
  .option(
    '--slice <time>',
    'the shortest turn that one of several URLs gets; a bare number is in ms',
    time('ms', 10, 60_000),
    DEFAULT_TURN_MS,
  )
  .addOption(
    choice('--format <format>', 'csv has the columns of results.csv', ['text', 'csv']).default('text'),
  )
  .action(exitWith(load));

program
  .command('new')
  .description('add a variant that starts as a copy of another, its baseline')
  .argument('<study>', "a study's name, or the path of an experiment.yaml")
  .argument('<variant>', 'its name')
  .requiredOption('--from <variant>', 'its baseline')
  .option('--about <sentence>', 'what differs')
  .option('--env <NAME=value>', 'a variable that differs; may be repeated', repeated)
  .addOption(new Option('--code', "copy the baseline's source file too").conflicts(['build', 'start']))
  .option('--build <command>', 'builds a program in any language')
  .option('--start <command>', 'starts it, listening on $PORT')
  .action(exitWith(newVariant));

program
  .command('site')
  .description('serve the site, with your own results')
  .option('--port <port>', 'on localhost', number(1, 65_535, 'whole number'), 3000)
  .addOption(data())
  .action(exitWith(site));

program.command('schema').description("print the manifest's JSON Schema").action(exitWith(schema));

program.command('doctor').description('check this machine and its tools').action(exitWith(doctor));

program
  .command('calibrate')
  .description('benchmark the instrument itself (about half an hour)')
  .option('--check <a,b>', `only these, and store nothing: ${CHECK_NAMES.join(', ')}`, names)
  .option('--smoke', 'only see that the checks run, and store nothing')
  .addOption(runner())
  .addOption(out())
  .action(exitWith(calibrate));

addWorkflowCommands(program.command('workflow').description('the steps of the GitHub workflows'));

surviveHangUp();
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (isReaderGone(error)) return;
  console.error(describeSystemError(error) ?? error);
  process.exit(1);
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    const explained = error instanceof UsageError || error instanceof DataError;
    // A failure may quote a program's log.
    if (error instanceof Failure) console.error(maskOutput(error.message));
    else console.error(explained ? error.message : (describeSystemError(error) ?? error));
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}
