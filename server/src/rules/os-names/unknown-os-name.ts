import { groupBy, perObject } from '../../base/cache';
import { squeezed } from '../../base/words';
import { HOSTS, isLinux, textFact, type Host } from '../../catalog/hosts';
import type { TaskItem } from '../../model/tasks';
import { stepsFor } from '../../plan/query/applies';
import type { HostPlan } from '../../plan/query/steps';
import { mayReportFact } from '../../project/own-plugins';
import type { Fix, Rule, Severity } from '../engine/rule';
import { expressionsOf, type ExpressionIndex } from '../expressions/expression-index';
import { isSubexpression } from '../expressions/flow';
import { placeOf, replaceLiteral } from '../expressions/literals';
import { converted } from '../expressions/operands';
import type { SiteVisit } from '../expressions/reach';
import { guess } from '../fixes/fix';
import { codeList } from '../wording';
import { mentionsOf, type Mention } from './mentions';
import { valuesOfFact, type WrongName } from './wrong-names';

type Wrong = Mention & { readonly wrong: WrongName };

const MAX_LISTED = 8;

function factOn({ facts }: Host, fact: string): string {
  const [outer = '', inner] = (fact === 'lsb.codename' ? 'distribution_release' : fact).split('.');
  const holder = inner === undefined ? facts : facts[outer];
  return typeof holder === 'object' && holder !== null ? textFact(holder as Host['facts'], inner ?? outer) : '';
}

/** `Raspbian` and `Fedora CoreOS` name only some of the systems that report `Debian` or `Fedora`. */
const systemsNamedBy = perObject(({ literal, fact, wrong: { kind } }: Wrong): readonly string[] => {
  const isOfOneSystem = kind === 'former' || (kind === 'mistake' && fact === 'distribution');
  const isNamed = ({ id, product }: Host): boolean => [id, product].some((each) => squeezed(each).startsWith(squeezed(literal.text)));
  return isOfOneSystem ? HOSTS.filter(isNamed).map(({ id }) => id) : [];
});

function isMeant(host: Host, mention: Wrong): boolean {
  const { home, right } = mention.wrong;
  if (home) return factOn(host, home.fact) === home.value;
  const named = systemsNamedBy(mention);
  return factOn(host, mention.fact) === right && (named.length === 0 || host.like === '' || named.includes(host.like));
}

