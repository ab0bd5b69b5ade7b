import { perObject } from '../base/cache';
import type { Value } from '../jinja/values';
import type { YamlDocument, YamlMap, YamlNode } from '../yaml/nodes';
import { keywordsOf, rawOf, type Keywords } from './keywords';
import { roleCallsOf, type RoleCall } from './role-meta';
import { builtinName } from './task-action';
import { tasksOf, type TaskItem } from './tasks';
import { itemsOf, mapOf, rawValue, textOf, textsOf } from './values';

export interface Play extends Keywords {
  readonly kind: 'play';
  readonly name: string;
  readonly hosts: Value;
  readonly gatherFacts: Value | undefined;
  /** Each item is a list of alternatives, of which the first that exists is loaded. */
  readonly varsFiles: readonly (readonly YamlNode[])[];
  readonly prompts: readonly string[];
  readonly collections: readonly string[];
  readonly preTasks: readonly TaskItem[];
  readonly roles: readonly RoleCall[];
  readonly tasks: readonly TaskItem[];
  readonly postTasks: readonly TaskItem[];
  readonly handlers: readonly TaskItem[];
}

export interface PlaybookImport extends Keywords {
  readonly kind: 'import';
  readonly target: YamlNode;
}

export type PlaybookItem = Play | PlaybookImport;

export function importTarget(node: YamlMap): YamlNode | undefined {
  return node.entries.find(({ key }) => typeof key.value === 'string' && builtinName(key.value) === 'import_playbook')?.value;
}

function lowerPlay(node: YamlMap): PlaybookItem[] {
  const target = importTarget(node);
  if (target) return [{ kind: 'import', ...keywordsOf(node), target }];
  const hosts = node.get('hosts');
  if (!hosts) return [];
  return [
    {
      kind: 'play',
      ...keywordsOf(node),
      name: textOf(node.get('name')) ?? textsOf(hosts).join(','),
      hosts: rawValue(hosts),
      gatherFacts: rawOf(node, 'gather_facts'),
      varsFiles: itemsOf(node.get('vars_files')).map(itemsOf),
      prompts: itemsOf(node.get('vars_prompt')).flatMap((prompt) => textOf(mapOf(prompt)?.get('name')) ?? []),
      collections: textsOf(node.get('collections')),
      preTasks: tasksOf(node.get('pre_tasks')),
      roles: roleCallsOf(node.get('roles')),
      tasks: tasksOf(node.get('tasks')),
      postTasks: tasksOf(node.get('post_tasks')),
      handlers: tasksOf(node.get('handlers')),
    },
  ];
}

/** The rulebooks of Event-Driven Ansible are lists with `hosts` too. */
const isRuleset = (node: YamlMap): boolean => node.get('sources') !== undefined && !node.get('tasks') && !node.get('roles');

const isPlaybookItem = (node: YamlNode): boolean =>
  node.kind === 'map' && (node.get('hosts') ?? importTarget(node)) !== undefined && !isRuleset(node);

export function isPlaybook(root: YamlNode | undefined): boolean {
  return root?.kind === 'seq' && root.items.some(isPlaybookItem);
}

const lowerPlaybook = perObject((root: YamlNode) => itemsOf(root).flatMap((item) => (item.kind === 'map' ? lowerPlay(item) : [])));

export function playsOf(root: YamlNode | undefined): readonly PlaybookItem[] {
  return root?.kind === 'seq' ? lowerPlaybook(root) : [];
}

/** A play's own task lists, handlers included. */
export function playTasks(play: Play): TaskItem[] {
  return [...play.preTasks, ...play.tasks, ...play.postTasks, ...play.handlers];
}

/** The tasks and blocks of a task file or playbook. */
export function itemsIn({ root }: YamlDocument): readonly TaskItem[] {
  return isPlaybook(root) ? playsOf(root).flatMap((item) => (item.kind === 'play' ? playTasks(item) : [])) : tasksOf(root);
}
