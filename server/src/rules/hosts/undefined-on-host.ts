import { cached, perObject } from '../../base/cache';
import { baseName, dirName } from '../../base/paths';
import { encloses, type Location } from '../../base/source';
import { wordList } from '../../base/words';
import { factPresence } from '../../catalog/facts';
import { textFact, type Host } from '../../catalog/hosts';
import type { Undefined } from '../../jinja/values';
import { assignedNames } from '../../model/tasks';
import { mapOf } from '../../model/values';
import { varsOf } from '../../model/variables';
import { mayBeReached } from '../../plan/query/reach';
import { isNoLog, isSecret } from '../../plan/query/scope';
import { isFactName, type Fault, type HostPlan, type Step } from '../../plan/query/steps';
import { addEntry } from '../../yaml/edit';
import type { YamlEntry } from '../../yaml/nodes';
import { fixIn } from '../engine/findings';
import type { Fix, Related, Rule, RuleContext, Severity, Visit } from '../engine/rule';
import { combined, editedPaths, editorOnly } from '../fixes/fix';
import { faultOf } from '../visits/faults';
import { earlierSteps, isOfHost, isSkippedForSystem, isSkippedResult, nearestPeer, soundPeers } from '../visits/peers';
import { reportFailure } from '../visits/report';
import { codeList } from '../wording';
import { checkAbsentFacts } from './absent-facts';
import { createFromSibling, namesTriedBy } from './file-choice';
import { closestFile, isForOtherFamily, systemInName } from './file-names';
import { keyFixes, lookupBehind, valueText } from './missing-key';
import { missingSelinuxKey } from './selinux-disabled';
import { asLikely, definitionsOf } from './system-variables';
import { checkTaggedRuns } from './tagged-runs';

const NAMING_FACTS = ['os_family', 'distribution', 'distribution_major_version', 'distribution_release', 'pkg_mgr', 'architecture'];

/** A visit that fails on an undefined variable or key. */
interface MissingRead extends Visit {
  readonly fault: Fault;
  readonly missing: Undefined;
}

/** Where the fault is, and the task if that is elsewhere. `others` is the place that has what the host lacks. */
function placesOf({ step, fault }: MissingRead, others: Related | undefined): { location: Location; related: Related[] } {
  const { node } = step.task;
  const task = encloses(node, fault.location) ? undefined : { location: node, message: 'This task needs it.' };
  return { location: fault.location ?? node, related: [task, others].filter((each) => each !== undefined) };
}

/** A task that would have set the name, had the host been of another kind. */
function skippedSetter(read: MissingRead): Step | undefined {
  return earlierSteps(read).findLast((step) => assignedNames(step.task).includes(read.missing.name) && isSkippedForSystem(step));
}

/** The file of its own system that a host has loaded by now, of those beside `sibling`. */
function ownFile(read: MissingRead, sibling: string): string | undefined {
  const loaded = earlierSteps(read).flatMap(({ runs }) => runs.flatMap((run) => run.loaded ?? []));
  return loaded.findLast((path) => dirName(path) === dirName(sibling) && systemInName(path));
}

/** A host that has no file of its own lacks all that is in the others'. */
function lackedTogether(context: RuleContext, read: MissingRead): string[] {
  const paths = definitionsOf(context, read.missing.name).map(({ key }) => key.file.path);
  return paths.flatMap((path) => (ownFile(read, path) === undefined ? [...varsOf(context.project.load(path)?.root).keys()] : []));
}

function defineFor(context: RuleContext, read: MissingRead, model: YamlEntry): Fix | undefined {
  const sibling = model.key.file.path;
  const loaders = earlierSteps(read).filter(({ module }) => module === 'include_vars');
  const own = ownFile(read, sibling);
  const [root, text] = [own === undefined ? undefined : mapOf(context.project.load(own)?.root), valueText(model)];
  if (own !== undefined) {
    const added =
      root && text !== undefined && !text.includes('*') ? [fixIn(root, '', false, addEntry(root, read.missing.name, text))] : [];
    return (isForOtherFamily(read.plan.host, sibling) ? editorOnly(added) : added)[0];
  }
  const tried = loaders
    .filter(({ deciding }) => typeof deciding.skippedBy !== 'object')
    .flatMap((step) => namesTriedBy(step, step.deciding))
    .filter(systemInName);
  // A file for one minor release would serve only until the next.
  const name = tried.findLast((each) => !systemInName(each)?.release.includes('.')) ?? tried.at(-1);
  return name === undefined ? undefined : createFromSibling(context.project, read.plan.host, name, sibling)[0];
}

