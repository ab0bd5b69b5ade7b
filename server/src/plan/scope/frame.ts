import { KeyedCache, perObject } from '../../base/cache';
import { joined } from '../../base/lists';
import { dirName } from '../../base/paths';
import type { Cause } from '../../jinja/unknown';
import type { Value } from '../../jinja/values';
import type { Condition, Keywords, Setting } from '../../model/keywords';
import type { Play } from '../../model/playbook';
import type { RoleCall } from '../../model/role-meta';
import { taskTitle, type Block, type Task } from '../../model/tasks';
import { NO_VARS, type VarTable } from '../../model/variables';
import type { FileSearch } from '../../project/file-lookup';
import type { YamlNode } from '../../yaml/nodes';
import { over, type Layer } from './layers';
import type { RoleRun } from './role-run';

/** The plays, roles, files and blocks around a task, the innermost first. */
export interface Trail {
  readonly kind: 'play' | 'role' | 'block' | 'rescue' | 'always' | 'import' | 'include';
  readonly title: string;
  /** Where it is called or written. The role that is planned alone has no such place. */
  readonly node: YamlNode | undefined;
  /** The task that brings in a file. */
  readonly task?: Task;
  /** The file that an import or include brings in. */
  readonly path?: string;
  /** Whether an include brought it in. */
  readonly isDynamic?: boolean;
  /** The conditions of an include, which its tasks do not inherit. */
  readonly gates?: readonly Condition[];
  readonly parent: Trail | undefined;
}

/** All that a task inherits from what is around it. */
export interface Frame extends FileSearch {
  readonly play: Play | undefined;
  readonly role: RoleRun | undefined;
  readonly trail: Trail | undefined;
  readonly depth: number;
  /** Include params, which beat `set_fact`. */
  readonly params: readonly Layer[];
  /** Vars of blocks and imports, which lose to it. */
  readonly vars: readonly Layer[];
  readonly conditions: readonly Condition[];
  readonly tags: readonly Value[];
  readonly settings: readonly Setting[];
  readonly environment: readonly Value[];
  readonly moduleDefaults: readonly Value[];
  readonly ignoreErrors: Value | undefined;
  readonly delegateTo: Value | undefined;
  readonly delegateFacts: Value | undefined;
  readonly runOnce: Value | undefined;
  readonly noLog: Value | undefined;
  readonly notify: readonly Value[] | undefined;
  /** Whether a `rescue` would catch a failure. */
  readonly rescued: boolean;
  /** Why the tasks here may not be reached. */
  readonly doubt: Cause | undefined;
  /** The frames that have been entered from this one. Hosts share them. */
  readonly inner: KeyedCache<Frame>;
}

export function rootFrame(playbookFolder: string): Frame {
  return {
    playbookFolder,
    roles: [],
    includes: [],
    inHandlers: false,
    play: undefined,
    role: undefined,
    trail: undefined,
    depth: 0,
    params: [],
    vars: [],
    conditions: [],
    tags: [],
    settings: [],
    environment: [],
    moduleDefaults: [],
    ignoreErrors: undefined,
    delegateTo: undefined,
    delegateFacts: undefined,
    runOnce: undefined,
    noLog: undefined,
    notify: undefined,
    rescued: false,
    doubt: undefined,
    inner: new KeyedCache(),
  };
}

/** Spelled out, since frames are read in the hottest loops, and V8 gives spread copies many shapes and slow paths. */
export function amended(frame: Frame, changes: Partial<Frame>): Frame {
  const copy: Frame = {
    playbookFolder: frame.playbookFolder,
    roles: frame.roles,
    includes: frame.includes,
    inHandlers: frame.inHandlers,
    play: frame.play,
    role: frame.role,
    trail: frame.trail,
    depth: frame.depth,
    params: frame.params,
    vars: frame.vars,
    conditions: frame.conditions,
    tags: frame.tags,
    settings: frame.settings,
    environment: frame.environment,
    moduleDefaults: frame.moduleDefaults,
    ignoreErrors: frame.ignoreErrors,
    delegateTo: frame.delegateTo,
    delegateFacts: frame.delegateFacts,
    runOnce: frame.runOnce,
    noLog: frame.noLog,
    notify: frame.notify,
    rescued: frame.rescued,
    doubt: frame.doubt,
    inner: new KeyedCache(),
  };
  return Object.assign(copy, changes);
}

const listOf = (value: Value | undefined): Value[] => (value === undefined ? [] : [value]);

function handsDownNothing({
  when,
  tags,
  settings,
  environment,
  moduleDefaults,
  ignoreErrors,
  delegateTo,
  delegateFacts,
  runOnce,
  noLog,
  notify,
}: Keywords): boolean {
  return (
    when.length + tags.length + settings.length === 0 &&
    (environment ?? moduleDefaults ?? ignoreErrors ?? delegateTo ?? delegateFacts ?? runOnce ?? noLog ?? notify) === undefined
  );
}

/** Hands down keywords, but not `vars`, whose precedence differs from place to place. */
export function inherit(frame: Frame, keywords: Keywords | undefined): Frame {
  if (!keywords || handsDownNothing(keywords)) return frame;
  return amended(frame, {
    conditions: joined(frame.conditions, keywords.when),
    tags: joined(frame.tags, keywords.tags),
    settings: joined(frame.settings, keywords.settings),
    environment: joined(frame.environment, listOf(keywords.environment)),
    moduleDefaults: joined(frame.moduleDefaults, listOf(keywords.moduleDefaults)),
    ignoreErrors: keywords.ignoreErrors ?? frame.ignoreErrors,
    delegateTo: keywords.delegateTo ?? frame.delegateTo,
    delegateFacts: keywords.delegateFacts ?? frame.delegateFacts,
    runOnce: keywords.runOnce ?? frame.runOnce,
    noLog: keywords.noLog ?? frame.noLog,
    notify: keywords.notify ?? frame.notify,
  });
}

