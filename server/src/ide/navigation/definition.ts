import { groupBy } from '../../base/cache';
import { touches, type Location } from '../../base/source';
import { MAGIC_VARIABLES } from '../../catalog/magic-variables';
import { Template } from '../../jinja/template';
import { soleExpression } from '../../model/expressions';
import { itemsIn } from '../../model/playbook';
import { itemsOf, mapOf, rawValue } from '../../model/values';
import { stepsOf } from '../../plan/query/analysis';
import { expandQuietly, findDataFile, trailOf, type Binding } from '../../plan/query/scope';
import { itemAt, offsetInOlder, type Viewpoint } from '../../plan/query/scopes-at';
import type { Run } from '../../plan/query/steps';
import { pathOf } from '../../project/file-lookup';
import { isTestFile, type Project } from '../../project/project';
import { sourcesBelow } from '../../project/source-files';
import type { YamlMap, YamlNode } from '../../yaml/nodes';
import { viewpointsAt } from '../cursor';
import type { Session } from '../session';
import { fittingTargets, frontFile, literalTarget, type FileReference } from '../../semantic/file-references';
import { mentionsOfHandler, type HandlerMention } from '../../semantic/handlers';
import { distinct, occurrencesOf } from '../../semantic/occurrences';
import { inCurrent, type Subject } from './subject';
import { keyPath } from '../../semantic/jinja-uses';
import { innerOf } from '../../semantic/sites';

interface Source {
  readonly location: Location;
  readonly value: YamlNode | undefined;
}

const MAX_ALIASES = 8;

/** The most frequent first. */
function byFrequency<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  return [...groupBy(items, keyOf).values()].sort((a, b) => b.length - a.length).flatMap((group) => group.slice(0, 1));
}

/** The loop of a task that binds a name. */
function loopBinding(task: YamlMap | undefined, name: string): Source | undefined {
  const control = mapOf(task?.get('loop_control'));
  const loop = task?.entries.find(({ key }) => key.value === 'loop' || String(key.value).startsWith('with_'));
  const named = ['loop_var', 'index_var'].map((key) => control?.get(key)).find((node) => node?.kind === 'scalar' && node.value === name);
  if (!loop || !(named ?? (name === 'item' && !control?.get('loop_var')))) return undefined;
  return { location: named ?? loop.key, value: loop.value };
}

/** The winner on a host, and those that hold if it was not set after all. */
function inForce(bindings: readonly Binding[]): Binding[] {
  const certain = bindings.findIndex(({ doubt }) => !doubt);
  return bindings.slice(0, certain < 0 ? undefined : certain + 1);
}

/** The definitions that win on some host, then those that they override. Failing that, whatever the project has. */
function sourcesOf({ project, cursor }: Subject, viewpoints: readonly Viewpoint[], name: string): Source[] {
  const includers = viewpoints.flatMap(({ step }) => (step ? trailOf(step.frame).map(({ node }) => mapOf(node)) : []));
  const renderers = viewpoints.map(({ step }) => step?.task.node);
  const loops = [cursor.owner?.node, ...new Set([...renderers, ...includers])].flatMap((task) => loopBinding(task, name) ?? []);
  if (loops.length > 0) return loops.slice(0, 1);
  const reached = viewpoints.filter((each) => each.reached);
  const bindings = (reached.length > 0 ? reached : viewpoints).map(({ scope }) => scope.bindings(name));
  const ranked = [bindings.flatMap(inForce), bindings.flat()].flatMap((each) => byFrequency(each, ({ definition }) => definition.location));
  const planned = ranked.flatMap(({ definition: { location, node } }) => (location ? [{ location, value: node }] : []));
  if (planned.length > 0 || name === 'item') return planned;
  const written = occurrencesOf(project, name).filter(({ access }) => access !== 'read');
  const role = project.roleOf(cursor.file.path);
  const own = written.filter(({ file }) => (role ? project.roleOf(file.path) === role : file.path === cursor.file.path));
  const isAnsibles = MAGIC_VARIABLES.has(name) || bindings.some((each) => each.length > 0);
  const others = isAnsibles
    ? []
    : written.sort((a, b) => Number(isTestFile(project, a.file.path)) - Number(isTestFile(project, b.file.path)));
  return (own.length > 0 ? own : others).map((location) => ({ location, value: location.value }));
}

/** Follows keys through maps, lists, and variables that only name another. Where the keys run out, it gives the last that it found. */
function descend(sources: readonly Source[], keys: readonly (string | undefined)[], find: (name: string) => Source[], depth = 0): Source[] {
  if (keys.length === 0) return [...sources];
  const [key, ...rest] = keys;
  const below = (node: YamlNode | undefined): Source[] => {
    const raw = node?.kind === 'scalar' ? rawValue(node) : undefined;
    let expression = raw instanceof Template && depth < MAX_ALIASES ? soleExpression(raw, false) : undefined;
    while (expression?.kind === 'filter' && /(^|\.)(default|d|combine|list)$/.test(expression.name)) expression = expression.input;
    const [name, ...inner] = (expression && keyPath(expression)) ?? [];
    if (name !== undefined) return descend(find(name), [...inner, ...keys], find, depth + 1);
    if (node?.kind === 'seq') {
      const items = itemsOf(node).map((item) => ({ location: item, value: item }));
      // A loop's variable stands for each of its items.
      return key === undefined || /^\d+$/.test(key)
        ? descend(
            items.filter((_, at) => key === undefined || at === Number(key)),
            rest,
            find,
            depth,
          )
        : node.items.filter(mapOf).flatMap(below);
    }
    const entries = mapOf(node)?.entries.filter((entry) => key === undefined || String(entry.key.value) === key) ?? [];
    return descend(
      entries.map((entry) => ({ location: entry.key, value: entry.value })),
      rest,
      find,
      depth,
    );
  };
  return sources.flatMap(({ value }) => below(value));
}

