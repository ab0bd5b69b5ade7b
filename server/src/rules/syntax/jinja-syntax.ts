import type { SyntaxProblem } from '../../jinja/ast';
import { problemUnder } from '../../jinja/dialect';
import { errorsWithSource, type ExpressionSite } from '../../model/expressions';
import { locate } from '../../model/values';
import { replaceInScalar } from '../../yaml/edit';
import type { FileContext } from '../engine/file-context';
import { fixIn } from '../engine/findings';
import type { Fix, Rule, Severity } from '../engine/rule';
import { repairFor } from './jinja-repairs';

const MAX_PROBLEMS = 20;
const OF_EXTENSIONS = new Set(['do', 'break', 'continue', 'trans', 'endtrans', 'pluralize', 'debug']);

const needsExtension = ({ cause }: SyntaxProblem): boolean => cause?.kind === 'unknown-statement' && OF_EXTENSIONS.has(cause.name);

const isStrayEnd = ({ cause }: SyntaxProblem): boolean => cause?.kind === 'unknown-statement' && /^(end|else$|elif$)/.test(cause.name);

function isEcho({ errors, template: { source } }: ExpressionSite, problem: SyntaxProblem, at: number): boolean {
  const [previous, next] = [errors[at - 1], errors[at + 1]];
  // A stray quote turns text into code, which then fails to parse earlier in its line.
  if (next?.cause?.kind === 'open-string' && problem.start < next.start) return !/\n|[}%]\}/.test(source.slice(problem.start, next.start));
  // The broken statement before it has taken, or was meant to be, the one that it closes.
  return previous !== undefined && !isStrayEnd(previous) && isStrayEnd(problem);
}

function fixesFor(site: ExpressionSite, problem: SyntaxProblem): Fix[] {
  const { template, scalar, location } = site;
  const repair = repairFor(template.source, problem, (source) => errorsWithSource(site, source), scalar ? '\n' : location.file.eol);
  if (!repair) return [];
  return [fixIn(location, repair.title, repair.safe, scalar ? replaceInScalar(scalar, repair.edit, repair.edit.text) : [repair.edit])];
}

/** Text for another template language or a shell, which only needs to be kept from Jinja. */
function adviceFor({ scalar, template }: ExpressionSite, { start }: SyntaxProblem): string {
  const opener = Math.max(template.source.lastIndexOf('{{', start), template.source.lastIndexOf('${#', start));
  const isForeign =
    opener >= 0 &&
    /^(\$\{#|\{\{-?\s*(\.\w|\$|(json|range|index|printf|if|with|template) +[.$"]))/.test(template.source.slice(opener, opener + 40));
  return isForeign
    ? ` If this text is not meant for Jinja, put it inside \`{% raw %}\` and \`{% endraw %}\`${scalar ? ', or tag the value `!unsafe`' : ''}.`
    : '';
}

function severityOf({ semantics }: FileContext, site: ExpressionSite, problem: SyntaxProblem): Severity | undefined {
  // The project that uses a role may switch the extension on.
  if (needsExtension(problem)) return problemUnder(semantics.dialect, [problem]) && 'warning';
  // From 2.19 on, a task whose name is broken still runs.
  return semantics.dialect.native && site.scalar && site.owner?.node.get('name') === site.scalar ? 'warning' : 'error';
}

export const jinjaSyntax: Rule = {
  id: 'jinja-syntax',
  manual: {
    summary: 'Jinja that does not parse, in a value, a condition or a template.',
    why: `
      Ansible parses Jinja only when it uses it, so the task fails on just the hosts that get there. Fixes mend \`=\` for \`==\`, \`&&\`, \`||\`,
      \`!\`, braces inside braces, and a missing closer. Text under \`!unsafe\` is left alone, and so is a template that is only copied, or
      whose task sets other delimiters.`,
    falseAlarms: 'A variable or a template that nothing uses is reported too.',
    bad: `
      - name: Install AppArmor
        package:
          name: apparmor
        when: ansible_facts.os_family = 'Debian'`,
    good: `
      - name: Install AppArmor
        package:
          name: apparmor
        when: ansible_facts.os_family == 'Debian'`,
    scenario: { hosts: ['debian-12'] },
  },
  readsBrokenText: true,
  checkFile(context) {
    for (const site of context.sites.all) {
      for (const problem of site.errors.slice(0, MAX_PROBLEMS).filter((each, at) => !isEcho(site, each, at))) {
        const severity = problem.limit ? undefined : severityOf(context, site, problem);
        const location = locate(site.template, problem);
        if (!severity || !location) continue;
        const extension = needsExtension(problem) ? ' It needs `jinja2_extensions` in `ansible.cfg`.' : '';
        const advice = adviceFor(site, problem);
        const message = `Invalid Jinja: ${problem.message.replace(/(?<!\w)'([^'`]+)'(?!\w)/g, '`$1`')}${extension}${advice}`;
        context.report({ location, severity, message, fixes: () => fixesFor(site, problem) });
        // One tag mends the whole value.
        if (advice && site.scalar) break;
      }
    }
  },
};
