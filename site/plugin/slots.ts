import type { Plan } from '#analysis';
import { COLOURS, SHAPES } from '../src/data/palette.ts';

/** A colour and a shape for each variant, kept in every chart. Variants in the same scenario get different ones where possible. */
export function assignSlots(plan: Plan): Map<string, number> {
  const slots = new Map<string, number>();
  for (const [index, { name }] of plan.variants.entries()) {
    const taken = plan.scenarios
      .filter(({ cells }) => cells.some(({ variant }) => variant === name))
      .flatMap(({ cells }) => cells.flatMap(({ variant }) => slots.get(variant) ?? []));
    const clashes = (slot: number, count: number): number =>
      taken.filter((other) => other % count === slot % count).length;
    const candidates = Array.from({ length: COLOURS * SHAPES.length }, (_, step) => index + step).sort(
      (a, b) =>
        clashes(a, COLOURS) - clashes(b, COLOURS) || clashes(a, SHAPES.length) - clashes(b, SHAPES.length),
    );
    slots.set(name, candidates[0]!);
  }
  return slots;
}
