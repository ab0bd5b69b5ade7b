import { cached, perObject } from '../../base/cache';
import { InputError } from '../../base/errors';
import type { SourceFile } from '../../base/source';
import { groupsNamedIn } from '../../plan/query/setup';
import { readInventory } from '../../project/inventory-reader';
import { isTestFile, yamlPaths, type Project } from '../../project/project';
import type { Proposal } from './suggestion';

// What the whole project says of groups and values. It is read from each file's text, since parsing all would take too long.

const GROUP_USE =
  /['"]([\w.-]+)['"]+\s+(?:not\s+)?in\s+(?:group_names|groups)\b(?![.[])|\bgroups\[['"]+([\w.-]+)['"]|\bgroups\.(\w+)\b(?!\()|\bgroups\.get\(['"]+([\w.-]+)['"]/g;

const groupsUsedIn = perObject(({ text }: SourceFile): string[] => [
  ...(text.includes('group') ? [...text.matchAll(GROUP_USE)].map((match) => match.slice(1).join('')) : []),
  ...(text.includes('hosts:')
    ? [...text.matchAll(/^[ -]{2,4}hosts: +["']?([^"'{#\r\n]+?)["']?\s*(?:#.*)?$/gm)].flatMap((match) => groupsNamedIn(match[1] ?? ''))
    : []),
]);

const groupsListedIn = perObject((file: SourceFile): string[] => {
  try {
    return [...readInventory([file]).groups.keys()];
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
});

const inventoryPaths = perObject((project: Project) =>
  project.files.filter(
    (path) =>
      /\/(inventor(y|ies)\/(.*\/)?[^/.]+(\.ini|\.ya?ml)?|(hosts|inventory)(\.ini|\.ya?ml)?)$/.test(project.fromRoot(path)) &&
      !/\/(group_vars|host_vars|tasks|vars|defaults)\//.test(project.fromRoot(path)) &&
      !isTestFile(project, path),
  ),
);

const groupsWithVariables = perObject((project: Project) =>
  project.files.flatMap((path) =>
    isTestFile(project, path) ? [] : (/\/group_vars\/([^/]+?)(?:\.ya?ml|\.json|\/.*)?$/.exec(path)?.[1] ?? []),
  ),
);

/** The groups of the project's inventories, plays and conditions. `typed` is the text at the cursor in `file`, which is no evidence. */
export function groupProposals(project: Project, file: SourceFile, typed: string, more: Iterable<string> = []): Proposal[] {
  const uses = new Map<string, number>();
  for (const name of project.readAll(yamlPaths(project)).flatMap(groupsUsedIn)) uses.set(name, (uses.get(name) ?? 0) + 1);
  if (uses.get(typed) === 1) uses.delete(typed);
  const listed = new Set([...project.readAll(inventoryPaths(project)).flatMap(groupsListedIn), ...groupsWithVariables(project), ...more]);
  const names = [...new Set([...uses.keys(), ...listed])].filter((name) => name !== 'ungrouped');
  const usedHere = (name: string): number => Number(groupsUsedIn(file).includes(name));
  return names
    .sort((a, b) => usedHere(b) - usedHere(a) || (uses.get(b) ?? 0) - (uses.get(a) ?? 0))
    .map((label) => {
      const count = uses.get(label) ?? 0;
      return {
        label,
        kind: 'value',
        rank: 0,
        detail: count === 0 ? 'group of the inventory' : `group, used ${count === 1 ? 'once' : `${count} times`}`,
      };
    });
}

const COMPARISON = /\b(\w+)['"\]]*\s*(?:[=!]=\s*(['"]+[^'"\r\n]*['"])|\s(?:not\s+)?in\s*[[(]([^\])\r\n]*))/g;

const comparisonsIn = perObject(({ text }: SourceFile) => {
  const values = new Map<string, string[]>();
  for (const [, name = '', one, many] of text.matchAll(COMPARISON)) {
    for (const [, value = ''] of (one ?? many ?? '').matchAll(/['"]+([^'",]+)['"]+/g)) cached(values, name, (): string[] => []).push(value);
  }
  return values;
});

/** The texts that the project compares a variable with, and how often. */
export function comparedValues(project: Project, variable: string, typed: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const file of project.readAll(yamlPaths(project))) {
    for (const value of file.text.includes(variable) ? (comparisonsIn(file).get(variable) ?? []) : [])
      counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  if (counts.get(typed) === 1) counts.delete(typed);
  return counts;
}
