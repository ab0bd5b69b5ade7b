// A list of packages in vars/Debian.yml and vars/RedHat.yml becomes one map in vars/main.yml. The variable stays, and selects from the map.
import { groupBy } from '../../base/cache';
import { InputError } from '../../base/errors';
import type { FileEdit } from '../../base/file-edits';
import { baseName } from '../../base/paths';
import { describeHosts } from '../../catalog/host-groups';
import type { Host } from '../../catalog/hosts';
import { repr } from '../../jinja/python';
import { isTemplated } from '../../jinja/template';
import { PACKAGE_WORD } from '../../model/package-map';
import { itemsOf, mapOf, textOf } from '../../model/values';
import type { Analysis } from '../../plan/query/analysis';
import type { TaskChange } from '../../review/compare';
import type { Step } from '../../plan/query/steps';
import type { Role } from '../../project/role';
import { together } from '../../rules/fixes/task-edits';
import { blockSpan, formatScalar, removeEntry } from '../../yaml/edit';
import type { YamlEntry, YamlMap } from '../../yaml/nodes';
import { commentsIn, itemSpan } from '../../yaml/query';
import { conditionFor } from './host-choices';
import { addRoleVariables, compareNames, freeMapName, mainVarsPath, mapValue, selectionOf, type NewEntry } from './map-text';
import { asFarAsItGets } from './proof';
import type { Place, Proposal, Refactoring } from './refactoring';
import { encloses } from '../../base/source';
import type { Project } from '../../project/project';
import { occurrencesOf } from '../../semantic/occurrences';
import { namesBehindArguments } from '../../plan/query/scope';

const MAX_FILES_NAMED = 5;

interface List {
  readonly root: YamlMap;
  readonly entry: YamlEntry;
  readonly hosts: Host[];
}

/** The role's lists of that name, each with the hosts on which it is the one in force. */
function listsOf(role: Role, name: string, { plans }: Analysis): List[] {
  const lists = role.files('vars').flatMap((path): List[] => {
    const root = mapOf(role.project.load(path)?.root);
    const entry = root?.entry(name);
    return root && entry ? [{ root, entry, hosts: [] }] : [];
  });
  for (const plan of plans) {
    const [winner] = plan.scope.bindings(name).filter(({ definition }) => lists.some(({ entry }) => entry.key === definition.location));
    const list = lists.find(({ entry }) => entry.key === winner?.definition.location);
    if (list && winner?.doubt)
      throw new InputError(`Whether ${plan.host.title} loads ${baseName(list.root.file.path)} depends on ${winner.doubt.text}.`);
    list?.hosts.push(plan.host);
  }
  return lists;
}

/** Each package of a list, with the comments that stand above and beside it. */
function packagesIn({ root: { file }, entry }: List): { name: string; comments: string[] }[] {
  const { value, key } = entry;
  const comments = commentsIn(file, blockSpan(file, entry.span), [value]).filter(({ start }) => start > key.start);
  let done = 0;
  return itemsOf(value).map((item, index, all) => {
    const name = textOf(item);
    if (value.kind !== 'seq' || name === undefined || isTemplated(name)) {
      throw new InputError(
        `\`${textOf(key)}\` in ${baseName(file.path)} is not a list of plain names, and the keys of a map are not templated.`,
      );
    }
    const end = index === all.length - 1 ? Infinity : file.lineSpan(file.positionAt(itemSpan(value, index).end).line).end;
    const own = comments.filter(({ start }) => done <= start && start < end);
    done = end;
    return { name, comments: own.map(({ text }) => text) };
  });
}

/** The comments above the variable stay in their file. */
function removal({ root, entry }: List): FileEdit {
  const { file } = root;
  if (root.flow) return { path: file.path, edits: removeEntry(root, entry) };
  const start = Math.max(file.lineSpan(file.positionAt(entry.key.start).line).start, Number(file.text.startsWith('\ufeff')));
  const { end } = blockSpan(file, entry.span);
  const spare = /\n\r?\n$|^(---\s*)?$/.test(file.text.slice(0, start)) ? (/^\r?\n/.exec(file.text.slice(end))?.[0].length ?? 0) : 0;
  return { path: file.path, edits: [{ start, end: end + spare, text: root.written.length === 1 ? `{}${file.eol}` : '' }] };
}

/** A `set_fact` that copies the list gets it sorted. Whatever depends on the order shows up as a difference of its own. */
function onlyReorders({ before, after, changedArguments }: TaskChange): boolean {
  const sorted = (step: Step | undefined, name: string): string | undefined => {
    const value = step?.deciding.args?.get(name);
    return Array.isArray(value) ? [...new Set(value.map((each) => repr(each)))].sort().join() : undefined;
  };
  return (
    after?.module === 'set_fact' &&
    changedArguments.length > 0 &&
    changedArguments.every((name) => sorted(before, name) !== undefined && sorted(before, name) === sorted(after, name))
  );
}

/** Whether something other than a task that installs the list, or copies it, reads it. */
function orderMatters(project: Project, name: string, { plans }: Analysis): boolean {
  const blind = plans
    .flatMap(({ steps }) => steps)
    .filter(({ module, runs }) => module === 'set_fact' || runs.some(({ packages }) => packages));
  return occurrencesOf(project, name).some(
    (use) => use.access === 'read' && !blind.some(({ task: { node } }) => node.file.path === use.file.path && encloses(node, use)),
  );
}

