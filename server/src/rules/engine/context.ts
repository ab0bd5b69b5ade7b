import { cached, groupBy } from '../../base/cache';
import { baseName } from '../../base/paths';
import { overlaps, encloses, type Location, type SourceFile } from '../../base/source';
import { str } from '../../jinja/python';
import type { ExpressionSite } from '../../model/expressions';
import { unsimulatedPlay, type Unsimulated } from '../../model/unsimulated';
import { stepsOf, type Analysis } from '../../plan/query/analysis';
import { provenanceOf, provenanceOfArguments } from '../../plan/query/provenance';
import { viewpointAt, viewpointOfItem, viewpointOfTemplate, type Viewpoint } from '../../plan/query/scopes-at';
import { hostsOfOldFamilies, isChecked, type Setup } from '../../plan/query/setup';
import { renderingOf, sourceOf } from '../../plan/query/sources';
import { isCheckedStep, type HostPlan, type Run, type Step, type Visit } from '../../plan/query/steps';
import type { Project } from '../../project/project';
import type { Role } from '../../project/role';
import { checkedOrLoadedAs, ownFiles } from '../../semantic/own-files';
import { unreachedFiles } from '../../semantic/reached-files';
import { isRendered } from '../../semantic/rendered-templates';
import type { YamlDocument } from '../../yaml/nodes';
import { checkedFiles, type CheckedFile } from './file-context';
import { makeFinding, type Finding, type Report } from './findings';
import type { HostReport, Occurrence } from './host-report';
import { findingsOf, severityOf, type Reported } from './occurrences';
import { unsimulatedTarget } from './plan-coverage';
import { Sites } from './sites';

/** Whether a variant's step came to the same as the default plan's. A template can read an option that the task's arguments do not. */
function isRepeatOf(first: Step, again: Step): boolean {
  const isSame = (run: Run, other: Run | undefined): boolean =>
    run.args === other?.args &&
    run.verdict === other?.verdict &&
    run.skippedBy === other.skippedBy &&
    run.doubt?.text === other.doubt?.text &&
    !run.fault &&
    !other.fault;
  return (
    first.module !== 'template' &&
    first.runs.length === again.runs.length &&
    first.runs.every((run, index) => isSame(run, again.runs[index]))
  );
}

/** A finding that is carried over to edited text keeps its distance from the file's start, or from its end. */
const placeKeys = (rule: string, { file, start }: Location): string[] =>
  [start, start - file.text.length - 1].map((offset) => `${rule}\0${file.path}\0${offset}`);

/** How much of a role or playbook is checked. */
export interface Extent {
  /** Only this file's findings are wanted. */
  readonly only?: string | undefined;
  /** Leaves out the variants, for a first answer that comes sooner. */
  readonly defaultsOnly?: boolean | undefined;
  /** The check of another entry point reads all the role's files, so this one reads only those that it gets to. */
  readonly furtherEntry?: boolean | undefined;
}

/** What the rules are given to check one role or playbook. All documents are the versions that were planned. */
export class RuleContext {
  readonly setup: Setup;
  readonly project: Project;
  readonly role: Role | undefined;
  /** One for each host, with the defaults. */
  readonly plans: readonly HostPlan[];
  readonly variants: readonly HostPlan[];
  /** The target's own YAML files. */
  readonly documents: readonly YamlDocument[];
  /** Its templates that are rendered as Jinja with the usual delimiters. */
  readonly templates: readonly SourceFile[];
  /** Those of the documents and templates that the rules are to go through. */
  readonly files: readonly CheckedFile[];
  /** All the Jinja in `files`. */
  readonly sites: Sites;
  /** What the rules so far have found. */
  readonly findings: Finding[] = [];
  /** For coverage: the visits at which they have found a fault that a guard may keep from the host. */
  readonly behindGuards: Visit[] = [];
  private readonly unsimulated: Unsimulated | undefined;
  private readonly only: string | undefined;
  private readonly isOnlyYaml: boolean;
  private ruleId = '';
  private readonly reported = new Map<string, Reported[]>();
  private readonly behind = new Map<string, readonly Occurrence[]>();
  private readonly claimed = new Set<Run>();
  private readonly claimedVariables = new Map<string, string[]>();
  private readonly claimedPlaces = new Set<Location>();
  private readonly seenFrom = new Map<object, readonly Viewpoint[]>();
  private allVisits: readonly Visit[] | undefined;
  private byModule: Map<string, Visit[]> | undefined;

