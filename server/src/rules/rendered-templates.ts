import { perObject } from '../base/cache';
import { baseName } from '../base/paths';
import type { SourceFile } from '../base/source';
import { isTemplated } from '../jinja/template';
import { builtinName } from '../model/task-action';
import { flattenTasks } from '../model/tasks';
import { itemsIn } from '../plan/scopes-at';
import type { YamlDocument } from '../yaml/nodes';

/** What a task may do with a file of `templates/`. */
interface Use {
  readonly kind: 'renders' | 'copies' | 'other delimiters';
  readonly text: string;
  /** It may take a file that its text does not name. */
  readonly isOpen: boolean;
}

const usesIn = perObject((document: YamlDocument): Use[] =>
  flattenTasks(itemsIn(document)).flatMap((task): Use[] => {
    const text = document.file.slice(task.node);
    const source = task.arguments.get('src')?.location;
    const isOpen = source !== undefined && isTemplated(document.file.slice(source));
    if (/(variable|block|comment)_(start|end)_string/.test(text)) return [{ kind: 'other delimiters', text, isOpen }];
    if (/(^|\.)(win_)?template$/.test(task.module) || /['"](ansible\.builtin\.)?template['"]/.test(text))
      return [{ kind: 'renders', text, isOpen }];
    return builtinName(task.module) === 'copy' || /['"](ansible\.builtin\.)?file['"]/.test(text)
      ? [{ kind: 'copies', text, isOpen: false }]
      : [];
  }),
);

/** Whether a file under `templates/` is Jinja with the usual delimiters, or those of its own header. `documents` hold the tasks that may use it. */
export function isRendered(file: SourceFile, documents: readonly YamlDocument[]): boolean {
  if (file.text.includes('\0')) return false;
  const name = baseName(file.path);
  const uses = documents.flatMap(usesIn);
  const naming = uses.filter(({ text }) => text.includes(name));
  if (naming.length > 0) return naming.some(({ kind }) => kind === 'renders');
  return name.endsWith('.j2') && !uses.some(({ kind, isOpen }) => kind === 'other delimiters' && isOpen);
}
