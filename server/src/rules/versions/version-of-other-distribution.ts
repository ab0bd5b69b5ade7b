import { groupBy, perObject } from '../../base/cache';
import { distributionOf, textFact, type Host } from '../../catalog/hosts';
import type { ExpressionSite } from '../../model/expressions';
import { builtinName } from '../../model/task-action';
import { argumentTexts, effectsOf, type Effect } from '../../plan/query/effects';
import { provenanceOf } from '../../plan/query/provenance';
import { expandQuietly } from '../../plan/query/scope';
import { allConditions, conditionsOf, type HostPlan, type Step } from '../../plan/query/steps';
import type { Fix, Rule, Severity } from '../engine/rule';
import { constantsOf } from '../expressions/comparisons';
import { expressionsOf, type ExpressionIndex } from '../expressions/expression-index';
import { factUseOf } from '../expressions/operands';
import type { SiteVisit } from '../expressions/reach';
import { nodesOf, Subexpression } from '../expressions/subexpressions';
import { guess } from '../fixes/fix';
import { factReference } from '../fixes/host-condition';
import { addGuard } from '../fixes/task-edits';
import { hostsOf } from '../visits/peers';
import { mistakesOf } from './mistakes';
import { counterpartsOf, scaleOf, scaleOn, type Scale } from './numbering';
import { isMeantFor, isNumeric, partsOf, versionOn, versionTestsOf, type VersionTest } from './version-tests';

/** The repositories, programs and modules that only Enterprise Linux has. */
const ONLY_ON_EL = /powertools|\bcrb\b|codeready|\bepel\b|subscription.manager|rhsm|^dnf (.* )?module\b|appstream/i;
/** Text after which a major version names a release of Enterprise Linux. */
const BEFORE_EL_VERSION = /(\b(el|rhel|centos|epel|rocky|almalinux)[/_-]?|epel-release-latest-|remi-release-)$/i;

const familyOf = (host: Host): string => textFact(host.facts, 'os_family');

const distributionTests = perObject(({ factComparisons, flow }: ExpressionIndex) =>
  factComparisons
    .filter(({ use }) => use.fact === 'distribution')
    .map((comparison) => ({
      site: comparison.expr.site,
      negated: comparison.negated,
      names: constantsOf(flow, comparison).map(({ text }) => text.toLowerCase()),
    })),
);

/** Whether the author has thought of the host's distribution, in the conditions or beside them. */
function isNamed(expressions: ExpressionIndex, { step, plan }: SiteVisit, site: ExpressionSite, wholeFile: boolean): boolean {
  if (distributionOf(plan.host) === familyOf(plan.host)) return false;
  const distribution = distributionOf(plan.host).toLowerCase();
  const conditions = step ? conditionsOf(step) : [];
  const isNear = (other: ExpressionSite): boolean =>
    wholeFile ? other.location.file === site.location.file : other === site || conditions.some(({ node }) => node === other.scalar);
  return distributionTests(expressions).some(
    ({ site: other, negated, names }) =>
      // One name among several in a list shows no such thought.
      (wholeFile || negated || names.length === 1) && isNear(other) && names.some((name) => name !== '' && distribution.startsWith(name)),
  );
}

function leaveOut({ site }: Subexpression, hits: readonly SiteVisit[]): Fix[] {
  const names = [...new Set(hostsOf(hits).map(distributionOf))].map((name) => `'${name}'`);
  const fact = factReference('distribution', site.location.file);
  const condition = names.length > 1 ? `${fact} not in [${names.join(', ')}]` : `${fact} != ${names.join()}`;
  return guess(`Skip the task on ${names.join(', ').replaceAll("'", '')}`, site.owner && addGuard(site.owner.node, condition));
}

const holdsOn = (test: VersionTest, { plan }: SiteVisit): boolean => isMeantFor(test, partsOf(versionOn(plan, test)));

/** Whether a condition stands before a task, block or include that acts on what only Enterprise Linux has. */
function guardsElOnly({ plan }: SiteVisit, { keyword, owner }: ExpressionSite): boolean {
  if (keyword !== 'when' || !owner) return false;
  const steps = plan.steps.filter((step) => allConditions(step).some((condition) => owner.when.includes(condition)));
  const textOf = (effect: Effect): string =>
    effect.kind === 'program' ? [effect.name, ...effect.words].join(' ') : effect.kind === 'file' ? '' : effect.name;
  const namesIn = (step: Step): string[] => [
    step.module,
    ...effectsOf(step).map(textOf),
    ...argumentTexts(step, step.deciding, 'enablerepo'),
  ];
  return steps.flatMap(namesIn).some((name) => ONLY_ON_EL.test(name));
}

