import { groupBy } from '../../base/cache';
import { InputError } from '../../base/errors';
import { baseName } from '../../base/paths';
import { describeHosts } from '../../catalog/host-groups';
import { HOSTS, type Host } from '../../catalog/hosts';
import { semanticsFor } from '../../catalog/semantics';
import { parseCondition } from '../../jinja/parser';
import { Template } from '../../jinja/template';
import { Unknown } from '../../jinja/unknown';
import { freeNames } from '../../jinja/walk';
import { sitesOf } from '../../model/expressions';
import { Analysis } from '../../plan/query/analysis';
import { assumptionsFor, describeAssumption, isCompatible, isOption, isSameAssumption, type Assumption } from '../../plan/query/variants';
import { comparePlans, type FileChange, type PackageChange, type TaskChange } from '../../review/compare';
import { hostVariant, type Setup } from '../../plan/query/setup';
import { planHost, type HostPlan, type Step } from '../../plan/query/steps';
import { isTemplateFile } from '../../project/template-files';
import type { Workspace } from '../../project/workspace';
import type { YamlDocument } from '../../yaml/nodes';
import type { Proposal } from './refactoring';
import { maskedDest } from '../../review/file-text';
import { secretsOfStep } from '../../plan/query/secrets';
import { analyseIn, workspaceAfter } from '../../review/counterpart';

/** The last version that evaluates every condition of a map. */
const OLD_DIALECT = '2.18';
const MAX_DIFFERENCES_SHOWN = 3;

type Options = readonly Assumption[];

export interface Evidence {
  readonly hosts: number;
  /** The sets of options that were tried besides the defaults. */
  readonly options: number;
}

/** The project's own hosts, and all the others of the catalog: the role may be run with an older Ansible, which can manage more. */
export function onEveryHost(setup: Setup): Analysis {
  const others = HOSTS.filter((host) => !setup.hosts.some(({ id }) => id === host.id));
  return new Analysis({ ...setup, hosts: [...setup.hosts, ...others.map((host) => hostVariant(host, setup.scenario))] });
}

function checkSyntax(before: Workspace, after: Workspace, { edits }: Proposal): void {
  const brokenSites = (document: YamlDocument | undefined): number =>
    document?.root ? sitesOf(document.root).filter(({ errors }) => errors.length > 0).length : 0;
  for (const { path } of edits.filter((each) => !isTemplateFile(each.path))) {
    const [old, document] = [before.document(path), after.document(path)];
    if (old?.problems[0]) throw new InputError(`${baseName(path)} has a syntax error. Mend that first.`);
    if (document?.problems[0]) throw new InputError(`${baseName(path)} would no longer be valid YAML: ${document.problems[0].message}`);
    if (edits.length === 1 && brokenSites(document) > brokenSites(old))
      throw new InputError(`The Jinja in ${baseName(path)} would no longer be valid.`);
  }
}

/** For each condition: what makes it hold, and each switch that it reads turned the other way. */
function optionsBehind(conditions: readonly string[], plans: readonly HostPlan[]): Options[] {
  return [...new Set(conditions)].flatMap((source) => {
    const value = new Template(source);
    const opening = plans.map(({ scope }) => assumptionsFor(scope, [{ value }])).find((each) => each?.length);
    const [plan] = plans;
    const flips = freeNames(parseCondition(source)).flatMap(({ name }): Options[] => {
      const current = plan && isOption(plan.scope, name) ? plan.scope.find(name) : null;
      const values = typeof current === 'boolean' ? [!current] : current === undefined ? [true, false] : [];
      return values.map((each) => [{ kind: 'variable', name, value: each }]);
    });
    return [...(opening ? [opening] : []), ...flips];
  });
}

const isOpen = (option: Assumption): boolean => option.kind === 'variable' && option.value instanceof Unknown;
const madeDefinite = (option: Assumption): Assumption =>
  isOpen(option) ? { kind: 'variable', name: option.name, value: 'something-else' } : option;

function distinctOptions(all: readonly Options[]): Options[] {
  const isSame = (a: Options, b: Options): boolean =>
    a.length === b.length && a.every((one) => b.some((other) => isSameAssumption(one, other)));
  return all.filter((each, index) => all.findIndex((other) => isSame(each, other)) === index);
}

/** A run ends where the role lacks a file for the host, or turns away a host that it does not claim. */
export function asFarAsItGets(plan: HostPlan, isClaimed: boolean): HostPlan {
  const ends = ({ verdict, onFailure, deciding: { fault } }: Step): boolean =>
    verdict === 'fails' && onFailure === 'stops' && (fault?.kind === 'missing-file' || (fault?.kind === 'guard' && !isClaimed));
  const end = plan.steps.findIndex(ends);
  return end < 0 ? plan : { ...plan, steps: plan.steps.slice(0, end + 1) };
}

function describePackage({ name, before, after }: PackageChange): string {
  const verb = (before ?? after)?.state === 'absent' ? 'removed' : 'installed';
  const cause = after?.doubt ?? after?.step.deciding.doubt ?? after?.step.deciding.input;
  if (before && after?.verdict === 'depends') return `whether \`${name}\` is ${verb} would depend on ${cause?.text ?? 'a real run'}`;
  if (before && after?.verdict === 'fails') return `\`${name}\` would fail to be ${verb}`;
  if (before && after && before.state !== after.state) return `\`${name}\` would be ${after.state}, and not ${before.state}`;
  return `\`${name}\` would ${after ? 'now' : 'no longer'} be ${verb}`;
}

