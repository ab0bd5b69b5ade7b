import { perObject } from '../../base/cache';
import { isInside } from '../../base/paths';
import { conceptOf } from '../../catalog/names/lookup';
import { taskTitle, type Task } from '../../model/tasks';
import { COMMAND_MODULES, mayAct, type HostPlan, type Step } from '../../plan/query/steps';
import { removeItem } from '../../yaml/edit';
import type { RuleContext, Visit } from '../engine/context';
import { addTask, together } from '../fixes/task-edits';
import { installedBy, isRemoval, mentions, textOfDeed, type Deed } from '../names/past';
import { actsHere, mayBeOn, textArgument, wordsIn } from '../names/uses';
import type { Fix, Rule } from '../engine/rule';
import { listHolding, taskText } from './task-text';

/** What a task lists, and which later tasks change that. */
interface Listing {
  readonly what: string;
  isUsedIn(text: string): boolean;
  /** `reader` is the task that uses the listing. */
  isChangedBy(deed: Deed, reader: Task): boolean;
}

/** Names that say that the earlier state is what is wanted. */
const ON_PURPOSE = /before|\bold|_old|previous|prior|orig|exist|initial|(^|[_ ])pre[_ ]/i;

const textOf = perObject(({ node }: Task) =>
  node.entries
    .filter(({ key }) => key.value !== 'name')
    .map(({ value }) => node.file.slice(value))
    .join('\n'),
);
const commandOf = (deed: Deed): string => (COMMAND_MODULES.has(deed.step.module) ? textOfDeed(deed) : '');
const targetOf = ({ step, run }: Deed): string =>
  /^(copy|template|file|get_url|unarchive|lineinfile|blockinfile|replace)$/.test(step.module)
    ? (textArgument(run, 'dest', 'path') ?? '')
    : '';

function changesUnits(deed: Deed): boolean {
  return mayBeOn(deed.run, 'daemon_reload') || commandOf(deed).includes('daemon-reload') || /\/systemd\/system\//.test(targetOf(deed));
}

function changesMounts(deed: Deed): boolean {
  return deed.step.module === 'mount' || /\b(u?mount|swapo(n|ff))\s+\S/.test(commandOf(deed));
}

