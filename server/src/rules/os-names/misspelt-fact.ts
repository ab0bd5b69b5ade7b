import type { Span } from '../../base/source';
import { FACT_DOCS, MAGIC_VARIABLES } from '../../catalog/facts';
import { listerOf } from '../../catalog/results';
import { accessOf, accessPath } from '../../jinja/access-paths';
import type { NameExpr } from '../../jinja/ast';
import type { ExpressionSite } from '../../model/expressions';
import { meantBy } from '../../model/spelling';
import type { Rule } from '../engine/rule';
import { expressionsOf } from '../expressions/expression-index';
import { finderOf, namesIn, type Subexpression } from '../expressions/subexpressions';
import { isKnownToProject } from './project-words';

const PREFIX = 'ansible_';

/** Names that people expect, by the real one. Model-labelled. */
const EXPECTED = Object.entries({
  os_family: 'family distribution_family os_familly distro_family',
  distribution: 'distro os_distribution distribution_name',
  distribution_version: 'os_version distro_version os_distribution_version',
  distribution_major_version:
    'major_version distribution_major os_major_version distribution_version_major distribution_major_release major_distribution_version',
  distribution_release: 'distribution_codename distribution_code_name codename',
  architecture: 'arch os_architecture',
  pkg_mgr: 'package_manager pkg_manager package_mgr',
  service_mgr: 'service_manager',
});

const KEYS = new Map(
  Object.entries({
    selinux: 'status mode config_mode type policyvers',
    apparmor: 'status',
    lsb: 'id release major_release codename description',
    default_ipv4: 'address interface gateway netmask network broadcast macaddress mtu type alias prefix',
    default_ipv6: 'address interface gateway macaddress mtu type prefix scope',
    python: 'version version_info executable type has_sslcontext',
  }).map(([fact, keys]) => [fact, keys.split(' ')]),
);

interface Mistake {
  readonly expr: Subexpression;
  readonly span: Span;
  readonly written: string;
  readonly right: string;
  readonly why: string;
}

function factMeantBy(name: string): string | undefined {
  if (FACT_DOCS.has(name) || name === 'local') return undefined;
  const expected = EXPECTED.find(([, names]) => names.split(' ').includes(name))?.[0];
  return expected ?? (name.length > 5 ? meantBy(name, FACT_DOCS.keys(), name.length > 11 ? 2 : 1) : undefined);
}

function variableMeantBy(name: string): string | undefined {
  if (MAGIC_VARIABLES.has(name) || !/^an[a-z]{4,6}_/.test(name)) return undefined;
  const [prefix = '', rest = ''] = name.split(/_(.*)/);
  if (`${prefix}_` !== PREFIX) return meantBy(prefix, ['ansible']) && (FACT_DOCS.has(rest) || rest === 'facts') ? PREFIX + rest : undefined;
  if (rest.startsWith('facts_') && FACT_DOCS.has(rest.slice('facts_'.length))) return PREFIX + rest.slice('facts_'.length);
  if (FACT_DOCS.has(rest)) return undefined;
  const fact = factMeantBy(rest);
  return fact === undefined
    ? meantBy(name, ['ansible_facts', 'ansible_check_mode', 'ansible_version', 'ansible_play_hosts'])
    : PREFIX + fact;
}

function mistakeInKey(expr: Subexpression): Mistake[] {
  const { object, key: written, keySpan: span } = accessOf(expr.node) ?? {};
  const full = object && accessPath(object);
  if (!full || written === undefined || !span) return [];
  const holder = (full[0] === 'hostvars' && full.length > 1 ? full.slice(2) : full).join('.');
  const mistake = (right: string | undefined, why: string): Mistake[] => (right === undefined ? [] : [{ expr, span, written, right, why }]);
  if (holder === '') return mistake(variableMeantBy(written), `There is no fact \`${written}\``);
  if (holder === 'ansible_facts') {
    const bare = written.slice(PREFIX.length);
    return written.startsWith(PREFIX) && FACT_DOCS.has(bare)
      ? mistake(bare, `The keys of \`ansible_facts\` have no \`${PREFIX}\`, so \`${written}\` is not among them`)
      : mistake(factMeantBy(written), `There is no fact \`${written}\``);
  }
  const keys = KEYS.get(holder.replace(/^ansible_(facts\.)?/, '')) ?? [];
  if (!holder.startsWith(PREFIX) || keys.includes(written)) return [];
  const right = written === 'state' && keys.includes('status') ? 'status' : meantBy(written, keys);
  return mistake(right, `\`${holder}\` has no key \`${written}\``);
}

const accessesIn = finderOf(['attribute', 'item', 'call']);

function mistakeInName(expr: Subexpression<NameExpr>): Mistake[] {
  const { name } = expr.node;
  const right = variableMeantBy(name);
  return right === undefined ? [] : [{ expr, span: expr.node, written: name, right, why: `There is no fact \`${name}\`` }];
}

const mistakesIn = (site: ExpressionSite): Mistake[] => [
  ...namesIn(site).flatMap(mistakeInName),
  ...accessesIn(site).flatMap(mistakeInKey),
];

export const misspeltFact: Rule = {
  id: 'misspelt-fact',
  manual: {
    summary: 'A fact that does not exist, though one with nearly that name does: `ansible_os_familly`, `ansible_facts.ansible_os_family`.',
    why: 'The task fails where the name is read, which behind an `and` or an `if` may be on one OS only. Behind `default` it quietly takes the fallback everywhere.',
    bad: `
      - name: Say which family this is
        debug:
          msg: "{{ ansible_facts.ansible_os_family }}"`,
    good: `
      - name: Say which family this is
        debug:
          msg: "{{ ansible_facts.os_family }}"`,
  },
  check(context) {
    const expressions = expressionsOf(context);
    for (const { expr, span, written, right, why } of context.sites.find(mistakesIn)) {
      const isSet = (): boolean =>
        expressions.flow.definitionsOf(written).length > 0 || (written.startsWith('an') && isKnownToProject(context.project, written));
      if (written !== PREFIX + right && isSet()) continue;
      // `ansible_facts.ansible_x | default(ansible_facts.x)` is how some roles cope with both.
      if (expr.hasFallback && new RegExp(`\\b${right}\\b`).test(expr.site.template.source)) continue;
      // With a fallback, a name like that of a fact which no task here gathers is an option.
      const gatherer = listerOf(right.replace(PREFIX, ''));
      if (expr.hasFallback && gatherer !== undefined && context.visitsTo(gatherer).length === 0) continue;
      const isFatal = !expr.hasFallback && expr.node.kind !== 'call';
      context.report({
        location: expr.locate(span),
        severity: isFatal ? expressions.severityOfFailure(expr) : 'warning',
        message: `${why}, ${isFatal ? 'and reading it fails' : 'and it is always undefined'}. Write \`${right}\`.`,
        fixes: () => expr.changeTo(right, span),
      });
      expressions.explain(expr.location);
    }
  },
};
