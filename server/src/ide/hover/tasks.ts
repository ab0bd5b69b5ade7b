import { codeSpan, escapeMarkdown, messageMarkdown } from '../../base/markdown';
import { baseName } from '../../base/paths';
import { touches } from '../../base/source';
import { moduleInfo } from '../../catalog/modules';
import { CONDITION_KEYWORDS, conditionsOf as conditionsIn, type Condition } from '../../model/keywords';
import { itemsIn, playsOf } from '../../model/playbook';
import { taskTitle, type Task, type TaskItem } from '../../model/tasks';
import { hasTemplates, textOf } from '../../model/values';
import { assumptionsFor } from '../../plan/query/variants';
import { conditionClause, describeClause, shortCircuit, stoppingClause } from '../../plan/query/clauses';
import { explainTask, reasonOf } from '../../plan/query/explain';
import { isControllerOnly, patternText } from '../../plan/query/setup';
import { itemAt, offsetInOlder, type Viewpoint } from '../../plan/query/scopes-at';
import { isNoLog } from '../../plan/query/scope';
import { conditionsOf, type Step } from '../../plan/query/steps';
import { isEntry } from '../../yaml/query';
import { optionOf } from '../completion/module-options';
import type { Surroundings } from '../surroundings';
import { fileLink, hostsMarkdown, hostTable, locationLink, MARKS, shorten, type Blocks, type Card, type HostRow } from './layout';
import { verdictBlocks, type Outcome } from './verdicts';
import { waitBlocks } from './waits';
import { groupBy } from '../../base/cache';
import { stopBefore } from '../../plan/query/stops';

/** The task or block at the cursor, as it was planned. */
function plannedItem({ ready: { planned }, cursor: { file, offset } }: Surroundings): TaskItem | undefined {
  return planned && itemAt(itemsIn(planned), offsetInOlder(file.text, planned.file.text, offset));
}

function conditionOutcome({ plan, scope }: Viewpoint, conditions: readonly Condition[]): Outcome {
  const clauses = shortCircuit(
    conditions.map((condition) => conditionClause(scope, condition)),
    'and',
  );
  const deciding = stoppingClause(clauses) ?? clauses.find(({ outcome }) => outcome === 'unknown');
  if (!deciding) return { host: plan.host, clauses, verdict: 'runs', summary: '' };
  if (deciding.outcome === 'unknown') return { host: plan.host, clauses, verdict: 'depends', summary: `depends on ${deciding.note ?? ''}` };
  const isFalse = deciding.outcome === 'false';
  return {
    host: plan.host,
    clauses,
    verdict: isFalse ? 'skipped' : 'fails',
    summary: describeClause(deciding),
    remedy: isFalse ? assumptionsFor(scope, conditions) : undefined,
  };
}

/** The conditions that a block or import inherits, and its own. The first task inside has them all, and perhaps more after them. */
function conditionsUpTo({ when, node: whole }: TaskItem, { step }: Viewpoint): readonly Condition[] {
  const inherited = step?.frame.conditions ?? when;
  const last = when.at(-1);
  if (last) return inherited.slice(0, inherited.indexOf(last) + 1);
  return inherited.filter(({ node }) => node.file !== whole.file || !touches(whole, node.start));
}

const titleOf = (item: TaskItem): string =>
  `"${escapeMarkdown(shorten(item.kind === 'task' ? taskTitle(item) : item.name || 'block', 60))}"`;

function itemBlocks(around: Surroundings, item: TaskItem): Blocks {
  const { views, ready } = around;
  const title = titleOf(item);
  const play = playsOf(ready.planned?.root).find(({ node }) => touches(node, item.node.start));
  if (play?.kind === 'play' && isControllerOnly(patternText(play.hosts)) && !views.some(({ reached }) => reached))
    return [`${title} is for the controller, which is not simulated`];
  if (item.kind === 'block' || item.inclusion?.dynamic === false) {
    const isReachedAnywhere = views.some(({ reached }) => reached);
    const outcomes = views.map((view): Outcome => {
      if (!view.reached && isReachedAnywhere) return { host: view.plan.host, verdict: 'skipped', summary: 'not reached', clauses: [] };
      return conditionOutcome(view, conditionsUpTo(item, view));
    });
    return verdictBlocks(around, title, ['applies', 'apply'], outcomes);
  }
  const blocks = verdictBlocks(
    around,
    title,
    ['runs', 'run'],
    views.map(({ plan }) => {
      const why = explainTask(plan, item, ready.plans);
      const { step } = why;
      return {
        ...why,
        host: plan.host,
        remedy:
          typeof step?.deciding.skippedBy === 'object' && step.task === item
            ? assumptionsFor(step.deciding.scope, conditionsOf(step))
            : undefined,
      };
    }),
  );
  return [...blocks, ...stopBlocks(around)];
}

/** The hosts on which the task would run, if a real run got that far. */
function stopBlocks(around: Surroundings): Blocks {
  const stopped = around.views.flatMap(({ plan, step }) => {
    const stop = step && step.verdict !== 'skipped' && stopBefore(plan, step);
    return stop ? [{ host: plan.host, ...stop }] : [];
  });
  return [...groupBy(stopped, ({ location }) => location)].map(([location, same]) => {
    const hosts = hostsMarkdown(
      around,
      same.map(({ host }) => host),
    );
    const { step, event = '' } = same[0] ?? {};
    const since = step ? `${titleOf(step.task)} fails` : escapeMarkdown(event);
    return `On ${hosts} the run stops earlier, since ${since} (${locationLink(around, location)}).`;
  });
}