/** How sure it is that a host of the family, with numbers of its own, is misjudged. */
function severityOn(expressions: ExpressionIndex, test: VersionTest, scale: Scale, visit: SiteVisit): Severity | undefined {
  const { host } = visit.plan;
  const { site } = test.expr;
  const counterparts = counterpartsOf(host, scale);
  const holds = holdsOn(test, visit);
  const isEquality = !/[<>]/.test(test.relation);
  if (!counterparts || isNamed(expressions, visit, site, isEquality)) return undefined;

  const differing = counterparts.filter((major) => isMeantFor(test, [major, Infinity]) !== holds).length;
  // Amazon Linux 2 is close to a rebuild of EL 7. Its successor is only of an age with EL 9.
  if (isEquality)
    return distributionOf(host) === 'Amazon' && counterparts[0] === 7 && differing > 0 && !test.negated ? 'warning' : undefined;
  if (differing === counterparts.length || (scale === 'EL' && holds !== test.negated && guardsElOnly(visit, site))) return 'warning';
  return differing > 0 ? 'hint' : undefined;
}

function checkFamily(expressions: ExpressionIndex, test: VersionTest, visits: readonly SiteVisit[]): void {
  const scale = scaleOf(test, hostsOf(visits));
  if (!scale) return;
  const ofOtherScale = visits.filter(({ plan }) => scaleOn(plan.host) !== scale);
  // Where only Ubuntu gets there, 14 is its own number.
  if (scale !== 'EL' && ofOtherScale.length === visits.length) return;
  const bySeverity = groupBy(ofOtherScale, (visit) => severityOn(expressions, test, scale, visit));
  const severity = bySeverity.has('warning') ? 'warning' : 'hint';
  const hits = bySeverity.get(severity) ?? [];
  const [first] = hits;
  if (!first) return;
  const { host } = first.plan;
  const outcome = holdsOn(test, first) !== test.negated;
  const likeness = `${distributionOf(host)} has numbers of its own (\`${versionOn(first.plan, test)}\`)`;
  const same = hits.filter((hit) => holdsOn(test, hit) === holdsOn(test, first));
  const named = hostsOf(same).map(distributionOf);
  const splitsDistribution = visits.some((each) => !same.includes(each) && named.includes(distributionOf(each.plan.host)));
  expressions.report(same, {
    location: test.expr.location,
    severity,
    message: (hosts) =>
      `\`${test.expr.source}\` counts in ${scale} releases, but is ${outcome ? 'also true' : 'false'} on ${hosts}: ${likeness}. ` +
      'Test `ansible_distribution` too.',
    fixes: () => (outcome && test.expr.site.keyword === 'when' && !splitsDistribution ? leaveOut(test.expr, same) : []),
  });
}

/** As in `version in supported[ansible_distribution]`. */
function readsSystem({ node, site }: Subexpression, { scope }: SiteVisit): boolean {
  const { facts } = provenanceOf(scope, (templar) => templar.evaluate(node, site.template));
  return facts.has('distribution') || facts.has('os_family');
}

/** Without a test of the system, a number means something else in each family. */
function checkFamilies(expressions: ExpressionIndex, test: VersionTest, visits: readonly SiteVisit[]): void {
  const { owner } = test.expr.site;
  // What `set_fact` stores may well be used behind such a test.
  if (owner?.kind === 'task' && builtinName(owner.module) === 'set_fact' && !test.expr.site.isCondition) return;
  const numbers = test.constants.map(({ text }) => partsOf(text)[0] ?? 0);
  const distance = ({ plan }: SiteVisit): number =>
    Math.min(...numbers.map((number) => Math.abs((partsOf(versionOn(plan, test))[0] ?? 0) - number)));
  const intended = familyOf(visits.reduce((a, b) => (distance(b) < distance(a) ? b : a)).plan.host);
  const isUnasked = (visit: SiteVisit): boolean => !isNamed(expressions, visit, test.expr.site, false) && !readsSystem(test.expr, visit);
  const hits = visits.filter((visit) => familyOf(visit.plan.host) !== intended && holdsOn(test, visit) && isUnasked(visit));
  // "From this release on" mostly asks for something that any current system has.
  const isFloor = (test.relation === '>=' || test.relation === '>') !== test.negated && /[<>]/.test(test.relation);

  expressions.report(hits, {
    location: test.expr.location,
    severity: isFloor ? 'hint' : 'warning',
    message: (hosts) =>
      `\`${test.expr.source}\` does not ask which system it is, so it is ${String(!test.negated)} on ${hosts} as well as in the ${intended} family. ` +
      'Test `ansible_distribution` or `ansible_os_family` too.',
  });
}