/** `'RedHat' if os_family == 'Rocky' else os_family` puts an older Ansible's answer right. */
function isMappedToCurrent({ comparison, wrong: { kind, right } }: Wrong): boolean {
  if (kind !== 'former' || !comparison || right === undefined) return false;
  const { location } = comparison.expr.site;
  return location.file.slice(location).split(/['"]/).includes(right);
}

/** Whether a name that works for the same hosts is among these. */
function isCovered(mention: Wrong, others: readonly Mention[]): boolean {
  const { fact } = mention;
  const { right, home } = mention.wrong;
  const has = (wanted: string | undefined, value: string | undefined): boolean =>
    value !== undefined &&
    others.some((other) => other.fact === wanted && !other.wrong && other.literal.text === converted(value, other.conversions));
  const isSuseMember = (other: Mention): boolean => other.fact === fact && !other.wrong && /^(sles|opensuse)/i.test(other.literal.text);
  return (
    isMappedToCurrent(mention) || has(fact, right) || has(home?.fact, home?.value) || (home?.value === 'Suse' && others.some(isSuseMember))
  );
}

/** In a map, a wrong key beside the right one is harmless only if both give the same. */
function isShadowed(expressions: ExpressionIndex, { comparison, conversions, literal, wrong }: Wrong): boolean {
  if (comparison?.relation !== 'key' || !wrong.home) return false;
  const entries = expressions.flow.values(comparison.other).flatMap((map) => expressions.flow.entries(map));
  const texts = [literal.text, converted(wrong.right ?? '', conversions)].map((key) => {
    const value = entries.find(({ name }) => name === key)?.value;
    return value && placeOf(value).file.slice(placeOf(value));
  });
  return texts[0] !== texts[1];
}

function hitsOf(expressions: ExpressionIndex, mention: Wrong): SiteVisit[] {
  const { comparison } = mention;
  if (comparison) return comparison.use.foreign ? [] : expressions.hits(comparison.expr, 'decides', ({ host }) => isMeant(host, mention));
  return expressions.context.plans
    .filter(({ host }) => isMeant(host, mention))
    .map((plan) => ({ plan, step: undefined, scope: plan.scope, certain: true }));
}

function explanation({ fact, literal: { text }, conversions, wrong: { kind, right, home } }: Wrong): string {
  const name = `\`ansible_${fact}\``;
  const shown = `\`${converted(right ?? '', conversions)}\``;
  if (home)
    return `${name} is never \`${text}\`: that is a value of \`ansible_${home.fact}\`${right === undefined ? '' : `, and this fact is ${shown} there`}`;
  if (kind === 'former') return `${name} is no longer \`${text}\`: Ansible now reports ${shown}`;
  if (kind === 'elsewhere') return `${name} is never \`${text}\` on Linux, where it is ${shown}`;
  if (right === undefined) return `${name} is never \`${text}\`: it is ${codeList(valuesOfFact(fact).slice(0, MAX_LISTED), 'or')}`;
  return converted(right, conversions) === right
    ? `${name} is never \`${text}\`: Ansible reports ${shown}`
    : `${name} is never \`${text}\` once its case is changed: it is then ${shown}`;
}

/** Asks the fact that has the value, where the comparison is all in one place and about nothing else. */
function askOtherFact({ comparison, fact, conversions, literal, wrong: { home } }: Wrong): Fix[] {
  if (!home || comparison?.relation !== '==') return [];
  const { expr, subject, other, negated, use } = comparison;
  if (expr.node.kind !== 'compare' || use.origin.site !== expr.site) return [];
  const [from, to] = [fact, home.fact].map((each) => each.replace('selinux.', ''));
  const asked = subject.source.replace(new RegExp(`${from ?? ''}(?!\\w)`), to ?? '');
  if (!isSubexpression(literal.written) || literal.written.node !== other.node || asked === subject.source) return [];
  // `mode` is undefined where SELinux is disabled.
  const fallback = home.fact === 'selinux.mode' ? ` | default(${expr.quoted('')})` : '';
  const text = `${asked}${fallback} ${negated ? '!=' : '=='} ${expr.quoted(converted(home.value, conversions))}`;
  return expr.replace(`Ask \`ansible_${home.fact}\``, text);
}

/** A name that a pattern holds, or whose right form is there already or stands for more systems, is not replaced. */
function fixesOf(mention: Wrong, isShadowed: boolean): Fix[] {
  const { literal, conversions, wrong } = mention;
  const text = converted(wrong.right ?? '', conversions);
  const takesInOthers = !wrong.home && HOSTS.some((host) => factOn(host, mention.fact) === wrong.right && !isMeant(host, mention));
  const canReplace = wrong.right !== undefined && literal.text === literal.value && !isShadowed && !takesInOthers;
  return [...askOtherFact(mention), ...(canReplace ? guess(`Change to \`${text}\``, replaceLiteral(literal, text)) : [])];
}

const OTHER_KERNELS = /^(darwin|macos|\w+bsd|dragonfly|solaris|sunos)/i;

/** `arm64` and `amd64` are right on macOS and the BSDs. A task may be for those if its file tests for one, or if no Linux host gets to it. */
function isForOtherKernels({ plans, context }: ExpressionIndex, { comparison }: Wrong, inFile: readonly Mention[]): boolean {
  const site = comparison?.expr.site;
  const reaching = site?.owner
    ? plans.filter((plan) => site.owner && isMetBy(plan, site.owner))
    : site && context.viewpoints(site).map(({ plan }) => plan);
  return reaching?.some(({ host }) => isLinux(host)) === false || inFile.some(({ literal }) => OTHER_KERNELS.test(literal.text));
}

/** Whether a host gets past the conditions that a task or block inherits. */
function isMetBy(plan: HostPlan, item: TaskItem): boolean {
  return stepsFor(plan, item).some(({ deciding: { skippedBy } }) => !skippedBy || item.when.some((own) => own === skippedBy));
}

/** Its severity where no host shows it. */
function baseSeverity({ wrong: { kind, right }, comparison, fact }: Wrong): Severity {
  if (kind === 'former') return 'hint';
  const isRare = /architecture|machine/.test(fact) && right !== 'x86_64' && right !== 'aarch64';
  return isRare || (comparison?.relation === 'key' && kind !== 'spelling') ? 'hint' : 'warning';
}

function judge(expressions: ExpressionIndex, uses: readonly Wrong[], all: readonly Mention[]): void {
  const [first] = uses;
  if (!first) return;
  const location = placeOf(first.literal.written);
  const beside = (use: Wrong): Mention[] => all.filter(({ group }) => group === use.group);
  const exposed = uses.filter((use) => !isCovered(use, beside(use)) || isShadowed(expressions, use));
  const [mention] = exposed;
  if (!mention) {
    const message = `${explanation(first)}. The name beside it already covers those hosts.`;
    if (first.wrong.kind !== 'former' && first.wrong.kind !== 'elsewhere')
      expressions.context.report({ location, severity: 'hint', message });
    return;
  }
  const { comparison, wrong } = mention;
  const inFile = all.filter(({ literal }) => placeOf(literal.written).file === location.file);
  const isKeptForOldAnsible = wrong.kind === 'former' && comparison !== undefined && isCovered(mention, all);
  const hits = [...new Map(exposed.flatMap((use) => hitsOf(expressions, use)).map((hit) => [hit.plan.host.id, hit])).values()];
  const mayBeRight = wrong.kind === 'elsewhere' && isForOtherKernels(expressions, mention, inFile);
  if (hits.length === 0 && mayBeRight) return;
  const isElsewhere = comparison && comparison.expr.site.location.file !== location.file;
  expressions.report(hits, {
    location,
    severity: mayBeRight || isKeptForOldAnsible ? 'hint' : comparison?.relation === 'key' ? 'warning' : 'error',
    otherwise: baseSeverity(mention),
    onAnySystem: baseSeverity(mention) !== 'hint',
    message: (hosts) => `${explanation(mention)}. So this never matches${hosts ? `, which matters on ${hosts}` : ''}.`,
    related: isElsewhere ? [{ location: comparison.expr.location, message: 'It is compared with the fact here' }] : [],
    fixes: () => fixesOf(mention, isShadowed(expressions, mention)),
  });
}

/** A role may give a fact a value of its own, or put right what other kernels report. */
function isAssigned(expressions: ExpressionIndex, { fact, literal, wrong }: Mention): boolean {
  return (
    mayReportFact(expressions.context.project, `ansible_${fact}`, literal.text) ||
    expressions.flow
      .definitionsOf(`ansible_${fact}`)
      .some(({ node }) => wrong?.kind === 'elsewhere' || node?.file.slice(node).includes(literal.text))
  );
}

export const unknownOsName: Rule = {
  id: 'unknown-os-name',
  manual: {
    summary: 'A fact is compared with a name that it never has: `Centos`, a distribution as a family, a former name, `amd64`.',
    why:
      'The comparison is quietly false, so the hosts that it was meant for lose a task, a package or a value. The rule knows the values of ' +
      '`distribution`, `os_family`, `distribution_release`, `pkg_mgr`, `service_mgr`, `system`, `architecture` and `selinux`, and follows them ' +
      'through variables, lists, the keys of maps and `| lower`. A wrong name beside the right one is a hint, and a former name beside the current one is fine.',
    falseAlarms: 'A distribution that Rolecast does not know, whose name is one letter away from one that it knows.',
    bad: `
      - name: Install the release tools
        package:
          name: yum-utils
        when: ansible_distribution in ['RedHat', 'Centos']`,
    good: `
      - name: Install the release tools
        package:
          name: yum-utils
        when: ansible_distribution in ['RedHat', 'CentOS']`,
    scenario: { hosts: ['centos-stream-9'] },
  },
  check(context) {
    const expressions = expressionsOf(context);
    const all = mentionsOf(expressions);
    const identityOf = ({ literal: { written, text } }: Mention): string =>
      `${placeOf(written).start} ${placeOf(written).file.path} ${text}`;
    // One list may serve several facts.
    for (const uses of all.some(({ wrong }) => wrong) ? groupBy(all, identityOf).values() : [])
      if (uses.every((use): use is Wrong => use.wrong !== undefined && !isAssigned(expressions, use))) judge(expressions, uses, all);
  },
};
