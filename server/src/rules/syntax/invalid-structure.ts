import { baseName } from '../../base/paths';
import type { FileKind, LoadError } from '../../model/keyword-loader';
import { loadErrorsIn } from '../../model/load-errors';
import { isPlaybook } from '../../model/playbook';
import { itemsOf } from '../../model/values';
import type { Role } from '../../project/role';
import { isMeantAsPlaybook } from '../../semantic/playbook-shape';
import type { YamlNode } from '../../yaml/nodes';
import type { Report } from '../engine/findings';
import type { FileContext, Rule } from '../engine/rule';
import { replaceWith } from '../fixes/fix';

function refusal({ location, message, meant, outcome }: LoadError): Report {
  const fixes = meant === undefined ? undefined : replaceWith(location, meant);
  if (outcome === 'ignored') return { location, severity: 'warning', message: `Ansible ignores this: ${message}`, fixes };
  return { location, severity: 'error', message: `Ansible refuses to ${outcome ? 'run' : 'load'} this: ${message}`, fixes };
}

/** Outside a role and a `tasks` folder, a task file is known to be one only when a plan includes it, and is reported from there. */
function kindOf({ role, project, file: { path, text } }: FileContext, root: YamlNode): FileKind | 'variables' | undefined {
  if (/\/(group|host)_vars\//.test(path)) return 'variables';
  if (!role && ((isPlaybook(root) && !path.includes('/vars/')) || isMeantAsPlaybook(project, path))) return 'playbook';
  // A role may include it, and so may a list of handlers.
  if (!role) return root.kind === 'seq' && /\/tasks\/[^/]*$/.test(path) && !/\blisten:/.test(text) ? 'role-tasks' : undefined;
  if (role.entryFiles('defaults').includes(path) || role.entryFiles('vars').includes(path)) return 'variables';
  if (role.entryFiles('meta').includes(path)) return 'meta';
  // Another file in these folders may hold data.
  const holds = (part: 'tasks' | 'handlers'): boolean =>
    role.entryFiles(part).includes(path) || (root.kind === 'seq' && !isPlaybook(root) && role.files(part).includes(path));
  return holds('handlers') ? 'handlers' : holds('tasks') ? (isLoadedAsHandlers(role, path) ? 'handlers' : 'role-tasks') : undefined;
}

/** A file under `tasks` that `listen`s is there for the role's handlers to import. */
function isLoadedAsHandlers(role: Role, path: string): boolean {
  const textOf = (file: string): string => role.project.read(file)?.text ?? '';
  return /\blisten:/.test(textOf(path)) && role.files('handlers').some((file) => textOf(file).includes(baseName(path)));
}

function errorsIn(context: FileContext, root: YamlNode): readonly LoadError[] {
  const kind = kindOf(context, root);
  if (kind !== 'variables')
    return kind ? loadErrorsIn(root, kind, context.semantics, context.project.ansibleConfig?.invalidTaskAttributeFails) : [];
  const { file, start } = root;
  const location = { file, start, end: Math.min(root.end, file.lineSpan(file.positionAt(start).line).end) };
  return root.kind === 'map' || itemsOf(root).length === 0 ? [] : [{ location, message: 'the file must be a mapping of variables.' }];
}

export const invalidStructure: Rule = {
  id: 'invalid-structure',
  manual: {
    summary: 'Valid YAML that Ansible refuses as a play, task, block, role entry or file of variables.',
    why: `
      Ansible refuses a task with no module or with two, which is what a misspelt keyword or an option with too little indentation looks like.
      It also refuses a keyword in the wrong place (\`become\` on an include, a loop on an import, \`when\` on a play), an option that an
      include lacks, an unknown \`meta\` action, an invalid variable name, and a lone quote in a script, even in its comments.
      A file that is included on one OS only is loaded only there, so \`--syntax-check\` does not see it.
      A keyword that Ansible silently ignores, as in \`{ role: web, when ready }\`, is a warning.`,
    bad: `
      - name: Install curl
        package:
          name: curl
        state: present`,
    good: `
      - name: Install curl
        package:
          name: curl
          state: present`,
    scenario: { hosts: ['debian-12'] },
  },
  checkFile(context) {
    const { root, problems = [] } = context.document ?? {};
    if (root && problems.length === 0) errorsIn(context, root).map(refusal).forEach(context.report);
  },
};
