import { perObject } from '../base/cache';
import { toBoolean } from '../jinja/python';
import type { YamlMap, YamlNode } from '../yaml/nodes';
import { COMMON_KEYWORDS, keywordsOf, type Keywords } from './keywords';
import { itemsOf, mapOf, rawValue, textOf, textsOf } from './values';
import { entriesTable, NO_VARS, type VarTable } from './variables';

/** An entry of a play's `roles` or a role's `dependencies`. */
export interface RoleCall {
  readonly kind: 'role';
  readonly node: YamlNode;
  readonly nameNode: YamlNode;
  readonly params: VarTable;
  /** Absent where the entry is only a name. */
  readonly keywords: Keywords | undefined;
}

export interface RoleMeta {
  readonly dependencies: readonly RoleCall[];
  readonly allowDuplicates: boolean;
  readonly collections: readonly string[];
  readonly platforms: readonly { readonly name: string; readonly versions: readonly string[] }[];
  /** The name that Galaxy gives it, where that is not the folder's. */
  readonly galaxyName: string | undefined;
}

export interface RoleOption {
  readonly name: string;
  readonly node: YamlMap | undefined;
  readonly key: YamlNode;
  readonly required: boolean;
  readonly type: string | undefined;
  readonly choices: readonly YamlNode[];
  readonly description: string;
}

const GALAXY_KEYS = new Set(['role', 'src', 'scm', 'version']);

function lowerCall(node: YamlNode): RoleCall[] {
  if (node.kind === 'scalar')
    return node.value === null ? [] : [{ kind: 'role', node, nameNode: node, params: NO_VARS, keywords: undefined }];
  const nameNode = node.kind === 'map' ? (node.get('role') ?? node.get('name') ?? node.get('src')) : undefined;
  if (node.kind !== 'map' || !nameNode) return [];
  const isParameter = (key: string): boolean => !COMMON_KEYWORDS.has(key) && key !== 'role' && !(node.get('src') && GALAXY_KEYS.has(key));
  const params = entriesTable(node.entries.filter(({ key }) => isParameter(String(key.value))));
  return [{ kind: 'role', node, nameNode, params, keywords: keywordsOf(node) }];
}

export function roleCallsOf(node: YamlNode | undefined): RoleCall[] {
  return itemsOf(node).flatMap(lowerCall);
}

const isTrue = (node: YamlNode | undefined): boolean => node !== undefined && toBoolean(rawValue(node)) === true;

function lowerMeta(root: YamlMap | undefined): RoleMeta {
  const galaxy = mapOf(root?.get('galaxy_info'));
  return {
    dependencies: roleCallsOf(root?.get('dependencies')),
    allowDuplicates: isTrue(root?.get('allow_duplicates')),
    collections: textsOf(root?.get('collections')),
    platforms: itemsOf(galaxy?.get('platforms')).flatMap((item) => {
      const name = textOf(mapOf(item)?.get('name'));
      return name ? [{ name, versions: textsOf(mapOf(item)?.get('versions')) }] : [];
    }),
    galaxyName: textOf(galaxy?.get('role_name')),
  };
}

const NO_META = lowerMeta(undefined);
const cachedMeta = perObject(lowerMeta as (root: YamlMap) => RoleMeta);

export function metaOf(root: YamlNode | undefined): RoleMeta {
  return root?.kind === 'map' ? cachedMeta(root) : NO_META;
}

/** The options of one entry point of `argument_specs`. */
export function optionsOf(spec: YamlNode | undefined): RoleOption[] {
  return (mapOf(mapOf(spec)?.get('options'))?.entries ?? []).map(({ key, value }) => {
    const node = mapOf(value);
    return {
      name: textOf(key) ?? '',
      node,
      key,
      required: isTrue(node?.get('required')),
      type: textOf(node?.get('type')),
      choices: itemsOf(node?.get('choices')),
      description: textsOf(node?.get('description')).join(' '),
    };
  });
}
