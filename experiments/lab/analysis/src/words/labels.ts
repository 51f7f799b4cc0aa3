/** The plain words that stand for a name. Where a manifest gives none, the name itself does. */
import type { Test } from '../format/plan.ts';

interface Labelled {
  name: string;
  label?: string;
}

export function labelOf(items: readonly Labelled[], name: string): string {
  return items.find((item) => item.name === name)?.label ?? name;
}

/** "Mean latency" and "CPU per request", inside a sentence. */
export const midSentence = (title: string): string =>
  title.replace(/^\p{Lu}(?=\p{Ll})/u, (first) => first.toLowerCase());

export function variantLabel(
  study: { variants: Labelled[]; scenarios: (Labelled & { labels?: Record<string, string> })[] },
  scenario: string,
  variant: string,
): string {
  const { labels = {} } = study.scenarios.find(({ name }) => name === scenario) ?? {};
  return Object.hasOwn(labels, variant) ? labels[variant]! : labelOf(study.variants, variant);
}

/** A test's label, with plain words in place of the names of its variants and scenarios. */
export function plainLabel({ label, terms }: Test, study: Parameters<typeof variantLabel>[0]): string {
  const [metric, ...rest] = label.split(': ');
  const worded = rest
    .join(': ')
    .replace(
      /(?<=the capacity of )([a-z\d-]+)|(on )?([a-z\d-]+)/g,
      (all, paced?: string, on?: string, name = '') => {
        if (paced) return labelOf(study.variants, paced);
        const term = terms.find(({ scenario, variant }) => name === (on ? scenario : variant));
        if (!term) return all;
        return on ? `under ${labelOf(study.scenarios, name)}` : variantLabel(study, term.scenario, name);
      },
    );
  return worded ? `${metric}: ${worded}` : label;
}
