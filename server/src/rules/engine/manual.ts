import { ruleDocumentation } from './check';
import { RULE_KINDS, RULES } from '../registry';
import type { Manual, Rule } from './rule';

// The pages under docs/rules, which `npm run docs` writes.

const GENERATED = '<!-- Generated from the rules by `npm run docs`. -->';

function dedent(text: string): string {
  const lines = text.replace(/^\n/, '').trimEnd().split('\n');
  const indent = text.startsWith('\n') ? (/^ */.exec(lines[0] ?? '')?.[0].length ?? 0) : 0;
  return lines.map((line) => line.replace(new RegExp(`^ {0,${indent}}`), '')).join('\n');
}

function example(fixture: string): string {
  const text = dedent(fixture);
  const files = (text.startsWith('#- ') ? text : `#- tasks/main.yml\n${text}`).split(/^#- /m).slice(1);
  return files
    .map((file) => {
      const [path = '', ...lines] = file.trimEnd().split('\n');
      return `\`${path}\`\n\`\`\`${path.endsWith('.j2') ? 'jinja' : 'yaml'}\n${lines.join('\n')}\n\`\`\``;
    })
    .join('\n');
}

function flagsOf({ hosts = [], groups = [], ansible, selinux, arch, tasksFrom }: NonNullable<Manual['scenario']>): string {
  const single = Object.entries({ ansible, selinux, arch, 'tasks-from': tasksFrom }).flatMap(([name, value]) =>
    value ? [`--${name} ${value}`] : [],
  );
  return [...hosts.map((id) => `--host ${id}`), ...groups.map((name) => `--group ${name}`), ...single].join(' ');
}

export function rulePage({ id, manual }: Rule): string {
  const flags = flagsOf(manual.scenario ?? {});
  return [
    `# ${id}`,
    manual.summary,
    dedent(manual.why),
    '## Example',
    ...(flags ? [`With \`${flags}\`:`] : []),
    example(manual.bad),
    '## Mended',
    example(manual.good),
    ...(manual.falseAlarms ? ['## False alarms', dedent(manual.falseAlarms)] : []),
    `To silence it in one place, write \`# rolecast: ignore[${id}]\`.`,
  ].join('\n\n');
}

const INTRODUCTION = `# Rules

An **error** breaks on a host that you have. A **warning** is very likely wrong, or breaks once an option is changed. A **hint** is a guess,
or taste. [Severity](deployments.md#severity) says how Rolecast chooses. Each rule below has a page with an example, which
\`rolecast check --explain RULE\` prints too.

To silence a rule, put a comment on the line, above it, or at the first line of the task or map entry:

\`\`\`yaml
# rolecast: ignore[duplicate-key, unsorted-packages]
\`\`\`

\`ignore-file[...]\` holds for the whole file. In a template, write \`{# rolecast: ignore[...] #}\`. [\`.rolecast.yml\`](configuration.md) sets levels
and excludes files, and a [baseline](ci.md#adopt-it-in-an-old-project) hides the findings that a project already has.`;

function index(): string {
  const link = ({ id }: Rule): string => `[${id}](rules/${id}.md)`;
  const sections = RULE_KINDS.map(({ title, rules }) => `## ${title}\n\n${rules.map(link).join(',\n')}`);
  return [INTRODUCTION, ...sections, `${GENERATED}\n`].join('\n\n');
}

/** The text of each page, by its path from the root of the package. */
export function manualPages(): Map<string, string> {
  return new Map([
    ['docs/rules.md', index()],
    ...RULES.map((rule) => [ruleDocumentation(rule.id), `${rulePage(rule)} [All rules](../rules.md)\n\n${GENERATED}\n`] as const),
  ]);
}
