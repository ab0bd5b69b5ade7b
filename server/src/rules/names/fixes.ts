import { groupBy } from '../../base/cache';
import type { Location, TextEdit } from '../../base/source';
import type { Host } from '../../catalog/hosts';
import { isCalledAlike } from '../../catalog/names/same-arguments';
import { isTemplated } from '../../jinja/template';
import type { PackageMap } from '../../model/package-map';
import { sourceOf } from '../../plan/query/sources';
import { addEntry, addItem, formatScalar, removeItem, replaceInScalar } from '../../yaml/edit';
import type { YamlEntry, YamlScalar } from '../../yaml/nodes';
import { isEntry, type PathStep } from '../../yaml/query';
import { fixIn } from '../engine/findings';
import type { Fix, RuleContext } from '../engine/rule';
import { replaceWith } from '../fixes/fix';
import { isShared, removeKeepingComments } from '../fixes/entry-edits';
import { skipFix } from '../fixes/guards';
import { hasFacts, hostCondition, type ConditionStyle } from '../fixes/host-condition';
import { isForOtherFamily } from '../hosts/file-names';
import { plainCommands } from '../visits/commands';
import { hostsOf } from '../visits/peers';
import { codeList } from '../wording';
import { isSamePlace, originOf, pathTo } from './origin';
import type { Use } from './uses';

/** A name as it is written, with the hosts that get it from there. */
interface Placed {
  readonly context: RuleContext;
  readonly name: string;
  readonly place: Location;
  readonly failing: readonly Use[];
  readonly fine: readonly Host[];
  /** The failing hosts by their own name for it; '' for those that have none. */
  readonly byNewName: ReadonlyMap<string, readonly Use[]>;
}

/** One in YAML. */
interface Written extends Placed {
  readonly scalar: YamlScalar;
  /** What holds the scalar: an entry or a list. */
  readonly parent: PathStep | undefined;
}

/** Otherwise a repository or another spelling may bring it, and whoever wrote it wants it. */
const isGone = ({ status }: Use): boolean => !(status.needsRepository ?? status.maker ?? status.isUnheardOf ?? status.isByPattern);

/** Another program may do the same job, and yet not understand the rest of the command. */
function replacementFor(use: Use): string | undefined {
  const { kind, name, status } = use;
  if (status.needsRepository) return undefined;
  if (kind !== 'program') return status.instead[0];
  const isBare = plainCommands(use).every(([program, ...words]) => program !== name || words.length === 0);
  const other = status.instead.find((each) => status.isOfOtherVersion ?? isCalledAlike(name, each, isBare));
  // A `#!` line needs the full path.
  return other === undefined || other.startsWith('/') ? other : `${/^(\/usr)?\/bin\//.exec(name)?.[0] ?? ''}${other}`;
}

const asItem = (expression: string): string => formatScalar(`{{ ${expression} }}`, 'double');

/** It names the hosts that fail, so that those which were not checked keep what they have. */
function conditionFor(
  { context, place, failing }: Placed,
  wanted: readonly Host[],
  unwanted: readonly Host[],
  names: ConditionStyle['names'] = 'wanted',
): string | undefined {
  if (!failing.every(({ step }) => hasFacts(step))) return undefined;
  return hostCondition(wanted, unwanted, { file: place.file, semantics: context.setup.semantics, names });
}

/** Where the name is in the scalar's value. */
function spanOf({ name, place, scalar }: Written): { start: number; end: number } | undefined {
  const start = String(scalar.value).indexOf(name, scalar.indexAt(place.start));
  return start < 0 ? undefined : { start, end: start + name.length };
}

/** Undefined unless every host that gets it from there has that one name for it. */
function onlyNewName({ fine, byNewName }: Placed): string | undefined {
  const [newName, ...others] = byNewName.keys();
  return newName && others.length === 0 && fine.length === 0 ? newName : undefined;
}

function renaming(written: Written): Fix[] {
  const [newName, span] = [onlyNewName(written), spanOf(written)];
  return newName && span ? [fixIn(written.place, `Use \`${newName}\``, false, replaceInScalar(written.scalar, span, newName))] : [];
}

/** As `'httpd' if ... else 'apache2'`. */
function choiceOf(placed: Placed): string | undefined {
  const { name, fine, failing, byNewName } = placed;
  if (byNewName.has('')) return undefined;
  const groups = [...byNewName];
  const [last] = fine.length > 0 ? [name] : (groups.pop() ?? []);
  const choices = groups.map(([newName, some], index) => {
    const rest = failing.filter((use) => !groups.slice(0, index + 1).some(([, chosen]) => chosen.includes(use)));
    const condition = conditionFor(placed, hostsOf(some), [...fine, ...hostsOf(rest)]);
    return condition && `'${newName}' if ${condition} else `;
  });
  return choices.length === 0 || choices.includes(undefined) ? undefined : `${choices.join('')}'${last ?? name}'`;
}

const titleOfChoice = ({ byNewName }: Placed): string => `Use ${codeList(byNewName.keys(), 'or')} where that is its name`;

const endsInJinja = (text: string): boolean => /\{[{%](?!.*[}%]\})/s.test(text);