/** One order that keeps each list's own. Where the lists contradict each other there is none, and the proof will say what that changes. */
function mergedOrder(lists: readonly (readonly string[])[]): string[] {
  const order: string[] = [];
  for (let rest = lists; rest.some((list) => list.length > 0); rest = rest.map((list) => list.filter((each) => each !== order.at(-1)))) {
    const heads = rest.flatMap((list) => list.slice(0, 1)).sort(compareNames);
    order.push(heads.find((head) => rest.every((list) => list.indexOf(head) <= 0)) ?? heads[0] ?? '');
  }
  return order;
}

function propose({ project, cursor }: Place, role: Role, name: string, analysis: Analysis): Proposal {
  const all = listsOf(role, name, analysis);
  const isMain = ({ root }: List): boolean => role.entryFiles('vars').includes(root.file.path);
  const lists = all.filter((list) => list.hosts.length > 0 || isMain(list));
  if (lists.filter(({ hosts }) => hosts.length > 0).length < 2)
    throw new InputError(`No two hosts of the catalog get \`${name}\` from different files.`);
  // A host that has no vars file never gets as far as the packages.
  const among = analysis.plans
    .filter((plan) => asFarAsItGets(plan, false) === plan || lists.some(({ hosts }) => hosts.includes(plan.host)))
    .map(({ host }) => host);
  const style = project.read(mainVarsPath(role));
  const file =
    [style, ...role.files('tasks').map((path) => project.read(path))].find((each) => each?.text.includes('ansible_')) ?? cursor.file;
  const packages = lists
    .flatMap((list) => packagesIn(list).map((each) => ({ ...each, hosts: list.hosts })))
    .filter(({ hosts }) => hosts.length > 0);
  const entries = [...groupBy(packages, (each) => each.name)].map(([key, where]): NewEntry => {
    const wanted = among.filter((host) => where.some(({ hosts }) => hosts.includes(host)));
    return {
      name: key,
      conditions: [conditionFor(analysis, wanted, among, file) ?? []].flat(),
      comments: where.flatMap(({ comments }) => comments),
    };
  });
  if (entries.length === 0) throw new InputError(`\`${name}\` is empty on every host.`);
  const order = orderMatters(project, name, analysis)
    ? mergedOrder(lists.filter(({ hosts }) => hosts.length > 0).map((list) => packagesIn(list).map((each) => each.name)))
    : undefined;
  if (order) entries.sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
  const mapName = freeMapName(project, [name.replace(PACKAGE_WORD, '$1').replace(/^_+|_+$/g, '') || role.name]);
  const selection = formatScalar(`{{ ${selectionOf(mapName)} }}`, 'double');
  const main = lists.find(isMain);
  const inPlace = main && {
    path: main.root.file.path,
    edits: [{ start: main.entry.key.end, end: main.entry.span.end, text: `: ${selection}` }],
  };
  const added = addRoleVariables(role, [[mapName, mapValue(entries, !order)], ...(main ? [] : [[name, selection] as const])]);
  const left = all.filter((list) => !lists.includes(list)).map(({ root }) => baseName(root.file.path));
  const shown =
    left.length > MAX_FILES_NAMED ? [...left.slice(0, MAX_FILES_NAMED - 1), `${left.length - MAX_FILES_NAMED + 1} more files`] : left;
  const lacksIt = (step: Step | undefined): boolean =>
    step?.deciding.fault?.error?.kind === 'undefined' && !step.scope.defines(name) && namesBehindArguments(step, step.deciding).has(name);
  const failed = analysis.plans.filter((plan) => !plan.scope.defines(name) && plan.steps.some(lacksIt)).map(({ host }) => host.id);
  return {
    edits: together(...lists.filter((list) => list !== main).map(removal), ...(inPlace ? [inPlace] : []), added) ?? [],
    changesMap: true,
    allowsTask: (change, host) => failed.includes(host.id) || lacksIt(change.before) || onlyReorders(change),
    allowsFiles: (host) => failed.includes(host.id),
    note:
      [
        left.length > 0 && `\`${name}\` stays in ${shown.join(', ')}, which no host of the catalog loads. There it still beats the map.`,
        failed.length > 0 &&
          `On ${describeHosts(failed, analysis.setup.hosts)} the role failed for lack of \`${name}\`, which is now an empty list there.`,
      ]
        .filter(Boolean)
        .join(' ') || undefined,
  };
}

export const varsFilesToMap: Refactoring = {
  id: 'vars-files-to-map',
  kind: 'rewrite',
  offer(place) {
    const {
      role,
      cursor: { file, document, offset },
    } = place;
    const entry = mapOf(document?.root)?.entries.find(({ span }) => span.start <= offset && offset <= span.end);
    const name = textOf(entry?.key) ?? '';
    if (!role || entry?.value.kind !== 'seq' || !PACKAGE_WORD.test(name) || !role.files('vars').includes(file.path)) return undefined;
    const isElsewhere = role.files('vars').some((path) => path !== file.path && role.project.read(path)?.text.includes(`${name}:`));
    return isElsewhere
      ? { title: `Turn the per-OS lists of ${name} into a package map`, propose: ({ analysis }) => propose(place, role, name, analysis) }
      : undefined;
  },
};
