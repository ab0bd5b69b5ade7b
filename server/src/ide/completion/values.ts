import { groupBy } from '../../base/cache';
import { factsFor, HOSTS, textFact, type Host } from '../../catalog/hosts';
import { knownNames } from '../../catalog/names/lookup';
import { CODE_NAMES, FACT_VALUES } from '../../catalog/os-names';
import { accessPath } from '../../jinja/access-paths';
import type { Expr } from '../../jinja/ast';
import { truthy } from '../../jinja/python';
import { Unknown } from '../../jinja/unknown';
import type { Value } from '../../jinja/values';
import { itemsOf, rawValue, templateOf, textOf } from '../../model/values';
import { Evaluation, valueOf } from '../../plan/query/scope';
import type { Viewpoint } from '../../plan/query/scopes-at';
import { isEntry } from '../../yaml/query';
import { factOf, membersOf } from '../expression-values';
import { hostsMarkdown } from '../hover/layout';
import { optionNamed } from '../hover/variables';
import { hostsOf, preferring, type Surroundings } from '../surroundings';
import type { JinjaSpot } from './jinja-spot';
import { groupsOf, valuesOf } from './members';
import { comparedValues } from './project-index';
import type { Proposal } from './suggestion';
import { SECRET_MARK } from '../../base/secrets';

/** A value to compare with. One that is no text is written without quotes. */
export interface ValueProposal extends Proposal {
  readonly isText: boolean;
}

/** The hosts that the conditions before the cursor have left: after `distribution == 'Debian'`, Debian's versions are the ones wanted. */
function hostsLeft({ around, nodes, template }: JinjaSpot): readonly Viewpoint[] {
  const { yamlPath, scalar, site } = around.cursor;
  const holder = yamlPath.at(-2);
  const earlier = holder && !isEntry(holder) && scalar ? itemsOf(holder).filter(({ end }) => end <= scalar.start) : [];
  const tests = [
    ...earlier.map(
      (item) =>
        ({ scope }: Viewpoint) =>
          new Evaluation(scope).attempt((templar) =>
            site?.isCondition && item.kind === 'scalar' ? templar.condition(templateOf(item)) : truthy(templar.expand(rawValue(item))),
          ),
    ),
    ...nodes.flatMap((node, at) =>
      node.kind === 'logical' && node.operator === 'and' && nodes[at + 1] === node.right
        ? [({ scope }: Viewpoint) => valueOf(scope, node.left, template)]
        : [],
    ),
  ];
  // The nearest condition says most about what is meant.
  return tests.reduceRight((views, test) => preferring(views, (view) => test(view) !== false), around.reached);
}

export const byName = (a: Proposal, b: Proposal): number => a.label.localeCompare(b.label, 'en', { numeric: true });

/** Values with the hosts that have them. Those of `wanted` hosts come first, then the commonest. */
export function valuesByHost(
  around: Surroundings,
  pairs: readonly { host: Host; value: Value }[],
  wanted: readonly Host[],
): ValueProposal[] {
  const plain = pairs.filter(
    ({ value }) => value !== '' && (typeof value === 'string' ? !value.includes(SECRET_MARK) : typeof value === 'number'),
  );
  return [...groupBy(plain, ({ value }) => value)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([value, same]): ValueProposal => {
      const hosts = [...new Set(same.map(({ host }) => host))];
      const left = hosts.filter((host) => wanted.includes(host));
      const detail = around.describe(left.length > 0 ? left : hosts);
      return {
        label: String(value),
        isText: typeof value === 'string',
        kind: 'value',
        rank: left.length > 0 ? 0 : 0.2,
        detail,
        doc: () => `The value on ${hostsMarkdown(around, hosts)}.`,
      };
    });
}

