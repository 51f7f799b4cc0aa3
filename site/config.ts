import type { Options, ThemeConfig } from '@docusaurus/preset-classic';
import type { Config } from '@docusaurus/types';
import { repositoryName, siteAddress } from '#store';
import { anyPath } from './plugin/any-path.ts';
import { attachData } from './plugin/attach-data.ts';
import { guardProse } from './plugin/guard-prose.ts';
import { resultsPlugin } from './plugin/index.ts';
import { lightLoad } from './plugin/light-load.ts';
import { searchPlugin } from './plugin/search/index.ts';
import { codeColours } from './src/css/code-colours.ts';

const repository = repositoryName();
/** Set by `site --build`. A page's address then follows a #, so that the files can lie under any path. */
const isPortable = process.env.LOADBEARING_ANY_PATH === 'true';

export const config: Config = {
  title: 'Loadbearing',
  tagline: 'Backend performance claims, measured again',
  favicon: 'img/logo.svg',
  ...(isPortable ? siteAddress(null) : siteAddress(repository, process.env.SITE_URL)),
  // GitHub Pages serves folder/index.html, and redirects to it when the slash is missing.
  trailingSlash: true,
  onBrokenLinks: 'throw',
  onBrokenAnchors: 'throw',
  future: {
    faster: true,
    v4: { removeLegacyPostBuildHeadAttribute: true },
    experimental_router: isPortable ? 'hash' : 'browser',
  },
  // Plain .md is CommonMark, so that the manual can write <study> and {a, b} as it would on GitHub.
  markdown: { format: 'detect', hooks: { onBrokenMarkdownLinks: 'throw' } },
  plugins: [resultsPlugin, lightLoad, searchPlugin, isPortable && anyPath],
  clientModules: ['./src/scroll-to-target.ts'],
  presets: [
    [
      'classic',
      {
        docs: {
          remarkPlugins: [attachData, guardProse],
          breadcrumbs: false,
          // Loose pages, such as the quick start, come before the sections. The index lists the sidebar, and is not in it.
          sidebarItemsGenerator: async ({ defaultSidebarItemsGenerator, ...options }) =>
            (await defaultSidebarItemsGenerator(options))
              .filter((item) => item.type !== 'doc' || item.id !== 'index')
              .toSorted((a, b) => Number(a.type === 'category') - Number(b.type === 'category')),
        },
        blog: false,
        pages: false,
        debug: false,
        theme: { customCss: './src/css/theme.css' },
      } satisfies Options,
    ],
  ],
  themeConfig: {
    colorMode: { respectPrefersColorScheme: true },
    navbar: {
      title: 'Loadbearing',
      logo: { alt: '', src: 'img/logo.svg', width: 28, height: 28 },
      items: [
        { to: '/docs/which-should-i-use/', label: 'Which should I use?' },
        { to: '/docs/studies/', label: 'Studies', activeBasePath: 'docs/studies' },
        { to: '/your-results/', label: 'Your results' },
        { to: '/docs/method/', label: 'Method', activeBasePath: 'docs/method' },
        { to: '/docs/quick-start/', label: 'Manual', activeBaseRegex: 'docs/(quick-start|guides|reference)' },
        ...(repository
          ? [{ href: `https://github.com/${repository}`, label: 'GitHub', position: 'right' as const }]
          : []),
      ],
    },
    footer: {
      copyright: 'Loadbearing is MIT licensed. The figures of an original write-up are its author’s.',
    },
    prism: {
      theme: codeColours,
      additionalLanguages: ['bash', 'diff', 'java', 'properties', 'protobuf', 'toml'],
    },
  } satisfies ThemeConfig,
};
