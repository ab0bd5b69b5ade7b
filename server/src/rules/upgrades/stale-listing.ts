import { cached, groupBy } from '../../base/cache';
import { isInside } from '../../base/paths';
import { conceptOf } from '../../catalog/names/lookup';
import { LISTING_FACTS } from '../../catalog/results';
import { accessPath } from '../../jinja/access-paths';
import { repr } from '../../jinja/python';
import { stringIn } from '../../jinja/walk';
import { taskTitle, type Task } from '../../model/tasks';
import { argumentTexts, commandsIn, effectsOf, operandsOf, type Effect } from '../../plan/query/effects';
import { COMMAND_MODULES, type Step } from '../../plan/query/steps';
import type { Fix, Rule, RuleContext, Visit } from '../engine/rule';
import { comparisonsIn } from '../expressions/comparisons';
import { expressionsOf, type ExpressionIndex } from '../expressions/expression-index';
import { accessesIn } from '../expressions/subexpressions';
import { guess } from '../fixes/fix';
import { addTask, listHolding, removeTask, taskText } from '../fixes/task-edits';
import { actsHere } from '../visits/arguments';
import { scriptOf } from '../visits/commands';
import { laterSteps, wantedVisits } from '../visits/peers';

/** What a task lists, and which effects change that. */
interface Listing {
  readonly what: string;
  /** `reader` is the step that uses the listing. */
  isChangedBy(effect: Effect, reader: Step): boolean;
}

const UNITS: Listing = { what: 'units', isChangedBy: ({ kind, action }) => kind === 'unit' && (action === 'add' || action === 'reload') };
const MOUNTS: Listing = {
  what: 'mounts',
  isChangedBy: (effect) =>
    effect.kind === 'mount' ||
    (effect.kind === 'program' && ['umount', 'swapon', 'swapoff'].includes(effect.name) && effect.words.length > 0),
};

/** Listing first is how a role finds what is not its own, in order to remove it. */
function removes(step: Step): boolean {
  const words = commandsIn.get(scriptOf({ step, run: step.deciding })).flat();
  return step.task.args.get('state') === 'absent' || words.some((word) => /^(rm|mv|remove)$/.test(word));
}

const PACKAGES: Listing = { what: 'packages', isChangedBy: ({ kind }, reader) => kind === 'package' && !removes(reader) };

function filesIn(folders: readonly string[]): Listing {
  const fills = ({ kind, action, name }: Effect): boolean =>
    kind === 'file' && (action === 'write' || action === 'unpack') && folders.some((folder) => isInside(folder.replace(/\/$/, ''), name));
  return { what: 'files', isChangedBy: (effect, reader) => fills(effect) && !removes(reader) };
}

function listingOf({ step, run }: Visit): Listing | undefined {
  if (step.module === 'find') return filesIn(argumentTexts(step, run, 'paths', 'path'));
  const [program = '', ...words] = commandsIn.get(scriptOf({ step, run }))[0] ?? [];
  const has = (...wanted: string[]): boolean => words.some((word) => wanted.some((each) => word.startsWith(each)));
  if (program === 'systemctl') return has('list-unit', 'list-timers', 'list-sockets') ? UNITS : undefined;
  if (/^(rpm|dpkg|dpkg-query|dnf|yum|apt)$/.test(program)) return has('-qa', '-l', '-W', '--get-selections', 'list') ? PACKAGES : undefined;
  if (program === 'findmnt' || (program === 'mount' && words.length === 0) || has('/proc/mounts', '/proc/swaps')) return MOUNTS;
  if (program === 'swapon') return has('-s', '--show') ? MOUNTS : undefined;
  const [folder = ''] = operandsOf(words);
  return (program === 'ls' || program === 'find') && folder.startsWith('/') ? filesIn([folder]) : undefined;
}

/** By task, the names that it looks for in a fact. A test for absence asks whether this run has brought it, and is left out. */
function namesAskedOf({ sites }: ExpressionIndex, fact: string): Map<object | undefined, string[]> {
  const asked = sites.find(comparisonsIn).flatMap(({ expr, subject, other, relation, negated }) => {
    const name = relation === 'has' && !negated && accessPath(subject.node)?.at(-1) === fact ? stringIn(other.node) : undefined;
    return name === undefined ? [] : [{ owner: expr.site.owner, name }];
  });
  const read = sites.find(accessesIn).flatMap(({ site, node, parent: test }) => {
    const [holder, name = '*'] = accessPath(node)?.slice(-2) ?? [];
    const asksIfAbsent = test?.kind === 'test' && (test.name === 'undefined') !== test.negated;
    return holder === fact && !asksIfAbsent ? [{ owner: site.owner, name }] : [];
  });
  const byOwner = groupBy([...asked, ...read], ({ owner }) => owner);
  return new Map([...byOwner].map(([owner, all]) => [owner, all.map(({ name }) => name.replace(/\.service$/, ''))]));
}

