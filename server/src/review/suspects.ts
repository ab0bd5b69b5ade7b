import { baseName, isInside, joinPath } from '../base/paths';
import type { Location } from '../base/source';
import { extentOf, type Expr, type Statement } from '../jinja/ast';
import { parseTemplateFile } from '../jinja/parser';
import { findDeep, repr, toBoolean } from '../jinja/python';
import { Template } from '../jinja/template';
import { Dict, type Value } from '../jinja/values';
import { fitsParts, literalParts } from '../model/name-pattern';
import { entryConditions } from '../model/package-map';
import { itemsIn } from '../model/playbook';
import { FREE_FORM } from '../model/task-action';
import { flattenTasks, taskTitle, type Task } from '../model/tasks';
import { originOf, rawValue } from '../model/values';
import { templateCall, type TemplateCall } from '../plan/query/files';
import { expandQuietly, readTemplate, type Scope } from '../plan/query/scope';
import { conditionsOf, type Step } from '../plan/query/steps';
import { assumptionsFor, isOption, merge, type Assumption } from '../plan/query/variants';
import { findRole } from '../project/role-lookup';
import { outOfOrder, type Pair } from './align';
import { isExit, type ChangedFile } from './changed-files';
import { equivalenceAt, fieldChanges, type PlanDifference } from './compare';
import type { Divergence } from './equivalence';
import { optionsIn, residualOfFile, residualOfValue, residualText, type Residual } from './residual';
import { fixedFields, localsOf } from './step-fields';
import { isSameCode } from './unread-code';

// A plan shows one choice of options. Here the two versions are compared with the options left open, to find what could differ under
// another choice, and which choice would show it.

export type Options = readonly Assumption[];

/** A difference in the code that the host's facts do not rule out. */
export interface Suspect {
  /** Equal for the same difference, in any plan. */
  readonly key: string;
  readonly kind: 'task' | 'variable' | 'file';
  readonly name: string;
  readonly location: Location;
  readonly isGone: boolean;
  /** The step at which it would show. */
  readonly pair: Pair<Step>;
  /** The variables that a user could set to make it show. */
  readonly variables: readonly string[];
  /** Options under which it is likely to show, and then those that are only worth a try. */
  readonly likely: readonly Options[];
  readonly guesses: readonly Options[];
  /** Set for a changed file that the step could bring in. */
  readonly file?: ChangedFile;
}

const MAX_GUESSES = 3;

const isClosed = (residual: Residual): boolean => residual.every((piece) => typeof piece === 'string' || piece.kind === 'local');

const placeKey = ({ file, start }: Location): string => `${file.path}:${start}`;

function openingOptions(step: Step): Options {
  return (typeof step.deciding.skippedBy === 'object' ? assumptionsFor(step.deciding.scope, conditionsOf(step)) : undefined) ?? [];
}

/** Each switch among the variables, turned the other way. */
function flips(scope: Scope, variables: readonly string[]): Options[] {
  return variables
    .flatMap((name): Options[] => {
      const raw = isOption(scope, name) ? scope.find(name) : null;
      const isOn = raw === undefined ? false : typeof raw === 'boolean' || typeof raw === 'string' ? toBoolean(raw) : undefined;
      return isOn === undefined ? [] : [[{ kind: 'variable', name, value: !isOn }]];
    })
    .slice(0, MAX_GUESSES);
}

/** The variables in and just before the part in which two residuals differ. */
function variablesAround({ before, after }: Divergence): string[] {
  const isSame = (a: Residual[number] | undefined, b: typeof a): boolean =>
    a !== undefined && b !== undefined && residualText([a]) === residualText([b]);
  let [head, tail] = [0, 0];
  while (isSame(before[head], after[head])) head++;
  while (head + tail < Math.min(before.length, after.length) && isSame(before.at(-1 - tail), after.at(-1 - tail))) tail++;
  return [after, before].flatMap((each) => optionsIn(each.slice(Math.max(0, head - 1), each.length - tail + 1)));
}

function templatesIn(raw: Value): Template[] {
  const found: Template[] = [];
  findDeep(raw, (part) => void (part instanceof Template && found.push(part)));
  return found;
}

