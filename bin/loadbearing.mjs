#!/usr/bin/env node
// The CLI runs in this very process, so that a signal sent to it reaches the harness.
import path from 'node:path';
import { fileURLToPath, pathToFileURL, URL } from 'node:url';
import { bundledCli } from './bundle.mjs';
import { workingCopy } from './working-copy.mjs';

// Loading takes a moment, in which a terminal may be closed already. See host/hang-up.ts.
process.on('SIGHUP', () => undefined);
const root = workingCopy(path.resolve(fileURLToPath(new URL('..', import.meta.url))));
await import(pathToFileURL(await bundledCli(root)).href);
