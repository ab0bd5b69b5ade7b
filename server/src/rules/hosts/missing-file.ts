import { nearest } from '../../base/nearest';
import { baseName, dirName, extension, isAbsolutePath, joinPath } from '../../base/paths';
import type { Location } from '../../base/source';
import { wordList } from '../../base/words';
import { textFact, type Host } from '../../catalog/hosts';
import { FREE_FORM, isSplitInJinja } from '../../model/task-action';
import { namesBehindArguments } from '../../plan/query/scope';
import { sourceOf } from '../../plan/query/sources';
import { mayBeWritten } from '../../project/made-files';
import type { YamlDocument } from '../../yaml/nodes';
import type { RuleContext, Visit } from '../engine/context';
import type { Fix, Rule, Severity } from '../engine/rule';
import { placeOfArgument } from '../visits/arguments';
import { earlierSteps, isOfHost, nearestPeer, visitsToTask } from '../visits/peers';
import { createFromSibling, filesChosenBy } from './file-choice';
import { closestFile, systemInName } from './file-names';
import { reportAt } from './reach';

const MAX_NAMED = 4;
const FOLDERS = new Map([
  ['include_vars', 'vars'],
  ['include_tasks', 'tasks'],
  ['template', 'templates'],
]);

/** Where a variable has the value that the role gives it, whoever uses the role. */
const FIXED_LEVELS = new Set([
  'role var',
  'block var',
  'task var',
  'play var',
  'vars file',
  'include_vars',
  'set_fact',
  'fact',
  'magic',
  'loop',
]);

interface Miss extends Visit {
  /** All that was looked for. */
  readonly names: readonly string[];
}

function namesMissedBy({ step, run }: Visit): readonly string[] | undefined {
  if (run.fault) return run.fault.kind === 'missing-file' && !isSplitInJinja(step.task) ? (run.fault.names ?? []) : undefined;
  const source = sourceOf(step, run);
  if (!source || source.path !== undefined || isSplitInJinja(step.task)) return undefined;
  return [isAbsolutePath(source.name) ? baseName(source.name) : source.name];
}

function placeOf({ step, run }: Visit): Location {
  const { task } = step;
  if (run.fault?.phase === 'loop') return task.node.entries.find(({ value }) => value === task.loop?.node)?.key ?? task.moduleLocation;
  return placeOfArgument(step, 'src', 'tasks_from', 'file', 'dir', FREE_FORM);
}

/** Of the names that were tried, the one that serves most hosts like this one. */
function nameToCreate(host: Host, names: readonly string[]): string | undefined {
  const isNamedAfter =
    (fact: string) =>
    (name: string): boolean =>
      name.toLowerCase().includes(textFact(host.facts, fact).toLowerCase());
  return names.findLast(isNamedAfter('os_family')) ?? names.findLast(isNamedAfter('distribution')) ?? names.at(-1);
}

function siblingFor(context: RuleContext, miss: Miss, name: string): string | undefined {
  const served = visitsToTask(context, miss).filter((each) => filesChosenBy(each.step, each.run).length > 0 && !namesMissedBy(each));
  const peer = nearestPeer(miss.plan.host, served);
  const chosen =
    peer &&
    visitsToTask(context, peer)
      .filter(({ plan }) => plan === peer.plan)
      .flatMap(({ step, run }) => filesChosenBy(step, run));
  const { role, project } = context;
  const folder = FOLDERS.get(miss.step.module) ?? 'files';
  const beside = role && joinPath(role.path, dirName(name).startsWith(folder) ? '.' : folder, dirName(name));
  const isAlike = (each: string): boolean => extension(each) === extension(name) && !each.startsWith('main.');
  const listed = beside
    ? project.workspace
        .list(beside)
        .filter(isAlike)
        .map((each) => joinPath(beside, each))
    : [];
  const wanted = systemInName(name);
  const isMisnamed = (path: string): boolean => {
    const system = systemInName(path);
    return system?.name === wanted?.name && system?.release === wanted?.release;
  };
  const misnamed = wanted && listed.find(isMisnamed);
  const closest = closestFile(
    miss.plan.host,
    listed.filter((path) => systemInName(path)?.prefix === wanted?.prefix),
  );
  if (misnamed ?? closest) return misnamed ?? closest;
  const candidates = chosen?.length ? chosen : listed;
  const best = nearest(baseName(name), candidates.map(baseName));
  return candidates.find((path) => baseName(path) === best);
}

