/**
 * A remark plugin that hands <Study> and the calibration components their data file. Requiring it from the
 * page puts it in that page's bundle and in no other, and has it at hand when the page is rendered to HTML.
 */
import { CALIBRATION_FILE, moduleOf, studyModule } from './modules.ts';

interface Attribute {
  type: string;
  name?: string;
  value?: unknown;
}

interface MdxNode {
  name?: string | null;
  attributes?: Attribute[];
  children?: MdxNode[];
}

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

function moduleFor({ name, attributes }: MdxNode): string | undefined {
  if (name?.startsWith('Calibration')) return moduleOf(CALIBRATION_FILE);
  if (name !== 'Study') return undefined;
  const study = attributes?.find((attribute) => attribute.name === 'name')?.value;
  if (typeof study !== 'string')
    throw new Error('<Study> needs its folder in quotes: <Study name="my-study">.');
  return studyModule(study);
}

function attach(node: MdxNode): void {
  const module = moduleFor(node);
  if (module) node.attributes?.push(requireAttribute(module));
  node.children?.forEach(attach);
}

export function attachData(): (tree: MdxNode) => void {
  return attach;
}
