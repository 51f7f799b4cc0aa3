import type { Plan } from '../../experiments/lab/analysis/src/index.ts';
import { COLOURS, SHAPES } from '../src/data/palette.ts';

/** A look for each variant, kept in every chart. Variants that meet in a scenario share neither colour nor shape while any is free. */
export function assignSlots(plan: Plan): Map<string, number> {
  const slots = new Map<string, number>();
  for (const [index, { name }] of plan.variants.entries()) {
    const taken = plan.scenarios
      .filter(({ cells }) => cells.some(({ variant }) => variant === name))
      .flatMap(({ cells }) => cells.flatMap(({ variant }) => slots.get(variant) ?? []));
    const isFree = (slot: number, count: number): boolean =>
      taken.every((other) => other % count !== slot % count);
    const candidates = Array.from({ length: COLOURS * SHAPES.length }, (_, step) => index + step);
    const colours = candidates.filter((slot) => isFree(slot, COLOURS));
    slots.set(name, colours.find((slot) => isFree(slot, SHAPES.length)) ?? colours[0] ?? index);
  }
  return slots;
}