  constructor(
    readonly analysis: Analysis,
    { only, defaultsOnly, furtherEntry }: Extent = {},
  ) {
    const { setup } = analysis;
    const { project } = setup;
    [this.setup, this.project, this.role, this.plans] = [setup, project, setup.role, analysis.plans];
    this.only = only;
    this.variants = defaultsOnly ? [] : analysis.variants;
    this.unsimulated = unsimulatedTarget(setup);
    const own = ownFiles(analysis, this.variants);
    const isLoose = only !== undefined && !setup.role && !own.yaml.includes(only) && !own.templates.includes(only);
    const paths = (kind: keyof typeof own): readonly string[] =>
      isLoose && checkedOrLoadedAs(project, only) === (kind === 'yaml' ? kind : 'template') ? [...own[kind], only] : own[kind];
    this.documents = paths('yaml').flatMap((path) => project.load(path) ?? []);
    this.isOnlyYaml = this.documents.some(({ file }) => file.path === only);
    this.templates = paths('templates')
      .flatMap((path) => project.read(path) ?? [])
      .filter((file) => isRendered(file, this.documents, () => this.renders(file)));
    const isRepeat = furtherEntry === true || !this.wantsHostless;
    const unreached = isRepeat && setup.role ? unreachedFiles(analysis, setup.role, [...this.plans, ...this.variants]) : undefined;
    this.files = checkedFiles(this.documents, this.templates).filter(({ file }) => this.wants(file.path) && !unreached?.has(file.path));
    this.sites = new Sites(this.files);
  }

  private renders({ path }: SourceFile): boolean {
    const name = baseName(path);
    return this.visitsTo('template').some(
      ({ step, run }) => str(run.args?.get('src') ?? '').endsWith(name) && sourceOf(step, run)?.path === path,
    );
  }

  /** False for a file whose findings nobody has asked for, so that a rule may skip it. */
  wants(path: string): boolean {
    return this.only === undefined || this.only === path;
  }

  /** False at a role's further calls: what is wrong on every host has been said at the first. */
  get wantsHostless(): boolean {
    return !this.analysis.context.options.furtherCall;
  }

  /** False where the lines that a step writes, from its arguments or a template, cannot come from a file that is wanted. */
  wantsLinesOf({ task }: Step): boolean {
    return this.wants(task.node.file.path) || !this.isOnlyYaml;
  }

  /** Every run of the target's tasks and of the handlers that they notify, skipped ones too: the default plans', then the variants' new ones. */
  get visits(): readonly Visit[] {
    if (this.allVisits) return this.allVisits;
    const visits: Visit[] = [];
    const defaults = new Map(this.plans.map((plan) => [plan.host, plan]));
    for (const plan of [...this.plans, ...this.variants]) {
      if (!isChecked(this.setup, plan.host) && !hostsOfOldFamilies(this.setup).has(plan.host)) continue;
      const base = defaults.get(plan.host) === plan ? undefined : defaults.get(plan.host);
      const isNews = (step: Step): boolean => !base || !stepsOf(base, step.task).some((each) => isRepeatOf(each, step));
      for (const step of plan.steps) {
        if (!step.unsupported && isCheckedStep(this.setup, step) && isNews(step))
          for (const run of step.runs) visits.push({ plan, step, run });
      }
    }
    return (this.allVisits = visits);
  }

  /** The visits to some modules, by the catalog's names. */
  visitsTo(...modules: readonly string[]): readonly Visit[] {
    const byModule = (this.byModule ??= groupBy(this.visits, ({ step }) => step.module));
    return ([] as Visit[]).concat(...modules.map((module) => byModule.get(module) ?? []));
  }

  /** The variables that a piece of Jinja sees, in each plan that gets to its task, loads its vars file or renders its template. */
  viewpoints(site: ExpressionSite): readonly Viewpoint[] {
    const { file, start } = site.location;
    const document = site.scalar && this.project.load(file.path);
    const find = (plan: HostPlan): Viewpoint => {
      if (site.owner) return viewpointOfItem(plan, site.owner);
      return document ? viewpointAt(plan, document, start) : viewpointOfTemplate(plan, file.path);
    };
    const key = site.owner ?? (document?.root?.kind === 'map' ? document.root.entry(site.keyword) : undefined) ?? site;
    return cached(this.seenFrom, key, () =>
      [...this.plans, ...this.variants]
        .filter(({ host }) => isChecked(this.setup, host))
        .map(find)
        .filter(({ reached, step }) => reached && !step?.unsupported),
    );
  }