function variableDefinitions(session: Session, subject: Subject, [name = '', ...keys]: readonly (string | undefined)[]): Location[] {
  const viewpoints = viewpointsAt(session, subject.cursor);
  const known = new Map<string, Source[]>();
  const find = (each: string): Source[] => known.get(each) ?? known.set(each, sourcesOf(subject, viewpoints, each)).get(each) ?? [];
  for (let length = keys.length; length >= 0; length--) {
    const found = descend(find(name), keys.slice(0, length), find);
    if (found.length > 0) return found.map(({ location }) => ('kind' in location ? innerOf(location as YamlNode) : location));
  }
  return [];
}

function filesOfRun(run: Run, { kind, argument = '' }: FileReference): string[] {
  if (kind === 'vars') return [...(run.loaded ?? [])];
  if (kind !== 'templates' && kind !== 'files') {
    return (run.included ?? []).flatMap((each) => (each.kind === 'tasks' ? each.path : (frontFile(each.role, each.parts.tasks) ?? [])));
  }
  const name = run.args?.get(argument) ?? expandQuietly(run.scope, run.scope.task?.args.get(argument));
  return typeof name === 'string' ? [pathOf(findDataFile(run.scope, name, kind)) ?? []].flat() : [];
}

/** Every file that some host loads, the most common first. */
function filesMeant(session: Session, { project, cursor }: Subject, reference: FileReference): string[] {
  const literal = literalTarget(project, reference);
  if (literal !== undefined) return project.workspace.isDirectory(literal) ? sourcesBelow(project, literal) : [literal];
  const planned = reference.task && project.load(cursor.file.path);
  const task = planned && itemAt(itemsIn(planned), offsetInOlder(cursor.file.text, planned.file.text, cursor.offset));
  const plans = task?.kind === 'task' ? (session.analysisFor(cursor.file.path)?.plans ?? []) : [];
  const runs = plans.flatMap((plan) => (task?.kind === 'task' ? stepsOf(plan, task) : [])).flatMap((step) => step.runs);
  const loaded = byFrequency(
    runs.flatMap((run) => filesOfRun(run, reference)),
    (path) => path,
  );
  return loaded.length > 0 ? loaded : fittingTargets(project, reference);
}

/** Those of the notifier's own role or playbook first. From a handler, the tasks that notify it. */
function handlersMeant(project: Project, { name, role, keyword, file }: HandlerMention): Location[] {
  const owner = (path: string): string => project.roleOf(path)?.path ?? path;
  const all = mentionsOfHandler(project, name).filter((each) => (each.keyword === 'notify') !== (keyword === 'notify'));
  const isNear = (each: HandlerMention): boolean =>
    role ? owner(each.file.path).endsWith(`/${role.replace(/^\w+\.\w+\./, '')}`) : owner(each.file.path) === owner(file.path);
  const near = all.filter(isNear);
  return near.length > 0 ? [...near, ...all.filter((each) => each.keyword === 'listen' && !role)] : all;
}

/** Plans may be of the last good version of the file that is being typed in. */
function upToDate(project: Project, location: Location): Location {
  const file = project.workspace.source(location.file.path) ?? location.file;
  const start = file === location.file ? location.start : offsetInOlder(location.file.text, file.text, location.start);
  return { file, start, end: start + location.end - location.start };
}

function locationsFor(session: Session, subject: Subject): Location[] {
  const { project } = subject;
  switch (subject.kind) {
    case 'local':
      return subject.local.writes.flatMap((span) => inCurrent(subject, subject.site, span));
    case 'handler':
      return handlersMeant(project, subject.mention);
    case 'file':
      return filesMeant(session, subject, subject.reference)
        .flatMap((path) => project.read(path) ?? [])
        .map((file) => ({ file, start: 0, end: 0 }));
    case 'key':
      return variableDefinitions(session, subject, subject.path[0] === 'hostvars' ? subject.path.slice(2) : subject.path);
    case 'variable': {
      const { occurrence, cursor } = subject;
      if (occurrence.access === 'read') return variableDefinitions(session, subject, [occurrence.name]);
      // From one definition to the others. Given only the place itself, an editor shows the references.
      const written = occurrencesOf(project, occurrence.name).filter(({ access }) => access !== 'read');
      return written.sort(
        (a, b) => Number(b.file === cursor.file && touches(b, cursor.offset)) - Number(a.file === cursor.file && touches(a, cursor.offset)),
      );
    }
  }
}

/** Whether `definitionsOf` reads the plans, so that a caller can make them first. */
export function needsPlans(subject: Subject): boolean {
  return (
    subject.kind === 'key' ||
    (subject.kind === 'variable' && subject.occurrence.access === 'read') ||
    (subject.kind === 'file' && subject.reference.name instanceof Template)
  );
}

export function definitionsOf(session: Session, subject: Subject): Location[] {
  return distinct(locationsFor(session, subject).map((location) => upToDate(subject.project, location)));
}
