/** What the lab must know of a database to set it up. */
import type { ToolName } from '../tools/tools.ts';
import type { Lab } from './lab.ts';

/** One server that is ready to be started. */
export interface LaidOut {
  argv: string[];
  password: string;
  /** Settles once it takes queries, where that is later than its port opens. */
  ready?(): Promise<void>;
  /** Runs the service's `init` file, once the server answers. */
  load(file: string, cwd: string): Promise<void>;
}

export interface Database {
  tools: ToolName[];
  /** The one of them that a study's own check would use. */
  client: ToolName;
  /** Installs and sets up whatever all its servers share. */
  prepare(lab: Lab): Promise<unknown>;
  /** Fills `dir`, and says how to start a server there. */
  layOut(lab: Lab, dir: string, address: string): Promise<LaidOut>;
}