/** A quick test: it evaluates only on the hosts for which the comparison can hold. */
function mayMisjudge(expressions: ExpressionIndex, test: VersionTest): boolean {
  const isSuspect = (plan: HostPlan): boolean => {
    if (!isNumeric(versionOn(plan, test))) return false;
    const counterparts = counterpartsOf(plan.host, scaleOf(test, [plan.host])) ?? [];
    return [partsOf(versionOn(plan, test)), ...counterparts.map((major) => [major, Infinity])].some((version) => isMeantFor(test, version));
  };
  const hosts = hostsOf(expressions.hits(test.expr, 'decides', isSuspect));
  return /[<>]/.test(test.relation) ? hosts.length > 0 : hosts.some((host) => scaleOn(host) !== scaleOf(test, hosts));
}

/** An address with the host's distribution in it is numbered as that is. */
function namesOwnSystem({ plan, scope }: SiteVisit, { template }: ExpressionSite): boolean {
  const address = expandQuietly(scope, template);
  return typeof address === 'string' && address.toLowerCase().includes(`/${distributionOf(plan.host).toLowerCase()}/`);
}

/** `https://example.com/el/{{ ansible_distribution_major_version }}/` */
function checkAddresses(expressions: ExpressionIndex, site: ExpressionSite): void {
  const { source } = site.template;
  if (site.mode !== 'text' || site.keyword === 'name' || !/:\/\/|\.rpm/.test(source)) return;
  for (const node of nodesOf(site).filter((each) => each.kind === 'output')) {
    const before = BEFORE_EL_VERSION.exec(source.slice(Math.max(node.start - 24, 0), node.start))?.[0];
    if (before === undefined) continue;
    const expr = new Subexpression(site, node.expression);
    const use = factUseOf(expressions.flow, expr);
    if (use?.fact !== 'distribution_major_version' || use.foreign) continue;
    const isNoEl = ({ host }: HostPlan): boolean => familyOf(host) === 'RedHat' && !host.ostree && scaleOn(host) !== 'EL';
    const hits = expressions.hits(expr, 'decides', isNoEl, (visit) => visit.step !== undefined && !namesOwnSystem(visit, site));
    const made = hits[0] && `${before}${textFact(hits[0].plan.host.facts, 'distribution_major_version')}`;
    expressions.report(hits, {
      location: expr.location,
      severity: 'warning',
      message: (hosts) =>
        `This gives \`${made ?? ''}\` on ${hosts}, which is no release of Enterprise Linux. Map that distribution to a release, or leave it out.`,
      fixes: () => leaveOut(expr, hits),
    });
  }
}

export const versionOfOtherDistribution: Rule = {
  id: 'version-of-other-distribution',
  manual: {
    summary: 'A version number that is meant for one distribution also decides on others, which count differently.',
    why:
      "Amazon Linux (2, 2023), Fedora and openEuler are in the RedHat family, and Ubuntu is in Debian's. `major | int < 7` is true on Amazon Linux 2, " +
      "which is like EL 7, and an address with `el{{ major }}` leads nowhere. Without any test of the system, `== '10'` is both Debian 10 and EL 10.",
    falseAlarms: 'Which releases are alike is a model-labelled judgement, and a task may suit the other distribution all the same.',
    bad: `
      - name: Say that there is no systemd
        debug:
          msg: An init script is needed
        when:
          - ansible_os_family == 'RedHat'
          - ansible_distribution_major_version | int < 7`,
    good: `
      - name: Say that there is no systemd
        debug:
          msg: An init script is needed
        when:
          - ansible_distribution in ['RedHat', 'CentOS']
          - ansible_distribution_major_version | int < 7`,
    scenario: { hosts: ['centos-7', 'amazon-2'], ansible: '2.16' },
  },
  check(context) {
    const expressions = expressionsOf(context);
    const [scale, ...others] = new Set(expressions.plans.map(({ host }) => scaleOn(host)));
    if (others.length === 0 && scale && scale !== 'Fedora') return;
    const faulty = mistakesOf(expressions).flatMap(({ cause, hits, test }) => (cause === 'type' || hits.length > 0 ? test : []));
    for (const test of versionTestsOf(expressions)) {
      if (test.of === 'other' || test.foreign || test.relation === 'key' || faulty.includes(test)) continue;
      if (!context.wants(test.expr.site.location.file.path) || !mayMisjudge(expressions, test)) continue;
      const visits = expressions.hits(test.expr, 'decides', (plan) => isNumeric(versionOn(plan, test)));
      if (new Set(hostsOf(visits).map(familyOf)).size > 1) checkFamilies(expressions, test, visits);
      else checkFamily(expressions, test, visits);
    }
    for (const site of context.sites.all) checkAddresses(expressions, site);
  },
};
