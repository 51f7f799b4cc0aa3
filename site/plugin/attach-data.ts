/**
 * A remark plugin that hands the components that hold data their file. Requiring it from the
 * page puts it in that page's bundle and in no other, and has it at hand when the page is rendered to HTML.
 */
import type { Attribute, MdxNode } from './mdx-node.ts';
import {
  CALIBRATION_FILE,
  CAPACITY_FILE,
  SUMMARY_FILE,
  WAITING_FILE,
  moduleOf,
  studyModule,
} from './modules.ts';

function requireAttribute(module: string): Attribute {
  const expression = {
    type: 'CallExpression',
    callee: { type: 'Identifier', name: 'require' },
    arguments: [{ type: 'Literal', value: module }],
    optional: false,
  };
  const estree = {
    type: 'Program',
    sourceType: 'module',
    body: [{ type: 'ExpressionStatement', expression }],
  };
  return {
    type: 'mdxJsxAttribute',
    name: 'data',
    value: { type: 'mdxJsxAttributeValueExpression', value: `require('${module}')`, data: { estree } },
  };
}

function moduleFor({ name, attributes }: MdxNode, id?: string): string | undefined {
  if (name?.startsWith('Calibration')) return moduleOf(CALIBRATION_FILE, id);
  if (name === 'AllStudies') return moduleOf(SUMMARY_FILE, id);
  if (name === 'Predictions') return moduleOf(WAITING_FILE, id);
  if (name === 'Capacities') return moduleOf(CAPACITY_FILE, id);
  if (name !== 'Study') return undefined;
  const study = attributes?.find((attribute) => attribute.name === 'name')?.value;
  if (typeof study !== 'string')
    throw new Error('<Study> needs its folder in quotes: <Study name="my-study">.');
  return studyModule(study, id);
}

function attach(node: MdxNode, id?: string): void {
  const module = moduleFor(node, id);
  if (module) node.attributes?.push(requireAttribute(module));
  node.children?.forEach((child) => attach(child, id));
}

/** `id` is that of the results plugin whose files the pages get. */
export function attachData({ id }: { id?: string } = {}): (tree: MdxNode) => void {
  return (page) => attach(page, id);
}
