import { median } from 'simple-statistics';
import { launchBrowser } from '../test/support/launch.ts';

/** A score moves by a few points from one load to the next. */
const LOADS = 5;

export type Scores = Record<'performance' | 'accessibility' | 'layoutShift', number>;

export const LEAST_PERFORMANCE = { desktop: 95, mobile: 95 };
export type Device = keyof typeof LEAST_PERFORMANCE;

/** With Lighthouse's own settings for the device: the median performance, and the worst of the others. */
export async function lighthouseScores(url: string, device: Device): Promise<Scores> {
  const { default: lighthouse, desktopConfig } = await import('lighthouse');
  const { default: getPort } = await import('get-port');
  const loads: Scores[] = [];
  while (loads.length < LOADS) {
    const port = await getPort();
    const browser = await launchBrowser([`--remote-debugging-port=${port}`]);
    try {
      const flags = { port, onlyCategories: ['performance', 'accessibility'] };
      const { lhr } = (await lighthouse(url, flags, device === 'desktop' ? desktopConfig : undefined))!;
      if (lhr.runtimeError) throw new Error(`Lighthouse could not load ${url}: ${lhr.runtimeError.message}`);
      const scoreOf = (category: string): number => Math.round(100 * (lhr.categories[category]?.score ?? 0));
      loads.push({
        performance: scoreOf('performance'),
        accessibility: scoreOf('accessibility'),
        layoutShift: lhr.audits['cumulative-layout-shift']?.numericValue ?? Infinity,
      });
    } finally {
      await browser.close();
    }
  }
  return {
    performance: median(loads.map((load) => load.performance)),
    accessibility: Math.min(...loads.map((load) => load.accessibility)),
    layoutShift: Math.max(...loads.map((load) => load.layoutShift)),
  };
}
