import { cached, groupBy, KeyedCache, perObject } from '../../base/cache';
import { collect } from '../../base/lists';
import { overlaps, type Location } from '../../base/source';
import { untilSwept } from '../../base/sweep';
import { textFact } from '../../catalog/hosts';
import type { NameExpr } from '../../jinja/ast';
import type { TemplateError } from '../../jinja/errors';
import { unmodelled } from '../../jinja/unknown';
import type { Value } from '../../jinja/values';
import { stringIn } from '../../jinja/walk';
import type { ExpressionSite } from '../../model/expressions';
import { valueOf } from '../../plan/query/scope';
import { isChecked } from '../../plan/query/setup';
import type { HostPlan } from '../../plan/query/steps';
import { checkedFiles } from '../engine/file-context';
import { atMost, isAtLeast } from '../engine/findings';
import type { HostReport } from '../engine/host-report';
import { severityOf } from '../engine/occurrences';
import type { Fix, Related, RuleContext, Severity, Visit } from '../engine/rule';
import { Spread } from '../engine/severity';
import { Sites } from '../engine/sites';
import { faultOf } from '../visits/faults';
import { comparisonsIn, type Comparison } from './comparisons';
import { Flow } from './flow';
import type { Need } from './guards';
import { junctionOf } from './junctions';
import { factUseOf, type FactUse } from './operands';
import { Reach, type SiteVisit } from './reach';
import { freeNamesIn, type Subexpression } from './subexpressions';

export interface FactComparison extends Comparison {
  readonly use: FactUse;
}

export interface ExpressionReport extends Pick<HostReport, 'workedOnOlderRelease'> {
  readonly location: Location;
  /** Where a host certainly gets there. It is a warning at most where one only may. */
  readonly severity: Severity;
  /** The least that it is, also where no host is hit. Without it, nothing is said then. */
  readonly otherwise?: Severity | undefined;
  /** `hosts` reads after "on", and is empty where none is hit. */
  message(hosts: string, hit: readonly SiteVisit[]): string;
  readonly related?: readonly Related[] | undefined;
  readonly fixes?: (() => readonly Fix[]) | undefined;
  /** The task fails, so `ignore_errors` and `rescue` cure it. */
  readonly fails?: boolean;
  /** It is wrong as it is written, so it does not matter how sure the hosts are. */
  readonly onAnySystem?: boolean;
  /** As in a `HostReport`. */
  readonly awaitsUser?: (visit: SiteVisit) => boolean;
}

const freeIn = untilSwept((site: ExpressionSite) => new Set(freeNamesIn(site).map(({ node }) => node.name)));

/** What the rules about expressions share while one role or playbook is checked. */
export class ExpressionIndex {
  /** Of every file, wanted or not: a constant in one file may be wrong for a comparison in another. */
  readonly sites: Sites;
  readonly flow: Flow;
  readonly reach: Reach;
  /** With the defaults first. */
  readonly plans: readonly HostPlan[];
  private readonly undefinedNames = new Map<string, boolean>();
  private readonly pinned = new KeyedCache<readonly HostPlan[]>();
  private compared: readonly FactComparison[] | undefined;
  private pins: Map<object, FactComparison[]> | undefined;
  private failing: readonly Visit[] | undefined;

  constructor(readonly context: RuleContext) {
    const { documents, templates, plans, variants, setup } = context;
    this.sites = new Sites(checkedFiles(documents, templates));
    this.plans = [...plans, ...variants].filter(({ host }) => isChecked(setup, host));
    this.flow = new Flow(documents, plans[0]?.scope);
    this.reach = new Reach(context, this.sites);
  }

  get factComparisons(): readonly FactComparison[] {
    return (this.compared ??= collect(this.sites.find(comparisonsIn), (comparison) => {
      const use = factUseOf(this.flow, comparison.subject);
      return use ? [{ ...comparison, use }] : [];
    }));
  }

  get faults(): readonly Visit[] {
    return (this.failing ??= this.context.visits.filter(faultOf));
  }

  /** Whether no file, task or call gives a variable a value, on any host. */
  isUndefined({ site, node: { name } }: Subexpression<NameExpr>): boolean {
    if (this.flow.definitionsOf(name).length > 0 || !freeIn(site).has(name)) return false;
    return cached(this.undefinedNames, name, () => this.context.plans.every(({ scope }) => !scope.defines(name)));
  }

