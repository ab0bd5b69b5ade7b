import { groupBy } from '../../base/cache';
import { codeSpan, escapeMarkdown } from '../../base/markdown';
import { FACT_DOCS, MAGIC_VARIABLES } from '../../catalog/facts';
import { accessPath } from '../../jinja/access-paths';
import type { Expr } from '../../jinja/ast';
import { TemplateError } from '../../jinja/errors';
import { parseCondition } from '../../jinja/parser';
import { Template } from '../../jinja/template';
import { PartialList, Unknown } from '../../jinja/unknown';
import { Dict, Omit, type Value } from '../../jinja/values';
import { optionsOf, type RoleOption } from '../../model/role-meta';
import { taskTitle } from '../../model/tasks';
import { textOf } from '../../model/values';
import type { Definition } from '../../model/variables';
import { showValue } from '../../plan/query/clauses';
import type { Binding, Scope } from '../../plan/query/scope';
import type { Viewpoint } from '../../plan/query/scopes-at';
import { factOf, isHidden, MAX_ITEMS, shownValue } from '../expression-values';
import { registeredAt, registeringTasks } from '../registered';
import { hostsOf, type Surroundings } from '../surroundings';
import { groupRows, hostsMarkdown, hostTable, locationLink, shorten, type Blocks, type HostRow } from './layout';

/** An expression, and where to evaluate it. */
export interface Subject {
  readonly node: Expr;
  readonly template: Template;
  readonly views: readonly Viewpoint[];
  readonly scopesOf: (view: Viewpoint) => readonly Scope[];
}

const MAX_DEFINITIONS = 6;

function valueMarkdown(value: Value | TemplateError, length: number): string {
  if (value instanceof TemplateError)
    return value.kind === 'undefined' ? `undefined: ${escapeMarkdown(value.message)}` : `✗ ${escapeMarkdown(shorten(value.message, 160))}`;
  if (value instanceof Omit) return 'omitted';
  if (value instanceof Dict && value.open) return `depends on ${escapeMarkdown(value.open.cause.text)}`;
  const known =
    value instanceof PartialList
      ? value.members.filter((member) => !member.doubt && !(member.value instanceof Unknown)).map((member) => member.value)
      : [];
  if (value instanceof Unknown && (value.traits.candidates?.some((each) => each instanceof Dict) ?? true)) {
    return `${known.length > 0 ? `at least ${codeSpan(showValue(known, length), true)}; the rest ` : ''}depends on ${escapeMarkdown(value.cause.text)}`;
  }
  const text = showValue(value, length);
  const count = Array.isArray(value) && text.endsWith('…') ? ` (${value.length} items)` : '';
  return text === 'undefined' ? text : codeSpan(text, true) + count;
}

/** A row for each host. In a loop it lists the values for the first items. */
export function valueRows({ node, template, views, scopesOf }: Subject): HostRow[] {
  return views.map((view) => {
    const scopes = scopesOf(view);
    const values = scopes
      .slice(0, MAX_ITEMS)
      .map((scope) => (isHidden(scope, node, template) ? undefined : shownValue(scope, node, template)));
    const shown = (length: number): string[] => [
      ...new Set(values.map((value) => (value === undefined ? 'hidden by `no_log`' : valueMarkdown(value, length)))),
    ];
    const texts = shown(scopes.length > 1 ? 60 : 160);
    return { host: view.plan.host, key: shown(Infinity).join(), text: texts.join(', ') + (scopes.length > MAX_ITEMS ? ', …' : '') };
  });
}

