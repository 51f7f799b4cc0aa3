import path from 'node:path';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createHash } from 'node:crypto';
import { tmpdir } from 'node:os';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { ROOT, git } from '#store';
import { describeMissing, installCommands } from '../src/tools/advice.ts';
import * as apt from '../src/tools/apt.ts';
import { compareVersions, findTool } from '../src/tools/find.ts';
import { needTools } from '../src/tools/install.ts';
import { MACOS, parseSystem, thisSystem } from '../src/tools/system.ts';
import { TOOLS, type Tool, type ToolName, toolDir } from '../src/tools/tools.ts';

const ALL = Object.keys(TOOLS) as ToolName[];

test('the stated Rust is the oldest that builds the lock file, wherever it is stated', async () => {
  const { cargo } = await needTools(['cargo']);
  const metadata = execFileSync(cargo.file, ['metadata', '--locked', '--format-version=1'], {
    cwd: ROOT,
    encoding: 'utf8',
    maxBuffer: 1e8,
  });
  const { packages } = JSON.parse(metadata) as { packages: { rust_version?: string; source?: string }[] };
  const needed = packages.flatMap(({ source, rust_version }) => (source && rust_version) || []);
  expect(needed.sort(compareVersions).at(-1)!.replace(/\.0$/, '')).toBe(TOOLS.cargo.minimum);

  const stated = git(ROOT, 'grep', '-ohE', '(Rust|Cargo) 1\\.[0-9]+', '--', '*.md', '*.mdx') ?? '';
  expect(new Set(stated.match(/1\.\d+/g))).toEqual(new Set([TOOLS.cargo.minimum]));
});

test('the versions that are read from files are those that the tools give', async () => {
  await needTools(['jdk', 'maven']);
  for (const tool of [TOOLS.jdk, TOOLS.maven]) {
    const { file } = findTool(tool)!;
    const asked = findTool({ ...tool, readVersion: undefined, candidates: () => [file] })!;
    expect(tool.readVersion!(file)).toBe(asked.version);
  }
});

