import { perObject } from '../base/cache';
import { baseName } from '../base/paths';
import { encloses, type SourceFile } from '../base/source';
import { isTemplated } from '../jinja/template';
import { itemsIn } from '../model/playbook';
import { builtinName } from '../model/task-action';
import { flattenTasks } from '../model/tasks';
import type { Project } from '../project/project';
import { isMentioned } from '../project/unused';
import type { YamlDocument } from '../yaml/nodes';

/** What a task may do with a file of `templates/`. */
interface Use {
  readonly kind: 'renders' | 'copies' | 'other delimiters';
  /** The task, without its destination. */
  readonly text: string;
  /** Its `src`, if that is plain text. */
  readonly source: string | undefined;
  /** It may take a file that its text does not name. */
  readonly isOpen: boolean;
}

const usesIn = perObject((document: YamlDocument): Use[] =>
  flattenTasks(itemsIn(document)).flatMap((task): Use[] => {
    const { file } = document;
    const [src, dest] = [task.arguments.get('src'), task.arguments.get('dest')?.location];
    const isApart = dest && encloses(task.node, dest);
    const text = isApart ? file.text.slice(task.node.start, dest.start) + file.text.slice(dest.end, task.node.end) : file.slice(task.node);
    const isOpen = src !== undefined && isTemplated(file.slice(src.location));
    const source = typeof src?.value === 'string' ? src.value : undefined;
    if (/(variable|block|comment)_(start|end)_string/.test(text)) return [{ kind: 'other delimiters', text, source, isOpen }];
    if (/(^|\.)(win_)?template$/.test(task.module)) return [{ kind: 'renders', text, source, isOpen }];
    if (/['"](ansible\.builtin\.)?template['"]/.test(text)) return [{ kind: 'renders', text, source: undefined, isOpen }];
    return builtinName(task.module) === 'copy' || /['"](ansible\.builtin\.)?file['"]/.test(text)
      ? [{ kind: 'copies', text, source: undefined, isOpen: false }]
      : [];
  }),
);

function names({ text, source }: Use, path: string): boolean {
  if (source !== undefined) return path.endsWith(`/${source.replace(/^.*\.\/|^\//, '')}`);
  const name = baseName(path);
  const parts = text.split(name);
  return parts.slice(1).some((after, index) => !/[\w.-]$/.test(parts[index] ?? '') && !/^[\w.-]/.test(after));
}

/**
 * Whether a file under `templates/` is Jinja with the usual delimiters, or those of its own header. `documents` hold the tasks that may use
 * it. `isMet` tells one that no task names outright, but that a plan gives to `template`.
 */
export function isRendered(file: SourceFile, documents: readonly YamlDocument[], isMet: () => boolean): boolean {
  if (file.text.includes('\0')) return false;
  const uses = documents.flatMap(usesIn);
  const naming = uses.filter((use) => names(use, file.path));
  const rendering = naming.filter(({ kind }) => kind === 'renders');
  // A task's text may only mention a file that another task copies.
  if (rendering.length > 0) return rendering.length === naming.length || rendering.some(({ source }) => source !== undefined) || isMet();
  if (naming.length > 0) return false;
  return (file.path.endsWith('.j2') || isMet()) && !uses.some(({ kind, isOpen }) => kind === 'other delimiters' && isOpen);
}

/** A statement or a lookup by which Jinja reads another template. */
const READS_TEMPLATES = /\{%[-+]?\s*(include|import|from|extends)\b|['"](ansible\.builtin\.)?template['"]/;

/** Whether nothing names a role's template, and the role has no way to come to one by a name that it computes. */
export function isUnusedTemplate(project: Project, path: string): boolean {
  const role = project.roleOf(path);
  if (!role?.templateFiles.includes(path) || isMentioned(project, baseName(path).replace(/\.j2$/, ''))) return false;
  const uses = role.yamlFiles.flatMap((each) => project.load(each) ?? []).flatMap(usesIn);
  return (
    uses.every(({ kind, source }) => kind === 'copies' || source !== undefined) &&
    !project.readAll([...role.yamlFiles, ...role.templateFiles]).some(({ text }) => READS_TEMPLATES.test(text))
  );
}
