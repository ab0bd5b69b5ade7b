import { codeSpan, escapeMarkdown } from '../../base/markdown';
import { touches, type Location } from '../../base/source';
import { counted, wordList } from '../../base/words';
import type { Host } from '../../catalog/hosts';
import { bareName, namesOn } from '../../catalog/names/lookup';
import type { PackageMap } from '../../model/package-map';
import { itemsOf, mapOf, rawValue, textOf, textsOf } from '../../model/values';
import { describeEdition, indexFor } from '../../package-index/host-index';
import { packageStatus } from '../../package-index/lookup';
import { newest } from '../../package-index/versions';
import { assumptionsFor, merge, type Assumption } from '../../plan/query/variants';
import { describeClause, shortCircuit, stoppingClause } from '../../plan/query/clauses';
import { entryClauses } from '../../plan/query/entry-clauses';
import { explainStep, type Explanation } from '../../plan/query/explain';
import { explainPackage, isRemovalMap, packageMapsOf, type PackageKey } from '../../plan/query/explain-package';
import { packagesOf, type PackageCell } from '../../plan/query/matrix';
import { originsOfText } from '../../plan/query/scope';
import { offsetInOlder, type Viewpoint } from '../../plan/query/scopes-at';
import { conditionsOf, strongest, type HostPlan } from '../../plan/query/steps';
import type { YamlEntry } from '../../yaml/nodes';
import { takesPackages } from '../completion/package-names';
import { mapPlaceOf, type Surroundings } from '../surroundings';
import { groupRows, hostsMarkdown, hostTable, type Blocks, type Card, type HostRow } from './layout';
import { verdictBlocks, type Outcome } from './verdicts';

const codeList = (names: readonly string[]): string =>
  names
    .slice(0, 2)
    .map((name) => codeSpan(name))
    .join(' or ');

/** The newest version on each host that has an index. */
function versionBlock(around: Surroundings, name: string): string | false {
  const found = around.hosts.flatMap((host) => {
    const index = indexFor(around.setup.project, host);
    const version = newest(index?.find(name)?.versions ?? []);
    return index && version ? [{ host, text: codeSpan(version), edition: describeEdition(index.edition) }] : [];
  });
  const versions = groupRows(around, found).map(([hosts, text]) => `${text} on ${hosts}`);
  return (
    found.length > 0 && `Version ${versions.join('; ')}, by ${escapeMarkdown(wordList([...new Set(found.map(({ edition }) => edition))]))}.`
  );
}

/** What other systems call a package, and a warning where a host gets a name that it does not have. */
function nameBlocks(around: Surroundings, written: string, getting: readonly Host[]): Blocks {
  const name = bareName(written, around.module) ?? written;
  const missing = getting.flatMap((host): HostRow[] => {
    const { status, note, instead } = packageStatus(around.setup.project, host, name);
    const text = [note && escapeMarkdown(note), instead.length > 0 && `use ${codeList(instead)}`].filter(Boolean).join('; ');
    return status === 'missing' ? [{ host, text }] : [];
  });
  const called = around.hosts
    .filter((host) => !missing.some((row) => row.host === host))
    .map((host) => ({ host, names: namesOn('package', name, host) }));
  const renamed = groupRows(
    around,
    called.flatMap(({ host, names }) => (names?.[0] && names[0] !== name ? [{ host, text: codeSpan(names[0]) }] : [])),
  );
  const lacking = called.flatMap(({ host, names }) => (names === null ? [host] : []));
  return [
    ...groupRows(around, missing).map(([hosts, text]) => `⚠ Not in the default repositories of ${hosts}${text && `: ${text}`}.`),
    versionBlock(around, name),
    renamed.length > 0 && `Called ${renamed.map(([hosts, text]) => `${text} on ${hosts}`).join('; ')}.`,
    lacking.length > 0 && `No such package on ${hostsMarkdown(around, lacking)}.`,
  ];
}

function packageBlocks(around: Surroundings, { name, absent }: PackageKey, outcomes: readonly Outcome[], fromPyPi = false): Blocks {
  const getting = absent ? [] : outcomes.filter(({ verdict }) => verdict === 'runs').map(({ host }) => host);
  return [
    ...verdictBlocks(around, codeSpan(name), absent ? ['is removed', 'be removed'] : ['is installed', 'be installed'], outcomes),
    ...(fromPyPi ? [] : nameBlocks(around, name, getting)),
  ];
}