/** One line where all hosts agree, else a headline and a table. */
export function valueBlocks(around: Surroundings, title: string, rows: readonly HostRow[]): [headline: string, table: string | undefined] {
  const [only, second] = groupRows(around, rows);
  if (!only || second) return [`${title} differs by host`, hostTable(around, 'Value', rows)];
  // Outside a table, a bar in a code span needs no escape.
  const text = only[1].replace(/(\\*)\1\\\|/g, '$1|');
  return [
    `${title} ${['depends', '✗', '?'].some((start) => text.startsWith(start)) ? '' : 'is '}${text}${rows.length < around.hosts.length || /^[`u]/.test(text) ? ` on ${only[0]}` : ''}`,
    undefined,
  ];
}

function definitionLines(around: Surroundings, name: string, { views, scopesOf }: Subject): string | undefined {
  const seen = views.flatMap((view) => {
    const bindings = scopesOf(view)[0]?.bindings(name) ?? [];
    const certain = bindings.findIndex(({ doubt }) => !doubt);
    return bindings.map((binding, index) => ({ view, binding, wins: certain < 0 || index <= certain }));
  });
  const isRegistered = registeringTasks(around).some(({ register }) => register === name);
  const placeOf = ({ definition: { location }, level }: Binding): Definition['location'] | string => location ?? level;
  const lines = [...groupBy(seen, ({ binding }) => placeOf(binding)).values()].flatMap((same) => {
    const winning = same.filter(({ wins }) => wins);
    const {
      definition: { location },
      level,
      doubt,
    } = (winning[0] ?? same[0])?.binding ?? { definition: { location: undefined }, level: 'magic' };
    if ((!location && (level === 'magic' || level === 'loop')) || (level === 'set_fact' && isRegistered)) return [];
    if (level === 'assumed') return [{ wins: true, text: 'Assumed, so that the role is called at all' }];
    const where = location ? `${locationLink(around, location)} (${escapeMarkdown(level)})` : `the ${escapeMarkdown(level)}`;
    const on = winning.length < views.length ? ` on ${hostsMarkdown(around, hostsOf(winning.map(({ view }) => view)))}` : '';
    return [
      { wins: winning.length > 0, text: winning.length > 0 ? `${doubt ? 'Perhaps set' : 'Set'} by ${where}${on}` : `Overrides ${where}` },
    ];
  });
  const ordered = lines.sort((a, b) => Number(b.wins) - Number(a.wins)).map(({ text }) => text);
  const shown =
    ordered.length > MAX_DEFINITIONS ? [...ordered.slice(0, MAX_DEFINITIONS), `and ${ordered.length - MAX_DEFINITIONS} more`] : ordered;
  return shown.length > 1 ? shown.map((line) => `- ${line}`).join('\n') : shown[0];
}

/** What the role's `argument_specs` say of a variable. */
export function optionNamed({ setup: { role, tasksFrom } }: Surroundings, name: string): RoleOption | undefined {
  return optionsOf(role?.argumentSpec(tasksFrom)?.value).find((option) => option.name === name);
}

/** The comment right above a variable's lowest definition, which is where roles describe their options. */
function commentOn(name: string, { views, scopesOf }: Subject): string {
  const { location } = views.slice(0, 1).flatMap(scopesOf)[0]?.bindings(name).at(-1)?.definition ?? {};
  const lines: string[] = [];
  for (let line = (location?.file.positionAt(location.start).line ?? 0) - 1; location && line >= 0; line--) {
    const text = /^\s*#+(.*)$/.exec(location.file.slice(location.file.lineSpan(line)))?.[1];
    // A setting that is commented out ends the description, and may hold a secret.
    if (text === undefined || (/^\s*(-\s|\w+:(\s|$))/.test(text) && !/^\s*[A-Z]/.test(text))) break;
    lines.unshift(text);
  }
  return shorten(lines.join(' '), 300);
}

function meaningOf(around: Surroundings, subject: Subject): string | undefined {
  const { node } = subject;
  const fact = factOf(node);
  if (fact) return FACT_DOCS.get(fact.replace(/\..*/, ''))?.doc;
  const registered = registeredAt(around, node);
  if (registered) {
    const { field, task } = registered;
    return `${field?.doc ?? ''} Registered by "${escapeMarkdown(shorten(taskTitle(task)))}", at ${locationLink(around, task.node)}.`.trim();
  }
  if (node.kind !== 'name') return undefined;
  const option = optionNamed(around, node.name);
  const choices = option?.choices.length ? ` One of ${option.choices.map((choice) => codeSpan(textOf(choice) ?? '')).join(', ')}.` : '';
  return MAGIC_VARIABLES.get(node.name) ?? escapeMarkdown(option?.description || commentOn(node.name, subject)) + choices;
}

/** A variable, a fact or a part of one: its value on each host, its meaning, and where it comes from. `verdict` goes below the headline. */
export function variableBlocks(around: Surroundings, subject: Subject, verdict?: string): Blocks {
  const { node, template } = subject;
  const [name = ''] = accessPath(node) ?? [];
  const title = codeSpan(shorten(template.source.slice(node.start, node.end)));
  const rows = valueRows(subject);
  const isUnset = node.kind === 'name' && rows.every(({ text }) => text === 'undefined');
  const [headline, table] = isUnset ? [`${title} is not defined here`] : valueBlocks(around, title, rows);
  return [headline, meaningOf(around, subject), verdict, table, factOf(node) === undefined && definitionLines(around, name, subject)];
}

/** A variable, or a fact in any spelling, as the cursor's place sees it. */
export function subjectNamed(source: string, views: readonly Viewpoint[], scopesOf: Subject['scopesOf'] = ({ scope }) => [scope]): Subject {
  return { node: parseCondition(source).expression, template: new Template(source), views, scopesOf };
}
