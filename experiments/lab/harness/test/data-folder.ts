import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished, vi } from 'vitest';

/** A temporary folder with these files, removed when the test ends. */
export function dataFolder(...sets: Record<string, string>[]): string {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'loadbearing-data-'));
  onTestFinished(() => fs.rmSync(dir, { recursive: true, force: true }));
  for (const [name, text] of sets.flatMap((files) => Object.entries(files))) {
    fs.mkdirSync(path.dirname(path.join(dir, name)), { recursive: true });
    fs.writeFileSync(path.join(dir, name), text);
  }
  return dir;
}

/** What a command prints, and the status that it returns. */
export function printed(command: () => number): { status: number; stdout: string; stderr: string } {
  const spies = [vi.spyOn(console, 'log'), vi.spyOn(console, 'error')].map((spy) =>
    spy.mockImplementation(() => {}),
  );
  try {
    const status = command();
    const [stdout = '', stderr = ''] = spies.map((spy) => spy.mock.calls.join('\n'));
    return { status, stdout, stderr };
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}
