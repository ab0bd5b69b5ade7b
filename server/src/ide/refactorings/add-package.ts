// httpd      ->      apache2: ["{{ ... 'Debian' }}"], httpd: ["{{ ... 'RedHat' }}"], each in its sorted place.
import { groupBy } from '../../base/cache';
import { InputError } from '../../base/errors';
import type { TextEdit } from '../../base/source';
import { describeHosts } from '../../catalog/host-groups';
import type { Host } from '../../catalog/hosts';
import { namesOn, nameStatus } from '../../catalog/names/lookup';
import type { PackageMap } from '../../model/package-map';
import { textOf } from '../../model/values';
import type { Analysis } from '../../plan/query/analysis';
import { consumerOf } from '../../plan/query/explain-package';
import { addEntry, blockSpan } from '../../yaml/edit';
import type { YamlEntry } from '../../yaml/nodes';
import { inlineYaml, yamlAfterKey } from '../../yaml/write';
import { chosenHosts, conditionFor, hostChoices } from './host-choices';
import { compareNames, conditionsValue, listIndentOf, mapAt, structuredOs } from './map-text';
import type { Answers, Proposal, Refactoring } from './refactoring';
import { packageStatus } from '../../package-index/lookup';

function valueFor(analysis: Analysis, { node, form }: PackageMap, wanted: readonly Host[], among: readonly Host[]): string {
  if (form === 'conditions')
    return conditionsValue([conditionFor(analysis, wanted, among, node.file) ?? []].flat(), listIndentOf(node), node.flow);
  const value = wanted.length === among.length ? {} : { os: structuredOs(wanted, among) };
  return node.flow ? inlineYaml(value, true) : yamlAfterKey(value).replace(/^ /, '');
}

/** Before the first entry that sorts after it, in a map that is sorted or nearly so. Otherwise at the end. */
function positionFor(entries: readonly YamlEntry[], name: string): YamlEntry | undefined {
  const names = entries.map(({ key }) => textOf(key) ?? '');
  const descents = names.filter((each, index) => compareNames(names[index - 1] ?? '', each) > 0).length;
  return descents * 5 > names.length ? undefined : entries[names.findIndex((each) => compareNames(each, name) > 0)];
}

function propose(map: PackageMap, typed: YamlEntry | undefined, answers: Answers, analysis: Analysis, claimed: readonly Host[]): Proposal {
  const name = answers.name?.trim() ?? textOf(typed?.key) ?? '';
  if (!/^[\w@][\w.+:@/-]*$/.test(name)) {
    throw new InputError(
      name ? `"${name}" is no package name.` : 'Type the name of the package as a key with no value, and ask again there.',
    );
  }
  const { node } = map;
  // Where the map's task never runs, it does not matter what the conditions say.
  const skips = (host: Host): boolean =>
    analysis.plans.some((plan) => plan.host.id === host.id && typeof consumerOf(plan, map)?.deciding.skippedBy === 'object' && host.ostree);
  const chosen = answers.hosts?.length ? chosenHosts(analysis, answers.hosts) : undefined;
  const among = (chosen ? analysis.setup.hosts : claimed).filter((host) => !skips(host));
  const hosts = among.filter((host) => !chosen || chosen.includes(host));
  const known = new Map(hosts.map((host) => [host, namesOn('package', name, host)]));
  const nameOn = (host: Host): string | undefined => {
    const names = known.get(host);
    return names === undefined && nameStatus('package', name, host).status !== 'missing' ? name : names?.[0];
  };
  const others = node.written.filter((entry) => entry !== typed);
  const byName = [...groupBy(hosts, nameOn)]
    .flatMap(([each, where]) => (each === undefined ? [] : [{ name: each, where }]))
    .sort((a, b) => compareNames(a.name, b.name));
  const added = byName.filter((each) => !others.some(({ key }) => textOf(key) === each.name));
  if (byName.length === 0) throw new InputError(`None of these hosts has \`${name}\`, under any name that Rolecast knows.`);
  const present = byName
    .filter((each) => !added.includes(each))
    .map((each) => `\`${each.name}\``)
    .join(', ');
  if (added.length === 0) throw new InputError(`\`${map.definition.name}\` has ${present} already.`);

  const edits: TextEdit[] = added.flatMap((each) => {
    const next = positionFor(others, each.name);
    const isLast = !next && typed === node.written.at(-1);
    return addEntry(
      node,
      each.name,
      valueFor(analysis, map, each.where, among),
      next ? node.written.indexOf(next) : isLast ? node.written.length - 1 : undefined,
    );
  });
  if (typed)
    edits.push({
      start: node.file.lineSpan(node.file.positionAt(typed.key.start).line).start,
      end: blockSpan(node.file, typed.span).end,
      text: '',
    });
  const list = (some: readonly Host[]): string =>
    describeHosts(
      some.map(({ id }) => id),
      among,
    ).replace(/^all$/, 'any host');
  const [lacking, unsure] = [
    hosts.filter((host) => nameOn(host) === undefined),
    hosts.filter((host) => known.get(host) === undefined && nameOn(host)),
  ];
  const inOtherRepository = hosts.filter((host) => packageStatus(analysis.setup.project, host, nameOn(host) ?? '').needsRepository);
  const consumers = new Set(analysis.plans.map((plan) => consumerOf(plan, map)?.task.name));
  return {
    edits: [{ path: node.file.path, edits }],
    changesMap: true,
    // A key with no value breaks the map's task, so what that task did before says nothing.
    allowsPackage: (change) =>
      added.some((each) => each.name === change.name) || change.name === name || (typed !== undefined && change.before === undefined),
    allowsTask: ({ before, after }) =>
      after?.verdict !== 'fails' &&
      (consumers.has((after ?? before)?.task.name ?? '\0') || before?.verdict === 'fails' || (!before && after?.frame.inHandlers === true)),
    note:
      [
        present && `${present} was there already, and is unchanged.`,
        lacking.length > 0 && `There is no such package on ${list(lacking)}.`,
        inOtherRepository.length > 0 && `It needs a further repository on ${list(inOtherRepository)}.`,
        unsure.length > 0 && `Rolecast does not know its name on ${list(unsure)}, and took \`${name}\`.`,
      ]
        .filter(Boolean)
        .join(' ') || undefined,
  };
}

export const addPackage: Refactoring = {
  id: 'add-package',
  kind: 'rewrite',
  offer(place) {
    const { map, entry } = mapAt(place) ?? {};
    if (!map) return undefined;
    const typed = entry?.value.kind === 'scalar' && entry.value.start === entry.value.end && !map.node.flow ? entry : undefined;
    return {
      title: typed ? `Add ${textOf(typed.key)} with the right name for each OS` : 'Add a package with the right name for each OS…',
      questions: typed
        ? undefined
        : () => [
            { key: 'name', prompt: 'Name of the package, on any system', value: '', optional: false },
            {
              key: 'hosts',
              prompt: 'On which hosts? Choose none for all that the project supports',
              choices: hostChoices(),
              optional: true,
            },
          ],
      propose: ({ answers, analysis, claimed }) => propose(map, typed, answers, analysis, claimed),
    };
  },
};
