import { InputError } from '../base/errors';
import { baseName, dirName, isInside, joinPath } from '../base/paths';
import { isPlaybook } from '../model/playbook';
import { Analysis } from '../plan/query/analysis';
import { distinctCalls, setUp, targetAt, type Scenario } from '../plan/query/setup';
import { outermostPlaybooks } from '../project/call-graph';
import { callSiteAt, routeOf, routesIn, type Route } from '../project/call-routes';
import type { CallSite } from '../project/call-sites';
import { calledEntryPointsOf, entryPointFor } from '../project/entry-points';
import { projectFor, type Project } from '../project/project';
import { looksLikeRole, type Role } from '../project/role';
import { isThirdParty } from '../project/third-party';
import type { Workspace } from '../project/workspace';
import { filesBelow } from '../project/yaml-files';
import { checkedAs, checkedOrLoadedAs, playbookLoading } from '../semantic/own-files';
import type { Coverage } from '../rules/engine/coverage';
import { isExcluded } from '../rules/engine/filter';
import { furtherCalls, isOfUsers } from '../rules/engine/further-calls';

/** One thing to check. It names no object of a workspace, so it can be checked again after a fix. */
export interface Job {
  readonly kind: 'role' | 'playbook' | 'file';
  readonly path: string;
  readonly tasksFrom?: string | undefined;
  /** Set for a role that is checked as a playbook calls it. */
  readonly route?: Route | undefined;
  /** Set for a published role that is checked as its users call it. */
  readonly alone?: boolean | undefined;
  /** Another job checks the role in full, at a call that gives it other variables. */
  readonly furtherCall?: boolean | undefined;
  /** Another job checks the role from another entry point, and reads all its files. */
  readonly furtherEntry?: boolean | undefined;
  /** Set for a file that a plan has loaded, wherever it lies. */
  readonly readAs?: 'yaml' | 'template' | undefined;
  /** Set where only some files or folders of a role or playbook were named. */
  readonly within?: readonly string[] | undefined;
}

export const jobKey = ({ kind, path, tasksFrom, route, alone, readAs }: Job): string =>
  `${kind} ${path} ${tasksFrom ?? ''} ${route?.playbook ?? ''} ${route?.index ?? ''} ${alone ?? ''} ${readAs ?? ''}`;

/** Undefined for a file that is checked without a plan. */
export function analysisOf(workspace: Workspace, job: Job, scenario: Scenario): Analysis | undefined {
  const { kind, path, tasksFrom, route, alone = scenario.alone, furtherCall } = job;
  if (kind === 'file') return undefined;
  const project = projectFor(workspace, path);
  const role = kind === 'role' ? project.role(path) : undefined;
  const site = role && route && callSiteAt(role, route);
  const choices = role ? { tasksFrom, alone, callSite: site?.id ?? scenario.callSite, route: site } : { ownTasksOnly: true };
  const setup = setUp({ project, path, role }, { ...scenario, ...choices });
  return new Analysis(setup, { ownOnly: true, once: true, furtherCall });
}

const isSameEntry = (a: CallSite, b: CallSite): boolean => a.role === b.role && a.tasksFrom === b.tasksFrom;

function roleJobs(role: Role, scenario: Scenario, within?: string): Job[] {
  const { workspace, config } = role.project;
  const chosen = scenario.tasksFrom ?? config.scenarios.get(scenario.name ?? '')?.tasksFrom ?? config.defaults.tasksFrom;
  const isChosen = chosen !== undefined || scenario.callSite !== undefined;
  const isTaskFile = within !== undefined && workspace.isFile(within) && role.files('tasks').includes(within);
  const entryPoints = isChosen ? [chosen] : isTaskFile ? [entryPointFor(role, within)] : calledEntryPointsOf(role);
  return entryPoints.flatMap((tasksFrom, at) => {
    const job: Job = {
      kind: 'role',
      path: role.path,
      tasksFrom,
      furtherEntry: at > 0,
      within: within === undefined ? undefined : [within],
    };
    const jobAt = (site: CallSite): Job => ({
      ...job,
      ...(isOfUsers(site) ? { alone: true } : { route: routeOf(site) }),
      furtherCall: true,
    });
    return [job, ...furtherCalls(role, { ...scenario, tasksFrom }).map(jobAt)];
  });
}

/** Tests and installed collections are checked only when they are named. */
function isEntered(workspace: Workspace, named: string, folder: string): boolean {
  const name = baseName(folder);
  if (baseName(dirName(folder)) === 'roles') return !isExcluded(projectFor(workspace, named), folder);
  const isInstalled =
    !named.includes('/ansible_collections') &&
    folder.includes('/ansible_collections/') &&
    workspace.isFile(joinPath(folder, 'MANIFEST.json'));
  const isOfLinkedRole = (): boolean => {
    const role = projectFor(workspace, named).roleOf(joinPath(folder, 'any'));
    return role !== undefined && isInside(workspace.realPath(role.path), workspace.realPath(folder));
  };
  return (
    !/^(tests?|molecule|files|venv)$/.test(name) &&
    !isInstalled &&
    (isInside(workspace.realPath(named), workspace.realPath(folder)) || isOfLinkedRole())
  );
}

