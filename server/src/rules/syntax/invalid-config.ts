import { InputError } from '../../base/errors';
import { nearest } from '../../base/nearest';
import { resolvePath, withoutFolder } from '../../base/paths';
import { HOSTS } from '../../catalog/hosts';
import { fitsParts } from '../../model/name-pattern';
import { itemsOf, mapOf, textOf } from '../../model/values';
import { customHost, isControllerOnly, rosterOf } from '../../plan/query/setup';
import { readConfig, type Config } from '../../project/config';
import { machinesIn } from '../../project/machine-facts';
import { mayGrowAtRunTime } from '../../project/made-groups';
import type { YamlMap, YamlNode } from '../../yaml/nodes';
import { configuredBaseline, readBaseline } from '../engine/baseline';
import { directivesIn } from '../engine/ignores';
import type { FileContext, Rule, Severity } from '../engine/rule';
import { replaceWith } from '../fixes/fix';

function reportUnknown({ report }: FileContext, node: YamlNode, what: string, meant: string | undefined, severity: Severity): void {
  const message = `There is no ${what} \`${textOf(node) ?? ''}\`.${meant === undefined ? '' : ` Did you mean \`${meant}\`?`}`;
  report({ location: node, severity, message, fixes: meant === undefined ? [] : replaceWith(node, meant) });
}

function checkHosts(context: FileContext, root: YamlMap, config: Config): void {
  const { workspace, configFolder } = context.project;
  const valuesOf = (key: string): YamlNode[] => mapOf(root.get(key))?.entries.map(({ value }) => value) ?? [];
  const tests = itemsOf(root.get('tests'));
  const holders = [root, root.get('defaults'), ...valuesOf('scenarios'), ...tests, ...tests.map((test) => mapOf(test)?.get('scenario'))];
  const builtIn = HOSTS.map(({ id }) => id);
  const check = (node: YamlNode, ids: readonly string[], isSpec: boolean): void => {
    const spec = textOf(node);
    if (spec === undefined || ids.includes(spec)) return;
    if (isSpec && (spec === 'all' || ids.some((id) => fitsParts(spec.split('*'), id)) || workspace.kind(resolvePath(configFolder, spec))))
      return;
    const isPath = /\.json$|\//.test(spec);
    const newest = HOSTS.findLast(({ id, mainstream }) => mainstream && id.startsWith(`${spec.toLowerCase()}-`))?.id;
    reportUnknown(context, node, isPath ? 'file of facts' : 'host', isPath ? undefined : (newest ?? nearest(spec, ids)), 'error');
  };
  const specs = [...holders.map((holder) => mapOf(holder)?.get('hosts')), ...valuesOf('fleet')].flatMap(itemsOf);
  for (const node of specs) check(node, [...builtIn, ...config.customHosts.keys()], true);
  for (const node of valuesOf('custom_hosts').flatMap((host) => itemsOf(mapOf(host)?.get('like')))) check(node, builtIn, false);
}

/** A key of `fleet` that means no machine does nothing. Only a static inventory can tell. */
function checkFleetKeys(context: FileContext, root: YamlMap): void {
  const { project } = context;
  const keys = mapOf(root.get('fleet'))?.entries.map(({ key }) => key) ?? [];
  const roster = keys.length > 0 ? rosterOf(project) : undefined;
  if (roster?.inventory?.dynamic !== false || roster.machines.size === 0) return;
  const names = [...roster.groups.keys(), ...roster.machines.keys()];
  for (const key of keys) {
    const pattern = textOf(key) ?? '';
    const isKnown =
      names.includes(pattern) || roster.listed(pattern).length > 0 || isControllerOnly(pattern) || mayGrowAtRunTime(project, pattern);
    const meant = isKnown ? undefined : nearest(pattern, names);
    // Another inventory, given with `-i`, may have it.
    if (!isKnown) reportUnknown(context, key, 'group or machine', meant, meant === undefined ? 'hint' : 'warning');
  }
}

/** Reports, at the setting that names a file, why it cannot be read. */
function tryReading({ project, report }: FileContext, location: YamlNode | undefined, read: () => unknown): void {
  try {
    read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (location) report({ location, severity: 'error', message: withoutFolder(error.message, project.configFolder) });
  }
}

function checkFiles(context: FileContext, root: YamlMap, config: Config): void {
  const { project } = context;
  const path = configuredBaseline(project);
  const baseline = path === undefined ? undefined : project.read(path);
  if (baseline) tryReading(context, root.get('baseline'), () => readBaseline(baseline));
  for (const [id, host] of config.customHosts) tryReading(context, host.node.get('file'), () => customHost(project, id, host));
  const pathOf = (node: YamlNode): string => resolvePath(project.configFolder, textOf(node) ?? '');
  const listed = itemsOf(root.get('hosts')).filter((node) => project.workspace.isFile(pathOf(node)));
  for (const node of [...itemsOf(root.get('facts')), ...listed]) tryReading(context, node, () => machinesIn(project, pathOf(node)));
}

export const invalidConfig: Rule = {
  id: 'invalid-config',
  manual: {
    summary: 'A mistake in `.rolecast.yml`, or a `rolecast: ignore` comment that names no rule.',
    why: 'A key or value that Rolecast does not know has no effect. The rest of the file still applies.',
    bad: `
      - ping:
      #- .rolecast.yml
      rules:
        unsorted-package: off`,
    good: `
      - ping:
      #- .rolecast.yml
      rules:
        unsorted-packages: off`,
  },
  readsBrokenText: true,
  checkFile(context) {
    const { project, file, document, ruleIds, report } = context;
    for (const { rules, start } of directivesIn(file)) {
      for (const id of rules.filter((each) => !ruleIds.includes(each))) {
        const at = file.text.indexOf(id, start);
        const location = { file, start: at, end: at + id.length };
        const meant = nearest(id, ruleIds) ?? '';
        const message = `There is no rule \`${id}\`, so this silences nothing. Did you mean \`${meant}\`?`;
        report({ location, severity: 'hint', message, fixes: replaceWith(location, meant) });
      }
    }
    if (file.path !== project.configPath || !document || document.problems.length > 0) return;
    const { config, problems } = readConfig(document);
    for (const problem of problems) report({ location: problem, severity: 'error', message: problem.message });
    const root = mapOf(document.root);
    if (!root) return;
    checkHosts(context, root, config);
    checkFiles(context, root, config);
    tryReading(context, undefined, () => checkFleetKeys(context, root));
    // A newer Rolecast may have the rule.
    for (const { key } of mapOf(root.get('rules'))?.entries ?? []) {
      if (!ruleIds.includes(textOf(key) ?? '')) reportUnknown(context, key, 'rule', nearest(textOf(key) ?? '', ruleIds), 'warning');
    }
  },
};
