import { cached } from '../../base/cache';
import type { FileEdit } from '../../base/file-edits';
import { baseName, dirName } from '../../base/paths';
import { encloses } from '../../base/source';
import { wordList } from '../../base/words';
import { factPresence } from '../../catalog/facts';
import { textFact } from '../../catalog/hosts';
import type { Undefined } from '../../jinja/values';
import { assignedNames } from '../../model/tasks';
import { mapOf } from '../../model/values';
import { varsOf } from '../../model/variables';
import { mayBeReached } from '../../plan/query/reach';
import { isNoLog, isSecret } from '../../plan/query/scope';
import { isFactName, type Fault, type HostPlan, type Step } from '../../plan/query/steps';
import { addEntry } from '../../yaml/edit';
import type { YamlEntry } from '../../yaml/nodes';
import type { RuleContext, Visit } from '../engine/context';
import type { Fix, Related, Rule } from '../engine/rule';
import { earlierSteps, faultOf, isOfHost, isSkippedForSystem, isSkippedResult, nearestPeer, soundPeers } from '../visits/peers';
import { codeList } from '../wording';
import { checkAbsentFacts } from './absent-facts';
import { createFromSibling, namesTriedBy } from './file-choice';
import { closestFile, systemInName } from './file-names';
import { keyFixes, lookupBehind, valueText } from './missing-key';
import { reportAt } from './reach';
import { missingSelinuxKey } from './selinux-disabled';
import { checkTaggedRuns } from './tagged-runs';

const NAMING_FACTS = ['os_family', 'distribution', 'distribution_major_version', 'distribution_release', 'pkg_mgr', 'architecture'];

/** A visit that fails on an undefined variable or key. */
interface MissingRead extends Visit {
  readonly fault: Fault;
  readonly missing: Undefined;
}

function usedBy({ step, fault }: MissingRead): Related[] {
  const { node } = step.task;
  const isInside = encloses(node, fault.location);
  return isInside ? [] : [{ location: node, message: 'This task needs it.' }];
}