function definitionFix(context: RuleContext, all: readonly MissingRead[], models: readonly YamlEntry[]): Fix[] {
  const paths = models.map(({ key }) => key.file.path);
  const fixes = all.flatMap((read) => {
    const place = nearestPeer(read.plan.host, soundPeers(context, read))?.run.scope.binding(read.missing.name)?.definition.location;
    const closest = closestFile(read.plan.host, paths) ?? place?.file.path;
    const model = models.find(({ key }) => key.file.path === closest) ?? models[0];
    return (model && defineFor(context, read, model)) ?? [];
  });
  const title = `Define \`${all[0]?.missing.name ?? ''}\` in ${wordList(editedPaths(fixes).map(baseName))}, as for the nearest system`;
  return fixes.length < all.length ? [] : combined(title, fixes);
}

const lackOfFact = (name: string): string => `there is no fact \`${name}\` there. Add a \`default\``;

function reportVariable(context: RuleContext, read: MissingRead, severity: Severity): boolean {
  const { name } = read.missing;
  const peers = soundPeers(context, read).filter(({ run }) => run.scope.bindings(name).some(({ doubt }) => !doubt));
  const [models, setter] = [definitionsOf(context, name), skippedSetter(read)];
  if (peers.length === 0 && models.length === 0 && !setter && !isFactName(name)) return false;
  const place = peers[0]?.run.scope.binding(name)?.definition.location ?? models[0]?.key ?? setter?.task.node;
  const why = isFactName(name)
    ? lackOfFact(name)
    : `\`${name}\` is defined only for other systems. Define it there too, or give it a default`;
  const places = placesOf(read, place && { location: place, message: 'Other hosts get it here.' });
  reportFailure(context, read, severity, why, {
    ...places,
    underAnyAnsible: !isFactName(name),
    fixes: (all) => definitionFix(context, all, models),
  });
  return true;
}

function reportKey(context: RuleContext, read: MissingRead): void {
  const { fault, run, missing } = read;
  const lookup = fault.error && lookupBehind(run.scope, fault.error);
  const peers = soundPeers(context, read);
  const root = lookup?.subject.replace(/\W.*/, '') ?? '';
  if (peers.length === 0 && ![...(lookup?.keyNames ?? []), root].some((name) => isOfHost(read, name))) return;
  // A secret key must not be written into the map by a fix, whose edits are not masked.
  const isHidden = (!lookup && isNoLog(run.scope)) || [...(lookup?.keyNames ?? [])].some((name) => isSecret(run.scope, name));
  const subject = lookup && lookup.subject.length <= 80 ? `\`${lookup.subject}\`` : 'the value';
  const way = isFactName(root) || !lookup ? 'Give the look-up a `default`' : 'Add it, or give the look-up a `default`';
  const lack = `${subject} has no ${Array.isArray(missing.container) ? 'item' : 'key'}`;
  const keysOf = (all: readonly MissingRead[]): Map<string, Host> => new Map(all.map((each) => [each.missing.name, each.plan.host]));
  const wording = (all: readonly MissingRead[]): string => (isHidden ? 'for it' : codeList(keysOf(all).keys(), 'or'));
  reportFailure(context, read, 'error', (all) => `${lookup || isHidden ? `${lack} ${wording(all)}` : fault.message}. ${way}`, {
    key: `${lookup?.map?.file.path ?? ''} ${lookup?.map?.start ?? ''}`,
    ...placesOf(read, lookup?.map && { location: lookup.map, message: 'The map is written here.' }),
    // The entries beside a key that is written out are for other things, and not for other systems.
    fixes: (all) => (isHidden || !lookup?.keyNames.size ? [] : keyFixes(lookup.map, keysOf(all))),
  });
}

