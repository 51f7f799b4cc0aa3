/**
 * `npm test` runs the quick tier, and says so in $LOADBEARING_TIER. Everything else runs every test: `npm test -- --all`,
 * and Vitest when it is called directly. vitest.config.mts lists the files that the quick tier leaves out.
 */
export const QUICK = process.env.LOADBEARING_TIER === 'quick';

/** The first item of each kind. By default, all are of one kind. */
export function oneOfEach<Item>(items: readonly Item[], kindOf: (item: Item) => unknown = () => 0): Item[] {
  return items.filter((item, index) => index === items.findIndex((each) => kindOf(each) === kindOf(item)));
}

/** All the items, or in the quick tier the first of each kind. */
export function forTier<Item>(items: readonly Item[], kindOf?: (item: Item) => unknown): Item[] {
  return QUICK ? oneOfEach(items, kindOf) : [...items];
}
