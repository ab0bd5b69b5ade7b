import { baseName } from '../../base/paths';
import type { Location } from '../../base/source';
import { firstUnknown, repr } from '../../jinja/python';
import { Template } from '../../jinja/template';
import { taskTitle } from '../../model/tasks';
import { originOf } from '../../model/values';
import { templateCall, type TemplateCall } from '../../plan/query/files';
import { expandQuietly, readTemplate } from '../../plan/query/scope';
import type { Step } from '../../plan/query/steps';
import { assumptionsFor, merge } from '../../plan/query/variants';
import { outOfOrder, type Pair } from '../align';
import { isExit, type ChangedFile } from './changed-files';
import { equivalenceAt, fieldChanges, type PlanDifference } from '../compare';
import type { Divergence } from '../residuals/equivalence';
import { residualOfFile } from '../residuals/partial-evaluation';
import { optionsIn, residualText, type Residual } from '../residuals/residual';
import { fixedFields, localsOf } from '../residuals/step-fields';
import type { Redefinitions } from './redefinitions';
import { isSameCode } from './unread-code';
import {
  type Options,
  openingOptions,
  flips,
  variablesAround,
  isIdleMapChange,
  optionsOfMembers,
  optionsOfBranches,
  optionsThatName,
} from './candidates';
import { nameArgumentOf, mayBringIn, takesUnseenFile } from './file-reach';

// A plan shows one choice of options. Here the two versions are compared with the options left open, to find what could differ under
// another choice, and which choice would show it.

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

const isClosed = (residual: Residual): boolean => residual.every((piece) => typeof piece === 'string' || piece.kind === 'local');

/** Of the suspect that a pair of steps gives for its task. */
export function taskKey({ before, after }: Pair<Step>): string {
  const node = (after ?? before)?.task.node;
  return `task ${node?.file.path}:${node?.start} ${!after}`;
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
    private readonly redefinitions: Redefinitions | undefined,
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
      key: taskKey(pair),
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
    const location = pair.after.scope.binding(variable)?.definition.location ?? pair.after.task.node;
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
    if (before && after && !isMoved && this.redefinitions?.mayAffect(before, after) === false) {
      const mayHideFiles = this.unread.length > 0 && (isExit(after) || nameArgumentOf(after.task) !== undefined);
      return mayHideFiles && fixedFields(after) ? this.lookBehind({ before, after }) : undefined;
    }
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
    const naming = [name, ...(name.length > 1 ? (fields?.keywords.get('loop') ?? []) : [])];
    const variables = naming.flatMap((each) => optionsIn(each));
    const isNameOpen = !naming.every(isClosed) || firstUnknown(step.deciding.args?.get(argument ?? '') ?? null) !== undefined;
    const isOpen = verdict === 'skipped' || isNameOpen || takesUnseenFile(task);
    if (!endsRun && (argument === undefined || !isOpen)) return;
    const parts = residualText(name)
      .replace(/^'|'$/g, '')
      .split(/\{\{.*?\}\}|\{%.*%\}/s);
    for (const file of this.unread.filter(({ path }) => endsRun || mayBringIn(step, parts, path))) {
      if (isSameCode(this.plans, pair.before, step, file)) continue;
      const closing = endsRun
        ? task.when.map(
            ({ value }) =>
              assumptionsFor(scope, [{ value: new Template(`not (${value instanceof Template ? value.source : repr(value)})`) }]) ?? [],
          )
        : [];
      const source = scope.hostScope.context.setup.project.read(file.path);
      const location = source ? { file: source, start: 0, end: 0 } : task.node;
      const likely = [...closing, ...optionsThatName(scope, optionsIn(name), parts, file.path)];
      const { variable } = file;
      const what =
        variable === undefined ? ({ kind: 'file', name: baseName(file.path) } as const) : ({ kind: 'variable', name: variable } as const);
      this.add(pair, { ...what, key: `${what.kind} ${variable ?? file.path}`, location, variables, likely, file });
    }
  }
}

/** `unread` are the changed files that no plan has read so far. */
export function suspectsIn(difference: PlanDifference, unread: readonly ChangedFile[], redefinitions?: Redefinitions): Suspect[] {
  const search = new Search(difference, unread, redefinitions);
  const twins = difference.pairs.filter(({ before, after }) => before && after);
  const isPossible = ({ before, after }: Pair<Step>): boolean => [before, after].every((step) => step && fixedFields(step));
  const isInOrder = outOfOrder(twins, difference.before.steps).size === 0;
  const moved = outOfOrder(isInOrder ? [] : twins.filter(isPossible), difference.before.steps);
  for (const pair of difference.pairs) search.compare(pair, moved.has(pair));
  return search.found;
}
