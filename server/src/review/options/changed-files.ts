import { joinPath, relativePath } from '../../base/paths';
import { repr } from '../../jinja/python';
import { FREE_FORM } from '../../model/task-action';
import { literalArgument } from '../../model/tasks';
import { originOf, rawValue } from '../../model/values';
import { varsOf } from '../../model/variables';
import { filesOf, traceOf } from '../../plan/query/files';
import { trailOf } from '../../plan/query/scope';
import { ownInventory, type Setup } from '../../plan/query/setup';
import { sourceOf } from '../../plan/query/sources';
import type { HostPlan, Step } from '../../plan/query/steps';
import type { Project } from '../../project/project';
import { sourcesBelow } from '../../project/source-files';
import { hasYamlExtension } from '../../project/yaml-files';
import { lookedUpBy } from '../../semantic/looked-up-files';
import type { Plans } from '../compare';
import { digest } from '../residuals/residual';
import type { Redefinitions } from './redefinitions';
import { behindOpenNames, behindSkippedTasks, belowSpeltNames } from './untaken-files';

/** A file that differs between two versions in more than its layout, or that reads a variable which does. */
export interface ChangedFile {
  /** In the newer version, whether or not that has it. */
  readonly path: string;
  readonly oldPath: string;
  /** No plan can look into a plugin or an encrypted file, or follows every `lookup` or all the `settings` of ansible.cfg. */
  readonly kind: 'plugin' | 'encrypted' | 'lookup' | 'settings' | 'reader' | 'other';
  /** Of a `reader`: the changed variable. */
  readonly variable?: string | undefined;
}

const PLUGIN_FOLDER = /^(library|module_utils|plugins|\w+_plugins)$/;
const CONTENT_FOLDER = /^(tasks|handlers|defaults|vars|templates|files|group_vars|host_vars)$/;

/** Whether Ansible looks into a folder of this name, in a role or beside a playbook. */
export const isAnsibleFolder = (name: string): boolean => name === 'meta' || CONTENT_FOLDER.test(name) || PLUGIN_FOLDER.test(name);