describe('advice', () => {
  const debian = (codename: string) => parseSystem(`ID=debian\nVERSION_CODENAME=${codename}\n`);
  const ubuntu = (codename: string) =>
    parseSystem(`ID=ubuntu\nID_LIKE=debian\nVERSION_CODENAME=${codename}\nUBUNTU_CODENAME=${codename}\n`);
  const mint = parseSystem(
    'ID=linuxmint\nID_LIKE="ubuntu debian"\nVERSION_CODENAME=vera\nUBUNTU_CODENAME=jammy',
  );
  const fedora = parseSystem('NAME="Fedora Linux"\nID=fedora\nVERSION_CODENAME=""\n');

  test.each([
    [
      'Debian 12',
      debian('bookworm'),
      /apt-get.* mariadb-server-core .*adoptium.*go\.dev/s,
      /openjdk|golang|snap/,
    ],
    ['Debian 13', debian('trixie'), /openjdk-25-jdk-headless.* chromium .*golang-go/, /adoptium|snap/],
    ['Ubuntu 22.04', ubuntu('jammy'), /mariadb-server-core-10\.6 .*snap.*go\.dev/s, /-core /],
    ['Mint 21', mint, /mariadb-server-core-10\.6/, /-core /],
    ['Ubuntu 24.04', ubuntu('noble'), /openjdk-25-jdk-headless.*snap install chromium/s, /10\.6/],
    ['Ubuntu 26.04', ubuntu('resolute'), /openjdk-25-jdk-headless.*snap install chromium/s, /10\.6/],
    ['Fedora', fedora, /^sudo dnf install -y .*java-latest-openjdk-devel.*valkey/, /apt-get|brew/],
    ['macOS', MACOS, /^brew install openjdk maven.*xcode-select/s, /apt-get|dnf|sudo/],
  ])('on %s, every tool has a command of that system', (_, system, present, absent) => {
    const commands = installCommands(ALL, system, true).join('\n');
    expect(commands).toMatch(present);
    expect(commands).toContain('sh.rustup.rs');
    expect(commands).not.toMatch(absent);
    expect(commands).not.toMatch(/conda|mamba|this system's package manager/);
  });

  test('curl is installed first where a command needs it, and an unknown system is told no package', () => {
    expect(installCommands(['cargo'], debian('bookworm'), false)).toEqual([
      expect.stringMatching(/--no-remove .* curl ca-certificates$/),
      expect.stringMatching(/^curl /),
    ]);
    expect(describeMissing(['maven'], parseSystem('ID=arch'))).not.toMatch(/apt|dnf/);
  });
});

/** The real apt, with a repository and a list of installed packages of the test's own. */
describe.runIf(thisSystem().manager === 'apt')('where a package conflicts with an installed one', () => {
  const dir = mkdtempSync(path.join(tmpdir(), 'apt-test-'));
  const name = `demo-${process.pid}` as ToolName;
  const program = 'usr/sbin/new-server';
  const tool: Tool = {
    purpose: 'serves',
    candidates: () => [path.join(toolDir(name), program)],
    packages: { apt: ['new-server'] },
  };
  const put = (file: string, text: string) => {
    mkdirSync(path.dirname(path.join(dir, file)), { recursive: true });
    writeFileSync(path.join(dir, file), text, { mode: 0o755 });
  };
  const control = (name: string) =>
    `Package: ${name}\nVersion: 2.5\nArchitecture: all\nMaintainer: Nobody\nDescription: A test\n`;

  beforeAll(() => {
    const fields = `${control('new-server')}Conflicts: old-server\n`;
    put('package/DEBIAN/control', fields);
    put(`package/${program}`, '#!/bin/sh\necho new-server 2.5\n');
    execFileSync('dpkg-deb', ['--root-owner-group', '--build', 'package', 'new.deb'], { cwd: dir });
    const deb = path.join(dir, 'new.deb');
    const sha = createHash('sha256').update(readFileSync(deb)).digest('hex');
    put('Packages', `${fields}Filename: ./new.deb\nSize: ${statSync(deb).size}\nSHA256: ${sha}\n`);
    put('status', `${control('old-server')}Status: install ok installed\n`);
    put('etc/apt/sources.list', `deb [trusted=yes] copy:${dir} ./\n`);
    for (const folder of ['var/lib/apt/lists', 'var/cache/apt/archives']) put(`${folder}/partial/.keep`, '');
    // Without dpkg, not even a fault in the lab could change this machine.
    put('apt.conf', `Dir "${dir}"; Dir::State::status "${dir}/status"; Dir::Bin::dpkg "/bin/false";\n`);
    vi.stubEnv('APT_CONFIG', path.join(dir, 'apt.conf')).stubEnv('CI', '');
    execFileSync('apt-get', ['-qq', 'update'], { stdio: 'pipe' });
  });
  afterAll(() => {
    vi.unstubAllEnvs();
    for (const each of [dir, toolDir(name)]) rmSync(each, { recursive: true, force: true });
  });

  test('one message names the conflict, and all else that is missing', async () => {
    const other = 'other' as ToolName;
    Object.assign(TOOLS, {
      [name]: tool,
      [other]: { purpose: 'helps', candidates: () => [], minimum: '3', byHand: { any: 'get other' } },
    });
    await expect(needTools([name, 'taskset', other])).rejects.toThrow(
      new RegExp(
        `^Missing:\n  ${name}, which serves\n  other 3 or newer, which helps\nTo install them:\n  get other\n` +
          `The package of ${name} conflicts with old-server, which is installed. Nothing was removed.`,
      ),
    );
  });

  test.each([
    ['false', false],
    ['0', false],
    ['No', false],
    ['true', true],
    ['woodpecker', true],
  ])('with CI=%s, it installs unasked: %s', async (value, installs) => {
    TOOLS[name] = tool;
    vi.stubEnv('CI', value);
    vi.spyOn(apt, 'canInstall').mockReturnValueOnce(true);
    const update = vi.spyOn(apt, 'updateLists').mockReset().mockReturnValue();
    await expect(needTools([name])).rejects.toThrow('Missing');
    expect(update).toHaveBeenCalledTimes(Number(installs));
    update.mockRestore();
    vi.stubEnv('CI', '');
  });

  test('a server that can run from any folder is unpacked instead', async () => {
    TOOLS[name] = { ...tool, unpack: { program, when: 'on conflict' } };
    expect((await needTools([name]))[name]).toEqual({
      file: path.join(toolDir(name), program),
      version: '2.5',
    });
  });
});
