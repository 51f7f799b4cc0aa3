/**
 * A remark plugin that puts every passage inside <Study> and <AllStudies> into <Prose>, which shows it only with
 * the run that it was written for. An author cannot forget it. Only <Background> is exempt, and may hold no result.
 */
import type { MdxNode } from './mdx-node.ts';

const OWNERS = ['Study', 'AllStudies'];
/** A heading is in the table of contents, and so should name a topic and not a result. */
const NOT_PROSE = ['mdxJsxFlowElement', 'heading', 'code', 'thematicBreak'];
/** Components that are part of a sentence, or that give advice in the author's words. */
const WORDED = ['Checklist', 'Effect', 'Figure', 'Found', 'HighestLoad', 'Share'];

const nameOf = ({ name }: MdxNode): string => name ?? '';
const isTag = (node: MdxNode): boolean => /^[a-z]/.test(nameOf(node));

function isProse(node: MdxNode): boolean {
  if (!NOT_PROSE.includes(node.type ?? '') || WORDED.includes(nameOf(node))) return true;
  if (node.name === 'summary') return false;
  const children = node.children?.filter(({ name }) => name !== 'summary') ?? [];
  // Without its prose, a fold would be empty.
  if (node.name === 'More' || node.name === 'details') return children.every(isProse);
  return isTag(node) && children.length > 0 && children.every(isProse);
}

function refuseResults(node: MdxNode): void {
  if (WORDED.includes(nameOf(node)))
    throw new Error(
      `<${node.name}> cannot stand in <Background>, which is shown with every run. Move it out.`,
    );
  node.children?.forEach(refuseResults);
}

function guard(node: MdxNode): MdxNode {
  if (isProse(node)) return { type: 'mdxJsxFlowElement', name: 'Prose', attributes: [], children: [node] };
  if (node.name === 'Background') refuseResults(node);
  else if (node.type === 'mdxJsxFlowElement' && node.name !== 'summary')
    node.children = node.children?.map(guard);
  return node;
}

function visit(node: MdxNode): void {
  if (!OWNERS.includes(nameOf(node))) return node.children?.forEach(visit);
  guard(node);
  node.attributes?.push({ type: 'mdxJsxAttribute', name: 'hasProse', value: null });
}

export function guardProse(): (tree: MdxNode) => void {
  return visit;
}
