import { perObject } from '../../base/cache';
import { LIMITS } from '../../base/limits';
import { baseName, dirName, isInside, resolvePath } from '../../base/paths';
import { TemplateError } from '../../jinja/errors';
import { firstUnknown, str } from '../../jinja/python';
import { Unknown, type Cause } from '../../jinja/unknown';
import { playsOf, playTasks, type Play, type PlaybookImport } from '../../model/playbook';
import { hasTemplates, itemsOf, rawValue } from '../../model/values';
import { valuesTable } from '../../model/variables';
import { mayGrowAtRunTime } from '../../project/made-groups';
import type { Project } from '../../project/project';
import { findPlaybook } from '../../project/role-lookup';
import { isIgnoredByGit } from '../../project/third-party';
import { hasYamlExtension } from '../../project/yaml-files';
import type { YamlNode } from '../../yaml/nodes';
import { expandQuietly } from '../scope/evaluation';
import { enterPlay, withDoubt, type Frame } from '../scope/frame';
import { validatePlayArguments } from './argument-spec';
import { gatherFor } from './gathering';
import type { HostRun } from './host-run';
import { loadVarsFile, reportUnread } from './include-vars';
import { expandOnLoading, TooEarly } from '../scope/load-time';
import { layersOf, type Layer } from '../scope/layers';
import { findDataFile, onController } from '../scope/lookups';
import { inventoryName } from '../scope/host-scope';
import { groupsNamedIn, isControllerOnly, patternText } from '../setup/play-pattern';
import { loadOnly, reportLoadErrors } from './loading';
import { isTargeted } from './targeting';
import type { Walker } from './walker';

function loadVarsFiles(host: HostRun, frame: Frame, alternatives: readonly YamlNode[], below: readonly Layer[]): readonly Layer[] {
  const scope = host.scope(frame);
  for (const node of alternatives) {
    const name = expandQuietly(scope, rawValue(node));
    if (name === undefined) return below;
    const found = firstUnknown(name) ?? findDataFile(scope, str(name), 'vars');
    if (found === 'missing') continue;
    const loaded = found instanceof Unknown ? found : found === 'outside' ? onController(str(name)) : loadVarsFile(host, found.path, true);
    if ('cause' in loaded) host.loseTrack(loaded.cause);
    else if ('fault' in loaded) host.refusePlay(loaded.fault.location ?? node, loaded.fault.message);
    else return [{ level: 'vars file', table: loaded, needsHost: expandOnLoading(scope, rawValue(node)) !== name }, ...below];
    return below;
  }
  const [first] = alternatives;
  // Files of secrets and local settings are often kept out of the repository.
  if (first) host.report('unresolved', first, `The vars file ${first.file.slice(first)} is not in the project.`);
  if (first) host.loseTrack({ kind: 'include', text: 'a vars file that is not in the project' });
  return below;
}

const answersTo = perObject(({ prompts }: Play) =>
  valuesTable(prompts.map((name) => [name, new Unknown({ kind: 'input', text: `the answer to the prompt for ${name}`, variable: name })])),
);

/** Puts a play's variables in force, and returns the frame of its tasks. */
export function startPlay(host: HostRun, play: Play, imports: readonly PlaybookImport[]): Frame {
  const frame = enterPlay(host.context.rootFrame, play, imports);
  let layers: readonly Layer[] = layersOf('play var', answersTo(play), ...imports.map(({ vars }) => vars), play.vars);
  host.setPlay(frame, layers);
  for (const alternatives of play.varsFiles) host.setPlay(frame, (layers = loadVarsFiles(host, frame, alternatives, layers)));
  for (const path of host.scope(frame).hostScope.unreadVariables) reportUnread(host, path);
  return frame;
}

const NO_PATTERN: Cause = { kind: 'inventory', text: 'which hosts the play is for' };

/** With `host_pattern_mismatch = error`. */
function refuseUnknownHosts(host: HostRun, { node }: Play, pattern: string): void {
  const inventory = host.context.setup.inventory?.inventory;
  if (inventory?.dynamic !== false) return;
  const isKnown = (name: string): boolean =>
    inventory.groups.has(name) || inventory.hosts.has(name) || mayGrowAtRunTime(host.project, name);
  const unknown = groupsNamedIn(pattern).find((name) => !isKnown(name));
  if (unknown)
    host.refusePlay(node.get('hosts') ?? node, `the inventory has no \`${unknown}\`, and \`host_pattern_mismatch\` is \`error\``);
}

/** False if the play does not run on the host; else the reason, if there is one, why it may not. */
function targeting(host: HostRun, play: Play, frame: Frame): false | Cause | undefined {
  const { onlyPlays } = host.context.setup;
  if (onlyPlays) return onlyPlays.has(patternText(play.hosts)) && undefined;
  const hosts = expandOnLoading(host.scope(frame), play.hosts);
  if (hosts instanceof TooEarly || hosts instanceof TemplateError) {
    const why = hosts instanceof TooEarly ? `\`hosts\` is read before any host is chosen, and ${hosts.reason}` : hosts.message;
    host.refusePlay(play.node.get('hosts') ?? play.node, why, hosts instanceof TooEarly ? hosts.variable : undefined);
    return NO_PATTERN;
  }
  const unknown = firstUnknown(hosts);
  if (unknown) return unknown.cause;
  const pattern = Array.isArray(hosts) || typeof hosts === 'string' ? patternText(hosts) : '';
  if (host.project.ansibleConfig?.hostPatternMismatchFails) refuseUnknownHosts(host, play, pattern);
  return isTargeted(host, pattern);
}

