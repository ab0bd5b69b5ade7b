import { perObject } from '../base/cache';
import type { Location } from '../base/source';
import { isTemplated, type Template } from '../jinja/template';
import { bareArgumentSites } from '../model/bare-arguments';
import { parseSite, sitesOf, type ExpressionSite } from '../model/expressions';
import { itemsIn } from '../model/playbook';
import { flattenTasks } from '../model/tasks';
import { itemsOf, mapOf, templateOf } from '../model/values';
import { CONFIG_FILE } from '../project/project-root';
import type { YamlDocument, YamlMap, YamlNode, YamlScalar } from '../yaml/nodes';

/** The scenarios of a `.rolecast.yml`: its defaults, the named ones, and those of tests. */
export function scenariosIn(root: YamlMap): YamlMap[] {
  const named = (mapOf(root.get('scenarios'))?.entries ?? []).map(({ value }) => value);
  const ofTests = itemsOf(root.get('tests')).map((test) => mapOf(test)?.get('scenario'));
  return [root.get('defaults'), ...named, ...ofTests].flatMap((node) => mapOf(node) ?? []);
}

/** The conditions whose outcomes scenarios assume. */
function assumedSites({ root, file }: YamlDocument): ExpressionSite[] {
  const scenarios = root?.kind === 'map' && file.path.endsWith(`/${CONFIG_FILE}`) ? scenariosIn(root) : [];
  return scenarios.flatMap((each) => mapOf(each.get('assume'))?.entries ?? []).map(({ key }) => siteOf(key, templateOf(key), true));
}

function siteOf(scalar: YamlScalar, template: Template, isCondition = false): ExpressionSite {
  return { template, ...parseSite(template, isCondition), isCondition, location: scalar, scalar, owner: undefined, keyword: '' };
}

/** `sitesOf`, and the further Jinja that a rename must not miss: in keys, in `argument_specs`, and bare in `k=v`. */
export const everySiteOf = perObject((document: YamlDocument): readonly ExpressionSite[] => {
  if (!document.root) return [];
  const tasks = flattenTasks(itemsIn(document));
  const sites = [...sitesOf(document.root), ...tasks.flatMap(bareArgumentSites), ...assumedSites(document)];
  const seen = new Set<YamlNode | undefined>(sites.map(({ scalar }) => scalar));
  const visit = (node: YamlNode): void => {
    if (seen.has(node)) return;
    seen.add(node);
    if (node.kind !== 'scalar') (node.kind === 'seq' ? node.items : node.written.flatMap(({ key, value }) => [key, value])).forEach(visit);
    else if (typeof node.value === 'string' && !node.tag && isTemplated(node.value)) sites.push(siteOf(node, templateOf(node)));
  };
  visit(document.root);
  return sites;
});

/** A scalar's text without its quotes. */
export function innerOf(node: YamlNode): Location {
  return node.kind === 'scalar' && typeof node.value === 'string' ? node.locate({ start: 0, end: node.value.length }) : node;
}
