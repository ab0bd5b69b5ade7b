import { Template } from '../../jinja/template';
import type { Condition } from '../../model/keywords';
import { variablePart } from '../../model/name-pattern';
import type { PlaybookImport } from '../../model/playbook';
import { NO_VARS, type VarTable } from '../../model/variables';
import { conditionsAt, type CallSite, type Hop } from '../../project/call-sites';
import { isNeverTrue } from '../scope/never-true';
import { isCompatible } from '../variants/assumptions';
import { patternsOf } from '../variants/chosen-files';
import { assumptionsFor, isOption } from '../variants/solver';
import { Evaluation } from '../scope/evaluation';
import { amended, enterBlock, enterRole, enterTaskFile, type Frame } from '../scope/frame';
import type { HostRun } from './host-run';
import { unknownItem } from '../scope/loops';
import { startPlay } from './plays';
import { writtenParts } from '../scope/role-run';

/** The role is planned once, for whichever item the loop at its call site has. */
function loopVariables({ item }: Hop): VarTable {
  return item.kind === 'task' && item.loop
    ? unknownItem(item.loop, { kind: 'input', text: 'the loop at the call site' }).variables
    : NO_VARS;
}

/**
 * The conditions on the way that still speak against the role on this host. To ask what a role does is to suppose that it is called,
 * so a condition that may be true counts as true, and one that is false by an option has the option changed.
 */
function closedGates(host: HostRun, frame: Frame, hop: Hop): Condition[] {
  return conditionsAt(hop).filter((condition) => {
    const scope = host.scope(frame, hop.item.kind === 'task' ? hop.item : undefined).with(loopVariables(hop));
    const { falseAt, doubt } = new Evaluation(scope).all([condition]);
    if (!falseAt) return doubt !== undefined && isNeverTrue(scope, condition);
    const assumptions = assumptionsFor(scope, [condition]);
    const { state } = host;
    if (!assumptions || !isCompatible(assumptions, state.assumptions)) return true;
    host.update({ assumptions: [...state.assumptions, ...assumptions] });
    return false;
  });
}

/** A role that is called as `engines/{{ engine }}` is planned with the option set to call it. */
function assumeName(host: HostRun, frame: Frame, { item, role }: Extract<Hop, { kind: 'role' }>): void {
  const written = item.kind === 'task' ? item.args.get(item.inclusion?.argument ?? '') : undefined;
  if (!(written instanceof Template)) return;
  const scope = host.scope(frame, item.kind === 'task' ? item : undefined);
  const patterns = patternsOf(scope, written);
  const [name, another] = patterns.flatMap(({ options }) => options);
  if (name === undefined || another !== undefined) return;
  const value = variablePart(patterns[0]?.parts ?? [], role.name);
  if (scope.find(name) === value || !isOption(scope, name)) return;
  host.update({ assumptions: [...host.state.assumptions.filter((each) => each.name !== name), { kind: 'variable', name, value }] });
}

/** The frame inside the role, as its call site makes it. */
export function enterCallSite(host: HostRun, site: CallSite): Frame {
  const imports: PlaybookImport[] = [];
  const closed: Condition[] = [];
  let frame = host.playFrame;
  for (const hop of site.hops) {
    if (hop.kind === 'playbook') imports.push(hop.item);
    else if (hop.kind === 'play') {
      frame = startPlay(host, hop.item, imports);
      for (const item of imports) closed.push(...closedGates(host, frame, { kind: 'playbook', item }));
    } else if (hop.kind === 'role') {
      assumeName(host, frame, hop);
      const written = writtenParts(hop.item);
      const parts = hop === site.hops.at(-1) ? { ...written, tasks: host.context.setup.tasksFrom } : written;
      const inner = enterRole(frame, host.context.roleRun(hop.role, hop.item, parts, frame), hop.item, loopVariables(hop));
      closed.push(...closedGates(host, hop.item.kind === 'task' && hop.item.inclusion?.dynamic ? frame : inner, hop));
      frame = inner;
    } else {
      closed.push(...closedGates(host, frame, hop));
      frame = hop.kind === 'block' ? enterBlock(frame, hop.item) : enterTaskFile(frame, hop.item, hop, loopVariables(hop));
    }
  }
  // The conditions under which one entry point is called say nothing about another.
  const conditions = site.tasksFrom === host.context.setup.tasksFrom ? closed : [];
  return frame.inner.get(['call site', ...conditions], () =>
    amended(frame, {
      conditions,
      tags: frame.tags.filter((tag) => tag !== 'never'),
      trail: frame.trail && { ...frame.trail, parent: undefined },
    }),
  );
}
