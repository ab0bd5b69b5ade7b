import { nearest } from '../base/nearest';
import { LIMITS } from '../base/limits';
import { dirName } from '../base/paths';
import { decodeText } from '../base/text';
import { COMMON_KEYWORDS } from '../model/keywords';
import { isPlaybook } from '../model/playbook';
import { roleCallsOf } from '../model/role-meta';
import { itemsOf, textOf } from '../model/values';
import type { Project } from '../project/project';
import { findRole } from '../project/role-lookup';
import type { YamlMap } from '../yaml/nodes';

const NO_PLACE_FOR_PLAYBOOKS = /\/(tasks|handlers|vars|defaults|meta|group_vars|host_vars|templates|files)\//;
const PLAY_LINE = /^[ -]{0,6}(hosts|roles|(pre_|post_)?tasks|(ansible\.builtin\.)?import_playbook) *:/m;
const TASK_LISTS = ['pre_tasks', 'tasks', 'post_tasks'];
const PLAY_KEYS = new Set([...COMMON_KEYWORDS, ...TASK_LISTS, 'roles', 'handlers', 'gather_facts', 'serial', 'vars_files', 'strategy']);

/** A list whose items have a play's keys. Comments and the marks of a merge conflict may come first. */
function readsLikePlays(text: string): boolean {
  const firstLine = /^(?![ \t]*(?:#|---|\r?$)|<{7} ).*/m.exec(text)?.[0] ?? '';
  return /^\s*- /.test(firstLine) && /^[ -]{2,4}(tasks|roles|(ansible\.builtin\.)?import_playbook) *:|^- +hosts *:/m.test(text);
}

/** It has tasks, or calls a role of the project, and has no key that a play would not have but for a slip in `hosts`. */
function isMeantAsPlay(project: Project, play: YamlMap): boolean {
  const from = { playbookFolder: dirName(play.file.path), from: undefined, collections: [] };
  const isOwnKey = (key: string): boolean => PLAY_KEYS.has(key) || nearest(key, ['hosts'], 2) !== undefined;
  return (
    play.entries.every(({ key }) => isOwnKey(textOf(key) ?? '')) &&
    (TASK_LISTS.some((key) => play.get(key)?.kind === 'seq' && itemsOf(play.get(key)).some(({ kind }) => kind === 'map')) ||
      roleCallsOf(play.get('roles')).some(({ nameNode }) => findRole(project, textOf(nameNode) ?? '', from)))
  );
}

/** Of a file that is past the limit, or cannot be read. Only the head is looked at. */
function mayHoldPlays({ workspace }: Project, path: string): boolean {
  if (workspace.unreadable.has(path)) return true;
  const size = workspace.fileSystem.stat(path)?.size ?? 0;
  const bytes = size <= 16 * LIMITS.fileBytes ? workspace.fileSystem.read(path) : undefined;
  return bytes !== undefined && readsLikePlays(decodeText(bytes.subarray(0, LIMITS.fileBytes)).text);
}

/** A playbook, or a file that is plainly meant as one though Ansible would refuse it, or Rolecast cannot read it. */
export function isMeantAsPlaybook(project: Project, path: string): boolean {
  const file = /\.ya?ml$/.test(path) && !NO_PLACE_FOR_PLAYBOOKS.test(project.fromRoot(path)) ? project.read(path) : undefined;
  if (!file) return false;
  if (project.workspace.isTooLarge(path)) return mayHoldPlays(project, path);
  const document = project.mayBePlaybook(path) || PLAY_LINE.test(file.text) ? project.workspace.document(path) : undefined;
  if (!document) return false;
  const { root, problems } = document;
  if (problems.length > 0) return isPlaybook(root) || readsLikePlays(file.text);
  if (root?.kind === 'map') return root.get('hosts') !== undefined && isMeantAsPlay(project, root);
  return isPlaybook(root) || itemsOf(root).some((item) => item.kind === 'map' && isMeantAsPlay(project, item));
}
