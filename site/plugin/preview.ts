/** The picture that a chat or a social site shows beside a link to a study. */
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { type CSSProperties, type ReactElement, type ReactNode, createElement } from 'react';
import { VERDICT_LABELS } from '#analysis';
import { TICKS, markOf, placeOf } from '../src/data/marks.ts';
import { RUNNER_LABELS } from '../src/data/runners.ts';
import type { ClaimView, StudySummary, Verdict } from '../src/data/types.ts';

const PREVIEW_SIZE = { width: 1200, height: 630 };
const MOST_CLAIMS = 12;
const LABEL = 560;
const TRACK = 260;
const [INK, MUTED, RULE] = ['#1c1e21', '#57606a', '#c4cad1'];
/** The light theme's. */
const COLOURS: Record<Verdict, string> = {
  holds: '#17663a',
  'holds-for-another-reason': '#5b3aa3',
  'does-not-hold': '#a8261c',
  inconclusive: '#7a5200',
  'not-measured': MUTED,
};

const box = (style: CSSProperties, ...children: ReactNode[]): ReactElement =>
  createElement('div', { style: { display: 'flex', ...style } }, ...children);

const x = (ratio: number): number => (TRACK * placeOf(ratio)) / 100;

function dot(ratio: number, style: CSSProperties): ReactElement {
  return box({
    position: 'absolute',
    left: x(ratio) - 8,
    top: 7,
    width: 16,
    height: 16,
    borderRadius: 8,
    ...style,
  });
}

function rowOf(claim: ClaimView): ReactElement {
  const { ours, original } = markOf(claim);
  const color = COLOURS[claim.verdict];
  const [low, high] = [ours?.low ?? ours?.value ?? 1, ours?.high ?? ours?.value ?? 1];
  return box(
    { height: 30, alignItems: 'center', fontSize: 19 },
    box(
      { display: 'block', width: LABEL, whiteSpace: 'nowrap', overflow: 'hidden', textOverflow: 'ellipsis' },
      claim.label,
    ),
    box(
      { position: 'relative', width: TRACK, height: 30, marginRight: 24 },
      box({ position: 'absolute', left: x(1), width: 1, height: 30, background: RULE }),
      original !== undefined && dot(original, { border: `2px solid ${MUTED}` }),
      box({
        position: 'absolute',
        left: x(low),
        width: x(high) - x(low),
        top: 14,
        height: 3,
        background: color,
      }),
      ours && dot(ours.value, { background: color }),
    ),
    box({ color, fontWeight: 700, fontSize: 19 }, VERDICT_LABELS[claim.verdict]),
  );
}

function pictureOf(study: StudySummary): ReactElement {
  const run = study.headlines[study.defaultRunner];
  const { claims } = run ?? study;
  const ticks = TICKS.map((tick) =>
    box(
      { position: 'absolute', left: LABEL + x(tick) - 30, width: 60, justifyContent: 'center' },
      `${tick}×${tick === TICKS.at(-1) ? '+' : ''}`,
    ),
  );
  const legend = [
    study.original ? 'Ring: the original. Dot: ours, with its interval.' : 'Each effect, with its interval.',
    claims.length > MOST_CLAIMS && `${MOST_CLAIMS} of ${claims.length} claims.`,
    run && `Measured on ${run.date}, on ${RUNNER_LABELS[run.runner]}.`,
  ];
  return box(
    {
      ...PREVIEW_SIZE,
      flexDirection: 'column',
      justifyContent: 'space-between',
      padding: '36px 56px',
      background: '#fff',
      color: INK,
    },
    box({ fontSize: 46, fontWeight: 700 }, study.title),
    box(
      { flexDirection: 'column' },
      ...claims.slice(0, MOST_CLAIMS).map(rowOf),
      box({ position: 'relative', height: 26, fontSize: 18, color: MUTED }, ...ticks),
    ),
    box(
      { justifyContent: 'space-between', alignItems: 'baseline' },
      box({ fontSize: 19, color: MUTED }, legend.filter(Boolean).join(' ')),
      box({ fontSize: 26, fontWeight: 700, color: '#1d5a8c' }, 'Loadbearing'),
    ),
  );
}

/** A PNG, since such sites take no SVG. */
export async function previewImage(study: StudySummary): Promise<Buffer> {
  const [{ default: satori }, { Resvg }] = await Promise.all([import('satori'), import('@resvg/resvg-js')]);
  const fonts = ([400, 700] as const).map((weight) => ({
    name: 'Inter',
    weight,
    data: readFileSync(
      createRequire(import.meta.url).resolve(`@fontsource/inter/files/inter-latin-${weight}-normal.woff`),
    ),
  }));
  const svg = await satori(pictureOf(study), { ...PREVIEW_SIZE, fonts });
  return new Resvg(svg, { font: { loadSystemFonts: false } }).render().asPng();
}
