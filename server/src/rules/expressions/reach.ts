import { cached, groupBy, KeyedCache, perObject } from '../../base/cache';
import { collect } from '../../base/lists';
import { touches } from '../../base/source';
import { textFact, type Host } from '../../catalog/hosts';
import { DISTRIBUTIONS } from '../../catalog/os-names';
import { TemplateError } from '../../jinja/errors';
import { truthy } from '../../jinja/python';
import type { Templar } from '../../jinja/templar';
import { Unknown } from '../../jinja/unknown';
import type { ExpressionSite } from '../../model/expressions';
import { conditionsOf as itemConditions, type Condition } from '../../model/keywords';
import { rawValue, textOf } from '../../model/values';
import { stepsOf } from '../../plan/query/analysis';
import { provenanceOf } from '../../plan/query/provenance';
import { Evaluation, type Scope } from '../../plan/query/scope';
import { viewpointAt, viewpointOfItem, viewpointOfTemplate } from '../../plan/query/scopes-at';
import { conditionsOf, isReached, type HostPlan, type Step } from '../../plan/query/steps';
import type { YamlNode } from '../../yaml/nodes';
import { isEntry, nodePathAt } from '../../yaml/query';
import type { RuleContext } from '../engine/rule';
import type { Sites } from '../engine/sites';
import { guardsOf, type Guard, type Need } from './guards';
import { namesIn, type Subexpression } from './subexpressions';

/** A host at a part of an expression. */
export interface SiteVisit {
  readonly plan: HostPlan;
  readonly step: Step | undefined;
  readonly scope: Scope;
  /** False if it also takes an option, or something that only a real run knows. */
  readonly certain: boolean;
}

interface PlaceInVariable {
  /** Those above it inside the variable, in lower case. */
  readonly keys: readonly string[];
  readonly uses: readonly Subexpression[];
  /** The other conditions of its package. */
  readonly siblings: readonly YamlNode[];
}

const MAX_RUNS = 12;
const MAX_VARIABLES = 3;

type Test = (templar: Templar) => boolean | Unknown;

/** Whether a guard depends on the system. One host answers for all. */
const readsHost = perObject<object, Map<object, boolean>>(() => new Map());

function isAboutHost(guard: object, { scope }: SiteVisit, test: Test): boolean {
  return cached(readsHost(scope.hostScope.context), guard, () => provenanceOf(scope, test).traits.size > 0);
}

/** Undefined if the test, which `key` stands for, stops it. With `guard`, only the host can do so: options could be different in another run. */
function past(visit: SiteVisit, key: object, test: Test, wanted: boolean, guard?: object): SiteVisit | undefined {
  const truth = new Evaluation(visit.scope).recall(key, test);
  if (truth === wanted) return visit;
  if (truth instanceof TemplateError) return undefined;
  const isOpen = truth instanceof Unknown || (guard !== undefined && !isAboutHost(guard, visit, test));
  return isOpen ? { plan: visit.plan, step: visit.step, scope: visit.scope, certain: false } : undefined;
}

let systemNames: ReadonlySet<string> | undefined;

/** An entry under the name of an OS is taken to be for that OS alone. */
function isForOtherSystem(keys: readonly string[], { facts }: Host): boolean {
  const isOwn = (key: string): boolean => ['distribution', 'os_family'].some((fact) => textFact(facts, fact).toLowerCase() === key);
  const names = (systemNames ??= new Set(['suse', ...[...DISTRIBUTIONS.keys()].map((name) => name.toLowerCase())]));
  return keys.some((key) => names.has(key) && !isOwn(key));
}

/** Says on which hosts Ansible gets to a part of an expression, and with which variables. */
export class Reach {
  private readonly atSite = new KeyedCache<readonly SiteVisit[]>();
  private readonly inForce = new KeyedCache<YamlNode | undefined>();
  private readonly guards = new KeyedCache<readonly Guard[]>();
  private readonly places = new Map<ExpressionSite, PlaceInVariable>();
  private usesByName: Map<string, Subexpression[]> | undefined;

  constructor(
    private readonly context: RuleContext,
    private readonly sites: Sites,
  ) {}

  usesOf(name: string): readonly Subexpression[] {
    return (this.usesByName ??= groupBy(this.sites.find(namesIn), ({ node }) => node.name)).get(name) ?? [];
  }

  visits(expr: Subexpression, plan: HostPlan, need: Need, depth = 0): readonly SiteVisit[] {
    const { site } = expr;
    const atSite = this.atSite.get([need, site, plan], () => this.visitsAt(site, plan, need, depth));
    const guards = atSite.length === 0 ? [] : this.guards.get([site, expr.node, need], () => guardsOf(expr, need));
    if (guards.length === 0) return atSite;
    const pass = (visit: SiteVisit | undefined, guard: Guard): SiteVisit | undefined => {
      const { node } = guard.expr;
      return visit && past(visit, guard, (templar) => truthy(templar.evaluate(node, site.template)), guard.wanted, node);
    };
    return atSite.map((first) => guards.reduce(pass, first)).filter((visit) => visit !== undefined);
  }