const looksUpVariables = perObject(({ documents }: RuleContext) => documents.some(({ file }) => /\bvars(\[|['"])/.test(file.text)));

/** What stands before a fact's value in a name, as `pkgs_` does in `pkgs_Suse`. Undefined if it holds none. */
function prefixOf(name: string, { facts }: Host): string | undefined {
  const values = NAMING_FACTS.map((fact) => textFact(facts, fact).replace(/\W/g, '.?')).filter(Boolean);
  return new RegExp(`^(.*?)(${values.join('|')})`, 'i').exec(name)?.[1];
}

/** The planner takes a name that nothing defines for an input. A fact is none, nor is a name that is built from facts and written nowhere. */
function checkInput(context: RuleContext, visit: Visit, name: string): void {
  const { plan, run } = visit;
  if (isFactName(name)) {
    const isAbsent = !plan.host.real && factPresence(plan.host, name.replace('ansible_', '')) === 'absent';
    return isAbsent ? reportFailure(context, visit, 'error', lackOfFact(name)) : undefined;
  }
  const isBuilt = looksUpVariables(context) && !context.documents.some(({ file }) => file.text.includes(name));
  const prefix = isBuilt ? prefixOf(name, plan.host) : undefined;
  if (prefix === undefined) return;
  const hasSiblings = prefix !== '' && [...run.scope.names()].some((other) => other.startsWith(prefix));
  if (!hasSiblings && soundPeers(context, visit).every((peer) => peer.run.input)) return;
  const names = (all: readonly Visit[]): string[] => all.flatMap((each) => each.run.input?.variable ?? []);
  const why = (all: readonly Visit[]): string =>
    `the task looks up ${codeList(names(all), 'or')}, which nothing defines. Define it, or give the look-up a default`;
  reportFailure(context, visit, 'warning', why);
}

export const undefinedOnHost: Rule = {
  id: 'undefined-on-host',
  manual: {
    summary: 'A variable or a key of a map that the role defines for some hosts or architectures, and uses on others too.',
    why:
      'The task fails on the hosts that were left out, often a new release or a rebuild. Template files count too, and so do runs with `--tags` where the vars files are loaded with `tags: always`. The fixes copy the entry of ' +
      'the most similar host, which you should then check.',
    falseAlarms: 'A variable that users of the other hosts are expected to set.',
    bad: `
      - name: Show the stream
        debug:
          msg: "{{ streams[ansible_facts.distribution_major_version] }}"
      #- vars/main.yml
      streams:
        "8": legacy`,
    good: `
      - name: Show the stream
        debug:
          msg: "{{ streams[ansible_facts.distribution_major_version] }}"
      #- vars/main.yml
      streams:
        "8": legacy
        "9": current`,
    scenario: { hosts: ['rocky-8', 'rocky-9'] },
  },
  check(context) {
    checkAbsentFacts(context);
    checkTaggedRuns(context);
    // A host stops at the first use of a name, and one definition mends them all.
    const told = new Map<HostPlan, Set<string>>();
    for (const planned of context.visits) {
      const visit = asLikely(context, planned);
      const { input, skippedBy } = visit.run;
      if (input?.variable !== undefined && !skippedBy) checkInput(context, visit, input.variable);
      const fault = faultOf(visit);
      const missing = fault?.error?.undefined;
      if (!fault || !missing || missingSelinuxKey(fault) !== undefined || context.isExplained({ ...visit.run, fault })) continue;
      const { container, name } = missing;
      if (isSkippedResult(container)) continue;
      const names = cached(told, visit.plan, () => new Set<string>());
      const read = { ...visit, fault, missing };
      if (container !== undefined) reportKey(context, read);
      else if (names.has(name)) context.claim(visit.run);
      else if (
        reportVariable(context, read, visit === planned ? 'error' : 'warning') &&
        visit.step.onFailure === 'stops' &&
        mayBeReached(visit)
      ) {
        for (const each of [name, ...lackedTogether(context, read)]) names.add(each);
      }
    }
  },
};
