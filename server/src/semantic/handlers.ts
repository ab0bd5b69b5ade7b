import { perObject } from '../base/cache';
import type { Location, SourceFile } from '../base/source';
import { isPlaybook, itemsIn, playsOf } from '../model/playbook';
import { childrenOf, flattenTasks, tasksOf, type TaskItem } from '../model/tasks';
import { itemsOf } from '../model/values';
import type { Project } from '../project/project';
import type { YamlDocument, YamlNode, YamlScalar } from '../yaml/nodes';
import { filesMentioning, kindOf } from './files';
import { distinct } from './occurrences';

/** A handler's name, a topic that it listens to, or a notification. */
export interface HandlerMention extends Location {
  /** Without the `ROLE : ` that a notification may put first. */
  readonly name: string;
  readonly role: string | undefined;
  readonly keyword: 'name' | 'listen' | 'notify';
  readonly scalar: YamlScalar;
}

function mentions(node: YamlNode | undefined, keyword: HandlerMention['keyword']): HandlerMention[] {
  return itemsOf(node).flatMap((scalar) => {
    if (scalar.kind !== 'scalar' || typeof scalar.value !== 'string') return [];
    const [prefix = '', role] = (keyword === 'notify' ? /^([\w./-]+) : /.exec(scalar.value) : undefined) ?? [];
    const { file, start, end } = scalar.locate({ start: prefix.length, end: scalar.value.length });
    return [{ file, start, end, name: scalar.value.slice(prefix.length), role, keyword, scalar }];
  });
}

function notifications(item: TaskItem): HandlerMention[] {
  const inner =
    item.kind === 'block' ? childrenOf(item).flatMap(notifications) : mentions(item.inclusion?.apply?.node.get('notify'), 'notify');
  return [...mentions(item.node.get('notify'), 'notify'), ...inner];
}

export const handlerMentionsIn = perObject((document: YamlDocument): readonly HandlerMention[] => {
  const { root, file } = document;
  const ofPlays = playsOf(root).flatMap((play) => (play.kind === 'play' ? play.handlers : []));
  const handlers = flattenTasks(!isPlaybook(root) && /\/handlers(\/|\.ya?ml$)/.test(file.path) ? tasksOf(root) : ofPlays);
  const defined = handlers.flatMap(({ node }) => [...mentions(node.get('name'), 'name'), ...mentions(node.get('listen'), 'listen')]);
  return distinct([...defined, ...itemsIn(document).flatMap(notifications)]);
});

export function handlerMentionsOf(project: Project, file: SourceFile): readonly HandlerMention[] {
  const document = kindOf(project, file.path) === 'yaml' ? project.workspace.document(file.path) : undefined;
  return document ? handlerMentionsIn(document) : [];
}

/** The handlers of all the roles in a play answer to any of its tasks, so this is every mention of the name. */
export function mentionsOfHandler(project: Project, name: string): HandlerMention[] {
  // Quoting and folding may change the rest of it.
  const [longestWord = ''] = name.split(/[\s'"\\]+/).sort((a, b) => b.length - a.length);
  const files = filesMentioning(project, longestWord).filter(
    ({ text, path }) => /notify|handlers/.test(text) || path.includes('/handlers'),
  );
  return files.flatMap((file) => handlerMentionsOf(project, file).filter((each) => each.name === name));
}

/** The files that notify a handler of this one, but for those in a role that has its own of that name. One for each handler comes first. */
export function filesNotifying(project: Project, file: SourceFile): string[] {
  const names = new Set(handlerMentionsOf(project, file).flatMap(({ keyword, name }) => (keyword === 'notify' ? [] : name)));
  const ofHandlers = [...names].map((name) => {
    const all = mentionsOfHandler(project, name);
    const owners = new Set(all.flatMap((each) => (each.keyword === 'notify' ? [] : (project.roleOf(each.file.path) ?? []))));
    const isAnswered = (path: string): boolean => [...owners].some((role) => role === project.roleOf(path));
    return all.flatMap(({ keyword, file: { path } }) => (keyword === 'notify' && !isAnswered(path) ? path : []));
  });
  return [...new Set([...ofHandlers.flatMap((paths) => paths.slice(0, 1)), ...ofHandlers.flat()])];
}
