import { nearest } from '../../base/nearest';
import { baseName, dirName, extension, joinPath, shownName } from '../../base/paths';
import type { Location } from '../../base/source';
import { wordList } from '../../base/words';
import { textFact, type Host } from '../../catalog/hosts';
import { FREE_FORM, isSplitInJinja } from '../../model/task-action';
import { argumentTexts } from '../../plan/query/effects';
import { dependsOnSystem, provenanceOfConditions, provenanceOfGuards } from '../../plan/query/provenance';
import { isGivenLevel, isUsersLevel, namesBehindArguments, namesBehindValue } from '../../plan/query/scope';
import { otherFolderOf, searchFolderOf, sourceOf } from '../../plan/query/sources';
import { conditionsOf } from '../../plan/query/steps';
import { isGenerated } from '../../project/made-files';
import { isYetToFetch } from '../../project/third-party';
import type { Fix, Rule, RuleContext, Severity, Visit } from '../engine/rule';
import { combined, editedPaths } from '../fixes/fix';
import { isLeftToFill } from '../placeholders';
import { placeOfArgument } from '../visits/arguments';
import { earlierSteps, isOfHost, nearestPeer, visitsToTask } from '../visits/peers';
import { reportFailure } from '../visits/report';
import { createFromSibling, filesChosenBy } from './file-choice';
import { closestFile, isForFamilyOf, systemInName } from './file-names';
import { checkFilesRead } from './missing-template';
import { checkRoleNames } from './misspelt-role';
import { isLeftToUsers } from './supplied-files';

const MAX_NAMED = 4;

interface Miss extends Visit {
  /** All that was looked for. */
  readonly names: readonly string[];
}

/** What a lookup gives that may find nothing. Ansible takes it for the name `[]`. */
function isGivenEmptyList({ run: { args } }: Visit): boolean {
  const name = args?.get(FREE_FORM) ?? args?.get('file');
  return Array.isArray(name) && name.length === 0;
}

function namesMissedBy({ step, run }: Visit): readonly string[] | undefined {
  if (run.fault) return run.fault.kind === 'missing-file' && !isSplitInJinja(step.task) ? (run.fault.names ?? []) : undefined;
  const source = sourceOf(step, run);
  if (!source || source.path !== undefined || isSplitInJinja(step.task)) return undefined;
  return [source.name];
}

function placeOf({ step, run }: Visit): Location {
  const { task } = step;
  if (run.fault?.phase === 'loop') return task.node.entries.find(({ value }) => value === task.loop?.node)?.key ?? task.moduleLocation;
  return placeOfArgument(step, 'src', 'tasks_from', 'file', 'dir', FREE_FORM);
}

/** The variables behind the name of the file. Those of `dest` or `owner` say nothing of who supplies it. */
function namesBehindName({ step, run }: Visit): string[] {
  const source = run.fault ? undefined : step.task.args.get('src');
  const own = source === undefined ? undefined : namesBehindValue(run.scope, source);
  return [...(own && !own.has(step.task.loop?.variable ?? '') ? own : namesBehindArguments(step, run))];
}

const isChosenByHost = (miss: Visit): boolean => namesBehindName(miss).some((name) => isOfHost(miss, name));

/** Of the names that were tried, the one that serves most hosts like this one. */
function nameToCreate(host: Host, names: readonly string[]): string | undefined {
  const namedAfter = (fact: string): string | undefined =>
    names.findLast((name) => name.toLowerCase().includes(textFact(host.facts, fact).toLowerCase()));
  return namedAfter('os_family') ?? namedAfter('distribution') ?? names.at(-1);
}

/** The files beside a missing one that are named as it is. */
function filesLike({ role, project }: RuleContext, { step }: Miss, name: string): string[] {
  const part = searchFolderOf(step.module);
  const folder = role && joinPath(role.path, dirName(name).startsWith(part) ? '.' : part, dirName(name));
  const isAlike = (each: string): boolean => extension(each) === extension(name) && !each.startsWith('main.');
  return folder ? project.workspace.list(folder).flatMap((each) => (isAlike(each) ? [joinPath(folder, each)] : [])) : [];
}