/** What a fact can be on systems that are not planned. */
export function otherFactValues({ setup }: Surroundings, fact: string, distributions: readonly string[]): ValueProposal[] {
  const isOfInterest = (distribution: string): boolean => !/version|release/.test(fact) || distributions.includes(distribution);
  const simulated = HOSTS.filter((host) => isOfInterest(textFact(host.facts, 'distribution')) && fact !== 'kernel').map((host) => ({
    label: textFact(factsFor(host, setup.semantics), fact),
    rank: 0.4,
    detail: 'not among your hosts',
  }));
  const codeNames = CODE_NAMES.filter(({ distribution }) => fact === 'distribution_release' && distributions.includes(distribution)).map(
    ({ release, distribution, version }) => ({ label: release, rank: 0.5, detail: `${distribution} ${version}` }),
  );
  const listed = (FACT_VALUES.get(fact) ?? []).map(({ value }) => ({ label: value, rank: 0.6, detail: 'not among your hosts' }));
  return [...simulated, ...codeNames.reverse(), ...listed]
    .filter(({ label }) => label !== '')
    .map((each) => ({ ...each, kind: 'value', isText: true }));
}

/** The values that a variable is allowed, or is compared with elsewhere. */
export function knownValues(around: Surroundings, variable: string, typed: string): ValueProposal[] {
  const choices = (optionNamed(around, variable)?.choices ?? []).map((choice): ValueProposal => ({
    label: textOf(choice) ?? '',
    isText: typeof rawValue(choice) === 'string',
    kind: 'value',
    rank: 0.1,
    detail: 'allowed',
  }));
  const compared = [...comparedValues(around.setup.project, variable, typed)]
    .sort(([, a], [, b]) => b - a)
    .map(([label, count]): ValueProposal => ({
      label,
      isText: true,
      kind: 'value',
      rank: 0.3,
      detail: `compared ${count === 1 ? 'once' : `${count} times`}`,
    }));
  return [...choices, ...compared];
}

/** What `subject` can be equal to. */
export function valueProposals(spot: JinjaSpot, subject: Expr, typed: string): ValueProposal[] {
  const { around } = spot;
  const left = hostsOf(hostsLeft(spot));
  const pairs = valuesOf(spot, subject, factOf(subject) === undefined ? around.reached : around.views).flatMap(({ view, value }) =>
    (value instanceof Unknown ? (value.traits.candidates ?? []) : [value]).map((each) => ({ host: view.plan.host, value: each })),
  );
  const actual = valuesByHost(around, pairs, left);
  const source = subject.kind === 'filter' && /^(lower|default|d|string|trim)$/.test(subject.name) ? subject.input : subject;
  const [fact, path] = [factOf(source), accessPath(source) ?? []];
  if (fact === undefined)
    return [...actual, ...(path.length === 1 && path[0] !== around.task?.loop?.variable ? knownValues(around, path.join(), typed) : [])];
  const others = otherFactValues(
    around,
    fact,
    left.map((host) => textFact(host.facts, 'distribution')),
  );
  const isLowered = subject.kind === 'filter' && subject.name === 'lower';
  return [
    ...(/version/.test(fact) ? actual.sort(byName) : actual),
    ...others.map((each) => (isLowered ? { ...each, label: each.label.toLowerCase() } : each)),
  ];
}

/** What can be `in` a container. */
export function elementProposals(spot: JinjaSpot, container: Expr, typed: string): ValueProposal[] {
  const { around } = spot;
  const asText = (proposals: readonly Proposal[]): ValueProposal[] => proposals.map((each) => ({ ...each, isText: true }));
  if (/^(group_names|groups)$/.test(accessPath(container)?.at(-1) ?? '')) return asText(groupsOf(around, typed));
  const kind = factOf(container) === 'packages' ? 'package' : factOf(container) === 'services' ? 'service' : undefined;
  if (kind) {
    const names = new Set(hostsOf(around.reached).flatMap((host) => [...knownNames(kind, host)]));
    return asText(
      [...names].map((name) => ({ label: kind === 'service' ? `${name}.service` : name, kind: 'value', rank: 0, detail: kind })),
    );
  }
  const pairs = valuesOf(spot, container).flatMap(({ view, value }) =>
    (typeof value === 'string' ? [value] : membersOf(value)).map((each) => ({ host: view.plan.host, value: each })),
  );
  return valuesByHost(around, pairs, around.hosts);
}
