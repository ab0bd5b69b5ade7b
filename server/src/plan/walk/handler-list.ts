import { cached, KeyedCache, perObject } from '../../base/cache';
import { collect } from '../../base/lists';
import { TemplateError } from '../../jinja/errors';
import { firstUnknown, str } from '../../jinja/python';
import type { Unknown } from '../../jinja/unknown';
import { rawOf } from '../../model/keywords';
import { tasksOf, type Task, type TaskItem } from '../../model/tasks';
import { hasTemplates, textOf } from '../../model/values';
import { NO_VARS } from '../../model/variables';
import { staticCallsIn, type CallSite } from '../../project/call-sites';
import { pathOf } from '../../project/file-lookup';
import { enterBlock, enterRole, enterTaskFile, forHandlers, trailOf, type Frame } from '../scope/frame';
import { expandOnLoading, TooEarly } from '../scope/load-time';
import { writtenParts, type RoleRun } from '../scope/role-run';
import type { PlanContext } from './context';
import type { HostRun } from './host-run';

export interface Handler {
  readonly task: Task;
  readonly frame: Frame;
  /** As it is notified. Empty if it has none, or if Ansible cannot template it: it does that without a host's variables. */
  readonly name: string | Unknown;
}

/** Handlers as Ansible groups them: each `block`, and each run of handlers between blocks. It matters where two have one name. */
export type HandlerBlock = readonly Handler[];

/** The roles whose handlers are there from the start of a play, each with the frame of its tasks. */
export interface LoadedRoles {
  /** Those under `roles`, each after its dependencies. Their handlers come before the play's. */
  readonly listed: ReadonlyMap<RoleRun, Frame>;
  readonly imported: ReadonlyMap<RoleRun, Frame>;
  /** Set if a dependency is not in the project, or is named by a template, or if a file of handlers cannot be read. */
  readonly lacksSome: boolean;
}

// Roles that lead to each other in several ways multiply.
const MAX_LOADED_ROLES = 2000;

export const hasHandlers = ({ role, parts }: RoleRun): boolean => role.entryFiles('handlers', parts.handlers).length > 0;

function frameAt(context: PlanContext, playFrame: Frame, { hops }: CallSite): Frame {
  return hops.reduce((frame, hop) => {
    if (hop.kind === 'block') return enterBlock(frame, hop.item);
    if (hop.kind === 'tasks') return enterTaskFile(frame, hop.item, hop, NO_VARS);
    return hop.kind === 'role'
      ? enterRole(frame, context.roleRun(hop.role, hop.item, writtenParts(hop.item), frame), hop.item, NO_VARS)
      : frame;
  }, playFrame);
}

function findLoadedRoles(context: PlanContext, playFrame: Frame): LoadedRoles {
  const [listed, imported] = [new Map<RoleRun, Frame>(), new Map<RoleRun, Frame>()];
  let [count, lacksSome] = [0, false];
  const load = (frame: Frame, into: Map<RoleRun, Frame>): void => {
    if (!frame.role || count++ > MAX_LOADED_ROLES) return;
    for (const call of frame.role.role.meta.dependencies) {
      const role = context.findRole(textOf(call.nameNode) ?? '', frame);
      lacksSome ||= !role;
      if (role && !frame.roles.includes(role)) load(enterRole(frame, context.roleRun(role, call, {}, frame), call, NO_VARS), into);
    }
    lacksSome ||= frame.role.unreadableFiles.some(({ file }) => file.path.includes('/handlers/'));
    if (hasHandlers(frame.role)) into.set(frame.role, frame);
  };
  for (const site of playFrame.play ? staticCallsIn(context.setup.project, playFrame.play) : []) {
    const isImport = site.hops.at(-1)?.item.kind === 'task';
    if (isImport || site.hops.at(-2)?.kind === 'play') load(frameAt(context, playFrame, site), isImport ? imported : listed);
  }
  return { listed, imported, lacksSome: lacksSome || count > MAX_LOADED_ROLES };
}

const loadedRoles = perObject<PlanContext, KeyedCache<LoadedRoles>>(() => new KeyedCache());

export function rolesLoadedWith({ context, playFrame }: HostRun): LoadedRoles {
  return loadedRoles(context).get([playFrame], () => findLoadedRoles(context, playFrame));
}

/** Reads the handlers of a play or role, following imports. */
class HandlerReader {
  /** Whether anything was templated or reported. Otherwise the same handlers serve every host. */
  isComputed = false;

