import { groupBy } from '../../base/cache';
import { distributionOf, textFact, type Host } from '../../catalog/hosts';
import { familyOf } from '../../catalog/os-names';
import { flattenTasks, type TaskItem } from '../../model/tasks';
import { stepsOf } from '../../plan/query/analysis';
import { effectsOf } from '../../plan/query/effects';
import type { HostPlan } from '../../plan/query/steps';
import type { Fix, Rule } from '../engine/rule';
import { expressionsOf, type ExpressionIndex, type FactComparison } from '../expressions/expression-index';
import { junctionOf } from '../expressions/junctions';
import { converted } from '../expressions/operands';
import { mentionsOf, type Mention } from './mentions';

/** By family, the distributions that nearly always need the same tasks. Model-labelled. */
const RELATIVES = new Map([
  ['RedHat', ['RedHat', 'CentOS', 'Rocky', 'AlmaLinux', 'OracleLinux']],
  ['Debian', ['Debian', 'Ubuntu']],
]);
/** A list that holds one of these beside `RedHat` is meant for all the rebuilds of RHEL. */
const REBUILDS = ['CentOS', 'Rocky', 'AlmaLinux'];
const TWINS = ['Rocky', 'AlmaLinux'];
const VENDORS_TOOLS = /subscription|rhsm|rhn_|repository|insights|_key$/;

/** Repositories and subscriptions differ from vendor to vendor. */
function isForOneVendor({ context }: ExpressionIndex, owner: TaskItem): boolean {
  const tasks = flattenTasks([owner]);
  const effects = context.plans.flatMap((plan) => tasks.flatMap((task) => stepsOf(plan, task).flatMap(effectsOf)));
  return (
    tasks.some(({ module }) => VENDORS_TOOLS.test(module)) ||
    effects.some(({ kind, name }) => kind === 'repository' || (kind === 'program' && VENDORS_TOOLS.test(name)))
  );
}

const says = ({ literal, conversions }: Mention, name: string): boolean => literal.text === converted(name, conversions);

function askFamily({ expr, subject, use }: FactComparison, family: string): Fix[] {
  const asked = subject.source.replace(/distribution(?!\w)/, 'os_family');
  const text = `${asked} == ${expr.quoted(converted(family, use.conversions))}`;
  return asked === subject.source || use.origin.site !== expr.site ? [] : expr.changeTo(text);
}

const covers = (mention: Mention, host: Host): boolean =>
  mention.fact === 'os_family'
    ? says(mention, textFact(host.facts, 'os_family'))
    : (mention.wrong?.right ?? mention.literal.text).toLowerCase() === distributionOf(host).toLowerCase();

function inFileOf([first]: readonly Mention[], all: readonly Mention[]): Mention[] {
  const file = first?.comparison?.expr.site.location.file;
  return all.filter(({ comparison }) => comparison?.expr.site.location.file === file);
}

/** Whether the names beside each other in a task's conditions were meant for a host that they leave out. */
function leavesOut(group: readonly Mention[], all: readonly Mention[], host: Host): boolean {
  const [distribution, family] = [distributionOf(host), textFact(host.facts, 'os_family')];
  const isNamed = (name: string, among = group): boolean => among.some((each) => each.fact === 'distribution' && says(each, name));
  const relatives = RELATIVES.get(family) ?? [];
  if (!relatives.includes(distribution) || group.some((each) => each.fact === 'distribution' && covers(each, host))) return false;
  // Each `if` of a text that names one distribution makes an exception for it.
  const lists = groupBy(
    group,
    ({ comparison }) => comparison?.expr.site.isCondition === false && junctionOf(undefined, comparison.expr, 'or'),
  );
  const isSeveral = [...lists.values()].some((list) => relatives.filter((name) => isNamed(name, list)).length > 1);
  const namesTwin = isSeveral && TWINS.includes(distribution) && TWINS.some((name) => isNamed(name));
  const inFile = inFileOf(group, all);
  if (namesTwin || (isNamed('RedHat') && REBUILDS.some((name) => isNamed(name)))) {
    // The host may have a branch of its own in the same file.
    const branches = groupBy(inFile, (each) => each.group);
    const isOwnBranch = (branch: readonly Mention[]): boolean =>
      branch.some((each) => each.fact === 'distribution' && covers(each, host)) &&
      !relatives.some((name) => isNamed(name) && isNamed(name, branch));
    return family === 'RedHat' && ![...branches.values()].some(isOwnBranch);
  }
  // Beside a branch for another family, a lone `RedHat` is the family too.
  const isBesideFamily = inFile.some((each) => each.fact === 'os_family' && !group.includes(each) && isOutside(each, family));
  if (isNamed('RedHat') && isBesideFamily && !inFile.some((each) => covers(each, host) || each.comparison?.negated)) return true;
  // A lone name shows no such intent, unless the role also has a branch for another family and none for "the rest".
  const ofDistribution = all.filter(({ fact }) => fact === 'distribution');
  return (
    (isNamed(family) || (family === 'RedHat' && isNamed('CentOS'))) &&
    !all.some((each) => covers(each, host)) &&
    ofDistribution.some((each) => !group.includes(each) && isOutside(each, family)) &&
    !ofDistribution.some((each) => each.comparison?.negated)
  );
}

