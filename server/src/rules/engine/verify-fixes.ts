import { perObject } from '../../base/cache';
import { contains } from '../../base/source';
import { isTemplateFile } from '../../project/template-files';
import type { Workspace } from '../../project/workspace';
import { effectOfEdits } from '../../yaml/edit-effect';
import type { YamlDocument, YamlNode } from '../../yaml/nodes';
import type { Fix } from './findings';

/** The nodes that an alias repeats. */
const aliasedIn = perObject(({ root }: YamlDocument): YamlNode[] => {
  const nodes = new Set(root ? [root] : []);
  const aliased = new Set<YamlNode>();
  for (const node of nodes) {
    const children = node.kind === 'map' ? node.written.map(({ value }) => value) : node.kind === 'seq' ? node.items : [];
    for (const child of children) (nodes.has(child) ? aliased : nodes).add(child);
  }
  return [...aliased];
});

function verified(workspace: Workspace, fix: Fix): Fix[] {
  let { safe } = fix;
  for (const change of fix.edits) {
    const document = isTemplateFile(change.path) ? undefined : workspace.document(change.path);
    if (!document || 'create' in change) continue;
    const effect = effectOfEdits(document, change.edits);
    if (effect === 'spills') return [];
    safe &&= effect === 'contained' && !aliasedIn(document).some((node) => change.edits.some((edit) => contains(node, edit)));
  }
  return [{ ...fix, safe }];
}

/**
 * Drops each fix that would change YAML outside the nodes that it edits. One that removes a comment, or edits a node that an alias repeats,
 * is no longer safe.
 */
export function verifiedFixes(workspace: Workspace, fixes: readonly Fix[]): Fix[] {
  return fixes.flatMap((fix) => verified(workspace, fix));
}
