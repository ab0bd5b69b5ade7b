import { InputError } from '../base/errors';
import { fileAndLine, isInside, relativePath, resolvePath } from '../base/paths';
import { runTest, testPath } from '../review/expectations';
import { didYouMean } from '../plan/query/setup';
import type { ConfigTest } from '../project/config';
import { projectFor, type Project } from '../project/project';
import { Workspace } from '../project/workspace';
import { oneOf, parseFlags, type Command } from './command';
import { printable } from './terminal-text';
import { testJson, testJunit, testText } from './test-formats';

const HOW_TO_WRITE =
  'A test looks like this:\n\ntests:\n  - path: roles/web\n    hosts: debian-*\n    installs: [nginx]\n    nothing_fails: true';

/** Having none is an error, so that a job with a wrong path does not pass. */
function chooseTests(project: Project, path: string, filter: string | undefined, cwd: string): ConfigTest[] {
  const { configPath, config } = project;
  const shown = relativePath(cwd, path) || 'this folder';
  if (configPath === undefined) throw new InputError(`There are no tests, since ${shown} has no .rolecast.yml. ${HOW_TO_WRITE}`);
  if (config.tests.length === 0)
    throw new InputError(
      `${configPath} has no ${project.configResult.problems.length > 0 ? 'test that can be run.' : `tests. ${HOW_TO_WRITE}`}`,
    );
  const here = config.tests.filter(
    (each) => isInside(path, configPath) || isInside(path, testPath(project, each)) || isInside(testPath(project, each), path),
  );
  if (here.length === 0) throw new InputError(`No test in ${configPath} is about ${shown}.`);
  const named = here.filter(({ name }) => name.toLowerCase().includes(filter?.toLowerCase() ?? ''));
  if (named.length === 0)
    throw new InputError(
      `No test has "${filter}" in its name.${didYouMean(
        filter ?? '',
        here.map(({ name }) => name),
      )}`,
    );
  return named;
}

export const test: Command = (args, terminal) => {
  const { values, positionals } = parseFlags(args, { filter: { type: 'string' }, format: { type: 'string', default: 'text' } });
  const { cwd } = terminal;
  const format = oneOf('format', values.format, ['text', 'json', 'junit']);
  if (positionals.length > 1) throw new InputError("Give at most one PATH: a project's folder, a role's folder or a playbook.");
  const path = resolvePath(cwd, positionals[0] ?? '.');
  const workspace = new Workspace(terminal.fileSystem, [path]);
  if (!workspace.kind(path)) throw new InputError(`${path} does not exist.`);
  const project = projectFor(workspace, path);
  const { problems } = project.configResult;
  for (const problem of problems) terminal.err(`${printable(`${fileAndLine(cwd, problem)}: ${problem.message}`)}\n`);
  const results = chooseTests(project, path, values.filter, cwd).map((each) => runTest(project, each));
  terminal.out(format === 'text' ? testText(results, terminal) : format === 'json' ? testJson(results, cwd) : testJunit(results, cwd));
  if (problems.length > 0 || results.some(({ status }) => status === 'error')) return 2;
  return results.every(({ status }) => status === 'passed') ? 0 : 1;
};
