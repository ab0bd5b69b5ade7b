import { InputError } from '../../base/errors';
import { baseName } from '../../base/paths';
import { encloses } from '../../base/source';
import { semanticsFor, withTemplating } from '../../catalog/semantics';
import { finish, type Analysis } from '../../plan/query/analysis';
import { writtenBy } from '../../plan/query/files';
import { renderingFault, sourceOf } from '../../plan/query/sources';
import { projectFor, type Project } from '../../project/project';
import type { Role } from '../../project/role';
import type { Workspace } from '../../project/workspace';
import { checkedOrLoadedAs } from '../../semantic/own-files';
import { isRendered } from '../../semantic/rendered-templates';
import { ansibleOfFile } from '../../semantic/targets';
import type { YamlDocument } from '../../yaml/nodes';
import { RULES } from '../registry';
import { mayHoldConfig } from '../settings/config-files';
import { textArgument } from '../visits/arguments';
import { configuredBaseline, notInBaseline } from './baseline';
import { RuleContext, type Extent } from './context';
import type { Coverage } from './coverage';
import type { CheckedFile, FileContext } from './file-context';
import { filterFindings } from './filter';
import { amended, makeFinding, type Finding } from './findings';
import { masked, type MaskedFinding } from './masking';
import { addCheck, addFile } from './plan-coverage';
import type { Rule } from './rule';
import { asCalled } from './as-run';
import { Sites } from './sites';

export interface CheckOptions extends Extent {
  /** Also reports what the baseline of `.rolecast.yml` lists. */
  readonly withoutBaseline?: boolean | undefined;
  /** Is told what was checked, and what was met and not checked. */
  readonly coverage?: Coverage | undefined;
  /** Hears of a rule that threw. The other rules still run. */
  readonly onError?: ((rule: string, error: unknown) => void) | undefined;
}

type Surroundings = Pick<FileContext, 'project' | 'role' | 'semantics'>;

const RULE_IDS = RULES.map(({ id }) => id);

function guarded(rule: Rule, { onError }: CheckOptions, run: () => void): void {
  try {
    run();
  } catch (error) {
    onError?.(rule.id, error);
  }
}

function applyToFile(rule: Rule, { project, role, semantics }: Surroundings, planned: CheckedFile, findings: Finding[]): void {
  const document = rule.readsBrokenText && planned.document ? project.workspace.document(planned.file.path) : planned.document;
  const checked = { file: document?.file ?? planned.file, document };
  rule.checkFile?.({
    project,
    role,
    semantics,
    ...checked,
    ruleIds: RULE_IDS,
    sites: new Sites([checked]),
    report: (report) => void findings.push(makeFinding(rule.id, report)),
  });
}

function withoutAccepted(project: Project, findings: Finding[]): Finding[] {
  const path = configuredBaseline(project);
  const baseline = path === undefined ? undefined : project.read(path);
  try {
    return baseline ? notInBaseline(findings, baseline) : findings;
  } catch (error) {
    // `invalid-config` says what is wrong with it.
    if (error instanceof InputError) return findings;
    throw error;
  }
}

function finished(project: Project, found: readonly Finding[], options: CheckOptions, context?: RuleContext): MaskedFinding[] {
  const findings = filterFindings(project, found);
  return (options.withoutBaseline ? findings : withoutAccepted(project, findings)).map((finding) =>
    masked(project.workspace, finding, context?.occurrencesOf(finding) ?? []),
  );
}

function breakingTheCall({ setup: { callSite }, context }: Analysis, findings: readonly Finding[]): readonly Finding[] {
  if (!context.options.furtherCall) return findings;
  const breaking = findings.filter(({ severity, hosts }) => severity !== 'hint' && hosts.length > 0);
  // The users of a published role may have done what the project's own playbook does first.
  if (!callSite) return breaking.filter(({ severity }) => severity === 'error');
  const route = callSite.hops.filter(({ kind }) => kind !== 'play' && kind !== 'block').toReversed();
  const calls = route.map(({ item }, at) => ({
    location: item.node,
    message: at === 0 ? 'The role is called here.' : 'That is reached from here.',
  }));
  return breaking.map((finding) =>
    encloses(callSite.location, finding.location) ? finding : amended(finding, { related: [...finding.related, ...calls] }),
  );
}

