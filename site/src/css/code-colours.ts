import type { PrismTheme } from 'prism-react-renderer';

const TOKENS: Record<string, string[]> = {
  '--lb-muted': ['comment', 'prolog', 'punctuation'],
  '--lb-other': ['keyword', 'annotation', 'attribute', 'atrule', 'macro'],
  '--lb-good': ['string', 'char', 'attr-value', 'inserted'],
  '--lb-bad': ['deleted'],
  '--lb-caution': ['number', 'boolean', 'constant'],
  '--ifm-color-primary': ['function', 'class-name', 'property'],
};

/** The site's own colours, which have enough contrast in both modes. Prism's stock themes do not. */
export const codeColours: PrismTheme = {
  plain: { color: 'var(--ifm-font-color-base)', backgroundColor: 'var(--lb-panel)' },
  styles: Object.entries(TOKENS).map(([colour, types]) => ({ types, style: { color: `var(${colour})` } })),
};
