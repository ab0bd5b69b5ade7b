import { cached, perObject } from '../../base/cache';
import { codeSpan, escapeMarkdown } from '../../base/markdown';
import type { Host } from '../../catalog/hosts';
import { moduleObstacle } from '../../catalog/module-support';
import { packageModule } from '../../catalog/modules';
import { knownNames, namesOn, type NameKind } from '../../catalog/names/lookup';
import { tableOf } from '../../catalog/names/tables';
import { Template } from '../../jinja/template';
import { textOf } from '../../model/values';
import { indexFor, type PackageIndex } from '../../package-index/host-index';
import { packageVersion } from '../../package-index/lookup';
import { groupRows } from '../hover/layout';
import { hostsOf, preferring, type Surroundings } from '../surroundings';
import type { Proposal } from './suggestion';

const namesOfHost = perObject<Host, Map<NameKind, ReadonlySet<string>>>(() => new Map());
const knownOn = (kind: NameKind, host: Host): ReadonlySet<string> => cached(namesOfHost(host), kind, () => new Set(knownNames(kind, host)));

/** Whether the cursor is among the names that a package module is given, directly or through its loop. */
export function takesPackages({ task, module, keysInOwner: [keyword = '', option, deeper], cursor }: Surroundings): boolean {
  const nameKeys = packageModule(module)?.nameKeys ?? [];
  const names = nameKeys.flatMap((key) => task?.arguments.get(key) ?? []);
  if (!task || deeper !== undefined) return false;
  if (/^(loop|with_items|with_list)$/.test(keyword)) {
    return (
      option === undefined &&
      names.some(({ value }) => value instanceof Template && value.source.replace(/[{}\s]/g, '') === task.loop?.variable)
    );
  }
  if (keyword !== task.module && keyword !== 'args') return false;
  return option === undefined
    ? names.some(({ location }) => location.start <= cursor.offset && cursor.offset <= location.end) && textOf(cursor.scalar) !== undefined
    : nameKeys.includes(option);
}

/** The hosts on which the task at the cursor acts, or the vars file is loaded. */
export function actingHosts(around: Surroundings): Host[] {
  const {
    module,
    setup: { semantics },
  } = around;
  const able = preferring(around.reached, ({ plan }) => !moduleObstacle(module, () => undefined, plan.host, semantics, []));
  return hostsOf(around.task ? preferring(able, ({ step }) => step?.verdict !== 'skipped') : able);
}

function nameDoc(around: Surroundings, kind: NameKind, name: string): string {
  const rows = around.hosts.flatMap((host) => {
    const version = kind === 'package' ? packageVersion(around.setup.project, host, name) : undefined;
    if (version !== undefined) return [{ host, text: `${codeSpan(name)} ${escapeMarkdown(version)}` }];
    const names = namesOn(kind, name, host);
    return names === undefined ? [] : [{ host, text: names ? codeSpan(names[0] ?? name) : 'none' }];
  });
  return groupRows(around, rows)
    .map(([hosts, text]) => `- ${text} on ${hosts}`)
    .join('\n');
}

const MAX_NAMES = 60;

/** The first of an index's names with a beginning. Thousands start with `lib`, and the list is made anew at each key. */
function firstNames(index: PackageIndex, beginning: string): string[] {
  const names: string[] = [];
  for (const name of index.namesFrom(beginning)) if (names.push(name) >= 4 * MAX_NAMES) break;
  return names;
}

/** The known names that hold the typed text, each with the hosts that have it. Those that all the hosts have come first, then the common ones. */
export function nameProposals(around: Surroundings, kind: NameKind, hosts: readonly Host[], typed: string): Proposal[] {
  const wanted = typed.toLowerCase();
  const holding = [...tableOf(kind).rows.keys()].filter((name) => name.toLowerCase().includes(wanted)).sort();
  const beginning = holding.filter((name) => name.toLowerCase().startsWith(wanted));
  const indexes = hosts.map((host) => (kind === 'package' ? indexFor(around.setup.project, host) : undefined));
  const indexed = typed.length < 2 ? [] : indexes.flatMap((index) => (index ? firstNames(index, typed) : []));
  const labels = new Set([...(beginning.length > 2 * MAX_NAMES ? beginning : holding), ...indexed.sort()]);
  const found = [...labels].flatMap((label) => {
    const having = hosts.filter((host, at) => {
      const index = indexes[at];
      return index ? index.hasPackage(label) : knownOn(kind, host).has(label);
    });
    return having.length === 0
      ? []
      : { label, having, rank: (label.toLowerCase().startsWith(wanted) ? 0 : 2) + (having.length === hosts.length ? 0 : 1) };
  });
  return found
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MAX_NAMES)
    .map(({ label, having, rank }) => ({
      label,
      rank,
      kind: 'value',
      isNarrowed: true,
      detail: around.describe(having),
      doc: () => nameDoc(around, kind, label),
    }));
}
