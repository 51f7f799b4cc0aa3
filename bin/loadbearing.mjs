#!/usr/bin/env node
// The CLI runs in this very process, so that a signal sent to it reaches the harness.
import { register } from 'tsx/esm/api';

register();
await import('../experiments/lab/harness/src/cli.ts');