/** The members of a mapping that the two versions write differently, each with a scope of its version. */
function changedMembers({ before, after }: Pair<Step>, name: string): { scope: Scope; key: Value; member: Value }[] {
  const sides = [after, before].flatMap((step) =>
    ((raw) => (step && raw instanceof Dict ? [{ scope: step.scope, raw }] : []))(step?.scope.find(name)),
  );
  return sides.flatMap(({ scope, raw }) =>
    raw
      .entries()
      .flatMap(([key, member]) =>
        sides.every((side) => side.raw.has(key) && repr(side.raw.get(key) ?? null) === repr(member)) ? [] : [{ scope, key, member }],
      ),
  );
}

/** Whether a package map has changed only in entries that the host's facts rule out. */
function isIdleMapChange(pair: Pair<Step>, name: string): boolean {
  const members = changedMembers(pair, name);
  const isRuledOut = ({ scope, key }: (typeof members)[number]): boolean => {
    const map = scope.frame.roles[0]?.packageMaps.find(({ node }) => node === scope.bindings(name)[0]?.definition.node);
    const entry = map?.node.entries.find((each) => each.key.value === key);
    return (
      !!map &&
      !!entry &&
      entryConditions(map, entry).some((node) => residualText(residualOfValue(scope, 'fixed', rawValue(node))) === 'False')
    );
  };
  return members.length > 0 && members.every(isRuledOut);
}

function optionsOfMembers(pair: Pair<Step>, name: string): Options[] {
  return changedMembers(pair, name).map(
    ({ scope, member }) =>
      merge(
        [],
        templatesIn(member).flatMap((value) => assumptionsFor(scope, [{ value }], false) ?? []),
      ) ?? [],
  );
}

/** Each statement of a template that holds no other, with the tests that lead to it. */
function guardedStatements({ source }: Template): { text: string; tests: string[] }[] {
  const sourceOf = (test: Expr): string => ((span) => source.slice(span.start, span.end))(extentOf(test));
  const visit = (body: readonly Statement[], tests: string[]): { text: string; tests: string[] }[] =>
    body.flatMap((node) => {
      if (node.kind !== 'if')
        return 'body' in node && node.body ? visit(node.body, tests) : [{ text: source.slice(node.start, node.end), tests }];
      const failed = (count: number): string[] => [...tests, ...node.branches.slice(0, count).map(({ test }) => `not (${sourceOf(test)})`)];
      return [
        ...node.branches.flatMap((branch, at) => visit(branch.body, [...failed(at), sourceOf(branch.test)])),
        ...visit(node.otherwise, failed(node.branches.length)),
      ];
    });
  return visit(parseTemplateFile(source).body, []);
}

/** The options that lead into the branches which have changed, or which print `variable`. */
function optionsOfBranches(calls: readonly TemplateCall[], variable: string | undefined): Options[] {
  const sides = calls.map(({ scope, template }) => ({ scope, statements: guardedStatements(template) }));
  const keys = sides.map(({ statements }) => new Set(statements.map((each) => JSON.stringify(each))));
  return sides.flatMap(({ scope, statements }) => {
    const wanted = statements.filter((each) =>
      variable === undefined ? !keys.every((known) => known.has(JSON.stringify(each))) : each.text.includes(variable),
    );
    const chains = new Map(wanted.map(({ tests }) => [tests.join('\0'), tests]));
    return [...chains.values()].flatMap((tests) => [
      assumptionsFor(
        scope,
        tests.map((test) => ({ value: new Template(test) })),
      ) ?? [],
    ]);
  });
}

/** The templates that a step renders, or would if it ran. */
function templatesOf({ module, task, runs }: Step): TemplateCall[] {
  const byFile = new Map<object, TemplateCall>();
  for (const { scope, args } of module === 'template' ? runs : []) {
    const name = args?.get('src') ?? expandQuietly(scope, task.args.get('src'));
    const file = typeof name === 'string' ? originOf(readTemplate(scope, name))?.file : undefined;
    if (file && !byFile.has(file)) byFile.set(file, templateCall(scope, file, args ?? task.args));
  }
  return [...byFile.values()];
}

class Search {
  readonly found: Suspect[] = [];

  constructor(
    private readonly plans: PlanDifference,
    private readonly unread: readonly ChangedFile[],
  ) {}