/** Whether the reader asks about a package that the task installs, or about its service. */
function installsWhatIsAsked(deed: Deed, reader: Task): boolean {
  const asked =
    textOf(reader)
      .match(/(?<=['"])[\w.@+-]+(?=['"])/g)
      ?.map((word) => word.replace(/\.service$/, '')) ?? [];
  return installedBy(deed).some((name) =>
    asked.some((word) => word === name || word === `${name}d` || conceptOf('service', word) === name),
  );
}

function ofFacts(fact: 'packages' | 'services'): Listing {
  const pattern = new RegExp(`ansible_facts\\W+${fact}\\b|\\b${fact}\\[|\\bin ${fact}\\b`);
  const writesUnit = (deed: Deed, reader: Task): boolean => {
    const [, unit] = /\/systemd\/system\/([^/]+\.service)$/.exec(targetOf(deed)) ?? [];
    return fact === 'services' && unit !== undefined && !isRemoval(deed) && mentions(textOf(reader), unit);
  };
  return {
    what: fact,
    // A test for absence asks whether this run has brought it.
    isUsedIn: (text) => pattern.test(text) && !/\bnot\b|undefined/.test(text),
    isChangedBy: (deed, reader) => installsWhatIsAsked(deed, reader) || writesUnit(deed, reader),
  };
}

function ofFiles(folders: readonly string[]): Pick<Listing, 'what' | 'isChangedBy'> {
  const fills = (deed: Deed): boolean =>
    /^(copy|template|get_url|unarchive)$/.test(deed.step.module) &&
    folders.some((folder) => isInside(folder.replace(/\/$/, ''), targetOf(deed)));
  // Listing first is how a role finds the files that are not its own.
  return { what: 'files', isChangedBy: (deed, reader) => fills(deed) && !/\babsent\b|\brm\s|\bmv\s|backup/.test(textOf(reader)) };
}

function subjectOf(visit: Visit): Pick<Listing, 'what' | 'isChangedBy'> | undefined {
  if (visit.step.module === 'find') return ofFiles(wordsIn(visit.run.args?.get('paths') ?? visit.run.args?.get('path')));
  const command = commandOf(visit);
  if (/\bsystemctl\b.*\blist-(unit|timers|sockets)/.test(command)) return { what: 'units', isChangedBy: changesUnits };
  if (/\brpm\s+-qa|\bdpkg(-query)?\s+(-l|-W|--get-selections)|\b(dnf|yum|apt)\s.*\blist\b/.test(command)) {
    return {
      what: 'packages',
      isChangedBy: (deed, reader) => (deed.run.packages?.length ?? 0) > 0 && !/\babsent\b|\bremove\b/.test(textOf(reader)),
    };
  }
  if (/^(findmnt|mount\s*($|\|)|swapon\s+(-s|--show))|\/proc\/(mounts|swaps)/.test(command))
    return { what: 'mounts', isChangedBy: changesMounts };
  const [, folder] = /^(?:ls|find)\s+(?:-\w+\s+)*(\/[\w./-]+)/.exec(command) ?? [];
  return folder === undefined ? undefined : ofFiles([folder]);
}

function listingOf(visit: Visit): Listing | undefined {
  const {
    module,
    task: { register, name },
  } = visit.step;
  if (module === 'package_facts' || module === 'service_facts') return ofFacts(module === 'package_facts' ? 'packages' : 'services');
  const subject = register === undefined || ON_PURPOSE.test(`${register} ${name}`) ? undefined : subjectOf(visit);
  return subject && register !== undefined ? { ...subject, isUsedIn: (text) => mentions(text, register) } : undefined;
}

/** The first task that uses a listing after something has changed what it lists. */
function staleUse(plan: HostPlan, lister: Step, listing: Listing): { change: Step; reader: Step } | undefined {
  const since: Step[] = [];
  const { register } = lister.task;
  for (const step of plan.steps.slice(plan.steps.indexOf(lister) + 1)) {
    if (step.verdict === 'skipped') continue;
    if (lister.module.endsWith('_facts') ? step.module === lister.module : step.task.register === register) return undefined;
    const isUse = listing.isUsedIn(textOf(step.task));
    const isWalk =
      lister.module.endsWith('_facts') ||
      (step.task.loop !== undefined && listing.isUsedIn(step.task.node.file.slice(step.task.loop.node)));
    const changes = (earlier: Step): boolean =>
      earlier.runs.some((run) => mayAct(run) && listing.isChangedBy({ step: earlier, run }, step.task));
    const change = isUse && isWalk && step.module !== 'debug' ? since.findLast(changes) : undefined;
    if (change) return { change, reader: step };
    // A listing that has been acted on is a plan of work, and the changes are a part of it.
    if (isUse && !lister.module.endsWith('_facts')) return undefined;
    since.push(step);
  }
  return undefined;
}

function listLater({ project }: RuleContext, lister: Task, reader: Task, isFacts: boolean): Fix[] {
  const { node } = lister;
  const list = listHolding(project, node);
  if (!list || (!isFacts && !list.items.includes(reader.node))) return [];
  const adding = addTask(reader.node, taskText(node), 'before');
  const removal = removeItem(list, node);
  const keeps = isFacts || removal.some((edit) => node.file.slice(edit).includes('#'));
  const edits = keeps ? together(adding) : together({ path: node.file.path, edits: removal }, adding);
  return edits
    ? [{ title: keeps ? 'List them again before they are used' : 'List them just before they are used', safe: false, edits }]
    : [];
}

export const staleListing: Rule = {
  id: 'stale-listing',
  manual: {
    summary: 'A listing of units, packages, mounts or files that is used after a task has changed them.',
    why:
      'A registered result, like `package_facts` and `service_facts`, shows the host as it was. The task that uses it then acts on what is ' +
      'gone, or misses what is new, often only on the first run.\n\nThe fix lists them just before they are used.',
    falseAlarms: 'A listing that is meant to show the earlier state. A name such as `units_before` says so.',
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
    for (const visit of context.visitsTo('command', 'shell', 'raw', 'find', 'package_facts', 'service_facts')) {
      const { plan, step } = visit;
      const listing = actsHere(visit) ? listingOf(visit) : undefined;
      const stale = listing && staleUse(plan, step, listing);
      if (!stale) continue;
      const { change, reader } = stale;
      context.reportOn(visit, {
        location: step.task.moduleLocation,
        severity: 'hint',
        message: (hosts) =>
          `On ${hosts}, the ${listing.what} are listed here, but "${taskTitle(change.task)}" changes them before ` +
          `"${taskTitle(reader.task)}" uses the list. List them after the change.`,
        related: [
          { location: change.task.moduleLocation, message: 'The change' },
          { location: reader.task.moduleLocation, message: 'The use' },
        ],
        fixes: () => listLater(context, step.task, reader.task, step.module.endsWith('_facts')),
      });
    }
  },
};
