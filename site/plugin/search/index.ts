/** Writes what the search box searches: the manual, the write-ups, the home page's findings, and every study. */
import path from 'node:path';
import { readFileSync } from 'node:fs';
import type { LoadedContent } from '@docusaurus/plugin-content-docs';
import type { LoadContext, Plugin } from '@docusaurus/types';
import { aliasedSitePathToRelativePath } from '@docusaurus/utils';
import { VERDICT_LABELS } from '#analysis';
import type { Section } from '../../src/components/search/find.ts';
import type { StudyData, SummaryData } from '../../src/data/types.ts';
import { claimAnchor, findingAnchor } from '../../src/data/words.ts';
import { DEFAULT_ID, PLUGIN_NAME, SUMMARY_FILE, studyFile } from '../modules.ts';
import type { MdxNode } from '../mdx-node.ts';
import { attributeOf, parsePage, sectionsOf, textOf } from './sections.ts';

function findingSections({ children = [] }: MdxNode): Section[] {
  return children
    .filter(({ name }) => name === 'Finding')
    .map((finding) => ({
      page: 'Home',
      title: attributeOf(finding, 'title') ?? '',
      path: `/#${findingAnchor(attributeOf(finding, 'claim') ?? '')}`,
      text: textOf(finding),
    }));
}

/** What a study's page takes from its manifest. */
function studySections(
  { title: page, question, variants, scenarios, claims, firstRun }: StudyData,
  at: string,
): Section[] {
  const parts = [...variants, ...scenarios].map(({ name, about }) => `${name}: ${about}`);
  return [
    { page, title: 'Variants and scenarios', path: at, text: [question, ...parts].join(' ') },
    ...(firstRun?.claims ?? claims).map(({ name, statement, original, verdict }) => ({
      page,
      title: `${VERDICT_LABELS[verdict]}: ${statement}`,
      path: `${at}#${claimAnchor(name)}`,
      text: `The claim ${name}. ${original && `The original reported: ${original}`}`,
    })),
  ];
}

export function searchPlugin({ siteDir, baseUrl, generatedFilesDir }: LoadContext): Plugin {
  const parse = (file: string): Promise<MdxNode> =>
    parsePage(file, readFileSync(path.resolve(siteDir, file), 'utf8'));
  const readData = <T>(file: string): T =>
    JSON.parse(readFileSync(path.join(generatedFilesDir, PLUGIN_NAME, DEFAULT_ID, file), 'utf8')) as T;

  return {
    name: 'search',
    // Called again whenever a page or a result changes.
    async allContentLoaded({ allContent, actions: { createData, addRoute } }): Promise<void> {
      const { loadedVersions } = allContent['docusaurus-plugin-content-docs']!.default as LoadedContent;
      const findings = await Promise.all(['docs/_findings.mdx', 'docs/_surprises.mdx'].map(parse));
      const sections = findings.flatMap(findingSections);
      for (const { source, title, permalink } of loadedVersions.flatMap(({ docs }) => docs)) {
        const address = path.posix.join('/', permalink.slice(baseUrl.length), '/');
        sections.push(...sectionsOf(await parse(aliasedSitePathToRelativePath(source)), title, address));
      }
      for (const study of readData<SummaryData>(SUMMARY_FILE).studies)
        sections.push(...studySections(readData(studyFile(study.name)), study.path));

      const tidy = sections.map((section) => ({
        ...section,
        text: section.text.replace(/\s+/g, ' ').trim(),
      }));
      await createData('sections.json', JSON.stringify(tidy));
      addRoute({
        path: `${baseUrl}search/`,
        exact: true,
        component: '@site/src/components/search/SearchPage.tsx',
      });
    },
  };
}