/** The file to copy: one for the same system in another spelling, for its closest release, or the one that the most similar host gets. */
function siblingFor(context: RuleContext, miss: Miss, name: string): string | undefined {
  const [listed, wanted] = [filesLike(context, miss, name), systemInName(name)];
  const misnamed =
    wanted && listed.find((path) => systemInName(path)?.name === wanted.name && systemInName(path)?.release === wanted.release);
  const ofOneKind = listed.filter((path) => systemInName(path)?.prefix === wanted?.prefix);
  const served = visitsToTask(context, miss).filter((each) => filesChosenBy(each.step, each.run).length > 0 && !namesMissedBy(each));
  const peer = nearestPeer(miss.plan.host, served);
  const candidates = peer ? served.flatMap(({ plan, step, run }) => (plan === peer.plan ? filesChosenBy(step, run) : [])) : listed;
  const best = nearest(baseName(name), candidates.map(baseName));
  // The hosts of its family may never get to the task, though their files are there.
  const isStranger = peer?.plan.host.facts.os_family !== miss.plan.host.facts.os_family;
  const ofFamily = isStranger ? ofOneKind.find((path) => isForFamilyOf(miss.plan.host, path)) : undefined;
  return misnamed ?? closestFile(miss.plan.host, ofOneKind) ?? ofFamily ?? candidates.find((path) => baseName(path) === best);
}

function fixesFor(context: RuleContext, all: readonly Miss[]): Fix[] {
  const fixes = all.flatMap((miss) => {
    if (isGivenEmptyList(miss)) return [];
    const name = nameToCreate(miss.plan.host, miss.names);
    // The files beside one whose name has nothing of a system are for other things.
    if (name === undefined || !(isChosenByHost(miss) || systemInName(name))) return [];
    const sibling = siblingFor(context, miss, name);
    return sibling === undefined ? [] : createFromSibling(context.project, miss.plan.host, name, sibling);
  });
  const paths = editedPaths(fixes);
  return paths.length > 1 ? combined(`Create ${wordList(paths.map(baseName))} from their nearest siblings`, fixes) : fixes.slice(0, 1);
}

/** Whether the role whose folder holds the task has the file. A play that has not entered the role does not look there. */
function isOnlyInOwnRole({ step: { task, module, frame, scope }, names: [name = ''] }: Miss): boolean {
  const { project } = scope.hostScope.context.setup;
  const role = project.roleOf(task.node.file.path);
  return !!role && !frame.roles.includes(role) && project.workspace.isFile(joinPath(role.path, searchFolderOf(module), name));
}

function wordMisses(all: readonly Miss[]): string {
  if (all.every(isGivenEmptyList))
    return 'the lookup finds no file and gives an empty list, which does not skip the task. Add a file for it, or loop over `query(…)`';
  const isChoice = all.some(({ names }) => names.length !== 1);
  const names = [...new Set(all.flatMap((miss) => miss.names))].map((name) => `\`${name}\``);
  const listed = wordList(names.length > MAX_NAMED + 1 ? [...names.slice(0, MAX_NAMED), `${names.length - MAX_NAMED} more`] : names, 'or');
  if (isChoice)
    return `\`first_found\` finds no file${listed && `, since there is no ${listed}`}. Add a file for it, or a fallback that exists`;
  const [first] = all;
  const folder = first && names.length === 1 ? otherFolderOf(first.step, first.run, first.names[0] ?? '') : undefined;
  if (first && folder)
    return `${listed} is in \`${folder}\`, where \`${first.step.module}\` does not look. Move it to \`${searchFolderOf(first.step.module)}\``;
  if (first && names.length === 1 && isOnlyInOwnRole(first))
    return `a role’s file that is included by its path does not find the role’s ${listed}. Include the role, or give that file’s path too`;
  const otherwise = all.some(isChosenByHost) ? 'choose the file by something that these hosts share with the others' : 'correct the name';
  return `there is no file ${listed}. Add ${names.length > 1 ? 'them' : 'it'}, or ${otherwise}`;
}

/** Of several names that a file may have, the task's condition may rule out the one that is missing. */
function mayBeRuledOut({ step, run }: Visit): boolean {
  if (!run.outcomeDoubt || !run.doubtedBy) return false;
  const { variables } = provenanceOfConditions(run.scope, conditionsOf(step));
  return [...namesBehindArguments(step, run)].some((name) => variables.has(name));
}

