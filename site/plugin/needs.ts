/** What of a run a page shows, read from the attributes of its components. */
import { CHART_METRICS } from '../src/data/metrics.ts';

interface Expression {
  type: string;
  name?: string;
  value?: unknown;
  key?: Expression;
  computed?: boolean;
  elements?: Expression[];
  properties?: Expression[];
}

export interface Attribute {
  type: string;
  name?: string;
  value?: string | null | { data?: { estree?: { body: { expression?: Expression }[] } } };
}

export interface MdxNode {
  type?: string;
  name?: string | null;
  value?: string;
  attributes?: Attribute[];
  children?: MdxNode[];
}

export interface Needs {
  metrics: string[];
  /** The scenarios whose timelines are shown, and their keys. A numbered key is named without its number. */
  timelines: string[];
  counters: string[];
}

/** A string, a list of strings, or an object's keys. Undefined stands for a name that only running the page tells. */
function namesIn(expression: Expression | undefined): (string | undefined)[] {
  if (expression?.type === 'Literal') return [String(expression.value)];
  if (expression?.elements) return expression.elements.flatMap(namesIn);
  return (
    expression?.properties?.flatMap(({ key, computed }) =>
      key?.name && !computed ? [key.name] : namesIn(key),
    ) ?? [undefined]
  );
}

function named(nodes: MdxNode[], attributes: string[]): (string | undefined)[] {
  return nodes
    .flatMap((node) => node.attributes ?? [])
    .filter(({ name }) => name === undefined || attributes.includes(name))
    .flatMap(({ value }) =>
      typeof value === 'string' ? [value] : namesIn(value?.data?.estree?.body[0]?.expression),
    );
}

const flatten = (node: MdxNode): MdxNode[] => [node, ...(node.children ?? []).flatMap(flatten)];

/** Undefined for a page with code of its own, which may show anything. */
export function needsOf(page: MdxNode): Needs | undefined {
  const nodes = flatten(page);
  if (
    nodes.some(
      ({ type, value = '' }) => /Esm$|Expression$/i.test(type ?? '') && /<[A-Z]|\bimport\b/.test(value),
    )
  )
    return undefined;
  const overTime = nodes.filter(({ name }) => name === 'Timeline' || name === 'Balance');
  const needs = {
    metrics: [...CHART_METRICS, ...named(nodes, ['metric', 'metrics'])],
    timelines: named(overTime, ['scenario']),
    counters: named(overTime, ['counters', 'gauges', 'part']),
  };
  if (Object.values(needs).flat().includes(undefined)) return undefined;
  return { ...needs, metrics: [...new Set(needs.metrics)] } as Needs;
}
