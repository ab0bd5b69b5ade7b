import { perObject } from '../../base/cache';
import { isTemplated, type Template } from '../../jinja/template';
import { bareArgumentSites } from '../../model/bare-arguments';
import { parseSite, sitesOf, type ExpressionSite } from '../../model/expressions';
import { itemsIn } from '../../model/playbook';
import { flattenTasks } from '../../model/tasks';
import { templateOf } from '../../model/values';
import type { YamlDocument, YamlNode, YamlScalar } from '../../yaml/nodes';

function siteOf(scalar: YamlScalar, template: Template): ExpressionSite {
  return { template, ...parseSite(template, false), isCondition: false, location: scalar, scalar, owner: undefined, keyword: '' };
}

/** `sitesOf`, and the further Jinja that a rename must not miss: in keys, in `argument_specs`, and bare in `k=v`. */
export const everySiteOf = perObject((document: YamlDocument): readonly ExpressionSite[] => {
  if (!document.root) return [];
  const sites = [...sitesOf(document.root), ...flattenTasks(itemsIn(document)).flatMap(bareArgumentSites)];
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