  constructor(
    private readonly host: HostRun,
    private readonly mayImport: (task: Task) => boolean,
  ) {}

  private text(task: Task, frame: Frame, raw = rawOf(task.node, 'name') ?? ''): string | Unknown {
    if (!hasTemplates(raw)) return str(raw);
    this.isComputed = true;
    const value = expandOnLoading(this.host.scope(frame, task), raw);
    return value instanceof TooEarly || value instanceof TemplateError ? '' : (firstUnknown(value) ?? str(value));
  }

  private handlersIn(items: readonly TaskItem[], frame: Frame): Handler[] {
    return collect(items, (task) => {
      if (task.kind === 'block') return this.handlersIn(task.body, enterBlock(frame, task));
      if (task.inclusion?.of !== 'tasks' || task.inclusion.dynamic) return [{ task, frame, name: this.text(task, frame) }];
      const name = this.text(task, frame, task.args.get(task.inclusion.argument) ?? '');
      // An import that cannot be followed stands for the handlers in it.
      if (typeof name !== 'string') return [{ task, frame, name }];
      const found = this.host.context.findTaskFile(name, task, frame);
      const path = pathOf(found);
      if (found === 'missing') {
        this.isComputed = true;
        this.host.report('refused', task.node, `there is no task file ${name}`, { aborts: false });
      }
      if (path === undefined || trailOf(frame).some((each) => each.path === path) || !this.mayImport(task)) return [];
      return this.handlersIn(tasksOf(this.host.load(path)?.root), enterTaskFile(frame, task, { name, path }, NO_VARS));
    });
  }

  blocksIn(items: readonly TaskItem[], frame: Frame): HandlerBlock[] {
    const blocks: Handler[][] = [];
    for (const [at, item] of items.entries()) {
      if (item.kind === 'block' || items[at - 1]?.kind !== 'task') blocks.push([]);
      for (const handler of this.handlersIn([item], frame)) blocks.at(-1)?.push(handler);
    }
    return blocks;
  }
}

const plainBlocks = new WeakMap<Frame, readonly HandlerBlock[]>();

/** The handlers of the role whose tasks have this frame; or, outside any role, of the play. */
export function handlerBlocks(host: HostRun, frame: Frame, mayImport: (task: Task) => boolean): readonly HandlerBlock[] {
  const known = plainBlocks.get(frame);
  if (known) return known;
  const { role: run, play } = frame;
  const files = run?.role.entryFiles('handlers', run.parts.handlers);
  const items = files ? collect(files, (file) => tasksOf(host.load(file)?.root)) : (play?.handlers ?? []);
  const reader = new HandlerReader(host, mayImport);
  const blocks = reader.blocksIn(items, forHandlers(frame));
  if (!reader.isComputed && host.halt !== 'limit') plainBlocks.set(frame, blocks);
  return blocks;
}

function spellings(name: string, { role }: Frame): string[] {
  return role ? [name, `${role.name} : ${name}`, `${role.fullName} : ${name}`] : [name];
}

/** A block's handlers by each spelling of their names, and of the topics that they listen to. */
const indexOf = perObject((block: HandlerBlock) => {
  const [named, listening] = [new Map<string, Handler>(), new Map<string, Handler[]>()];
  for (const handler of block) {
    const { name, task, frame } = handler;
    for (const each of typeof name === 'string' && name !== '' ? spellings(name, frame) : []) cached(named, each, () => handler);
    const topics = frame.role?.context.semantics.topicsTakeRoleName ? task.listen.flatMap((topic) => spellings(topic, frame)) : task.listen;
    for (const topic of new Set(topics)) cached(listening, topic, () => []).push(handler);
  }
  return { named, listening };
});

/**
 * The handlers that a notification reaches: the last block's first one of that name, and all that listen to it, but only one of each name.
 * `blocks` are in the order in which they were loaded.
 */
export function answering(blocks: readonly HandlerBlock[], notification: string): Handler[] {
  let named: Handler | undefined;
  const listening: Handler[] = [];
  const isShadowed = (handler: Handler): boolean =>
    handler.task.name !== '' && listening.some(({ task, name }) => name === handler.name && task.name !== '');
  for (const index of blocks.map(indexOf).reverse()) {
    named ??= index.named.get(notification);
    for (const handler of index.listening.get(notification) ?? []) if (!isShadowed(handler)) listening.push(handler);
  }
  return named ? [named, ...listening] : listening;
}