/** A rule cannot pause, and the template that is being edited may have to be rendered for hundreds of plans. So that is done first. */
function* rendering(context: RuleContext, template: string): Generator<void> {
  for (const { step, run } of context.visitsTo('template')) {
    if (sourceOf(step, run)?.path !== template) continue;
    renderingFault(step, run);
    // The rules read the lines of such a file too.
    if (mayHoldConfig(textArgument(run, 'dest') ?? '')) void writtenBy(step, run)?.written;
    yield;
  }
}

/** Yields between hosts and between rules, so that a caller can answer other requests, or give up. */
export function* checking(analysis: Analysis, options: CheckOptions = {}): Generator<void, MaskedFinding[]> {
  yield* analysis.work(!options.defaultsOnly);
  const { setup } = analysis;
  const context = new RuleContext(analysis, options);
  const { files } = context;
  const edited = context.templates.find(({ path }) => path === options.only);
  if (edited) yield* rendering(context, edited.path);
  // A rule that is off still runs, or a fallback would report what it finds under another name.
  for (const rule of RULES) {
    if (rule.checkFile) for (const file of files) guarded(rule, options, () => applyToFile(rule, setup, file, context.findings));
    if (rule.check) guarded(rule, options, () => context.apply(rule));
    yield;
  }
  if (options.coverage) addCheck(options.coverage, context);
  return finished(
    setup.project,
    breakingTheCall(analysis, asCalled(analysis, context.findings)).filter(({ location }) => context.wants(location.file.path)),
    options,
    context,
  );
}

/** The findings of a role or playbook, in file order. They may lie in other files that it reads. */
export function checkAnalysis(analysis: Analysis, options: CheckOptions = {}): MaskedFinding[] {
  return finish(checking(analysis, options));
}

function tasksNaming(project: Project, role: Role | undefined, template: string): YamlDocument[] {
  const paths =
    role?.yamlFiles ?? project.files.filter((path) => /\.ya?ml$/.test(path) && project.read(path)?.text.includes(baseName(template)));
  return paths.flatMap((path) => project.load(path) ?? []);
}

/**
 * The findings that need no plan: for `.rolecast.yml`, `group_vars` and the like, and for a file whose role or playbook cannot be planned.
 * None for a file that is not Ansible's, unless `readAs` says how a plan has read it.
 */
export function checkFile(
  workspace: Workspace,
  path: string,
  options: CheckOptions & { readonly ansible?: string | undefined; readonly readAs?: 'yaml' | 'template' | undefined } = {},
): MaskedFinding[] {
  const project = projectFor(workspace, path);
  const role = project.roleOf(path);
  const kind = options.readAs ?? checkedOrLoadedAs(project, path);
  const isTemplate = kind === 'template';
  const document = kind === 'yaml' ? project.load(path) : undefined;
  const file = isTemplate ? project.read(path) : document?.file;
  if (!file || (isTemplate && !isRendered(file, tasksNaming(project, role, path), () => options.readAs === 'template'))) return [];
  const version = options.ansible ?? ansibleOfFile(project, path);
  const semantics = withTemplating(semanticsFor(version), project.templating);
  const findings: Finding[] = [];
  if (options.coverage) addFile(options.coverage, project, { file, document });
  for (const rule of RULES) guarded(rule, options, () => applyToFile(rule, { project, role, semantics }, { file, document }, findings));
  return finished(project, findings, options);
}

/** The path of a rule's page, from the root of the package. */
export function ruleDocumentation(id: string): string {
  return `docs/rules/${id}.md`;
}
