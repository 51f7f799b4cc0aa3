import path from 'node:path';
import type { ListedStudy } from '#analysis';
import { currentPlans, findStudies, standardPlan } from '../study/catalog.ts';
import { heading, left, paragraph, paragraphs, table } from './render/blocks.ts';

export function list({ format }: { format: 'text' | 'json' }): number {
  if (format === 'json') {
    const studies = findStudies(['all']).map((study): ListedStudy => ({
      manifest: path.resolve(study.file),
      plan: standardPlan(study),
    }));
    console.log(JSON.stringify(studies, null, 2));
    return 0;
  }
  for (const { plan } of currentPlans()) {
    const scenariosOf = (name: string): string[] =>
      plan.scenarios
        .filter(({ cells }) => cells.some(({ variant }) => variant === name))
        .map((each) => each.name);
    const variants = plan.variants.map(({ name, role }) => [name, role, scenariosOf(name).join(', ')]);
    const scenarios = plan.scenarios.map(({ name, loadModel, cells, require, timesCapacityOf }) => {
      const levels = [...new Set(cells.map(({ load }) => load))].sort((a, b) => a - b);
      if (require) return [name, `capacity with ${require.join(', ')}`];
      return [
        name,
        `${loadModel} ${levels.join(' ')}${timesCapacityOf ? ` × the capacity of ${timesCapacityOf}` : ''}`,
      ];
    });
    const claims = plan.claims.map(({ name, statement }) => [name, statement]);
    const blocks = [
      heading(plan.experiment, 1, 'text'),
      paragraph(plan.question, 'text'),
      table(['variant', 'role', 'scenarios'].map(left), variants, 'text'),
      table(['scenario', 'load'].map(left), scenarios, 'text'),
      claims.length ? table(['claim', 'statement'].map(left), claims, 'text') : '',
    ];
    console.log(`${paragraphs(blocks)}\n`);
  }
  return 0;
}