  private add(pair: Pair<Step>, suspect: Partial<Suspect>): void {
    const step = pair.after ?? pair.before;
    if (!step) return;
    const openings = [pair.after, pair.before].flatMap((each) => (each ? [openingOptions(each)] : []));
    const opening = openings.find((each) => each.length > 0) ?? [];
    const within = (all: readonly Options[] = []): Options[] =>
      all.flatMap((options) => (options.length > 0 ? [merge(opening, options) ?? options] : []));
    const guards = [pair.after, pair.before]
      .flatMap((each) => ['when', 'loop'].flatMap((name) => (each && fixedFields(each)?.keywords.get(name)) ?? []))
      .flatMap((each) => optionsIn(each));
    const variables = [...new Set([...(suspect.variables ?? []), ...guards])];
    this.found.push({
      key: `task ${placeKey(step.task.node)} ${!pair.after}`,
      kind: 'task',
      name: taskTitle(step.task),
      location: step.task.node,
      isGone: !pair.after,
      pair,
      ...suspect,
      variables,
      likely: [...openings.filter((each) => each.length > 0), ...within(suspect.likely)],
      guesses: within([...(suspect.guesses ?? []), ...flips(step.scope, variables)]),
    });
  }

  private addDivergence(
    pair: { before: Step; after: Step },
    divergence: Divergence,
    own: Partial<Suspect>,
    likely: readonly Options[],
  ): void {
    const { variable } = divergence;
    const variables = variablesAround(divergence);
    if (variable === undefined) return this.add(pair, { ...own, variables, likely });
    if (isIdleMapChange(pair, variable)) return;
    const location = pair.after.scope.bindings(variable)[0]?.definition.location ?? pair.after.task.node;
    this.add(pair, {
      key: `variable ${variable}`,
      kind: 'variable',
      name: variable,
      location,
      variables,
      likely: [...likely, ...optionsOfMembers(pair, variable)],
    });
  }

  private compareTemplates(before: Step, after: Step): void {
    const olds = templatesOf(before);
    templatesOf(after).forEach((call, at) => {
      const [old, file] = [olds[at], originOf(call.template)?.file];
      if (!old || !file) return;
      const equivalence = equivalenceAt(this.plans, before, after, [old.template.source, call.template.source]);
      const residualOf = ({ scope, template }: TemplateCall, { task }: Step): Residual =>
        residualOfFile(scope, 'fixed', template, localsOf(task, false));
      const own = { key: `file ${file.path}`, kind: 'file', name: baseName(file.path), location: { file, start: 0, end: 0 } } as const;
      for (const divergence of equivalence.divergences(residualOf(old, before), residualOf(call, after)))
        this.addDivergence({ before, after }, divergence, own, optionsOfBranches([call, old], divergence.variable));
    });
  }

  compare(pair: Pair<Step>, isMoved: boolean): void {
    const { before, after } = pair;
    const [old, current] = [before && fixedFields(before), after && fixedFields(after)];
    if (!old && !current) return;
    if (!before || !after || !old || !current) return this.add(pair, {});
    if (isMoved) this.add(pair, {});
    const loops = [old, current].flatMap(({ keywords }) => keywords.get('loop') ?? []);
    const hasRun = before.verdict !== 'skipped' && after.verdict !== 'skipped';
    for (const field of fieldChanges(before, after, [old, current], equivalenceAt(this.plans, before, after))) {
      // With no variable left in it, the plans have shown all that it can do.
      if (hasRun && [...field.before, ...field.after, ...loops].every(isClosed)) continue;
      for (const divergence of field.divergences) this.addDivergence({ before, after }, divergence, {}, []);
    }
    this.compareTemplates(before, after);
    if (this.unread.length > 0) this.lookBehind({ before, after });
  }

  /** Finds the changed files that no plan has read, and that this step would bring in under other options. */
  private lookBehind(pair: { before: Step; after: Step }): void {
    const step = pair.after;
    const { task, scope, verdict } = step;
    const fields = fixedFields(step);
    const endsRun = isExit(step) && fields?.keywords.has('when') === true;
    const argument = nameArgumentOf(task);
    const [name = []] = (argument === undefined ? undefined : fields?.arguments.get(argument)) ?? [];
    const variables = [name, ...(name.length > 1 ? (fields?.keywords.get('loop') ?? []) : [])].flatMap((each) => optionsIn(each));
    const isOpen = verdict === 'skipped' || variables.length > 0 || step.deciding.outcomeDoubt !== undefined;
    if (!endsRun && (argument === undefined || !isOpen)) return;
    const parts = residualText(name)
      .replace(/^'|'$/g, '')
      .split(/\{\{.*?\}\}|\{%.*%\}/s);
    for (const file of this.unread.filter(({ path }) => endsRun || mayBringIn(step, task, parts, path, new Set()))) {
      if (isSameCode(this.plans, pair.before, step, file)) continue;
      const closing = endsRun
        ? task.when.map(
            ({ value }) =>
              assumptionsFor(scope, [{ value: new Template(`not (${value instanceof Template ? value.source : repr(value)})`) }]) ?? [],
          )
        : [];
      const source = scope.hostScope.context.setup.project.read(file.path);
      const location = source ? { file: source, start: 0, end: 0 } : task.node;
      const likely = [...closing, ...optionsThatName(scope, variables, parts, file.path)];
      const { variable } = file;
      const what =
        variable === undefined ? ({ kind: 'file', name: baseName(file.path) } as const) : ({ kind: 'variable', name: variable } as const);
      this.add(pair, { ...what, key: `${what.kind} ${variable ?? file.path}`, location, variables, likely, file });
    }
  }
}