/** Where the vars files of other systems define a name. */
function definitionsOf({ role, project }: RuleContext, name: string): YamlEntry[] {
  const paths = [...(role?.files('vars') ?? []), ...(role?.files('defaults') ?? [])];
  return paths
    .filter((path) => systemInName(path) ?? systemInName(dirName(path)))
    .flatMap((path) => mapOf(project.load(path)?.root)?.entry(name) ?? []);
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

function defineFor(context: RuleContext, read: MissingRead, model: YamlEntry): FileEdit | undefined {
  const sibling = model.key.file.path;
  const loaders = earlierSteps(read).filter(({ module }) => module === 'include_vars');
  const own = ownFile(read, sibling);
  const [root, text] = [own === undefined ? undefined : mapOf(context.project.load(own)?.root), valueText(model)];
  if (own !== undefined)
    return root && text !== undefined && !text.includes('*') ? { path: own, edits: addEntry(root, read.missing.name, text) } : undefined;
  const tried = loaders
    .filter(({ deciding }) => typeof deciding.skippedBy !== 'object')
    .flatMap((step) => namesTriedBy(step, step.deciding))
    .findLast(systemInName);
  return tried === undefined ? undefined : createFromSibling(context.project, tried, sibling)[0]?.edits[0];
}

function definitionFix(context: RuleContext, all: readonly MissingRead[], models: readonly YamlEntry[]): Fix[] {
  const edits = all.map((read) => {
    const place = nearestPeer(read.plan.host, soundPeers(context, read))?.run.scope.bindings(read.missing.name)[0]?.definition.location;
    const closest =
      closestFile(
        read.plan.host,
        models.map(({ key }) => key.file.path),
      ) ?? place?.file.path;
    const model = models.find(({ key }) => key.file.path === closest) ?? models[0];
    return model && defineFor(context, read, model);
  });
  const byPath = new Map(edits.flatMap((edit) => (edit ? [[edit.path, edit] as const] : [])));
  const title = `Define \`${all[0]?.missing.name ?? ''}\` in ${wordList([...byPath.keys()].map(baseName))}, as for the nearest system`;
  return edits.includes(undefined) ? [] : [{ title, safe: false, edits: [...byPath.values()] }];
}

function reportVariable(context: RuleContext, read: MissingRead): boolean {
  const { name } = read.missing;
  const peers = soundPeers(context, read).filter(({ run }) => run.scope.bindings(name).some(({ doubt }) => !doubt));
  const [models, setter] = [definitionsOf(context, name), skippedSetter(read)];
  if (peers.length === 0 && models.length === 0 && !setter && !isFactName(name)) return false;
  const place = peers[0]?.run.scope.bindings(name)[0]?.definition.location ?? models[0]?.key ?? setter?.task.node;
  const why = isFactName(name)
    ? `there is no fact \`${name}\` there. Add a \`default\``
    : `\`${name}\` is defined for other hosts only. Define it there too, or give it a default`;
  reportAt(context, read, {
    key: name,
    location: read.fault.location ?? read.step.task.node,
    severity: 'error',
    message: (hosts) => `Fails on ${hosts}: ${why}.`,
    related: [...usedBy(read), ...(place ? [{ location: place, message: 'Other hosts get it here.' }] : [])],
    fixes: (all) => definitionFix(context, all, models),
  });
  return true;
}

function reportKey(context: RuleContext, read: MissingRead): boolean {
  const { fault, run, missing } = read;
  const lookup = fault.error && lookupBehind(run.scope, fault.error);
  const peers = soundPeers(context, read);
  const root = lookup?.subject.replace(/\W.*/, '') ?? '';
  if (peers.length === 0 && ![...(lookup?.keyNames ?? []), root].some((name) => isOfHost(read, name))) return false;
  // A secret key must not be written into the map by a fix, whose edits are not masked.
  const isHidden = (!lookup && isNoLog(run.scope)) || [...(lookup?.keyNames ?? [])].some((name) => isSecret(run.scope, name));
  const subject = lookup && lookup.subject.length <= 80 ? `\`${lookup.subject}\`` : 'the value';
  const way = isFactName(root) || !lookup ? 'Give the look-up a `default`' : 'Add it, or give the look-up a `default`';
  const lack = `${subject} has no ${Array.isArray(missing.container) ? 'item' : 'key'}`;
  const keysOf = (all: readonly MissingRead[]): Map<string, string> =>
    new Map(all.map((each) => [each.missing.name, textFact(each.plan.host.facts, 'os_family')]));
  const wording = (all: readonly MissingRead[]): string => (isHidden ? 'for it' : codeList(keysOf(all).keys(), 'or'));
  reportAt(context, read, {
    key: `${lookup?.map?.file.path ?? ''} ${lookup?.map?.start ?? ''}`,
    location: fault.location ?? read.step.task.node,
    severity: 'error',
    message: (hosts, all) => `Fails on ${hosts}: ${lookup || isHidden ? `${lack} ${wording(all)}` : fault.message}. ${way}.`,
    related: [...usedBy(read), ...(lookup?.map ? [{ location: lookup.map, message: 'The map is written here.' }] : [])],
    fixes: (all) => (isHidden ? [] : keyFixes(lookup?.map, keysOf(all))),
  });
  return true;
}

/** The planner takes a name that nothing defines for an input. A fact is none, nor is a name that is built from facts and written nowhere. */
function checkInput(context: RuleContext, visit: Visit): void {
  const { plan, step, run } = visit;
  const { host } = plan;
  const name = run.input?.variable;
  const squeezed = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, '');
  const holds = (fact: string): boolean =>
    textFact(host.facts, fact) !== '' && squeezed(name ?? '').includes(squeezed(textFact(host.facts, fact)));
  if (name === undefined || run.skippedBy || !(isFactName(name) || NAMING_FACTS.some(holds))) return;

  if (isFactName(name)) {
    if (host.real || factPresence(host, name.replace('ansible_', '')) !== 'absent') return;
    const message = (hosts: string): string => `Fails on ${hosts}: there is no fact \`${name}\` there. Add a \`default\`.`;
    return reportAt(context, visit, { key: name, location: step.task.moduleLocation, severity: 'error', message });
  }
  const inputOf = (each: Visit): string => each.run.input?.variable ?? '';
  const isWritten = context.documents.some(({ file }) => file.text.includes(name));
  if (isWritten || !context.documents.some(({ file }) => /\bvars(\[|['"])/.test(file.text))) return;
  const worksElsewhere = soundPeers(context, visit).some((peer) => peer.run.input === undefined);
  if (!worksElsewhere && ![...run.scope.names()].some((other) => other.length > 4 && other.slice(0, 4) === name.slice(0, 4))) return;
  reportAt(context, visit, {
    location: step.task.moduleLocation,
    severity: 'warning',
    message: (hosts, all) =>
      `Fails on ${hosts}: the task looks up ${codeList(all.map(inputOf), 'or')}, ` +
      'which nothing defines. Define it, or give the look-up a default.',
  });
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
    for (const visit of context.visits) {
      if (visit.run.input) checkInput(context, visit);
      const fault = faultOf(visit);
      const missing = fault?.error?.undefined;
      if (!fault || !missing || missingSelinuxKey(fault) !== undefined || context.isExplained({ ...visit.run, fault })) continue;
      const { container, name } = missing;
      if (isSkippedResult(container)) continue;
      const names = cached(told, visit.plan, () => new Set<string>());
      const read = { ...visit, fault, missing };
      if (container !== undefined) reportKey(context, read);
      else if (names.has(name)) context.claim(visit.run);
      else if (reportVariable(context, read) && visit.step.onFailure === 'stops' && mayBeReached(visit)) {
        for (const each of [name, ...lackedTogether(context, read)]) names.add(each);
      }
    }
  },
};