/** Whether the task runs only once another has looked for the file. */
function isLookedFor({ step, run }: Visit, names: readonly string[]): boolean {
  const probes = run.doubt ? [...provenanceOfGuards(step, run).probes] : [];
  const paths = probes.flatMap(({ step: probe }) => probe.runs.flatMap((each) => argumentTexts(probe, each, 'path', 'paths', 'patterns')));
  return names.some((name) => paths.some((path) => baseName(path) === baseName(name)));
}

function isFoundElsewhere(context: RuleContext, miss: Miss): boolean {
  return visitsToTask(context, miss).some(({ plan, step, run }) => plan.host !== miss.plan.host && filesChosenBy(step, run).length > 0);
}

/** Undefined where the user, or an earlier task, is likely to supply the file. `read` are the variables behind its name. */
function severityFor(context: RuleContext, miss: Miss, read: readonly string[], hasPeer: boolean): Severity | undefined {
  const { step, run, names } = miss;
  const levels = read.map((name) => run.scope.binding(name)?.level);
  const isByOption = levels.some((level) => !level || isUsersLevel(level) || isGivenLevel(level));
  const isByHost = read.some((name) => isOfHost(miss, name));
  if (hasPeer && (run.fault || isByHost)) return 'error';
  const isUsers = !hasPeer && names.some((name) => isLeftToUsers(context, name));
  if (run.fault) return isUsers || (isByOption && !isByHost) || names.some((name) => isGenerated(context.project, name)) ? 'hint' : 'error';
  const isMade = earlierSteps(miss).some(
    ({ module, deciding }) => !deciding.skippedBy && (module === 'fetch' || deciding.delegate !== undefined),
  );
  if (isByOption || (isMade && step.module !== 'template' && !hasPeer)) return undefined;
  return isByHost || (step.module === 'template' && !isUsers) ? 'warning' : 'hint';
}

function reportMiss(context: RuleContext, miss: Miss): void {
  const { step, run } = miss;
  const [read, hasPeer] = [namesBehindName(miss), isFoundElsewhere(context, miss)];
  const severity = severityFor(context, miss, read, hasPeer);
  if (!severity || (severity === 'hint' && step.onFailure !== 'stops')) return;
  const awaitsUser = run.fault && !hasPeer && read.some((name) => isLeftToFill(run.scope, name));
  reportFailure(context, miss, severity, wordMisses, {
    key: String(severity === 'hint' || awaitsUser === true),
    location: placeOf(miss),
    underAnyAnsible: true,
    awaitsUser,
    onAnySystem: !run.fault && severity !== 'hint' && read.length === 0 && !dependsOnSystem(provenanceOfGuards(step, run)),
    wheneverRun: read.length === 0 || undefined,
    fixes: (all) => fixesFor(context, all),
  });
}

export const missingFile: Rule = {
  id: 'missing-file',
  manual: {
    summary: 'A vars file, task file, template, or file to copy, include or look up that does not exist for some host, or a misspelt role.',
    why:
      'A role that names its files after `distribution` needs one for each rebuild of RHEL, and one that uses versions needs one for each new ' +
      'release. `first_found` fails too when none of its files exists. The fix creates the file as a copy of the one for the most similar host; ' +
      'check the names in it.',
    falseAlarms: 'A file that the user is to put beside the playbook.',
    bad: `
      - name: Load the settings of this system
        include_vars: "{{ ansible_facts.distribution }}.yml"
      #- vars/RedHat.yml
      probe_port: 80`,
    good: `
      - name: Load the settings of this system
        include_vars: "{{ ansible_facts.os_family }}.yml"
      #- vars/RedHat.yml
      probe_port: 80`,
    scenario: { hosts: ['rhel-9', 'rocky-9'] },
  },
  check(context) {
    checkRoleNames(context);
    checkFilesRead(context);
    for (const visit of context.visits) {
      const names = namesMissedBy(visit);
      if (!names) continue;
      const isFetched = (name: string): boolean => isYetToFetch(context.project, name);
      if (!context.wants(placeOf(visit).file.path) || mayBeRuledOut(visit) || isLookedFor(visit, names) || names.some(isFetched))
        context.claim(visit.run);
      else reportMiss(context, { ...visit, names: names.map(shownName) });
    }
  },
};
