import { defineConfig } from 'vitest/config';

// `npm run rehearse` runs these one after another, and `npm test -- --all` each as a step.
export default defineConfig({
  test: {
    include: ['experiments/lab/rehearsals/*.test.ts'],
    fileParallelism: false,
    testTimeout: 1_200_000,
    hookTimeout: 600_000,
  },
});
