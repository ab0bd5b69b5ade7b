import { applyEdits, SourceFile, type Location } from '../../base/source';
import { JINJA_TAGS } from '../../jinja/template';
import type { Problem } from '../../plan/query/steps';
import type { Project } from '../../project/project';
import { formatScalar } from '../../yaml/edit';
import type { YamlDocument, YamlProblem } from '../../yaml/nodes';
import { parseYaml } from '../../yaml/parse';
import { isEntry, nodePathAt } from '../../yaml/query';
import { fixIn } from '../engine/findings';
import type { Fix, Rule } from '../engine/rule';

/** Past these, more syntax errors are mostly echoes of the first. */
const MAX_PROBLEMS = 20;

/** The value that the parser read in spite of the problem. */
function valueAt({ file, root }: YamlDocument, problem: YamlProblem): Location {
  const last = nodePathAt(root, problem.start).at(-1);
  const isScalar = last && !isEntry(last) && last.kind === 'scalar' && last.end >= problem.end;
  return problem.kind === 'syntax' && isScalar ? last : { file, start: problem.start, end: problem.end };
}

/** In `'a {{ b['c'] }}'` the outer quotes are YAML's, and are no part of the value. Undefined for any other text. */
function withInnerQuotesEscaped(written: string): string | undefined {
  const [, mark, inner] = /^(['"])(.*)\1$/s.exec(written) ?? [];
  if (mark === undefined || inner === undefined || inner.replace(JINJA_TAGS, '').includes(mark)) return undefined;
  const escape = (tag: string): string => (mark === "'" ? tag.replaceAll("'", "''") : tag.replace(/(?<!\\)"/g, '\\"'));
  return mark + inner.replace(JINJA_TAGS, escape) + mark;
}

function quote(document: YamlDocument, problem: YamlProblem): Fix[] {
  if (!problem.lacksQuotes) return [];
  const value = valueAt(document, problem);
  const { file, start, end } = value;
  const written = file.slice(value);
  // Quoted text folds its line breaks as plain text does.
  const hasEscapes = /["\\]/.test(written);
  const folded = hasEscapes ? `'${written.replaceAll("'", "''")}'` : `"${written}"`;
  const text = /[\r\n]/.test(written) ? folded : formatScalar(written, hasEscapes ? 'plain' : 'double');
  const escaped = withInnerQuotesEscaped(written);
  const edits = [{ start, end, text: escaped ?? text }];
  const mends = (): boolean =>
    parseYaml(new SourceFile(file.path, applyEdits(file.text, edits))).problems.length < document.problems.length;
  if (problem.kind === 'syntax' && !mends()) return [];
  // `a: b: c` may as well lack a line break, and `"a"b` have a stray quote.
  return [fixIn(value, escaped ? 'Escape the inner quotes' : 'Put the value in quotes', problem.kind === 'unquoted-template', edits)];
}

/** The fault in a file's YAML for which a plan was refused, if that is why. */
export function yamlProblemBehind(project: Project, { location }: Problem): YamlProblem | undefined {
  return project.load(location.file.path)?.problems.find(({ start, end }) => start === location.start && end === location.end);
}

export const yamlSyntax: Rule = {
  id: 'yaml-syntax',
  manual: {
    summary: 'YAML that Ansible would refuse to load.',
    why: 'Ansible stops when it loads the file. The commonest cause is a value that starts with `{{`, which YAML reads as a mapping; the fix quotes it.',
    bad: `
      - name: Install the web server
        package:
          name: {{ web_package }}`,
    good: `
      - name: Install the web server
        package:
          name: "{{ web_package }}"`,
  },
  readsBrokenText: true,
  checkFile({ file, document, report }) {
    if (!document) return;
    for (const problem of document.problems.filter(({ kind }, index) => index < MAX_PROBLEMS || kind === 'unquoted-template')) {
      const { kind, start, end, message } = problem;
      if (kind !== 'limit' && kind !== 'vault')
        report({ location: { file, start, end }, severity: 'error', message, fixes: () => quote(document, problem) });
    }
  },
  /** For the files of a dependency or an imported playbook. */
  check(context) {
    for (const problem of context.plans.flatMap(({ problems }) => problems)) {
      const message = problem.kind === 'refused' ? yamlProblemBehind(context.project, problem)?.message : undefined;
      if (message !== undefined) context.report({ location: problem.location, severity: 'error', message });
    }
  },
};
