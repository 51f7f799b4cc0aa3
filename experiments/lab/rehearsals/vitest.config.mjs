import { defineConfig } from 'vitest/config';

// Each builds the lab from nothing, which is too slow for `npm test`.
export default defineConfig({
  test: {
    include: ['experiments/lab/rehearsals/*.test.ts'],
    fileParallelism: false,
    testTimeout: 3_600_000,
    hookTimeout: 600_000,
  },
});