const isOutside = (mention: Mention, family: string): boolean => ![family, undefined].includes(familyOf(mention.literal.text));

/** Whether the file has a branch for a relative that these names leave out. With a test of the family, that host would take both. */
function hasBranchForOther(names: readonly Mention[], all: readonly Mention[], relatives: readonly string[]): boolean {
  const others = relatives.filter((name) => !names.some((each) => says(each, name)));
  return inFileOf(names, all).some((each) => each.fact === 'distribution' && others.some((name) => says(each, name)));
}

export const relativeLeftOut: Rule = {
  id: 'relative-left-out',
  manual: {
    summary: 'A list of distributions leaves out a sibling, or `RedHat` or `Debian` is tested as if it were the family.',
    why:
      'Rocky, AlmaLinux and Oracle Linux are not `RedHat` or `CentOS`, and Ubuntu is not `Debian`: only their `ansible_os_family` is. ' +
      'It is reported where the project lists such a host, and it has no branch of its own.',
    falseAlarms: "A task that really is for one vendor's system only.",
    bad: `
      - name: Install the name tools
        package:
          name: bind-utils
        when: ansible_distribution in ['RedHat', 'CentOS']`,
    good: `
      - name: Install the name tools
        package:
          name: bind-utils
        when: ansible_os_family == 'RedHat'`,
    scenario: { hosts: ['rhel-9', 'rocky-9'] },
  },
  check(context) {
    const expressions = expressionsOf(context);
    const mentions = mentionsOf(expressions).filter(({ fact }) => fact === 'distribution' || fact === 'os_family');
    for (const group of groupBy(mentions, (mention) => mention.group).values()) {
      for (const [family, relatives] of RELATIVES) {
        const names = group.filter(({ fact }) => fact === 'distribution');
        const { comparison } = names.find((mention) => relatives.some((name) => says(mention, name))) ?? {};
        const owner = comparison?.expr.site.owner;
        if (!comparison || !owner || comparison.negated || comparison.use.foreign || !['==', 'in'].includes(comparison.relation)) continue;
        if (!context.wants(owner.node.file.path)) continue;
        const isLeftOut = ({ host }: HostPlan): boolean => host.facts.os_family === family && leavesOut(group, mentions, host);
        const hits = expressions.hits(comparison.expr, 'decides', isLeftOut);
        if (hits.length === 0 || isForOneVendor(expressions, owner)) continue;
        const isWhole = names.every((mention) => mention.comparison === comparison && !isOutside(mention, family));
        const why = names.some((mention) => says(mention, family))
          ? `: \`${family}\` is the family there, not the distribution`
          : ', though it holds on its siblings';
        expressions.report(hits, {
          location: comparison.expr.location,
          severity: 'warning',
          message: (hosts) => `This is false on ${hosts}${why}. Add it, or test \`ansible_os_family\`.`,
          fixes: () => (isWhole && !hasBranchForOther(names, mentions, relatives) ? askFamily(comparison, family) : []),
        });
      }
    }
  },
};