const ON_OTHER_MACHINE: Cause = { kind: 'inventory', text: 'whether the host is the controller' };
const lastMachine = new WeakMap<HostRun, { readonly isController: boolean; readonly since: number }>();

/** A host without a name stands for the controller in one play, and for other machines in the next. What it set as the one is in doubt as the other. */
function changeMachine(host: HostRun, play: Play): void {
  const last = lastMachine.get(host);
  const isController = !hasTemplates(play.hosts) && isControllerOnly(patternText(play.hosts));
  if (last?.isController === isController || inventoryName(host.context, host.host) !== undefined) return;
  if (last) host.state.doubtSince(last.since, ON_OTHER_MACHINE);
  lastMachine.set(host, { isController, since: host.state.time });
}

/** `isSure`: the host is taken to be one of the play's. */
function walkPlay(walker: Walker, play: Play, imports: readonly PlaybookImport[], isSure: boolean): void {
  const { host, handlers } = walker;
  const { state } = host;
  Object.assign(state, { completed: new Map(), ended: undefined, exposed: [] });
  host.setPlay(enterPlay(host.context.rootFrame, play, imports), layersOf('play var', ...imports.map(({ vars }) => vars), play.vars));
  if (hasTemplates(play.hosts) || hasTemplates(play.gatherFacts ?? null)) startPlay(host, play, imports);
  const doubt = isSure ? undefined : targeting(host, play, host.playFrame);
  if (doubt === false) return loadOnly(walker, playTasks(play), host.playFrame);
  host.plays.add(play);
  if (!walker.observer) changeMachine(host, play);
  gatherFor(host, play);
  const frame = withDoubt(startPlay(host, play, imports), doubt);
  // The roles that an earlier play included are not this one's.
  if (state.facts.at('role_names', state.time)) state.assign('facts', host.context.namesOf(host.playFrame).values(), undefined);
  walker.observer?.enter(play);
  state.branch(doubt, () => {
    const refusal = walker.observer ? undefined : validatePlayArguments(host, play, frame);
    if (refusal) walker.record(refusal);
    walker.items(play.preTasks, frame);
    handlers.flush();
    for (const call of play.roles) if (!host.halt) walker.roleEntry(call, frame);
    walker.items(play.tasks, frame);
    handlers.flush();
    walker.items(play.postTasks, frame);
    handlers.finish();
  });
  walker.observer?.leave(play);
  if (state.ended) state.doubtSince(state.endedAt, state.ended);
  if (host.halt !== 'limit') host.halt = undefined;
}

/** Whether the name of a playbook is that of a file which the project itself would hold, and not one that is fetched or made. */
function isOwnFile(project: Project, name: string, importer: string): boolean {
  const isOfCollection = /^\w+\.\w+\.[\w.]+\.ya?ml$/.test(name);
  if (isOfCollection || !/^[\w.][^\s$]*\.ya?ml$/.test(name)) return false;
  const path = resolvePath(dirName(importer), name);
  if (!isInside(project.root, path)) return false;
  const siblings = project.workspace.list(dirName(path));
  return siblings.some(hasYamlExtension) && !siblings.includes(baseName(path)) && !isIgnoredByGit(project, name);
}

export function walkPlaybook(walker: Walker, path: string, isSure: (play: Play) => boolean, imports: readonly PlaybookImport[] = []): void {
  const { host } = walker;
  const root = host.load(path)?.root;
  if (!walker.observer && !host.context.setup.scenario.ownTasksOnly) reportLoadErrors(host, root, 'playbook');
  for (const item of playsOf(root)) {
    if (host.halt) return;
    if (item.kind === 'play') {
      walkPlay(walker, item, imports, isSure(item));
      continue;
    }
    const around = host
      .scope(host.context.rootFrame)
      .with(item.vars)
      .with(valuesTable([['playbook_dir', dirName(path)]]));
    const written = rawValue(item.target);
    const name = expandOnLoading(around, written, 'playbook');
    const target = typeof name === 'string' ? findPlaybook(host.project, name, path) : undefined;
    const document = target === undefined ? undefined : host.load(target);
    const [problem] = document?.problems ?? [];
    if (imports.includes(item)) host.report('refused', item.node, `${baseName(path)} imports itself.`);
    else if (name instanceof TooEarly)
      host.report('refused', item.target, `playbooks are imported before any play runs, and ${name.reason}.`, { tooEarly: name.variable });
    else if (document && problem)
      host.report(problem.kind === 'limit' ? 'limit' : 'refused', { file: document.file, ...problem }, problem.message);
    else if (document && itemsOf(document.root).length === 0)
      host.report('refused', item.target, `${baseName(document.file.path)} has no play.`);
    else if (document) {
      if (!walker.mayGoOn(item.node, LIMITS.stepsPerRole)) return;
      walker.observer?.enter(item);
      walkPlaybook(walker, document.file.path, isSure, [...imports, item]);
    } else {
      if (typeof written === 'string' && isOwnFile(host.project, written, path))
        host.report('refused', item.target, `there is no playbook ${written}.`);
      else host.report('unresolved', item.target, `The playbook ${item.node.file.slice(item.target)} is not in the project.`);
      host.unfollowed.push({ name: item.node.file.slice(item.target), node: item.node, scope: around });
      host.loseTrack({ kind: 'include', text: 'a playbook that is not in the project' });
    }
  }
}