function describeTask({ title, before, after, changedArguments, isMoved }: TaskChange): string {
  const fault = after?.deciding.fault;
  if (changedArguments.length > 0) return `"${title}" would get another \`${changedArguments.join('`, `')}\``;
  if (isMoved) return `"${title}" would run at another point`;
  if (after?.verdict === 'fails' && fault) return `"${title}" would fail: ${secretsOfStep(after).mask(fault.message).replace(/\.$/, '')}`;
  if (after?.verdict === 'depends')
    return `"${title}" would depend on ${(after.deciding.doubt ?? after.deciding.input)?.text ?? 'a real run'}`;
  return `"${title}" would ${!after ? 'no longer run' : before ? `run, and not ${before.verdict === 'fails' ? 'fail' : 'depend on a real run'}` : 'now run'}`;
}

/** A file that comes or goes, or that another task now edits, is that task's difference. */
function isRewritten({ before, after, divergences }: FileChange): boolean {
  return before !== undefined && after !== undefined && (before.written.text !== after.written.text || divergences.length > 0);
}

function differences(proposal: Proposal, before: HostPlan, after: HostPlan): string[] {
  const { packages, tasks, files } = comparePlans(before, after);
  const { host } = before;
  const failsAnyway = (change: TaskChange): boolean => change.before?.verdict === 'fails' && change.after?.verdict === 'fails';
  const changed = tasks.filter((each) => !failsAnyway(each) && !proposal.allowsTask?.(each, host));
  const failing = changed.filter((each) => each.after?.verdict === 'fails');
  const refused = after.problems.find(
    ({ kind, message }) => kind === 'refused' && !before.problems.some((each) => each.message === message),
  );
  // A failure explains all the rest.
  if (failing.length > 0) return failing.slice(0, 1).map(describeTask);
  const lost = packages.filter((each) => !proposal.allowsPackage?.(each, host)).map(describePackage);
  const rewritten = (proposal.allowsFiles?.(host) ? [] : files.filter(isRewritten)).flatMap(({ after: file }) =>
    file ? `${maskedDest(file)} would get another text` : [],
  );
  const found = [...(refused ? [`Ansible would refuse it: ${refused.message}`] : []), ...changed.map(describeTask), ...lost, ...rewritten];
  return found.length > 0 ? found : [proposal.objection?.(before, after) ?? []].flat();
}

function refusal(found: readonly { text: string; host: Host }[], among: readonly Host[], circumstances: readonly string[]): InputError {
  const all = [...groupBy(found, ({ text }) => text)];
  const shown = all.slice(0, MAX_DIFFERENCES_SHOWN).map(
    ([text, where]) =>
      `${text} (on ${describeHosts(
        where.map(({ host }) => host.id),
        among,
      ).replace(/^all$/, 'every host')})`,
  );
  const more = all.length > shown.length ? `; and ${all.length - shown.length} more` : '';
  return new InputError(
    `It would change what happens${circumstances.length > 0 ? ` with ${circumstances.join(', ')}` : ''}: ${shown.join('; ')}${more}.`,
  );
}

/**
 * Compares the plans before and after a proposal, one pair at a time. Throws an `InputError` that says what differs.
 * `own` is the analysis on the project's hosts, and `wide` that of `onEveryHost`.
 */
export function* prove(own: Analysis, wide: Analysis, proposal: Proposal): Generator<void, Evidence> {
  const { setup } = wide;
  const workspace = workspaceAfter(setup.project.workspace, proposal.edits);
  checkSyntax(setup.project.workspace, workspace, proposal);
  const claimed = new Set(own.setup.hosts.map(({ id }) => id));

  function* compare(before: Analysis, after: Analysis, hosts: readonly Host[], options: Options): Generator<void> {
    const found: { text: string; host: Host }[] = [];
    for (const host of hosts) {
      const plan = ({ context }: Analysis, under: Options): HostPlan => asFarAsItGets(planHost(context, host, under), claimed.has(host.id));
      const differencesUnder = (under: Options): string[] => differences(proposal, plan(before, under), plan(after, under));
      const texts = differencesUnder(options);
      // Two equal expressions may carry an unknown value differently far, so it is a definite one that counts.
      const definite = texts.length > 0 && options.some(isOpen) ? differencesUnder(options.map(madeDefinite)) : texts;
      found.push(...definite.map((text) => ({ text, host })));
      yield;
    }
    const version = before === wide ? [] : [`ansible-core ${OLD_DIALECT}`];
    const named = options.length > 4 ? ['its options switched on'] : options.map(describeAssumption);
    if (found.length > 0) throw refusal(found, setup.hosts, [...version, ...named]);
  }

  const edited = analyseIn(workspace, setup);
  yield* compare(wide, edited, setup.hosts, []);
  yield* own.work(true);
  const general = distinctOptions(own.variants.map(({ assumptions }) => assumptions));
  const [widest = []] = general;
  const near = distinctOptions(
    optionsBehind(proposal.conditions ?? [], own.plans).flatMap((options) => [
      options,
      [...options, ...widest.filter((each) => isCompatible([each], options) && !options.some((other) => isSameAssumption(each, other)))],
    ]),
  );
  // What options decide seldom differs between the releases of a distribution.
  const samples = [...groupBy(own.setup.hosts, ({ product }) => product).values()].flatMap((hosts) => hosts.slice(-1));
  const all = distinctOptions([...near.filter((each) => each.length <= 4), ...general, ...near]);
  for (const options of all) yield* compare(wide, edited, general.includes(options) || all.length <= 8 ? setup.hosts : samples, options);

  if (proposal.changesMap && setup.semantics.dialect.native) {
    const old = new Analysis({ ...setup, scenario: { ...setup.scenario, ansible: OLD_DIALECT }, semantics: semanticsFor(OLD_DIALECT) });
    const oldEdited = analyseIn(workspace, old.setup);
    for (const options of distinctOptions([[], widest])) yield* compare(old, oldEdited, setup.hosts, options);
  }
  return { hosts: setup.hosts.length, options: all.length };
}