  private visitsAt(site: ExpressionSite, plan: HostPlan, need: Need, depth: number): SiteVisit[] {
    const { owner, scalar } = site;
    const { file, start } = site.location;
    if (owner) {
      const steps =
        owner.kind === 'task' && owner.inclusion?.dynamic !== false ? stepsOf(plan, owner) : [viewpointOfItem(plan, owner).step];
      return collect(steps, (step) => (step && !step.unsupported ? inStep(site, plan, step, need) : []));
    }
    const document = scalar && this.context.project.load(file.path);
    if (document?.root?.kind === 'map') return this.inVariable(site, document.root, plan, need, depth);
    const { step, scope, reached } = document ? viewpointAt(plan, document, start) : viewpointOfTemplate(plan, file.path);
    const isRendered = document !== undefined || step?.verdict !== 'skipped';
    return reached && isRendered && !step?.unsupported
      ? [{ plan, step, scope, certain: !document && step !== undefined && isReached(step.deciding) }]
      : [];
  }

  /** A variable is evaluated where it is used. */
  private inVariable(site: ExpressionSite, root: YamlNode, plan: HostPlan, need: Need, depth: number): SiteVisit[] {
    const inForce = this.inForce.get([site.keyword, plan], () => plan.scope.binding(site.keyword)?.definition.node);
    if (inForce?.file !== site.location.file || !touches(inForce, site.location.start) || depth >= MAX_VARIABLES) return [];
    const { keys, uses, siblings } = cached(this.places, site, () => this.placeOf(site, root, inForce));
    if (need === 'decides' && isForOtherSystem(keys, plan.host)) return [];
    let visit = this.surestUse(uses, plan, need, depth);
    for (const item of siblings) {
      // Up to 2.18 every condition of a package is evaluated, also after a false one.
      const counts = need === 'decides' || (this.context.setup.semantics.dialect.native && item.start < site.location.start);
      if (visit && counts) visit = past(visit, item, (templar) => truthy(templar.expand(rawValue(item))), true, item);
    }
    return visit ? [visit] : [];
  }

  private surestUse(uses: readonly Subexpression[], plan: HostPlan, need: Need, depth: number): SiteVisit | undefined {
    if (uses.length === 0) return plan.steps.at(-1)?.unsupported ? undefined : { plan, step: undefined, scope: plan.scope, certain: false };
    let first: SiteVisit | undefined;
    for (const use of uses) {
      for (const visit of this.visits(use, plan, need, depth + 1)) {
        if (visit.certain) return visit;
        first ??= visit;
      }
    }
    return first;
  }

  private placeOf(site: ExpressionSite, root: YamlNode, variable: YamlNode): PlaceInVariable {
    const path = nodePathAt(root, site.location.start);
    const map = this.context.role?.packageMaps.find(({ node }) => node === variable);
    const entries = path.filter(isEntry).slice(1);
    const list = map?.form === 'conditions' ? path.at(-2) : undefined;
    return {
      keys: entries.map(({ key }) => textOf(key)?.toLowerCase() ?? ''),
      uses: this.usesOf(site.keyword).filter((use) => use.site !== site),
      siblings: list && !isEntry(list) && list.kind === 'seq' ? list.items.filter((item) => item !== site.scalar) : [],
    };
  }
}

const conditionsIn = perObject<YamlNode, readonly Condition[]>(itemConditions);
const conditionsUnder = (node: YamlNode | undefined): readonly Condition[] => (node ? conditionsIn(node) : []);

/** The conditions that stand between a task's start and one of its sites. */
function conditionsBefore({ owner, scalar, keyword }: ExpressionSite, step: Step, need: Need): readonly Condition[] {
  const others = (all: readonly Condition[]): Condition[] => {
    const index = all.findIndex(({ node }) => node === scalar);
    return index < 0 ? [] : all.filter((_, at) => at < index || (at > index && need === 'decides'));
  };
  const all = conditionsOf(step);
  if (keyword === 'when') return others(all.slice(0, all.findLastIndex((each) => owner?.when.includes(each)) + 1));
  return others(step.task.that.some(({ node }) => node === scalar) ? step.task.that : conditionsUnder(owner?.node.get(keyword)));
}

function inStep(site: ExpressionSite, plan: HostPlan, step: Step, need: Need): SiteVisit[] {
  const { owner, keyword } = site;
  const conditions = site.isCondition ? conditionsBefore(site, step, need) : [];
  const isLoop = keyword === 'loop' || keyword.startsWith('with_');
  const runs = isLoop || owner !== step.task ? [step.deciding] : step.runs.slice(0, MAX_RUNS);
  return collect(runs, (run) => {
    const { skippedBy, fault } = run;
    const isCondition = typeof skippedBy === 'object';
    const readsOwnVars =
      keyword === 'vars' &&
      isCondition &&
      textOf(skippedBy.node)
        ?.match(/\w+/g)
        ?.some((name) => owner?.vars.has(name));
    const comesFirst = keyword === 'when' ? isCondition : readsOwnVars || (isLoop && skippedBy === 'empty-loop');
    if ((skippedBy && !comesFirst) || (fault?.phase === 'when' && keyword !== 'when' && keyword !== 'vars')) return [];
    const doubt = keyword === 'when' ? step.frame.doubt : run.doubt;
    const start: SiteVisit = { plan, step, scope: run.scope, certain: doubt === undefined || doubt.kind === 'input' };
    const last = conditions.reduce<SiteVisit | undefined>(
      (visit, condition) => visit && past(visit, condition, (templar) => templar.condition(condition.value), true),
      start,
    );
    return last ? [last] : [];
  });
}
