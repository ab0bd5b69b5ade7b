import { perObject } from '../../base/cache';
import { dirName, joinPath } from '../../base/paths';
import { collectionTable, CORE } from '../../catalog/module-specs';
import { itemsIn, playsOf } from '../../model/playbook';
import { childrenOf, type TaskItem } from '../../model/tasks';
import { textsOf } from '../../model/values';
import { playOf } from '../../project/call-sites';
import { collectionFolders } from '../../project/role-lookup';
import type { RuleContext } from '../engine/rule';

function listedBy(item: TaskItem): string[] {
  return [...textsOf(item.node.get('collections')), ...childrenOf(item).flatMap(listedBy)];
}

/** What the keyword `collections` names anywhere in the target, or in the play that calls it. */
const listedCollections = perObject(({ role, setup, documents }: RuleContext): string[] => {
  const caller = setup.callSite && playOf(setup.callSite);
  const plays = [...(caller ? [caller] : []), ...documents.flatMap(({ root }) => playsOf(root))];
  return [
    ...(role?.meta.collections ?? []),
    ...plays.flatMap((play) => (play.kind === 'play' ? play.collections : [])),
    ...documents.flatMap(itemsIn).flatMap(listedBy),
  ];
});

/** Ansible looks for a short name in those collections first, and only then among its own modules. */
export function mayBeInListedCollection(context: RuleContext, module: string): boolean {
  const { project, setup } = context;
  const { workspace } = project;
  const mayHave = (collection: string): boolean => {
    const table = collectionTable(collection);
    if (table) return collection !== CORE && Object.hasOwn(table.modules, module);
    const folder = collectionFolders(project, collection, dirName(setup.path)).find((each) => workspace.isDirectory(each));
    return folder === undefined || workspace.list(joinPath(folder, 'plugins/modules')).some((name) => name.startsWith(`${module}.`));
  };
  return !module.includes('.') && listedCollections(context).some((each) => each !== 'ansible.legacy' && mayHave(each));
}
