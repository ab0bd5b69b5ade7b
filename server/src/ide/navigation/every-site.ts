import { perObject } from '../../base/cache';
import { isTemplated, type Template } from '../../jinja/template';
import { parseSite, sitesOf, type ExpressionSite } from '../../model/expressions';
import { builtinName } from '../../model/task-action';
import { flattenTasks, type Task } from '../../model/tasks';
import { sliceTemplate, templateOf } from '../../model/values';
import { itemsIn } from '../../plan/scopes-at';
import type { YamlDocument, YamlNode, YamlScalar } from '../../yaml/nodes';

const BARE_ARGUMENTS = new Map([['debug', 'var'], ['assert', 'that']]);

function siteOf(scalar: YamlScalar, template: Template, bare: boolean): ExpressionSite {
  return { template, ...parseSite(template, bare), isCondition: false, location: scalar, scalar, owner: undefined, keyword: '' };
}

/** `debug: var=NAME` and `assert: that=NAME`. */
function bareArgumentSites(task: Task): ExpressionSite[] {
  const { node, value, location } = task.arguments.get(BARE_ARGUMENTS.get(builtinName(task.module)) ?? '') ?? {};
  if (node || typeof value !== 'string' || !location) return [];
  const scalar = task.node.entries.map((entry) => entry.value).find(({ start, end }) => start <= location.start && location.end <= end);
  const start = scalar?.kind === 'scalar' ? String(scalar.value).indexOf(value, scalar.indexAt(location.start)) : -1;
  return scalar?.kind === 'scalar' && start >= 0 ? [siteOf(scalar, sliceTemplate(scalar, value, start), true)] : [];
}

/** `sitesOf`, and the Jinja that no check looks at but a rename must not miss: in keys, in `argument_specs`, and bare in `k=v`. */
export const everySiteOf = perObject((document: YamlDocument): readonly ExpressionSite[] => {
  if (!document.root) return [];
  const sites = [...sitesOf(document.root), ...flattenTasks(itemsIn(document)).flatMap(bareArgumentSites)];
  const seen = new Set<YamlNode | undefined>(sites.map(({ scalar }) => scalar));
  const visit = (node: YamlNode): void => {
    if (seen.has(node)) return;
    seen.add(node);
    if (node.kind !== 'scalar') (node.kind === 'seq' ? node.items : node.written.flatMap(({ key, value }) => [key, value])).forEach(visit);
    else if (typeof node.value === 'string' && !node.tag && isTemplated(node.value)) sites.push(siteOf(node, templateOf(node), false));
  };
  visit(document.root);
  return sites;
});
