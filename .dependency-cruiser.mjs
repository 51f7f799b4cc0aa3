// The direction of imports. site/docs/reference/architecture.md draws it.
const ANALYSIS = 'experiments/lab/analysis/src';
const STORE = 'experiments/lab/store/src';
const HARNESS = 'experiments/lab/harness/src';
const COMPONENTS = 'site/src/components';

/** A layer may import only from those before it. */
const LAYERS = [
  ...['format', 'judge', 'summary', 'words'].map((name) => `${ANALYSIS}/${name}/`),
  `${STORE}/`,
  `${HARNESS}/[^/]+$`,
  ...[
    'host',
    'study',
    'tools',
    'remote',
    'deploy',
    'load',
    'measure',
    'diagnose',
    'campaign',
    'calibrate',
    'workflow',
    'cli',
  ].map((name) => `${HARNESS}/${name}/`),
];

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    forbid('no-cycles', {}, { circular: true }),
    forbid('unresolved', { path: '^experiments/' }, { couldNotResolve: true }),
    ...LAYERS.slice(0, -1).map((layer, index) =>
      forbid(
        'imports-point-down',
        { path: `^${layer}` },
        { path: LAYERS.slice(index + 1).map((each) => `^${each}`) },
      ),
    ),
    forbid(
      'every-folder-is-a-layer',
      {},
      { path: `^(${ANALYSIS}|${HARNESS})/[^/]+/`, pathNot: LAYERS.map((each) => `^${each}`) },
    ),
    forbid('analysis-is-pure', { path: `^${ANALYSIS}/` }, { dependencyTypes: ['core'] }),
    forbid('lab-knows-no-site', { path: '^experiments/lab/[^/]+/src/' }, { path: '^site/' }),
    ...[ANALYSIS, STORE].map((source) =>
      forbid(
        'import-packages-by-name',
        { pathNot: `^${source.replace(/src$/, '')}` },
        { path: `^${source}/`, pathNot: `^${source}/index.ts$` },
      ),
    ),
    forbid('site-imports-only-analysis-and-store', { path: '^site/' }, { path: `^${HARNESS}/` }),
    forbid('browser-has-no-store', { path: '^site/src/' }, { path: `^${STORE}/` }),
    forbid('ui-stands-alone', { path: `^${COMPONENTS}/ui/` }, { path: `^${COMPONENTS}/(?!ui/)` }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '(^|/)target/|^site/(build|\\.docusaurus)/' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default'],
    },
  },
};