interface StaleUse {
  readonly what: string;
  readonly change: Step;
  readonly reader: Step;
}

/** The steps that may run after a listing, until it is made again. */
function stepsAfter(visit: Visit): Step[] {
  const [lister, later] = [visit.step, laterSteps(visit)];
  const isRepeat = ({ module, task, deciding }: Step): boolean =>
    (!LISTING_FACTS.has(lister.module) && task.register === lister.task.register) ||
    (module === lister.module && (LISTING_FACTS.has(module) || repr(deciding.args ?? null) === repr(lister.deciding.args ?? null)));
  const end = later.findIndex(isRepeat);
  return end < 0 ? later : later.slice(0, end);
}

function staleFact(visit: Visit, what: string, asked: ReadonlyMap<object | undefined, readonly string[]>): StaleUse | undefined {
  const later = asked.size === 0 ? [] : stepsAfter(visit);
  for (const [index, reader] of later.entries()) {
    const names = reader.module === 'debug' ? undefined : asked.get(reader.task);
    const brings = ({ kind, action, name }: Effect): boolean =>
      (action === 'install' || (kind === 'unit' && action === 'add' && what === 'services')) &&
      (names ?? []).some((word) => word === name || word === `${name}d` || conceptOf('service', word) === name);
    const change = names && later.slice(0, index).findLast((step) => effectsOf(step).some(brings));
    if (change) return { what, change, reader };
  }
  return undefined;
}

/** Only the first use counts: a listing that has been acted on is a plan of work, and the changes are a part of it. */
function staleResult({ reach }: ExpressionIndex, visit: Visit): StaleUse | undefined {
  const sites = reach.usesOf(visit.step.task.register ?? '').map(({ site }) => site);
  const loops = sites.filter(({ keyword }) => keyword === 'loop' || keyword.startsWith('with_'));
  const listing = loops.length > 0 ? listingOf(visit) : undefined;
  if (!listing) return undefined;
  const later = stepsAfter(visit);
  const index = later.findIndex(({ task }) => sites.some(({ owner }) => owner === task));
  const reader = later[index];
  if (!reader || !loops.some(({ owner }) => owner === reader.task) || reader.module === 'debug') return undefined;
  const change = later.slice(0, index).findLast((step) => effectsOf(step).some((effect) => listing.isChangedBy(effect, reader)));
  return change && { what: listing.what, change, reader };
}

function listLater({ project }: RuleContext, lister: Task, reader: Task, isFacts: boolean): Fix[] {
  const { node } = lister;
  const list = listHolding(project, node);
  if (!list || (!isFacts && !list.items.includes(reader.node))) return [];
  const adding = addTask(reader.node, taskText(node), 'before');
  const removal = isFacts ? undefined : removeTask(list, node);
  return removal ? guess('List them just before they are used', removal, adding) : guess('List them again before they are used', adding);
}

export const staleListing: Rule = {
  id: 'stale-listing',
  manual: {
    summary: 'A listing of units, packages, mounts or files that is used after a task has changed them.',
    why:
      'A registered result, like `package_facts` and `service_facts`, shows the host as it was. The task that uses it then acts on what is ' +
      'gone, or misses what is new, often only on the first run.\n\nThe fix lists them just before they are used.',
    falseAlarms: 'A listing that is meant to show the earlier state.',
    bad: `
      - service_facts:
      - package: { name: firewalld }
      - service: { name: firewalld, state: started }
        when: "'firewalld.service' in ansible_facts.services"`,
    good: `
      - package: { name: firewalld }
      - service_facts:
      - service: { name: firewalld, state: started }
        when: "'firewalld.service' in ansible_facts.services"`,
    scenario: { hosts: ['rocky-9'] },
  },
  check(context) {
    const expressions = expressionsOf(context);
    const asked = new Map<string, ReturnType<typeof namesAskedOf>>();
    const askedOf = (fact: string): ReturnType<typeof namesAskedOf> => cached(asked, fact, () => namesAskedOf(expressions, fact));
    for (const visit of wantedVisits(context, ...COMMAND_MODULES, 'find', ...LISTING_FACTS.keys()).filter(actsHere)) {
      const { step } = visit;
      const fact = LISTING_FACTS.get(step.module);
      const stale = fact ? staleFact(visit, fact, askedOf(fact)) : staleResult(expressions, visit);
      if (!stale) continue;
      const { what, change, reader } = stale;
      context.reportOn(visit, {
        location: step.task.moduleLocation,
        severity: 'hint',
        message: (hosts) =>
          `On ${hosts}, the ${what} are listed here, but "${taskTitle(change.task)}" changes them before ` +
          `"${taskTitle(reader.task)}" uses the list. List them after the change.`,
        related: [
          { location: change.task.moduleLocation, message: 'The change' },
          { location: reader.task.moduleLocation, message: 'The use' },
        ],
        fixes: () => listLater(context, step.task, reader.task, fact !== undefined),
      });
    }
  },
};
