type Cache<K, V> = Pick<Map<K, V>, 'has' | 'get'> & { set(key: K, value: V): unknown };

/** `compute`, run once for each key. Where keys are objects, a WeakMap lets their results go with them. */
export function memoize<K, V>(compute: (key: K) => V, cache: Cache<K, V> = new Map()): (key: K) => V {
  return (key) => {
    if (!cache.has(key)) cache.set(key, compute(key));
    return cache.get(key)!;
  };
}