/** A host that gets the package needs no reason, and tracing one is the costly part. */
function explainQuickly(plan: HostPlan, key: PackageKey, plans: readonly HostPlan[]): Explanation {
  const action = strongest(packagesOf(plan).filter(({ name, state }) => name === key.name && (state === 'absent') === key.absent));
  return action?.verdict === 'runs'
    ? { verdict: 'runs', summary: '', clauses: [], step: action.step, location: undefined, cause: undefined }
    : explainPackage(plan, key, plans);
}

function entryRemedy({ scope }: Viewpoint, map: PackageMap, entry: YamlEntry): Assumption[] | undefined {
  if (map.form === 'conditions')
    return assumptionsFor(
      scope,
      itemsOf(entry.value).map((item) => ({ value: rawValue(item) })),
      false,
    );
  const [enabled, groups, os] = ['enabled', 'groups', 'os'].map((key) => mapOf(entry.value)?.get(key));
  if (mapOf(os)?.entries.length && entryClauses(scope, map, entry).at(-1)?.outcome === 'false') return undefined;
  const [name] = textsOf(groups).some((group) => scope.hostScope.groups.has(group)) ? [] : textsOf(groups);
  const switched = assumptionsFor(scope, enabled ? [{ value: rawValue(enabled) }] : [], false);
  return switched && merge(switched, name === undefined ? [] : [{ kind: 'group', name }]);
}

/** What would make the task that takes the map run. A condition on its loop's item follows from the map, and is left aside. */
function consumerRemedy({ step }: Viewpoint): Assumption[] | undefined {
  if (!step || step.verdict === 'fails') return undefined;
  const { loop } = step.task;
  const conditions = conditionsOf(step).filter(({ node }) => !loop || !node.file.slice(node).split(/\W+/).includes(loop.variable));
  return step.verdict === 'skipped' ? assumptionsFor(step.scope, conditions) : [];
}

/** For an entry that was edited after the plans were made: its own conditions, and then the task that takes the map. */
function foretell(view: Viewpoint, map: PackageMap, entry: YamlEntry): Omit<Outcome, 'host'> {
  const clauses = shortCircuit(entryClauses(view.step?.scope ?? view.scope, map, entry), 'and');
  const [deciding, doubtful] = [stoppingClause(clauses), clauses.find(({ outcome }) => outcome === 'unknown')];
  if (deciding) return { clauses, verdict: deciding.outcome === 'false' ? 'skipped' : 'fails', summary: describeClause(deciding) };
  if (!view.step) return { clauses, verdict: 'skipped', summary: `no task that this host reaches takes \`${map.definition.name}\`` };
  if (view.step.verdict !== 'runs') return explainStep(view.step);
  return { clauses, verdict: doubtful ? 'depends' : 'runs', summary: `depends on ${doubtful?.note ?? ''}` };
}

/** On the name of a package in a map. */
export function entryCard(around: Surroundings): Card | undefined {
  const { cursor, views, ready } = around;
  const { map, entries: [entry, below] = [] } = (cursor.onKey && mapPlaceOf(around)) || {};
  if (!map || !entry || below) return undefined;
  const key = { name: textOf(entry.key) ?? '', absent: isRemovalMap(map) };
  const planned = ready.plans
    .flatMap(packageMapsOf)
    .find(({ definition, node }) => definition.name === map.definition.name && node.file.path === cursor.file.path);
  const before = planned?.node.entry(key.name);
  const isEdited = planned !== undefined && (!before || planned.node.file.slice(before.span) !== map.node.file.slice(entry.span));
  const outcomes = views.map((view): Outcome => {
    const outcome = isEdited ? foretell(view, map, entry) : explainQuickly(view.plan, key, ready.plans);
    const own = outcome.verdict === 'skipped' && view.reached ? entryRemedy(view, map, entry) : undefined;
    const outer = own && consumerRemedy(view);
    return { ...outcome, host: view.plan.host, remedy: own && outer && merge(own, outer) };
  });
  return { span: entry.key, blocks: packageBlocks(around, key, outcomes) };
}

