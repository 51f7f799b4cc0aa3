import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['experiments/**/test/**/*.test.ts', 'site/test/**/*.test.ts'],
    // Tests that measure share one machine-wide lock, and would disturb each other without it.
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 600_000,
  },
});