  /** The tests such as `os_family == 'Debian'` that must hold together with an expression. They rule out most hosts without any evaluation. */
  private pinsBeside(expr: Subexpression): FactComparison[] {
    const { role } = this.context;
    const isPin = ({ relation, negated, other, use: { fact, conversions, foreign } }: FactComparison): boolean =>
      relation === '==' &&
      !negated &&
      !foreign &&
      (fact === 'os_family' || fact === 'distribution') &&
      conversions.length === 0 &&
      stringIn(other.node) !== undefined &&
      this.flow.definitionsOf(`ansible_${fact}`).length === 0;
    this.pins ??= groupBy(this.factComparisons.filter(isPin), (pin) => junctionOf(role, pin.expr, 'and'));
    return this.pins.get(junctionOf(role, expr, 'and'))?.filter((pin) => pin.expr.node !== expr.node) ?? [];
  }

  /** For each host, its surest visit to an expression that `isHit` accepts. `mayBeHit` spares the evaluation for other plans. */
  hits(
    expr: Subexpression,
    need: Need,
    mayBeHit: (plan: HostPlan) => boolean = () => true,
    isHit: (visit: SiteVisit) => boolean = () => true,
  ): SiteVisit[] {
    const byHost = new Map<string, SiteVisit>();
    const pins = need === 'decides' ? this.pinsBeside(expr) : [];
    const having = (plans: readonly HostPlan[], { use: { fact }, other }: FactComparison): readonly HostPlan[] =>
      this.pinned.get([plans, fact, stringIn(other.node)], () =>
        plans.filter(({ host }) => textFact(host.facts, fact) === stringIn(other.node)),
      );
    for (const plan of pins.reduce(having, this.plans)) {
      const known = byHost.get(plan.host.id);
      if (known?.certain || !mayBeHit(plan)) continue;
      const hit = this.reach.visits(expr, plan, need).filter(isHit);
      const best = hit.find(({ certain }) => certain) ?? known ?? hit[0];
      if (best) byHost.set(plan.host.id, best);
    }
    return [...byHost.values()];
  }

  /** Claims the template errors that arise in a place. */
  explain(place: Location): void {
    for (const visit of this.faults) {
      const fault = faultOf(visit);
      if (fault?.error && overlaps(place, fault.location)) this.context.claim(visit.run);
    }
  }

  /** Claims the faults of a site's loop, or those of its condition giving no boolean. Neither has a place inside the expression. */
  explainTask({ owner, scalar }: ExpressionSite, what: 'loop' | 'conditional'): void {
    for (const { step, run } of this.faults) {
      const { phase, error, condition } = run.fault ?? {};
      if (what === 'loop' ? step.task === owner && phase === 'loop' : error?.kind === 'conditional' && condition?.node === scalar)
        this.context.claim(run);
    }
  }

  /** For an expression that fails wherever it is evaluated: an error if some host certainly gets there. */
  severityOfFailure(expr: Subexpression): Severity {
    return this.hits(expr, 'evaluated').some(({ certain }) => certain) ? 'error' : 'warning';
  }

  report(hits: readonly SiteVisit[], { otherwise, fails, awaitsUser, ...given }: ExpressionReport): void {
    const { context } = this;
    const reportFor = (visit: SiteVisit): HostReport => ({
      ...given,
      awaitsUser: awaitsUser?.(visit),
      severity: visit.certain ? given.severity : atMost(given.severity, 'warning'),
      // `failed_when` does not hide an error in a template.
      evenIfHandled: !fails || visit.step?.onFailure === 'stops',
    });
    const reached = hits.filter((visit) => severityOf(context.setup, visit, reportFor(visit)));
    const spread = new Spread(context.analysis, reached);
    const isAsLoud = (visit: SiteVisit): boolean => {
      const report = reportFor(visit);
      const judged = spread.severityOf(visit, report, severityOf(context.setup, visit, report) ?? 'hint');
      return judged !== undefined && isAtLeast(judged, otherwise ?? 'hint');
    };
    // What is wrong as it is written stays so, however unsure the hosts are.
    if (otherwise && !reached.some(isAsLoud)) context.report({ ...given, severity: otherwise, message: given.message('', []) });
    else for (const visit of reached) context.reportOn(visit, reportFor(visit));
  }
}

export const expressionsOf = perObject((context: RuleContext) => new ExpressionIndex(context));

export function valueAt({ scope }: Pick<SiteVisit, 'scope'>, { site, node }: Subexpression): Value | TemplateError {
  // Ansible templates a condition before it reads it, so a text such as `'{{ name }}'` does not stay as it is.
  const isTemplatedFirst = site.isCondition && site.template.source.slice(node.start, node.end).includes('{{');
  return isTemplatedFirst ? unmodelled('a template inside a condition') : valueOf(scope, node, site.template);
}
