import { KeyedCache } from '../../base/cache';
import { joinPath } from '../../base/paths';
import { moduleName } from '../../catalog/modules';
import { TemplateError } from '../../jinja/errors';
import { str } from '../../jinja/python';
import { Dict, OMIT, type Value } from '../../jinja/values';
import { itemsOf, mapOf, textOf, textsOf } from '../../model/values';
import type { Project } from '../../project/project';
import { collectionFolders } from '../../project/role-lookup';
import type { Attempt } from './attempt';

const GROUP = 'group/';

/** The modules of an action group, as its collection's `meta/runtime.yml` lists them. None if that is not in the project. */
function modulesOfGroup(project: Project, group: string, playbookFolder: string, seen = new Set<string>()): string[] {
  const [, collection, name = ''] = /^(\w+\.\w+)\.(.+)$/.exec(group) ?? [];
  if (collection === undefined || seen.has(group)) return [];
  seen.add(group);
  const runtime = collectionFolders(project, collection, playbookFolder)
    .map((folder) => project.load(joinPath(folder, 'meta/runtime.yml')))
    .find(Boolean);
  const groups = mapOf(mapOf(runtime?.root)?.get('action_groups'));
  const inFull = (each: string): string => (each.split('.').length < 3 ? `${collection}.${each}` : each);
  return itemsOf(groups?.get(group) ?? groups?.get(name)).flatMap((item) => {
    const [module, extended] = [textOf(item), textsOf(mapOf(mapOf(item)?.get('metadata'))?.get('extend_group'))];
    return module === undefined ? extended.flatMap((each) => modulesOfGroup(project, inFull(each), playbookFolder, seen)) : inFull(module);
  });
}

const knownGroups = (): KeyedCache<string[]> => new KeyedCache();

/** The unevaluated defaults of a module, lowest first. An inner entry replaces an outer one of the same name, and groups lose to the module's own. */
function entriesFor({ frame, task, host }: Attempt, module: string): Value[] {
  const { project, semantics } = host.context.setup;
  const [ofGroups, own] = [new Map<string, Value>(), new Map<string, Value>()];
  const isInGroup = (group: string): boolean =>
    project
      .derive(knownGroups)
      .get([group, frame.playbookFolder], () => modulesOfGroup(project, group, frame.playbookFolder))
      .some((each) => moduleName(each, semantics) === module);
  for (const defaults of [...frame.moduleDefaults, task.moduleDefaults ?? null].flat()) {
    for (const [key, value] of defaults instanceof Dict ? defaults.entries() : []) {
      const name = str(key);
      if (moduleName(name, semantics) === module) own.set(module, value);
      else if (name.startsWith(GROUP) && isInGroup(name.slice(GROUP.length))) ofGroups.set(name, value);
    }
  }
  return [...ofGroups.values(), ...own.values()];
}

/** What `module_defaults` give a module, but for the arguments that `isGiven`. Those are not even templated. */
export function defaultsFor(attempt: Attempt, module: string, isGiven: (name: Value) => boolean): Dict | TemplateError {
  const { evaluation } = attempt;
  const raw = new Dict();
  for (const entry of entriesFor(attempt, module)) {
    const defaults = entry instanceof Dict ? entry : evaluation.expand(entry);
    if (defaults instanceof TemplateError) return defaults;
    if (defaults instanceof Dict) for (const [name, value] of defaults.entries()) if (!isGiven(name)) raw.set(name, value);
  }
  const expanded = new Dict();
  for (const [name, member] of raw.entries()) {
    const value = evaluation.expand(member);
    if (value instanceof TemplateError) return value;
    if (value !== OMIT) expanded.set(name, value);
  }
  return expanded;
}