function folderJobs(workspace: Workspace, folder: string, scenario: Scenario): Job[] {
  const files = filesBelow(workspace, folder, (each) => isEntered(workspace, folder, each));
  const candidates = new Set(files.flatMap((file) => /^(.*)\/(?:tasks|defaults|meta|handlers|vars)\//.exec(file)?.[1] ?? []));
  const folders = [...candidates].filter(
    (each) => isInside(folder, each) && !each.slice(folder.length).includes('/templates/') && looksLikeRole(workspace, each),
  );
  const roles = folders.map((each) => projectFor(workspace, each).role(each));
  const withEntry = roles.filter((role) => scenario.tasksFrom === undefined || role.entryFiles('tasks', scenario.tasksFrom).length > 0);
  const isOfRole = (file: string): boolean =>
    folders.includes(/^(.*)\/(?:tasks|defaults|meta|handlers|vars|templates)\//.exec(file)?.[1] ?? '');
  const others = files.filter(
    (file) => !isOfRole(file) && /\.(ya?ml|j2)$|\/(group|host)_vars\//.test(file) && !projectFor(workspace, file).roleOf(file),
  );
  const playbooks = others.filter(
    (file) =>
      projectFor(workspace, file).mayBePlaybook(file) &&
      !file.slice(folder.length).includes('/templates/') &&
      isPlaybook(workspace.document(file)?.root),
  );
  const loose = others.filter((file) => checkedAs(projectFor(workspace, file), file));
  return [
    ...(withEntry.length > 0 ? withEntry : roles).flatMap((role) => roleJobs(role, scenario)),
    ...outermostPlaybooks(workspace, playbooks).map((path): Job => ({ kind: 'playbook', path })),
    ...loose.map((path): Job => ({ kind: 'file', path })),
  ];
}

/** A playbook's own tasks, and each entry point of the project's roles as the playbook calls it. */
function playbookJobs(project: Project, path: string, scenario: Scenario): Job[] {
  const isOwn = (role: Role): boolean => isInside(project.root, role.path) && projectFor(project.workspace, role.path) === project;
  const exists = ({ role, tasksFrom }: CallSite): boolean => tasksFrom === undefined || role.entryFiles('tasks', tasksFrom).length > 0;
  const calls = [...routesIn(project, path)].flatMap(([role, sites]) => (isOwn(role) ? sites.filter(exists) : []));
  const known = distinctCalls(calls, scenario);
  const jobFor = (site: CallSite): Job => {
    const furtherCall = known.find((other) => isSameEntry(other, site)) !== site;
    const furtherEntry = known.find(({ role }) => role === site.role) !== site;
    return { kind: 'role', path: site.role.path, tasksFrom: site.tasksFrom, route: routeOf(site), furtherCall, furtherEntry };
  };
  return [{ kind: 'playbook', path }, ...known.map(jobFor)];
}

function jobsAt(workspace: Workspace, path: string, scenario: Scenario): Job[] {
  if (!workspace.kind(path)) return [];
  const project = projectFor(workspace, path);
  const role = project.roleOf(path) ?? (workspace.isDirectory(path) ? project.roleOf(joinPath(path, 'any')) : undefined);
  if (role && role.path !== path) return roleJobs(role, scenario, path);
  if (workspace.isDirectory(path)) return folderJobs(workspace, path, scenario);
  if (isPlaybook(workspace.document(path)?.root)) return playbookJobs(project, path, scenario);
  if (!checkedOrLoadedAs(project, path)) return [];
  // The playbook's plans may never get to the file, so its text is checked apart from them.
  const [own, playbook] = [{ kind: 'file', path } satisfies Job, playbookLoading(project, path)];
  return playbook === undefined ? [own] : [{ kind: 'playbook', path: playbook, within: [path] }, own];
}

/** What to check for the paths of a call, each thing once. Throws an `InputError` for a path that holds nothing of Ansible's. */
export function jobsFor(workspace: Workspace, paths: readonly string[], scenario: Scenario, cwd: string): Job[] {
  const jobs = new Map<string, Job>();
  for (const path of paths) {
    const found = jobsAt(workspace, path, scenario);
    // This names the fault and the nearest role or playbook.
    if (found.length === 0) targetAt(workspace, path, cwd);
    if (found.length === 0) throw new InputError(`${path} holds no role or playbook.`);
    const { configPath } = projectFor(workspace, path);
    for (const job of [...(configPath === undefined ? [] : [{ kind: 'file', path: configPath } satisfies Job]), ...found] as Job[]) {
      const key = jobKey(job);
      const known = jobs.get(key);
      const within = known ? known.within && job.within && [...known.within, ...job.within] : job.within;
      const furtherCall = job.furtherCall && (!known || known.furtherCall);
      const furtherEntry = job.furtherEntry && (!known || known.furtherEntry);
      if (!isExcluded(projectFor(workspace, job.path), job.path)) jobs.set(key, { ...job, within, furtherCall, furtherEntry });
    }
  }
  return [...jobs.values()];
}

/** What the jobs so far have met and not checked: files that they load, and called roles that lie in the paths of the call. */
export function jobsForPending(workspace: Workspace, paths: readonly string[], scenario: Scenario, coverage: Coverage): Job[] {
  const roles = coverage.pendingRoles
    .map(([path]) => projectFor(workspace, path).role(path))
    .filter((role) => paths.some((named) => isInside(named, role.path)) && !isThirdParty(role));
  return [
    ...roles.flatMap((role) => roleJobs(role, { ...scenario, tasksFrom: undefined, callSite: undefined })),
    ...coverage.pendingFiles.map(([path, readAs]): Job => ({ kind: 'file', path, readAs })),
  ].filter(({ path }) => !isExcluded(projectFor(workspace, path), path));
}