function inheritWithVars(frame: Frame, keywords: Keywords | undefined): Frame {
  return keywords?.vars.size
    ? amended(inherit(frame, keywords), { vars: over('block var', keywords.vars, frame.vars) })
    : inherit(frame, keywords);
}

export function withDoubt(frame: Frame, doubt: Cause | undefined): Frame {
  return doubt === frame.doubt ? frame : frame.inner.get([doubt], () => amended(frame, { doubt }));
}

/** A role's handlers inherit what its tasks do. But a failure goes where the `flush_handlers` stands, not where the role was called. */
export function forHandlers(frame: Frame): Frame {
  return frame.inner.get(['handlers'], () => amended(frame, { inHandlers: true, rescued: false }));
}

export function asRescued(frame: Frame): Frame {
  return frame.inner.get(['rescued'], () => amended(frame, { rescued: true }));
}

/** `imports` are the `import_playbook` lines that led to the play. */
export function enterPlay(root: Frame, play: Play, imports: readonly Keywords[]): Frame {
  return root.inner.get([play, ...imports], () => {
    // An `import_playbook` takes many keywords, and hands down only these.
    const imported = { conditions: imports.flatMap(({ when }) => when), tags: imports.flatMap(({ tags }) => tags) };
    const frame = inherit(amended(rootFrame(dirName(play.node.file.path)), imported), play);
    return amended(frame, { play, trail: { kind: 'play', title: play.name, node: play.node, parent: undefined } });
  });
}

export function enterBlock(frame: Frame, block: Block, kind: 'block' | 'rescue' | 'always' = 'block'): Frame {
  return frame.inner.get([block, kind], () => {
    const title = kind === 'block' ? block.name || kind : kind;
    const node = kind === 'block' ? block.node : (block.node.entry(kind)?.key ?? block.node);
    const rescued = frame.rescued || (kind === 'block' && block.rescue.length > 0);
    return amended(inheritWithVars(frame, block), { rescued, trail: { kind, title, node, parent: frame.trail } });
  });
}

/** An import hands down its keywords; an include only its `vars`, its loop's variables and what it `apply`s. */
function enterInclusion(frame: Frame, task: Task, loopVariables: VarTable): Frame {
  const { dynamic, apply, variables } = task.inclusion ?? {};
  const inner = inheritWithVars(frame, dynamic ? apply : task);
  if (!dynamic && !variables) return inner;
  const params = over('loop', loopVariables, over('include param', task.vars, frame.params));
  return amended(inner, { params, vars: over('block var', variables ?? NO_VARS, inner.vars) });
}

const asDynamic = perObject((task: Task): Task => ({ ...task, inclusion: task.inclusion && { ...task.inclusion, dynamic: true } }));

/** Below a dynamic include, a bare `include` is dynamic too. */
export function asReachedIn(frame: Frame, task: Task): Task {
  if (!task.inclusion?.variables || task.inclusion.dynamic) return task;
  return trailOf(frame).some(({ isDynamic }) => isDynamic) ? asDynamic(task) : task;
}

export function enterTaskFile(frame: Frame, task: Task, file: { name: string; path: string }, loopVariables: VarTable): Frame {
  return frame.inner.get([task, file.name, file.path, loopVariables], () => frameOfFile(frame, task, file, loopVariables));
}

function frameOfFile(frame: Frame, task: Task, file: { name: string; path: string }, loopVariables: VarTable): Frame {
  const dynamic = task.inclusion?.dynamic === true;
  const trail: Trail = {
    kind: dynamic ? 'include' : 'import',
    title: taskTitle(task),
    node: task.node,
    task,
    path: file.path,
    isDynamic: dynamic,
    gates: dynamic ? task.when : [],
    parent: frame.trail,
  };
  return amended(enterInclusion(frame, task, loopVariables), { includes: [file.name, ...frame.includes], depth: frame.depth + 1, trail });
}

export function enterRole(frame: Frame, role: RoleRun, call: RoleCall | Task | undefined, loopVariables: VarTable): Frame {
  return frame.inner.get([role, call, loopVariables], () => frameOfRole(frame, role, call, loopVariables));
}

function frameOfRole(frame: Frame, role: RoleRun, call: RoleCall | Task | undefined, loopVariables: VarTable): Frame {
  const inner = call?.kind === 'task' ? enterInclusion(frame, call, loopVariables) : inherit(frame, call?.keywords);
  const isDynamic = call?.kind === 'task' && call.inclusion?.dynamic === true;
  const trail: Trail = {
    kind: 'role',
    title: role.role.name,
    node: call?.node,
    isDynamic,
    gates: isDynamic ? call.when : [],
    parent: frame.trail,
  };
  // The parameters of the including role go along, and beat the `vars` of the include.
  const params = call?.kind === 'task' && frame.role ? over('role param', frame.role.ownParams, inner.params) : inner.params;
  return amended(inner, { params, role, roles: [role.role, ...frame.roles], includes: [], depth: frame.depth + 1, trail });
}

export function trailOf(frame: Frame): Trail[] {
  const trail: Trail[] = [];
  for (let each = frame.trail; each; each = each.parent) trail.push(each);
  return trail;
}

export const isInRescue = (frame: Frame): boolean => trailOf(frame).some(({ kind }) => kind === 'rescue');
