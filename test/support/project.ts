import { run } from '../../server/src/cli/run';
import { analyse } from '../../server/src/plan/query/analysis';
import type { Scenario } from '../../server/src/plan/setup/scenario';
import { targetAt } from '../../server/src/plan/setup/setup';
import { MemoryFileSystem } from '../../server/src/project/memory-file-system';
import { Workspace } from '../../server/src/project/workspace';

export const ROOT = '/project';

/**
 * A whole project in one string. A line `#- PATH` starts a file, the common indentation is removed, and `$0` marks the cursor.
 * Without `roles/` in its paths, the project is one role.
 */
export function parseFixture(fixture: string) {
  const lines = fixture.replace(/^\n/, '').trimEnd().split('\n');
  const indent = /^ */.exec(lines[0]!)![0].length;
  const files: Record<string, string> = {};
  let current = `${ROOT}/tasks/main.yml`;
  for (const line of lines.map((each) => each.slice(indent))) {
    if (line.startsWith('#- ')) files[(current = `${ROOT}/${line.slice(3).trim()}`)] = '';
    else files[current] = `${files[current] ?? ''}${line}\n`;
  }
  const path = Object.keys(files).find((each) => files[each]!.includes('$0'));
  const cursor = path === undefined ? undefined : { path, offset: files[path]!.indexOf('$0') };
  if (path !== undefined) files[path] = files[path]!.replace('$0', '');
  return { files, cursor };
}

export function openFixture(fixture: string) {
  const { files, cursor } = parseFixture(fixture);
  const fileSystem = new MemoryFileSystem(files);
  return { files, cursor, fileSystem, workspace: new Workspace(fileSystem, [ROOT]) };
}

/** `path` is a role or playbook of the fixture. */
export function analyseFixture(fixture: string, scenario: Scenario = {}, path = '.') {
  return analyse(targetAt(openFixture(fixture).workspace, path === '.' ? ROOT : `${ROOT}/${path}`, ROOT), scenario);
}

/** Runs the command line in memory. */
export async function rolecast(fixture: string, args: string[], input = '') {
  const { fileSystem } = openFixture(fixture);
  let [stdout, stderr] = ['', ''];
  const status = await run(args, {
    cwd: ROOT,
    fileSystem,
    columns: undefined,
    colour: false,
    out: (text) => (stdout += text),
    err: (text) => (stderr += text),
    readInput: async () => input,
  });
  return { status, stdout, stderr, fileSystem };
}