function idleText(step: Step | undefined): string | undefined {
  return !step ? `${MARKS.skipped} not reached` : step.verdict === 'skipped' ? `${MARKS.skipped} skipped` : undefined;
}

const activeFirst = (rows: HostRow[]): HostRow[] =>
  rows.sort((a, b) => Number(a.text.startsWith(MARKS.skipped)) - Number(b.text.startsWith(MARKS.skipped)));

function moduleBlocks(around: Surroundings, task: Task): Blocks | undefined {
  const info = moduleInfo(around.module);
  if (!info) return undefined;
  const rows = around.views.map(({ plan, step }): HostRow => {
    const { backend, obstacle } = step?.runs.find((run) => run.obstacle) ?? step?.deciding ?? {};
    const becomes = backend && backend !== info.name ? `becomes ${codeSpan(backend, true)}` : 'works';
    const otherwise = step?.deciding.args
      ? `${MARKS.runs} ${becomes}`
      : `${MARKS[step?.verdict ?? 'skipped']} ${messageMarkdown(step ? reasonOf(step) : '', true)}`;
    return {
      host: plan.host,
      text: idleText(step) ?? (obstacle ? `${obstacle.certain ? MARKS.fails : '⚠'} ${messageMarkdown(obstacle.message, true)}` : otherwise),
    };
  });
  const needs = info.needs && `Needs: ${info.needs}`;
  const headline = `${codeSpan(task.module)} on each host`;
  return [headline, !around.manners.besideAnsibleExtension && info.doc, needs, hostTable(around, 'Here', activeFirst(rows))];
}

/** The file or role that each host takes, where that is a template's to decide. */
export function includeBlocks(around: Surroundings): Blocks | undefined {
  const {
    task,
    views,
    module,
    keysInOwner: [keyword = ''],
    cursor,
  } = around;
  if (!task || !(task.inclusion?.dynamic || module === 'include_vars') || !(hasTemplates(task.args) || task.loop)) return undefined;
  if (!touches(task.moduleLocation, cursor.offset) && keyword !== task.module && !/^(loop|with_\w+)$/.test(keyword)) return undefined;
  const rows = views.map(({ plan, step }): HostRow => {
    const runs = step?.runs.filter(({ scope }) => !isNoLog(scope)) ?? [];
    const links = runs.flatMap(({ included = [], loaded = [] }) => [
      ...loaded.map((path) => fileLink(around, path)),
      ...included.map((each) =>
        each.kind === 'tasks' ? fileLink(around, each.path) : `the role ${codeSpan(each.role.name || baseName(each.role.path), true)}`,
      ),
    ]);
    const otherwise =
      step &&
      (step.verdict === 'runs'
        ? runs.length > 0
          ? 'nothing'
          : 'hidden by `no_log`'
        : `${MARKS[step.verdict]} ${messageMarkdown(reasonOf(step), true)}`);
    return { host: plan.host, text: idleText(step) ?? ([...new Set(links)].join(', ') || (otherwise ?? '')) };
  });
  return [
    `What each host ${module === 'include_vars' ? 'loads' : 'includes'}`,
    hostTable(around, task.inclusion?.of === 'role' ? 'Role' : 'File', activeFirst(rows)),
  ];
}

function optionBlocks(around: Surroundings, name: string): Blocks | undefined {
  const option = optionOf(around, name);
  if (!option || (around.manners.besideAnsibleExtension && !option.only)) return undefined;
  const choices = option.choices ? ` One of ${option.choices.map((choice) => codeSpan(choice)).join(', ')}.` : '';
  return [`${codeSpan(name)} ${option.type}`, option.doc + choices, option.only && `Taken on ${escapeMarkdown(option.only)}.`];
}

/** On a task's name, module, options and keywords, and on the `when` of a block or role. */
export function taskCard(around: Surroundings): Card | undefined {
  const { cursor, task, keysInOwner } = around;
  const { scalar, onKey, offset, owner, yamlPath } = cursor;
  const entry = yamlPath.filter(isEntry).at(-1);
  if (!scalar || !entry || (cursor.document?.root?.kind !== 'seq' && cursor.keys[0] !== 'dependencies')) return undefined;
  const key = textOf(entry.key) ?? '';
  const card = (blocks: Blocks | undefined, span = cursor.scalar): Card | undefined => blocks && span && { span, blocks };
  const isOwn = owner?.node.written.includes(entry) === true;
  const item = plannedItem(around);
  if (item && isOwn && (key === 'name' || (onKey && (key === 'when' || key === 'block')))) return card(itemBlocks(around, item));
  if (onKey && CONDITION_KEYWORDS.has(key) && !owner) {
    return card(
      verdictBlocks(
        around,
        codeSpan(key),
        ['holds', 'hold'],
        around.views.map((view) => conditionOutcome(view, conditionsIn(entry.value))),
      ),
    );
  }
  if (!task) return undefined;
  if (isOwn && (key === 'retries' || key === 'delay')) return card(waitBlocks(around, task));
  if (touches(task.moduleLocation, offset)) {
    const blocks = includeBlocks(around) ?? moduleBlocks(around, task) ?? (item && !task.name ? itemBlocks(around, item) : undefined);
    return blocks && { span: task.moduleLocation, blocks };
  }
  const [name, argument] = [...task.arguments].find(([, each]) => each.key && touches(each.key, offset)) ?? [];
  const blocks = name === undefined || keysInOwner.length > 1 ? undefined : optionBlocks(around, name);
  return blocks && argument?.key ? { span: argument.key, blocks } : card(includeBlocks(around));
}
