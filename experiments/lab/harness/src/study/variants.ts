/** A plan's variants, each with a hash of its own code and settings, and of nothing that only others use. */
import path from 'node:path';
import { readFileSync } from 'node:fs';
import { type PlanVariant, memoize } from '#analysis';
import { borrowedFiles, hashFiles, hashOf } from './hash.ts';
import { librariesOf } from './libraries.ts';
import type { Study } from './read.ts';
import type { Manifest, Program, Settings } from './schema.ts';
import { allEntries, entrySettings, programLineage, sourcesOf, variantSettings } from './settings.ts';

/** At the top of the study, or of one that it borrows from. */
const folderOf = (file: string): string | undefined => /^(\.\.\/[^/]+\/)?[^/]+(?=\/)/.exec(file)?.[0];
const wordsIn = (text: string): string[] => text.match(/[\w-][\w.-]*/g) ?? [];

/** As JavaScript, Cargo, Python and Gradle name a folder that they depend on. */
const IMPORTED = /(?<=\.\/|^(?:from|import) |project\(["']:)[\w-]+/gm;

/** The program that a command line runs: in `exec node app/main.js`, `node` is no folder. */
const COMMAND_NAME = /(?:^|[;&|])\s*(?:\w+=\S*\s+|exec\s+)*[\w.-]+(?=\s|$)/gm;

/** A study's input files, and what they say of each other. */
class Files {
  readonly hashes: Record<string, string>;
  readonly folders: string[];

  constructor(private readonly study: Study) {
    const hashes = { ...hashFiles(study.dir), ...borrowedFiles(study.dir, JSON.stringify(study.manifest)) };
    delete hashes[path.basename(study.file)];
    this.hashes = hashes;
    // The list of a build's modules changes with every new variant, and no program with it.
    if (hashes['pom.xml']) hashes['pom.xml'] = hashOf(this.textOf('pom.xml'));
    this.folders = [...new Set(Object.keys(hashes).flatMap((file) => folderOf(file) ?? []))];
  }

  readonly textOf = memoize((file: string): string =>
    this.hashes[file]
      ? readFileSync(path.join(this.study.dir, file), 'utf8').replace(/<modules>.*?<\/modules>/s, '')
      : '',
  );

  readonly wordsOf = memoize((file: string): Record<'all' | 'imported', Set<string>> => {
    const text = this.textOf(file);
    return { all: new Set(text.split(/[^\w-]+/)), imported: new Set(text.match(IMPORTED)) };
  });

  readonly inFolder = memoize((folder?: string): string[] =>
    Object.keys(this.hashes).filter((file) => folderOf(file) === folder),
  );

  private readonly artifactOf = memoize(
    (folder: string): string | undefined =>
      /<\/parent>.*?(<artifactId>.*?<\/artifactId>)/s.exec(this.textOf(`${folder}/pom.xml`))?.[1],
  );

  /** Those that a program is built from or started in. None means that it lies at the study's top. */
  foldersOf({ maven, cargo, build, start }: Program): string[] {
    const lines = [build, start].map((command) => command?.replace(COMMAND_NAME, ' '));
    const commands = wordsIn([maven, ...lines].join(' '));
    const isPackage = (folder: string): boolean =>
      !!cargo && this.textOf(`${folder}/Cargo.toml`).includes(`name = "${cargo.split('/')[0]}"`);
    return this.folders.filter((folder) => commands.includes(path.basename(folder)) || isPackage(folder));
  }

  /** A Maven module, or another variant's folder, counts only as a dependency. For any other, its name is enough. */
  isUsedBy(file: string, folder: string, isAnothers: boolean): boolean {
    const artifact = this.artifactOf(folder);
    if (artifact && path.basename(file) === 'pom.xml' && this.textOf(file).includes(artifact)) return true;
    return this.wordsOf(file)[isAnothers || artifact ? 'imported' : 'all'].has(path.basename(folder));
  }
}

interface Uses {
  /** Its own and its services', in every scenario. */
  programs: Program[];
  sources: string[];
}

function settingsOf(manifest: Manifest, name: string): Settings[] {
  return [
    variantSettings(manifest, name),
    ...allEntries(manifest)
      .filter(({ variant }) => variant === name)
      .map((entry) => entrySettings(manifest, entry)),
  ];
}

export function usesOf({ manifest }: Study, name: string): Uses {
  const settings = settingsOf(manifest, name);
  const services = settings.flatMap((each) =>
    Object.keys(each.services ?? {}).map((service) => manifest.services[service]!),
  );
  const sources = programLineage(manifest, name).flatMap((each) => manifest.variants[each]!.source ?? []);
  return { programs: [...settings, ...services], sources };
}

/** The study's top-level files, the folders of its programs, and any folder that those refer to. */
function inputsOf(files: Files, own: Uses, all: Uses[]): Record<string, string> {
  const claimed = new Set(all.flatMap(({ programs }) => programs.flatMap((each) => files.foldersOf(each))));
  const named = wordsIn(JSON.stringify(own));
  // A program at the top may be built from any folder, unless that is known to be another program's.
  const isAtTop = own.programs.some(
    (each) => (each.maven ?? each.cargo ?? each.start) && files.foldersOf(each).length === 0,
  );
  const folders = new Set([
    undefined,
    ...own.programs.flatMap((each) => files.foldersOf(each)),
    ...files.folders.filter(
      (folder) =>
        !claimed.has(folder) &&
        (isAtTop || named.includes(path.basename(folder)) || path.basename(folder).includes('.')),
    ),
  ]);
  // In a folder that variants share, a file that others show is theirs, unless one that this variant shows names it.
  const shown = new Set(own.sources);
  const allSources = all.flatMap(({ sources }) => sources);
  for (const file of shown)
    for (const other of allSources) if (files.wordsOf(file).all.has(path.parse(other).name)) shown.add(other);
  const othersSources = allSources.filter((file) => !shown.has(file));
  const filesIn = (folder?: string): string[] =>
    files.inFolder(folder).filter((file) => !othersSources.includes(file));
  for (const folder of folders)
    for (const other of files.folders)
      if (
        !folders.has(other) &&
        filesIn(folder).some((file) => files.isUsedBy(file, other, claimed.has(other)))
      )
        folders.add(other);
  const inputs = [...[...folders].flatMap(filesIn), ...own.sources];
  return Object.fromEntries(inputs.map((file) => [file, files.hashes[file] ?? '']));
}

/** What scenarios set for this variant alone, and the services that it has in any. */
function inScenarios(manifest: Manifest, name: string): unknown {
  const overrides = Object.entries(manifest.scenarios).flatMap(([scenario, { variants }]) => {
    const own = Array.isArray(variants) ? undefined : variants?.[name];
    return own && Object.keys(own).length > 0 ? [[scenario, own]] : [];
  });
  const used = settingsOf(manifest, name).flatMap(({ services = {} }) => Object.keys(services));
  return [overrides, Object.entries(manifest.services).filter(([service]) => used.includes(service))];
}

export function describeVariants(study: Study): PlanVariant[] {
  const { manifest, dir } = study;
  const files = new Files(study);
  const uses = new Map(Object.keys(manifest.variants).map((name) => [name, usesOf(study, name)]));
  return Object.entries(manifest.variants).map(([name, { label, about, role, from }]) => {
    const settings = variantSettings(manifest, name);
    const services = Object.keys(settings.services ?? {}).map((service) => manifest.services[service]!);
    return {
      name,
      label,
      about,
      role: role ?? (from ? 'alternative' : 'original'),
      baseline: from,
      sources: sourcesOf(manifest, name),
      libraries: Object.assign({}, ...[...services, settings].map((program) => librariesOf(program, dir))),
      hash: hashOf([
        settings,
        inScenarios(manifest, name),
        inputsOf(files, uses.get(name)!, [...uses.values()]),
      ]),
    };
  });
}
