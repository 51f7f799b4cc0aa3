/** The plain words that stand for a name. Where a manifest gives none, the name itself does. */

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
