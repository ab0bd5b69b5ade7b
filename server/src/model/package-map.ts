import { perObject } from '../base/cache';
import { nearest } from '../base/nearest';
import type { SourceFile } from '../base/source';
import { packageModule } from '../catalog/modules';
import { isTemplated } from '../jinja/template';
import type { YamlEntry, YamlMap, YamlNode } from '../yaml/nodes';
import type { Task } from './tasks';
import { isEmpty, itemsOf, mapOf, textOf, textsOf } from './values';
import type { Definition } from './variables';

/** A variable that maps package names to the conditions under which they apply. */
export interface PackageMap {
  readonly definition: Definition;
  readonly node: YamlMap;
  /** `conditions`: a list for each package, all of which must hold. `structured`: `enabled`, `groups` and `os`. */
  readonly form: 'conditions' | 'structured';
}

const STRUCTURED_KEYS = new Set(['enabled', 'groups', 'os']);
export const PACKAGE_WORD = /(^|_)(pkgs?|packages?|rpms|debs)($|_)/i;
const READS_LIKE_A_CONDITION = /[=!<>]=|\s(in|is|and|or)\s|^not\s|\|\s*bool\b|\sif\s/;

function isConditionItem(node: YamlNode): boolean {
  if (node.kind !== 'scalar') return false;
  return typeof node.value === 'boolean' || (typeof node.value === 'string' && READS_LIKE_A_CONDITION.test(node.value));
}

/** How strongly an entry speaks for a form: 1 if it is typical, 0 if it would fit, -1 if it would not. */
function conditionsEvidence({ value }: YamlEntry): number {
  if (value.kind === 'map') return -1;
  const items = value.kind === 'seq' ? value.items : [value];
  if (value.kind === 'seq' && items.some((item) => isConditionItem(item) && !/\sif\s/.test(textOf(item) ?? ''))) return 1;
  const fits = (item: YamlNode): boolean =>
    item.kind === 'scalar' && (item.value === null || isConditionItem(item) || isTemplated(textOf(item) ?? ''));
  return items.every(fits) ? 0 : -1;
}

function structuredEvidence({ value }: YamlEntry): number {
  if (value.kind !== 'map') return isEmpty(value) ? 0 : -1;
  const os = value.get('os');
  if (os?.kind === 'map' && (os.get('families') ?? os.get('distributions'))) return 1;
  return value.entries.every(({ key }) => nearest(textOf(key) ?? '', STRUCTURED_KEYS, 2) !== undefined) ? 0 : -1;
}

function formOf(node: YamlMap): PackageMap['form'] | undefined {
  const fits = (evidenceOf: (entry: YamlEntry) => number, isEnough: (typical: number) => boolean): boolean => {
    const evidence = node.entries.map(evidenceOf);
    const count = (wanted: number): number => evidence.filter((each) => each === wanted).length;
    return isEnough(count(1)) && count(-1) * 2 < evidence.length;
  };
  if (fits(structuredEvidence, (typical) => typical > 0)) return 'structured';
  return fits(conditionsEvidence, (typical) => typical > 0) ? 'conditions' : undefined;
}

const byShape = perObject((definition: Definition): PackageMap | undefined => {
  const { node } = definition;
  const form = node?.kind === 'map' ? formOf(node) : undefined;
  return form && node?.kind === 'map' ? { definition, node, form } : undefined;
});

/**
 * `filteredByAll`: the role keeps the entries whose values pass the `all` test, which makes a map one whatever it holds. Otherwise lists of
 * conditions may be for anything, so `holdsPackages` is asked. By default it goes by the name, which suits a map that is still being typed.
 */
export function packageMapOf(
  definition: Definition,
  filteredByAll: boolean,
  holdsPackages = (name: string): boolean => PACKAGE_WORD.test(name),
): PackageMap | undefined {
  const { node, name } = definition;
  if (filteredByAll && node?.kind === 'map') return { definition, node, form: 'conditions' };
  const map = byShape(definition);
  return map?.form !== 'conditions' || holdsPackages(name) ? map : undefined;
}

/** Whether a task of a package module reads a variable by name. */
export function installsFrom({ module, node }: Task, name: string): boolean {
  return packageModule(module.replace(/.*\./, '')) !== undefined && node.file.slice(node).split(/\W+/).includes(name);
}

/** `loop: "{{ NAME | dict2items }}"` with `when: item.value is all`, and `for name, conditions in NAME.items() if conditions is all`. */
function namesLoopedWithAll(text: string): string[] {
  const loop = /^\s*(?:loop:\s*["']\{\{\s*(\w+)\s*\|\s*(?:ansible\.builtin\.)?dict2items|with_dict:\s*["']\{\{\s*(\w+))\s*\}\}/m;
  const tasks = text.split(/^ *- (?=[\w.]+:(?:\s|$))/m).filter((task) => /\.value\s+is\s+(ansible\.builtin\.)?all\b/.test(task));
  const statements = text.matchAll(/,\s*(\w+)\s+in\s+(\w+)\.items\(\)\s+if\s+\1\s+is\s+(?:ansible\.builtin\.)?all\b/g);
  return [...tasks.flatMap((task) => loop.exec(task)?.slice(1).find(Boolean) ?? []), ...[...statements].flatMap((match) => match[2] ?? [])];
}

/** The variables that a file filters as condition maps: `NAME | dict2items | selectattr('value', 'all')`. */
export const namesFilteredByAll = perObject(({ text }: SourceFile): readonly string[] => {
  const use =
    /(\w+)\s*(?:\|[^{}]*?)?\|\s*(?:ansible\.builtin\.)?dict2items\s*\|\s*selectattr\(\s*['"]+value['"]+\s*,\s*['"]+(?:ansible\.builtin\.)?all\b/g;
  const filtered = text.includes('dict2items') ? [...text.matchAll(use)].flatMap((match) => match[1] ?? []) : [];
  return /\bis\s+(ansible\.builtin\.)?all\b/.test(text) ? [...filtered, ...namesLoopedWithAll(text)] : filtered;
});

/** The conditions that an entry lists, in either form. */
export function entryConditions({ form }: PackageMap, { value }: YamlEntry): readonly YamlNode[] {
  return itemsOf(form === 'conditions' ? value : mapOf(value)?.get('enabled'));
}

/** The groups to which a structured entry is limited. */
export function entryGroups({ form }: PackageMap, { value }: YamlEntry): readonly string[] {
  return form === 'structured' ? textsOf(mapOf(value)?.get('groups')) : [];
}
