/**
 * Runs the agent, on descriptors 3 and 4 so that no installer's output can get between. When it exits, its keepers kill
 * all that it started, frozen or not. It does when its input closes, or when the harness has been silent for too long.
 */
import { Socket } from 'node:net';
import { type Agent, type Reports, agentAt } from './agent.ts';
import { HEARTBEAT, openChannel } from './channel.ts';

const input = new Socket({ fd: 3, writable: false });
const output = new Socket({ fd: 4, readable: false });
const end = (): never => process.exit();
for (const stream of [input, output, process.stdout, process.stderr]) stream.on('error', end);
input.on('end', end);
process.on('SIGHUP', end);

// Counted, and not timed: while an installation holds this process up, the calls wait unread.
let missed = 0;
setInterval(() => ++missed > HEARTBEAT.mostMissed && end(), HEARTBEAT.everyMs);

const agent = agentAt(
  process.argv[2]!,
  (): Reports => harness,
  () => void (missed = 0),
);
const harness = openChannel<Reports, Agent>(input, output, agent);
