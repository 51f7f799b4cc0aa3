// Docusaurus loads this file with jiti, which loses zod's named exports. The lab's code needs tsx, as in the CLI.
import { require as load } from 'tsx/cjs/api';

export default (load('./config.ts', __filename) as typeof import('./config.ts')).config;