export function isSameFile(before: Project, after: Project, { path, oldPath }: Omit<ChangedFile, 'kind'>): boolean {
  const [old, current] = [before.read(oldPath), after.read(path)];
  if (!old || !current) return !old && !current;
  // A file that is no text, or is too large, is not all in its text.
  const bytesOf = ({ workspace }: Project, at: string): string => digest(workspace.fileSystem.read(at) ?? '');
  if (old.text === current.text)
    return (old.text !== '' && !old.text.includes('\ufffd')) || bytesOf(before, oldPath) === bytesOf(after, path);
  if (!hasYamlExtension(path) || /\/(templates|files)\//.test(path)) return false;
  const [was, is] = [before.load(oldPath), after.load(path)].map(
    (document) => document?.problems.length === 0 && document.root && repr(rawValue(document.root)),
  );
  return was !== false && was === is && !current.text.includes('$ANSIBLE_VAULT');
}

function changedSettings(...projects: readonly Project[]): ChangedFile[] {
  const [old, current] = projects.map(({ ansibleConfig }) =>
    (ansibleConfig?.entries ?? [])
      .map(({ section, key, value }) => `${section} ${key} ${value}`)
      .sort()
      .join('\n'),
  );
  const path = projects.findLast(({ ansibleConfig }) => ansibleConfig?.file)?.ansibleConfig?.file?.path;
  return old === current || path === undefined ? [] : [{ path, oldPath: path, kind: 'settings' }];
}

/** Among the files that the lookups in some code read. */
function changedLookups(before: Setup, after: Setup, code: readonly string[]): ChangedFile[] {
  const files = after.project.readAll([...new Set(code)]);
  const paths = new Set([before, after].flatMap(({ project }) => files.flatMap((file) => lookedUpBy(project, file))));
  const all = [...paths].map((path): ChangedFile => ({ path, oldPath: path, kind: 'lookup' }));
  return all.filter((file) => !isSameFile(before.project, after.project, file));
}

interface Candidate extends Pick<ChangedFile, 'path' | 'oldPath'> {
  /** The folder of a role or project that it is in, or is treated like. */
  readonly part: string;
}

function changeOf(before: Setup, after: Setup, { part, ...paths }: Candidate, redefinitions: Redefinitions): ChangedFile[] {
  if (isSameFile(before.project, after.project, paths)) {
    const text =
      redefinitions.variables.size > 0 && /^(tasks|vars|templates)$/.test(part) ? after.project.read(paths.path)?.text : undefined;
    const variable = redefinitions.variableIn(text ?? '');
    return variable === undefined ? [] : [{ ...paths, kind: 'reader', variable }];
  }
  const isEncrypted = (after.project.read(paths.path) ?? before.project.read(paths.oldPath))?.text.startsWith('$ANSIBLE_VAULT');
  return [{ ...paths, kind: PLUGIN_FOLDER.test(part) ? 'plugin' : isEncrypted ? 'encrypted' : 'other' }];
}

/** Among the files of the roles that the plans enter or skip, those beside their playbooks and inventories, and any that a task may name. */
export function changedFiles(before: Setup, after: Setup, all: readonly Plans[], redefinitions: Redefinitions): ChangedFile[] {
  const frames = new Set(all.flatMap((each) => [each.before, each.after]).flatMap(({ steps }) => steps.map(({ frame }) => frame)));
  const around = [...frames].flatMap(({ roles, playbookFolder }) => [playbookFolder, ...roles.map(({ path }) => path)]);
  const plans = all.map((each) => each.after);
  const skipped = behindSkippedTasks(after, plans);
  const inventory = after.inventory ?? ownInventory(after.project);
  const folders = new Set([after.role?.path ?? [], after.project.root, around, skipped.roles, inventory?.folders ?? []].flat());
  if (before.role && before.role.path !== after.role?.path) folders.delete(before.role.path);
  const playbooks = after.role ? [] : [...new Set([after.path, ...[...frames].flatMap(({ play }) => play?.node.file.path ?? [])])];
  const ofPlaybooks = playbooks.map((path): ChangedFile => ({ path, oldPath: path === after.path ? before.path : path, kind: 'other' }));
  const inFolders = [...folders].flatMap((folder) => {
    const oldFolder = folder === after.role?.path && before.role ? before.role.path : folder;
    const parts = new Set([...before.project.workspace.list(oldFolder), ...after.project.workspace.list(folder)]);
    return [...parts].flatMap((part) => {
      if (!PLUGIN_FOLDER.test(part) && !CONTENT_FOLDER.test(part)) return [];
      const below = ({ project }: Setup, top: string): string[] =>
        sourcesBelow(project, joinPath(top, part)).map((each) => relativePath(top, each));
      const names = new Set([...below(before, oldFolder), ...below(after, folder)]);
      return [...names].map((name): Candidate => ({ path: joinPath(folder, name), oldPath: joinPath(oldFolder, name), part }));
    });
  });
  const spelt = belowSpeltNames(all.flatMap((each) => [each.before, each.after]));
  const loose = [...skipped.files, ...behindOpenNames(after, plans), ...spelt].map((path): Candidate => ({
    path,
    oldPath: path,
    part: 'tasks',
  }));
  const candidates = new Map([...loose, ...inFolders].map((each) => [each.path, each]));
  const code = [...playbooks, ...skipped.files, ...inFolders.flatMap(({ path, part }) => (part === 'files' ? [] : path))];
  const lookedUp = changedLookups(before, after, [...code, ...plans.flatMap((plan) => [...filesReadBy(plan)])]);
  for (const { path } of lookedUp) candidates.delete(path);
  return [
    ...changedSettings(before.project, after.project),
    ...ofPlaybooks.filter((file) => !isSameFile(before.project, after.project, file)),
    ...[...candidates.values()].flatMap((paths) => changeOf(before, after, paths, redefinitions)),
    ...lookedUp,
  ];
}

export function isExit({ module, verdict, task }: Step): boolean {
  return module === 'meta' && verdict === 'runs' && task.when.length > 0 && /^\s*end_/.test(literalArgument(task, FREE_FORM) ?? '');
}

/** The task files, vars files, templates and other sources that a plan takes in. */
export function filesReadBy(plan: HostPlan): Set<string> {
  const paths = new Set<string | undefined>();
  for (const step of plan.steps) {
    paths.add(step.task.node.file.path);
    for (const run of step.runs) for (const path of [sourceOf(step, run)?.path, ...(run.loaded ?? [])]) paths.add(path);
  }
  paths.add(plan.scope.hostScope.context.setup.path);
  for (const { table } of new Set([...new Set(plan.steps.map(({ scope }) => scope.hostScope.play))].flat()))
    for (const { location } of table.values()) paths.add(location?.file.path);
  for (const { node } of plan.unfollowed) paths.add(node.file.path);
  for (const frame of new Set(plan.steps.map(({ frame }) => frame))) {
    paths.add(frame.play?.node.file.path);
    for (const { path } of trailOf(frame)) paths.add(path);
    for (const role of frame.roles.slice(0, 1))
      for (const part of ['tasks', 'handlers', 'defaults', 'vars'] as const) for (const path of role.entryFiles(part)) paths.add(path);
  }
  for (const { sourcePath, template } of filesOf(plan)) {
    paths.add(sourcePath);
    for (const entered of template ? traceOf(template).entered.keys() : []) paths.add(originOf(entered)?.file.path);
  }
  // A task that ends the run hides the rest of the files that it is in.
  for (const { task, frame } of plan.steps.filter(isExit)) {
    const around = [task.node, ...trailOf(frame).flatMap(({ node }) => node ?? [])];
    for (const { file } of around) paths.delete(file.path);
  }
  return new Set([...paths].filter((path) => path !== undefined));
}

/** Whether a file's variables are in scope at the end of a plan, as those of `group_vars` are. */
export function isInScope({ scope }: HostPlan, path: string): boolean {
  const [name] = varsOf(scope.hostScope.context.setup.project.load(path)?.root).keys();
  return name !== undefined && scope.bindings(name).some(({ definition }) => definition.location?.file.path === path);
}
