/** Runs a workflow under act, on this machine, with stand-ins for GitHub's own actions. */
import path from 'node:path';
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { ROOT } from '#store';
import { HOSTED_IMAGE } from '../harness/src/workflow/matrix.ts';
import { launch } from './support.ts';

export const flags = (flag: string, values: Record<string, string>) =>
  Object.entries(values).flatMap(([name, value]) => [flag, `${name}=${value}`]);

function standIns() {
  const files = [
    'action.yml',
    ...readdirSync(path.join(ROOT, '.github/workflows')).map((file) => `.github/workflows/${file}`),
  ];
  const text = files.map((file) => readFileSync(path.join(ROOT, file), 'utf8')).join();
  return Object.fromEntries(
    [...text.matchAll(/actions\/([\w-]+)[\w/]*@(\w{40})/g)].map(([, name, commit]) => [
      `actions/${name}@${commit}`,
      path.join(import.meta.dirname, 'stand-ins', name!),
    ]),
  );
}

interface Call {
  /** The program. */
  act: string;
  /** A folder for the rehearsal's own files, which the stand-ins find in $REHEARSAL. */
  home: string;
  checkout: string;
  trigger: string;
  workflow: string;
  event: object;
}

export function runWorkflow({ act, home, checkout, trigger, workflow, event }: Call, more: string[]) {
  const eventFile = path.join(home, 'event.json');
  writeFileSync(eventFile, JSON.stringify(event));
  const argv = [
    ...[act, trigger, '-W', `.github/workflows/${workflow}`, '-e', eventFile],
    ...flags('-P', { [HOSTED_IMAGE]: '-self-hosted', 'self-hosted': '-self-hosted' }),
    ...['--no-skip-checkout', '--no-cache-server', '--container-daemon-socket', '-'],
    ...['--action-offline-mode', '--action-cache-path', path.join(home, 'act')],
    ...flags('--local-repository', standIns()),
    ...flags('--env', { REHEARSAL: home }),
    ...more,
  ];
  return launch(checkout, argv, {
    ACT_DISABLE_VERSION_CHECK: '1',
    XDG_CONFIG_HOME: path.join(home, 'config'),
  });
}
