import { cached, perObject } from '../../base/cache';
import { isInside } from '../../base/paths';
import type { SourceFile } from '../../base/source';
import { JINJA_TAGS } from '../../jinja/template';
import { itemsIn } from '../../model/playbook';
import { flattenTasks, type Task } from '../../model/tasks';
import {
  argumentTexts,
  effectsIn,
  effectsOf,
  effectsOfEarlierItems,
  gapIn,
  hasEffect,
  hasEffectBefore,
  UNKNOWN_PART,
  type Change,
  type Effect,
} from '../../plan/query/effects';
import { writtenBy } from '../../plan/query/files';
import type { Setup } from '../../plan/query/setup';
import { COMMAND_MODULES, type HostPlan, type Step } from '../../plan/query/steps';
import { yamlPaths, type Project } from '../../project/project';
import type { YamlDocument, YamlScalar } from '../../yaml/nodes';
import { scalarsOf } from '../../yaml/query';
import type { RuleContext, Visit } from '../engine/rule';

// Whether what was done to a host has brought something that a task needs.

const installs =
  (pattern: RegExp) =>
  ({ action, name }: Effect<'package'>): boolean =>
    action === 'install' && pattern.test(name);

export function isInstalledBefore(visit: Visit, pattern: RegExp): boolean {
  return hasEffectBefore(visit, 'package', installs(pattern));
}

/** Whether an earlier task installs it, or may: by an unknown name, a requirements file or a script. */
export function mayBeInstalled(visit: Visit, pattern: RegExp): boolean {
  const mayBeIt = ({ action, name }: Effect): boolean => action === 'install' && (name.includes(UNKNOWN_PART) || pattern.test(name));
  return gapIn(visit.step.before) !== undefined || hasEffectBefore(visit, 'package', mayBeIt) || hasEffectBefore(visit, 'script');
}

export function installerIn(plans: readonly HostPlan[], pattern: RegExp): Step | undefined {
  for (const { log } of plans) {
    const installer = effectsIn(log, 'package').find(installs(pattern));
    if (installer) return installer.step;
  }
  return undefined;
}

/** A script can make what it goes on to use. */
function effectsInTask<K extends Change['kind']>(visit: Pick<Visit, 'step' | 'run'>, kind: K): Effect<K>[] {
  const own = COMMAND_MODULES.has(visit.step.module) ? effectsOf(visit.step) : [];
  return [...effectsOfEarlierItems(visit, kind), ...own.filter((each): each is Effect<K> => each.kind === kind && each.run === visit.run)];
}

/** What was done before a run, or by its own script. */
export function effectsUpTo<K extends Change['kind']>(visit: Pick<Visit, 'step' | 'run'>, kind: K): Effect<K>[] {
  return [...effectsIn(visit.step.before, kind), ...effectsInTask(visit, kind)];
}

export function hasEffectUpTo<K extends Change['kind']>(
  visit: Pick<Visit, 'step' | 'run'>,
  kind: K,
  test: (effect: Effect<K>) => boolean,
): boolean {
  return effectsInTask(visit, kind).some(test) || hasEffect(visit.step.before, kind, test);
}

/** The scripts that may install anything: those that were downloaded or sent along. One that the host has in its place is a mere tool. */
export function installersAmong(scripts: readonly Effect[], files: () => readonly Effect[]): Effect[] {
  const isFetched = (path: string): boolean =>
    files().some(({ name, action, step }) =>
      action === 'unpack' ? path.startsWith(name) && !/\/s?bin\//.test(path) : name === path && !/^(copy|template|file)$/.test(step.module),
    );
  return scripts.filter(({ name, step }) => step.module === 'script' || !/^[/*]/.test(name) || name.startsWith('/tmp/') || isFetched(name));
}

export const installersUpTo = (visit: Visit): Effect[] => installersAmong(effectsUpTo(visit, 'script'), () => effectsUpTo(visit, 'file'));

/** The text that a task puts into a file. Undefined unless all but its comments is known. */
export function textWrittenBy({ step, run }: Pick<Visit, 'step' | 'run'>): string | undefined {
  const [given] = argumentTexts(step, run, 'line', 'block', 'content', 'replace');
  if (given !== undefined || (step.module !== 'template' && step.module !== 'copy')) return given;
  const lines = writtenBy(step, run)?.written.lines.filter(({ text }) => !text.startsWith('#'));
  return lines?.every(({ gaps, certain }) => certain && gaps.length === 0) ? lines.map(({ text }) => text).join('') : undefined;
}

/** A file's modules and constant values. Comments, keys, titles, conditions, included files and the names of variables are no part of it. */
export const constantsIn = perObject((document: YamlDocument): string => {
  const labelsOf = ({ node, module, inclusion }: Task): YamlScalar[] =>
    ['name', 'tags', 'register', 'notify', 'when', inclusion?.of === 'tasks' ? module : ''].flatMap((key) => scalarsOf(node.get(key)));
  const tasks = flattenTasks(itemsIn(document));
  const labels = new Set(tasks.flatMap(labelsOf));
  const texts = scalarsOf(document.root).flatMap((scalar) => (labels.has(scalar) ? [] : String(scalar.value)));
  return [...tasks.map(({ module }) => module), ...texts]
    .join('\n')
    .replace(JINJA_TAGS, (jinja) => ` ${jinja.match(/'[^']*'|"[^"]*"/g)?.join(' ') ?? ''} `);
});

const answersOf = perObject<SourceFile, Map<string, boolean>>(() => new Map());

function givesValue(project: Project, path: string, value: RegExp): boolean {
  const file = project.read(path);
  const document = file && cached(answersOf(file), value.source, () => value.test(file.text)) && project.load(path);
  return document ? value.test(constantsIn(document)) : false;
}

const answersFor = perObject<Setup, Map<string, boolean>>(() => new Map());

/** Whether a file outside the target has a value, such as a package or an address. No plan leads there, but a host has had other runs. */
export function isGivenElsewhere({ project, setup }: RuleContext, value: RegExp): boolean {
  return cached(answersFor(setup), value.source, () =>
    yamlPaths(project).some((path) => !isInside(setup.path, path) && givesValue(project, path, value)),
  );
}