function fixesFor(context: RuleContext, all: readonly Miss[]): Fix[] {
  const fixes = all.flatMap((miss) => {
    const name = nameToCreate(miss.plan.host, miss.names);
    const sibling = name === undefined ? undefined : siblingFor(context, miss, name);
    return name === undefined || sibling === undefined ? [] : createFromSibling(context.project, name, sibling);
  });
  const edits = [...new Map(fixes.flatMap((fix) => fix.edits).map((edit) => [edit.path, edit])).values()];
  const [first] = fixes;
  if (!first) return [];
  return [
    {
      ...first,
      edits,
      title: edits.length === 1 ? first.title : `Create ${wordList(edits.map(({ path }) => baseName(path)))} from their nearest siblings`,
    },
  ];
}

function wordMisses(all: readonly Miss[]): string {
  const isChoice = all.some(({ names }) => names.length !== 1);
  const names = [...new Set(all.flatMap((miss) => miss.names))].map((name) => `\`${name}\``);
  const listed = wordList(names.length > MAX_NAMED + 1 ? [...names.slice(0, MAX_NAMED), `${names.length - MAX_NAMED} more`] : names, 'or');
  if (isChoice)
    return `\`first_found\` finds no file${listed && `, since there is no ${listed}`}. Add a file for it, or a fallback that exists`;
  const isChosen = all.some(({ step, run }) => namesBehindArguments(step, run).size > 0);
  const otherwise = isChosen ? 'choose the file by something that these hosts share with the others' : 'correct the name';
  return `there is no file ${listed}. Add ${names.length > 1 ? 'them' : 'it'}, or ${otherwise}`;
}

/** Whether the project makes the file at run time: git ignores it, or a task may write it. */
function isGenerated({ project }: RuleContext, { names }: Miss): boolean {
  const ignored = (project.read(joinPath(project.root, '.gitignore'))?.text ?? '').split(/\s+/).map(baseName);
  const naming = (name: string): YamlDocument[] =>
    project.files.flatMap((path) => (/\.ya?ml$/.test(path) && project.read(path)?.text.includes(name) ? (project.load(path) ?? []) : []));
  return names.map(baseName).some((name) => ignored.includes(name) || mayBeWritten(naming(name), name));
}

/** Undefined where the user, or an earlier task, is likely to supply the file. */
function severityFor(context: RuleContext, miss: Miss): Severity | undefined {
  const { plan, step, run } = miss;
  const read = [...namesBehindArguments(step, run)];
  const finds = (peer: Visit): boolean => peer.plan.host !== plan.host && filesChosenBy(peer.step, peer.run).length > 0;
  const peers = visitsToTask(context, miss).filter(finds);

  const isOption = (name: string): boolean => !FIXED_LEVELS.has(run.scope.bindings(name)[0]?.level ?? '');
  const isByHost = read.some((name) => isOfHost(miss, name));
  if (run.fault && peers.length === 0 && isGenerated(context, miss)) return 'hint';
  if (run.fault) return !isByHost && read.some(isOption) && peers.length === 0 ? 'hint' : 'error';
  const isMade = earlierSteps(miss).some(
    ({ module, deciding }) => !deciding.skippedBy && (module === 'fetch' || deciding.delegate !== undefined),
  );
  if (isMade && step.module !== 'template' && peers.length === 0) return undefined;
  if (isByHost && (peers.length > 0 || !read.some(isOption))) return peers.length > 0 ? 'error' : 'warning';
  return read.some(isOption) ? undefined : step.module === 'template' ? 'warning' : 'hint';
}

export const missingFile: Rule = {
  id: 'missing-file',
  manual: {
    summary: 'A vars file, task file, template or file to copy that does not exist for some host.',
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
    for (const visit of context.visits) {
      const names = namesMissedBy(visit);
      if (!names) continue;
      const miss = { ...visit, names };
      const severity = severityFor(context, miss);
      if (!severity) continue;
      reportAt(context, miss, {
        key: String(severity === 'hint'),
        location: placeOf(visit),
        severity,
        message: (hosts, all) => `Fails on ${hosts}: ${wordMisses(all)}.`,
        fixes: (all) => fixesFor(context, all),
      });
    }
  },
};