/** For a name in the text of a template, or of a file that is copied. */
function inText(placed: Placed): Fix[] {
  const { context, name, place } = placed;
  const before = place.file.text.slice(0, place.start);
  if (place.file.slice(place) !== name || endsInJinja(before)) return [];
  const newName = onlyNewName(placed);
  if (newName) return replaceWith(place, newName, `Use \`${newName}\``);
  const choice = choiceOf(placed);
  const isRendered = context.templates.includes(place.file) && !/\{%-?\s*raw\b/.test(before);
  return choice && isRendered ? replaceWith(place, `{{ ${choice} }}`, titleOfChoice(placed)) : [];
}

function choosing(written: Written): Fix[] {
  const { name, scalar, place, parent } = written;
  const [span, expression] = [spanOf(written), choiceOf(written)];
  if (!span || !expression || scalar.tag || (parent && isEntry(parent) && parent.key === scalar)) return [];
  const text = String(scalar.value);
  const isInJinja = endsInJinja(text.slice(0, span.start));
  const isWholeLiteral = /^(''|"")$/.test(text.charAt(span.start - 1) + text.charAt(span.end));
  if (isInJinja ? !isWholeLiteral : isTemplated(name)) return [];
  const edits = isInJinja
    ? replaceInScalar(scalar, { start: span.start - 1, end: span.end + 1 }, `(${expression})`)
    : text === name
      ? [{ start: scalar.start, end: scalar.end, text: asItem(expression) }]
      : replaceInScalar(scalar, span, `{{ ${expression} }}`);
  return [fixIn(place, titleOfChoice(written), false, edits)];
}

/** Keeps an entry from the hosts that lack it, and gives those an entry with their own name and the same conditions. */
function inPackageMap(written: Written, { node: map, form }: PackageMap, entry: YamlEntry): Fix[] {
  const { name, place, fine, failing, byNewName } = written;
  const { value } = entry;
  const newNames = [...byNewName.keys()].filter((newName) => newName !== '' && !map.entry(newName));
  if (fine.length === 0 && newNames.length === 0)
    return failing.every(isGone) ? [fixIn(place, `Remove \`${name}\``, false, removeKeepingComments(map, entry))] : [];
  if (fine.length === 0) return renaming(written);
  const keeping = conditionFor(written, fine, hostsOf(failing), 'unwanted');
  if (keeping === undefined || isShared(entry) || map.flow) return [];
  const guarding = `Install \`${name}\` only when \`${keeping}\``;
  if (form === 'structured')
    return value.kind === 'map' && !value.entry('enabled')
      ? [fixIn(place, guarding, false, addEntry(value, 'enabled', asItem(keeping)))]
      : [];
  if (value.kind !== 'seq') return [];
  const additions = newNames.sort().flatMap((newName): TextEdit[] => {
    const some = byNewName.get(newName) ?? [];
    const condition = conditionFor(written, hostsOf(some), [...fine, ...hostsOf(failing.filter((use) => !some.includes(use)))]);
    const items = [...value.items.map((item) => item.file.slice(item)), asItem(condition ?? '')];
    const next = map.written.findIndex(({ key }) => String(key.value) > newName);
    return condition === undefined
      ? []
      : addEntry(map, newName, items.map((item) => `\n  - ${item}`).join(''), next < 0 ? undefined : next);
  });
  const title = additions.length > 0 ? `Install ${codeList(newNames, 'or')} there instead` : guarding;
  return [fixIn(place, title, false, [...addItem(value, asItem(keeping)), ...additions])];
}

function leavingOut({ name, place, scalar, parent, fine, failing, byNewName }: Written): Fix[] {
  if (!failing.every(isGone)) return [];
  const isInList = parent && !isEntry(parent) && parent.kind === 'seq' && parent.items.length > 1 && scalar.value === name;
  const isGoneEverywhere = fine.length === 0 && byNewName.size === 1 && byNewName.has('');
  return isInList && isGoneEverywhere ? [fixIn(place, `Remove \`${name}\``, false, removeItem(parent, scalar))] : [];
}

/** A task that needs nothing but this name can be skipped as a whole. */
function skipping(context: RuleContext, failing: readonly Use[], canDoWithout: boolean): Fix[] {
  const isAllOfIt = ({ step, run, kind }: Use): boolean =>
    step.task === failing[0]?.step.task && step.runs.length === 1 && (kind !== 'package' || run.packages?.length === 1);
  const hasNoOtherWay = (use: Use): boolean => isGone(use) && use.status.instead.length === 0 && use.status.advice === undefined;
  return failing.every(isAllOfIt) ? skipFix(context, failing, { isLastResort: !canDoWithout || !failing.every(hasNoOtherWay) }) : [];
}

/** `uses` are all those of this kind of name, on any host. */
export function nameFixes(context: RuleContext, failing: readonly Use[], uses: readonly Use[], canDoWithout: boolean): Fix[] {
  const [first] = failing;
  const { project, role } = context;
  const place = first && originOf(project, first);
  if (!first || !place) return skipping(context, failing, canDoWithout);
  // The fault is then that the hosts get this file at all.
  if (failing.every(({ plan }) => isForOtherFamily(plan.host, place.file.path))) return [];
  const failingIds = new Set(failing.map(({ plan }) => plan.host.id));
  const fine = hostsOf(
    uses.filter((peer) => peer.name === first.name && !failingIds.has(peer.plan.host.id) && isSamePlace(originOf(project, peer), place)),
  );
  const byNewName = groupBy(failing, (use) => replacementFor(use) ?? '');
  const placed = { context, name: first.name, place, failing, fine, byNewName };
  if (place.file.path === sourceOf(first.step, first.run)?.path) return inText(placed);
  const [parent, scalar] = pathTo(project, place).slice(-2);
  if (!scalar || isEntry(scalar) || scalar.kind !== 'scalar') return skipping(context, failing, canDoWithout);
  const written = { ...placed, scalar, parent };
  const entry = parent && isEntry(parent) && parent.key === scalar ? parent : undefined;
  const map = entry && role?.packageMaps.find(({ node }) => node.written.includes(entry));
  if (map) return inPackageMap(written, map, entry);
  return [...renaming(written), ...choosing(written), ...leavingOut(written), ...skipping(context, failing, canDoWithout)];
}
