import { groupBy } from '../../base/cache';
import { placeIn, type Location } from '../../base/source';
import { singleQuoted } from '../../jinja/literals';
import { Template } from '../../jinja/template';
import { TASK_KEYWORDS } from '../../model/keywords';
import { builtinName } from '../../model/task-action';
import type { Task } from '../../model/tasks';
import { namesBehindArguments } from '../../plan/query/scope';
import { formatScalar } from '../../yaml/edit';
import type { Fix, Rule, RuleContext, Severity, Visit } from '../engine/rule';
import { replaceWith } from '../fixes/fix';
import { conditionAgainst } from '../fixes/guards';
import { isLeftToFill } from '../placeholders';
import { WRITERS } from '../visits/arguments';
import { reportFailure } from '../visits/report';
import { codeList } from '../wording';
import { checkOldPip } from './old-pip';
import { actingSteps, refusedArguments, stopsThePlay, wantedTasks, type Refusal, type RefusedArgument } from './refusals';
import { wordRelease } from './releases';
import { checkSedInPlace } from './sed-in-place';

/** States that some modules take, or took before Ansible 2.9, for the one that all of them take. */
const STATE_SYNONYMS = new Map([
  ['installed', 'present'],
  ['removed', 'absent'],
  ['running', 'started'],
]);
const MAX_LISTED_CHOICES = 10;

function synonymOf({ option, value = '', valid }: Refusal): string | undefined {
  const state = option === 'state' ? STATE_SYNONYMS.get(value) : undefined;
  return state !== undefined && valid.includes(state) ? state : undefined;
}

/** Reads after "has" or "have". */
function complaint({ kind, option, value, life, release }: Refusal): string {
  if (kind === 'not-boolean') return `a boolean \`${option}\`, which cannot be \`${value ?? ''}\``;
  const lacks = value === undefined ? `no option \`${option}\`` : `no \`${option}: ${value}\``;
  return kind === 'not yet' ? `${lacks} before ${wordRelease(release, life.since ?? '')}` : lacks;
}

function advice(refusal: Refusal): string {
  const { kind, option, value, valid, release } = refusal;
  const meant = synonymOf(refusal) ?? refusal.meant;
  if (kind === 'not-boolean') return 'Write `true` or `false`.';
  if (kind === 'not yet') return `This project is checked for ${wordRelease(release, release.version)}.`;
  if (value === undefined && option !== 'name' && TASK_KEYWORDS.has(option))
    return 'It is a keyword of the task: put it beside the module’s name.';
  if (meant !== undefined) return `Did you mean \`${meant}\`?`;
  if (value === undefined) return `\`ansible-doc ${refusal.module}\` lists its options.`;
  return valid.length <= MAX_LISTED_CHOICES ? `It takes ${codeList(valid, 'or')}.` : 'See the module’s choices.';
}

function respelling(task: Task, refusal: Refusal, location: Location): Fix[] {
  const synonym = synonymOf(refusal);
  const text = synonym ?? refusal.meant;
  const written = refusal.value ?? refusal.option;
  const place = placeIn(location, written);
  const isLiteral = refusal.value === undefined || task.args.get(refusal.option) === refusal.value;
  if (text === undefined || !place || !isLiteral || (refusal.value === undefined && task.arguments.has(text))) return [];
  const title = refusal.value === undefined ? `Change to \`${text}\`` : `Use \`${refusal.option}: ${text}\``;
  return replaceWith(place, text, title, synonym !== undefined);
}

function omitElsewhere(context: RuleContext, failing: readonly Visit[], option: string): Fix[] {
  const argument = failing[0]?.step.task.arguments.get(option);
  if (argument?.node?.kind !== 'scalar') return [];
  const { node, value, location } = argument;
  const condition = conditionAgainst(context, failing, { isForOthers: true });
  if (condition === undefined || (typeof value === 'object' && value !== null)) return [];
  const literal = typeof value === 'string' ? singleQuoted(value) : typeof value === 'boolean' ? String(value) : node.file.slice(node);
  const text = formatScalar(`{{ ${literal} if ${condition} else omit }}`, 'double');
  return replaceWith(location, text, `Pass \`${option}\` only where it is known`);
}

/** A collection may have gained the option since the tables were made. */
const mostSeverity = (refusal: Refusal): Severity =>
  refusal.kind === 'unknown' && refusal.release.mayBeNewer && (synonymOf(refusal) ?? refusal.meant) === undefined ? 'warning' : 'error';

