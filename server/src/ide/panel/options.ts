import { cached } from '../../base/cache';
import { FACT_VALUES } from '../../catalog/os-names';
import { ANSIBLE_VERSIONS } from '../../catalog/semantics';
import type { Expr } from '../../jinja/ast';
import { Template } from '../../jinja/template';
import type { Value } from '../../jinja/values';
import { walk } from '../../jinja/walk';
import { soleExpression } from '../../model/expressions';
import { itemsOf, mapOf, rawValue, textsOf } from '../../model/values';
import type { Analysis } from '../../plan/query/analysis';
import { groupTested, isOption, withoutConversions } from '../../plan/query/variants';
import { packageMapsOf } from '../../plan/query/explain-package';
import { availableHosts, groupsNamedIn, withConfig, type Scenario, type Setup } from '../../plan/query/setup';
import { isSecret, type Scope } from '../../plan/query/scope';
import { conditionsOf, type HostPlan } from '../../plan/query/steps';
import { callSiteKey, callSiteNamed, callSitesOf } from '../../project/call-sites';
import { entryPointsOf } from '../../project/entry-points';
import { byFamily, hostView } from './columns';
import type { OptionsView, VariableOption } from './messages';
import { placeOf } from './places';
import { shownYaml, yamlText } from './yaml-text';

const MAX_MACHINES = 200;

/** The options, groups and tags that the conditions of some plans read. */
class Levers {
  readonly groups = new Set<string>();
  readonly tags = new Set<string>();
  private readonly scopes = new Map<string, Scope>();
  private readonly compared = new Map<string, Set<string>>();
  private readonly switches = new Set<string>();
  private readonly seen = new Set<object>();

  add(plan: HostPlan): void {
    for (const step of plan.steps) {
      for (const { value } of conditionsOf(step)) this.read(step.scope, value, true);
      for (const cause of step.runs.flatMap(({ input, doubt }) => [input, doubt]))
        if (cause?.kind === 'input' && cause.variable !== undefined && !this.scopes.has(cause.variable))
          this.scopes.set(cause.variable, step.scope);
      for (const tag of [...step.frame.tags, ...step.task.tags]) if (typeof tag === 'string') this.tags.add(tag);
      const { play } = step.frame;
      if (play && this.isNew(play)) for (const group of groupsNamedIn(play.hosts)) this.groups.add(group);
    }
    for (const { form, node } of packageMapsOf(plan)) {
      for (const { value } of this.isNew(node) ? node.entries : []) {
        for (const condition of itemsOf(form === 'conditions' ? value : mapOf(value)?.get('enabled')))
          this.read(plan.scope, rawValue(condition), false);
        for (const group of textsOf(mapOf(value)?.get('groups'))) this.groups.add(group);
      }
    }
  }

  private isNew(item: object): boolean {
    return !this.seen.has(item) && Boolean(this.seen.add(item));
  }

  private read(scope: Scope, raw: Value | undefined, bare: boolean): void {
    const root = raw instanceof Template && this.isNew(raw) ? soleExpression(raw, bare) : undefined;
    if (!root) return;
    const noteSwitch = (operand: Expr): unknown =>
      ((node) => node.kind === 'name' && this.switches.add(node.name))(withoutConversions(operand));
    noteSwitch(root);
    walk(root, (each) => {
      const node = each as Expr;
      if (node.kind === 'compare') this.noteComparison(node.left, node.right);
      else if (node.kind === 'logical') [node.left, node.right].forEach(noteSwitch);
      else if (node.kind === 'unary' && node.operator === 'not') noteSwitch(node.operand);
      else if (node.kind === 'name') this.noteName(scope, node.name);
      return true;
    });
  }

  private noteName(scope: Scope, name: string): void {
    if (isSecret(scope, name)) return;
    if (isOption(scope, name) || scope.binding(name)?.level === 'extra var') {
      if (name !== scope.task?.loop?.variable && name !== scope.task?.loop?.indexVariable && !this.scopes.has(name))
        this.scopes.set(name, scope);
    } else this.read(scope, scope.find(name), false);
  }

  private noteComparison(left: Expr, right: Expr): void {
    const group = groupTested(left, right);
    if (group !== undefined) this.groups.add(group);
    const subject = withoutConversions(left);
    const literals = ('items' in right ? right.items : [right]).flatMap((node) =>
      node.kind === 'literal' ? (yamlText(node.value) ?? []) : [],
    );
    if (subject.kind === 'name') for (const literal of literals) cached(this.compared, subject.name, () => new Set()).add(literal);
  }

  get variables(): VariableOption[] {
    return [...this.scopes]
      .sort(([a], [b]) => a.localeCompare(b))
      .map(([name, scope]) => {
        const definition = scope
          .bindings(name)
          .find(({ level, definition: { location } }) => level !== 'assumed' && (level !== 'extra var' || location))?.definition;
        const isSwitch = definition ? typeof definition.value === 'boolean' : this.switches.has(name) && !this.compared.has(name);
        const value = definition && shownYaml(scope, definition);
        return {
          name,
          value,
          control: isSwitch ? 'switch' : 'value',
          suggestions: [...(this.compared.get(name) ?? [])],
          place: placeOf(definition?.location),
        };
      });
  }
}

function inheritedBy({ project, role, scenario: { name } }: Setup, settings: Scenario): OptionsView['inherited'] {
  const { limit, tasksFrom, callSite, alone, tags, skipTags, selinux, arch, ansible } = withConfig(project, { ...settings, name });
  const hosts = settings.hosts ?? (name === undefined ? undefined : project.config.scenarios.get(name)?.hosts);
  const site = role && callSite !== undefined ? callSiteNamed(role, callSite)?.id : undefined;
  return { name: settings.name, hosts, limit, tasksFrom, callSite: site, alone, tags, skipTags, selinux, arch, ansible };
}

/** `settings` are the editor's. */
export function optionsView({ setup, plans }: Analysis, settings: Scenario = {}): OptionsView {
  const { project, role, inventory } = setup;
  const levers = new Levers();
  for (const plan of plans) levers.add(plan);
  const shown = new Set(setup.hosts.map(({ id }) => id));
  const available = availableHosts(project);
  const groups = new Set([...setup.groups, ...levers.groups, ...(inventory?.inventory.groups.keys() ?? [])]);
  return {
    hosts: [...available, ...setup.hosts.filter((host) => !available.some(({ id }) => id === host.id))]
      .sort(byFamily)
      .map((host) => ({ ...hostView(host), shown: shown.has(host.id) })),
    groups: [...groups]
      .filter((name) => !/^(all|ungrouped|localhost)$/.test(name))
      .sort()
      .map((name) => ({ name, member: setup.groups.includes(name) })),
    variables: levers.variables,
    tags: [...new Set([...levers.tags, ...(setup.scenario.tags ?? []), ...(setup.scenario.skipTags ?? [])])].sort(),
    entryPoints: role ? entryPointsOf(role).map((name) => name ?? 'main') : [],
    callSites: role ? callSitesOf(role).map((site) => [callSiteKey(site), site.id]) : [],
    inherited: inheritedBy(setup, settings),
    limits: inventory?.inventory.hosts.size
      ? [...new Set(['all', ...inventory.inventory.groups.keys(), ...[...inventory.inventory.hosts.keys()].slice(0, MAX_MACHINES)])]
      : [],
    scenarios: [...project.config.scenarios.keys()],
    ansibleVersions: ANSIBLE_VERSIONS.toReversed(),
    architectures: (FACT_VALUES.get('architecture') ?? []).map(({ value }) => value),
  };
}