/** For `{{ mode }}.yml` and the file `fast.yml`, `mode: fast`. */
function optionsThatName(scope: Scope, [name, other]: readonly string[], parts: readonly string[], path: string): Options[] {
  const [start = '', end = '', more] = parts.map(baseName);
  const file = baseName(path);
  if (name === undefined || (other ?? more) !== undefined || !isOption(scope, name) || !fitsParts([start, end], file)) return [];
  return [[{ kind: 'variable', name, value: file.slice(start.length, file.length - end.length) }]];
}

const FOLDERS = new Map([
  ['template', 'templates'],
  ['include_vars', 'vars'],
  ['copy', 'files'],
  ['script', 'files'],
  ['unarchive', 'files'],
]);

const folderOf = (task: Task): string | undefined => (task.inclusion ? 'tasks' : FOLDERS.get(task.module.replace(/.*\./, '')));

/** The argument that names a file or a role. */
function nameArgumentOf(task: Task): string | undefined {
  return task.inclusion?.argument ?? (folderOf(task) && ['src', 'file', 'dir', FREE_FORM].find((name) => task.args.has(name)));
}

/** Whether a task, whose file or role has a name with these literal parts, could lead to `path`. */
function mayBringIn(step: Step, task: Task, parts: readonly string[], path: string, seen: Set<Task>): boolean {
  if (seen.has(task)) return false;
  seen.add(task);
  const { project } = step.scope.hostScope.context.setup;
  const { playbookFolder, roles } = step.frame;
  const leadsOn = (file: string): boolean => {
    const document = project.load(file);
    return flattenTasks(document ? itemsIn(document) : []).some((inner) => {
      const argument = nameArgumentOf(inner);
      return argument !== undefined && mayBringIn(step, inner, literalParts(inner.args.get(argument)), path, seen);
    });
  };
  const owner = project.roleOf(task.node.file.path) ?? roles[0];
  if (task.inclusion?.of === 'role') {
    const named = parts.length === 1 ? findRole(project, parts[0] ?? '', { playbookFolder, from: owner, collections: [] }) : undefined;
    const called = named ? [named] : project.roles.filter((role) => fitsParts(parts, role.name));
    return called.some((role) => isInside(role.path, path) || role.files('tasks').some(leadsOn));
  }
  const folder = joinPath(owner?.path ?? playbookFolder, owner ? (folderOf(task) ?? '') : '');
  const last = parts.findLastIndex((part) => part.includes('/'));
  const pattern = last < 0 ? parts : [baseName(parts[last]?.replace(/\/$/, '') ?? ''), ...parts.slice(last + 1)];
  const fits = (file: string): boolean =>
    isInside(folder, file) &&
    file
      .slice(folder.length)
      .split('/')
      .some((name) => fitsParts(pattern, name.split(' ')[0] ?? name));
  const taskFiles = task.inclusion ? (owner?.files('tasks') ?? project.files.filter((file) => /\.ya?ml$/.test(file))) : [];
  return fits(path) || taskFiles.some((file) => fits(file) && leadsOn(file));
}

/** `unread` are the changed files that no plan has read so far. */
export function suspectsIn(difference: PlanDifference, unread: readonly ChangedFile[]): Suspect[] {
  const search = new Search(difference, unread);
  const isPossible = (step: Step | undefined): boolean => step !== undefined && fixedFields(step) !== undefined;
  const moved = outOfOrder(
    difference.pairs.filter(({ before, after }) => isPossible(before) && isPossible(after)),
    difference.before.steps,
  );
  for (const pair of difference.pairs) search.compare(pair, moved.has(pair));
  return search.found;
}