/** On the name of a package map: what each host gets of it. */
export function mapCard(around: Surroundings): Card | undefined {
  const {
    cursor: { scalar, onKey, keys, file },
    ready: { plans },
  } = around;
  const map =
    onKey &&
    keys.length === 0 &&
    plans.flatMap(packageMapsOf).find(({ definition, node }) => definition.name === textOf(scalar) && node.file.path === file.path);
  if (!map || !scalar) return undefined;
  const names = map.node.entries.map(({ key }) => textOf(key) ?? '');
  const gotten = plans.map((plan) => {
    const actions = packagesOf(plan).filter(({ state, verdict }) => verdict === 'runs' && (state === 'absent') === isRemovalMap(map));
    return { host: plan.host, own: names.filter((name) => actions.some((action) => action.name === name)) };
  });
  const served = gotten.filter(({ own }) => own.length > 0);
  const common = served.length > 0 ? names.filter((name) => served.every(({ own }) => own.includes(name))) : [];
  const listed = (some: readonly string[]): string => some.map((name) => codeSpan(name, true)).join(', ');
  const rows = gotten.map(({ host, own }) => ({
    host,
    text: listed(own.filter((name) => !common.includes(name))) || (own.length > 0 ? 'no others' : 'none at all'),
  }));
  const headline = `${codeSpan(map.definition.name)} lists ${counted(names.length, 'package')}`;
  const verb = isRemovalMap(map) ? 'Removed' : 'Installed';
  const shared =
    common.length > 0 &&
    `${verb} on ${hostsMarkdown(
      around,
      served.map(({ host }) => host),
    )}: ${listed(common)}.`;
  return { span: scalar, blocks: [headline, shared, hostTable(around, shared ? 'Others' : verb, rows)] };
}

function wordAt({ cursor: { scalar, offset } }: Surroundings): Location | undefined {
  if (typeof scalar?.value !== 'string' || scalar.tag === 'vault') return undefined;
  const words = [...scalar.value.matchAll(/(?:name=|pkg=)?([^\s,'"[\]{}()|]+)/dg)].map(({ indices: [, [start, end] = [0, 0]] = [] }) =>
    scalar.locate({ start, end }),
  );
  return words.find((word) => touches(word, offset));
}

/** On a word that a task installs or removes: in its arguments, its loop, a command, or a variable that it reads. */
export function packageCard(around: Surroundings): Card | undefined {
  const { cursor, views, ready } = around;
  const word = cursor.onKey ? undefined : wordAt(around);
  if (!word || around.keysInOwner[0] === 'name') return undefined;
  const name = word.file.slice(word);
  const offset = offsetInOlder(cursor.file.text, (ready.planned?.file ?? cursor.file).text, cursor.offset);
  const isHere = (origin: Location): boolean => origin.file.path === cursor.file.path && touches(origin, offset);
  const isOrigin = ({ step }: PackageCell): boolean =>
    step.runs.some((run) => run.packages?.some((each) => each.name === name) && originsOfText(step, run, name).some(isHere));
  const cell = ready.plans.flatMap(packagesOf).find((each) => each.name === name && isOrigin(each));
  const key = {
    name,
    absent: cell ? cell.state === 'absent' : /^(absent|removed)$/.test(textOf(around.task?.arguments.get('state')?.node) ?? ''),
  };
  const isNamed = cursor.site === undefined && around.task !== undefined && takesPackages(around);
  if (!cell && !isNamed) return undefined;
  const outcomes = views.flatMap(({ plan, step }): Outcome[] => {
    const why = !cell && step ? explainStep(step) : explainQuickly(plan, key, ready.plans);
    const remedy =
      why.step?.verdict === 'skipped' && why.step.task === (cell?.step ?? step)?.task
        ? assumptionsFor(why.step.deciding.scope, conditionsOf(why.step))
        : undefined;
    return [{ ...why, host: plan.host, remedy }];
  });
  return { span: word, blocks: packageBlocks(around, key, outcomes, (cell?.manager ?? around.module) === 'pip') };
}
