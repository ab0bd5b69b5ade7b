import { baseName } from '../../base/paths';
import { textFact, type Host } from '../../catalog/hosts';
import { Dict, type Value } from '../../jinja/values';
import { expandQuietly, namesBehindArguments } from '../../plan/query/scope';
import { sourceOf } from '../../plan/query/sources';
import type { Run, Step } from '../../plan/query/steps';
import type { Project } from '../../project/project';
import type { Fix } from '../engine/rule';
import { editorOnly, guess } from '../fixes/fix';
import { isForOtherFamily } from './file-names';

// Tasks that choose a file by what the host is.

/** The files that a run loads, includes or copies. */
export function filesChosenBy(step: Step, run: Run): string[] {
  const source = sourceOf(step, run)?.path;
  const included = (run.included ?? []).flatMap((each) => (each.kind === 'tasks' ? [each.path] : []));
  return [...(run.loaded ?? []), ...included, ...(source === undefined ? [] : [source])];
}

/** The base names of the files that a task may try, in its order. */
export function namesTriedBy(step: Step, run: Run): string[] {
  const texts = (raw: Value | undefined): string[] => {
    if (Array.isArray(raw)) return raw.flatMap(texts);
    if (raw instanceof Dict) return raw.entries().flatMap(([key, value]) => (key === 'paths' ? [] : texts(value)));
    const value = expandQuietly(run.scope, raw);
    return typeof value === 'string' ? [baseName(value)] : Array.isArray(value) || value instanceof Dict ? texts(value) : [];
  };
  const held = [...namesBehindArguments(step, run)].filter((name) => !name.startsWith('ansible_')).map((name) => run.scope.find(name));
  return [...new Set([step.task.loop?.value, ...held, step.task.args].flatMap(texts).filter((name) => /\.(ya?ml|json|j2)$/.test(name)))];
}

/** Makes the file `name` as a copy of another host's. Where the system names a folder, the folder is the new part. */
export function createFromSibling(project: Project, host: Host, name: string, sibling: string): Fix[] {
  const depth = baseName(name) === baseName(sibling) ? 2 : 1;
  const tail = (path: string): string => path.split('/').slice(-depth).join('/');
  const path = sibling.slice(0, -tail(sibling).length) + tail(name);
  const text = project.read(sibling)?.text;
  if (text === undefined || text.includes('\0') || project.workspace.kind(path) || name.split('/').length < depth) return [];
  // A disk that ignores case cannot hold both.
  if (path.toLowerCase() === sibling.toLowerCase()) return [];
  const fixes = guess(`Create ${tail(name)} from ${tail(sibling)}`, { path, create: text });
  const architecture = textFact(host.facts, 'architecture');
  const isOfOtherArchitecture = name.includes(architecture) && !sibling.includes(architecture);
  return isOfOtherArchitecture || isForOtherFamily(host, tail(sibling).replace(/\/.*/, '')) ? editorOnly(fixes) : fixes;
}
