/** `#store`: where data lies, and how run folders are read and written. */
export * from './paths.ts';
export * from './read.ts';
export * from './read-files.ts';
export { readRun } from './read-run.ts';
export * from './read-validate.ts';
export * from './repository.ts';
export * from './site-address.ts';
export * from './stacks.ts';
export * from './studies.ts';
export * from './write.ts';