  /** Reports a fault that is the same on every host. */
  report(report: Report): void {
    this.findings.push(makeFinding(this.ruleId, report));
  }

  /** Reports a fault on one host: at a visit, a viewpoint, or just in a plan. It may be toned down or dropped; see `severityOf`. */
  reportOn<S extends Occurrence>(occurrence: S, typed: HostReport<S>): void {
    const report = typed as unknown as HostReport;
    const severity = severityOf(this.setup, occurrence, report);
    if (!severity || !this.isSimulated(occurrence)) return;
    const { file, start, end } = report.location;
    cached(this.reported, `${file.path}\0${start}\0${end}\0${report.key ?? ''}`, (): Reported[] => []).push({
      occurrence,
      report,
      severity,
    });
  }

  /** What a Linux host would make of a play for Windows or network devices means nothing. */
  private isSimulated({ step }: Occurrence): boolean {
    const play = step?.frame.play;
    return !this.unsimulated && !(play && unsimulatedPlay(play));
  }

  /** Says that a run's fault has been explained, so that a fallback leaves it alone. */
  claim(run: Run): void {
    this.claimed.add(run);
  }

  /** Says why a host has the wrong values for some variables, so that what comes of them needs no finding of its own. */
  claimVariables({ host }: HostPlan, names: Iterable<string>): void {
    cached(this.claimedVariables, host.id, (): string[] => []).push(...names);
  }

  readsClaimedVariable({ plan, step, run }: Visit): boolean {
    const names = this.claimedVariables.get(plan.host.id);
    if (!names) return false;
    const template = renderingOf(step, run);
    const read = [provenanceOfArguments(step, run), ...(template ? [provenanceOf(template.scope, template.trace)] : [])];
    return read.some(({ variables }) => names.some((name) => variables.has(name)));
  }

  /** Says that this rule's finding at a place is the whole story there, so that later rules add none within it for the same hosts. */
  claimPlace(location: Location): void {
    this.claimedPlaces.add(location);
  }

  private repeatsAClaim({ rule, location, hosts }: Finding): boolean {
    const isAround = (place: Location): boolean => encloses(place, location);
    return [...this.claimedPlaces]
      .filter(isAround)
      .some((place) =>
        this.findings.some(
          (earlier) =>
            earlier.rule !== rule &&
            earlier.location.file === place.file &&
            earlier.location.start === place.start &&
            hosts.every((id) => earlier.hosts.includes(id)),
        ),
      );
  }

  /** Whether an earlier rule has claimed a run's fault, or has an error or a warning where the fault is written. */
  isExplained(run: Run): boolean {
    const place = run.fault?.location;
    const isThere = ({ severity, location }: Finding): boolean => severity !== 'hint' && overlaps(location, place);
    return this.claimed.has(run) || this.findings.some(isThere);
  }

  /** For the engine: where a finding was met. One that is the same on every host is seen from the first. */
  occurrencesOf(finding: Finding): readonly Occurrence[] {
    const keys = placeKeys(finding.rule, finding.location);
    return keys.map((key) => this.behind.get(key)).find(Boolean) ?? this.plans.slice(0, 1).map((plan) => ({ plan }));
  }

  /** For the engine: runs a rule's `check`. */
  apply(rule: { readonly id: string; check?(context: RuleContext): void }): void {
    this.ruleId = rule.id;
    this.reported.clear();
    rule.check?.(this);
    const sets = [...this.reported.values()];
    for (const finding of findingsOf(rule.id, this.analysis, sets)) if (!this.repeatsAClaim(finding)) this.findings.push(finding);
    for (const reported of sets) {
      for (const key of reported[0] ? placeKeys(rule.id, reported[0].report.location) : [])
        this.behind.set(key, [...(this.behind.get(key) ?? []), ...reported.map(({ occurrence }) => occurrence)]);
    }
  }
}