function reportAsWritten(context: RuleContext, { task, refusal, location }: RefusedArgument): void {
  // The task may be guarded by a test of Ansible's version.
  if (refusal.kind === 'not yet' && actingSteps(context, task).length === 0) return;
  const mayBeOmitted = task.args.get(refusal.option) instanceof Template;
  context.report({
    location,
    severity: !mayBeOmitted && stopsThePlay(context, task) ? mostSeverity(refusal) : 'warning',
    message: `\`${refusal.module}\` has ${complaint(refusal)}, so the task fails${mayBeOmitted ? ' wherever it has a value' : ''}. ${advice(refusal)}`,
    related: refusal.release.related,
    fixes: () => respelling(task, refusal, location),
  });
}

/** One sentence for the backends that say the same. */
function wordRefusals(refusals: readonly Refusal[]): string {
  return [...groupBy(refusals, complaint)]
    .map(([text, same]) => {
      const modules = [...new Set(same.map(({ module }) => module))];
      return `${codeList(modules)} ${modules.length > 1 ? 'have' : 'has'} ${text}`;
    })
    .join('; ');
}

function reportOnHost(context: RuleContext, { task, refusal, location }: RefusedArgument, visit: Visit): void {
  const isHandedOn = visit.step.module === 'package';
  const isOfOtherBackend = isHandedOn && refusal.value === undefined && refusal.meant === undefined;
  const through = isHandedOn ? '`package` passes its arguments on as they are, and ' : '';
  const way = isOfOtherBackend ? 'Pass `omit` there, or use a task for each package manager.' : advice(refusal);
  const awaitsUser =
    refusal.value === '' && [...namesBehindArguments(visit.step, visit.run)].some((name) => isLeftToFill(visit.run.scope, name));
  reportFailure(
    context,
    { ...visit, refusal },
    mostSeverity(refusal),
    (all) => `${through}${wordRefusals(all.map((each) => each.refusal))}. ${way}`,
    {
      key: refusal.option,
      location,
      awaitsUser,
      fixes: (all) => (isOfOtherBackend ? omitElsewhere(context, all, refusal.option) : respelling(task, refusal, location)),
    },
  );
}

function checkValidate(context: RuleContext, task: Task): void {
  const argument = WRITERS.includes(builtinName(task.module)) ? task.arguments.get('validate') : undefined;
  if (!argument) return;
  const commands = [task.args, ...actingSteps(context, task).map(({ deciding }) => deciding.args)].map((args) => args?.get('validate'));
  if (!commands.some((command) => typeof command === 'string' && !/^$|%s/.test(command))) return;
  const message = '`validate` needs `%s` in the place of the new file, so the task fails when it changes something.';
  context.report({ location: argument.location, severity: stopsThePlay(context, task) ? 'error' : 'warning', message });
}

export const rejectedOption: Rule = {
  id: 'rejected-option',
  manual: {
    summary: 'An option or a value that the module does not take, such as `state: running` or `enable:` for `enabled:`.',
    why:
      'A module fails on an option that it does not know, a value that is not among its choices, and a boolean that is none. Rolecast knows ' +
      'the modules of ansible-core and of [the main collections](../hosts.md#modules-and-plugins), by version.\n\n' +
      '`package` hands its arguments to `apt`, `dnf` or another module as they are, so an option may fail on some hosts only. ' +
      'An old pip rejects `--break-system-packages` in the same way, and `sed -i` is written otherwise on FreeBSD and macOS.',
    falseAlarms: 'A module of the same name that is installed on the controller, or an option that a collection gained very recently.',
    bad: `
      - name: Install nginx
        package:
          name: nginx
          cache_valid_time: 3600
      - name: Start it
        service:
          name: nginx
          state: running`,
    good: `
      - name: Install nginx
        package:
          name: nginx
          cache_valid_time: "{{ 3600 if ansible_facts.os_family == 'Debian' else omit }}"
      - name: Start it
        service:
          name: nginx
          state: started`,
    scenario: { hosts: ['debian-12', 'rocky-9'] },
  },
  check(context) {
    checkOldPip(context);
    checkSedInPlace(context);
    for (const task of wantedTasks(context)) checkValidate(context, task);
    for (const refused of refusedArguments(context)) {
      if (refused.refusal.kind === 'removed' || refused.refusal.kind === 'deprecated') continue;
      if (refused.visit) reportOnHost(context, refused, refused.visit);
      else reportAsWritten(context, refused);
    }
  },
};
