import { perObject } from '../base/cache';
import { baseName } from '../base/paths';
import { itemsOf, mapOf, textOf } from '../model/values';
import type { YamlDocument, YamlNode } from '../yaml/nodes';
import type { Project } from './project';

/** A role or collection that `ansible-galaxy` is to install. */
export interface Requirement {
  readonly kind: 'role' | 'collection';
  /** Of a role: the folder that it is installed into. */
  readonly name: string;
  readonly node: YamlNode;
  /** Absent where it is not given, or is a part of the source's text. */
  readonly version: YamlNode | undefined;
}

function roleIn(node: YamlNode): Requirement[] {
  const fields = mapOf(node);
  const written = textOf(fields?.get('name')) ?? textOf(fields?.get('src') ?? node);
  const [source = '', , named] = written?.split(',') ?? [];
  const name = named ?? baseName(source).replace(/\.(git|tar\.gz)$/, '');
  return source === '' ? [] : [{ kind: 'role', name, node, version: fields?.get('version') }];
}

function collectionIn(node: YamlNode): Requirement[] {
  const fields = mapOf(node);
  // One that is checked out of git is named by its URL.
  const name = /(\w+\.\w+?)(?:\.git)?\/?$/.exec(textOf(fields?.get('name') ?? node) ?? '')?.[1];
  return name === undefined ? [] : [{ kind: 'collection', name, node, version: fields?.get('version') }];
}

/** Of a requirements file, or of a collection's `galaxy.yml`. */
export const requirementsIn = perObject(({ file, root }: YamlDocument): readonly Requirement[] => {
  const lists = mapOf(root);
  const dependencies = baseName(file.path) === 'galaxy.yml' ? (mapOf(lists?.get('dependencies'))?.entries ?? []) : [];
  return [
    ...itemsOf(lists ? lists.get('roles') : root).flatMap(roleIn),
    ...dependencies.map(({ key, value }): Requirement => ({ kind: 'collection', name: String(key.value), node: value, version: value })),
    ...itemsOf(lists?.get('collections')).flatMap(collectionIn),
  ];
});

const requirementsAmong = perObject((paths: readonly string[]) =>
  paths.filter((path) => /(requirements|galaxy)[^/]*\.ya?ml$/.test(baseName(path))),
);

export const requirementFiles = (project: Project): YamlDocument[] =>
  requirementsAmong(project.files).flatMap((path) => project.load(path) ?? []);
