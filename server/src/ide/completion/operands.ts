import { FACT_DOCS, MAGIC_VARIABLES } from '../../catalog/facts';
import { CONNECTION_VARIABLES } from '../../catalog/magic-variables';
import type { SourceFile } from '../../base/source';
import { FUNCTION_DOCS } from '../../jinja/docs';
import { optionsOf } from '../../model/role-meta';
import type { Binding } from '../../plan/query/scope';
import type { Viewpoint } from '../../plan/query/scopes-at';
import { factReference, readsFacts } from '../../rules/fixes/host-condition';
import { joinBlocks } from '../hover/layout';
import { subjectNamed, variableBlocks, type Subject } from '../hover/variables';
import { registeringTasks } from '../registered';
import type { Surroundings } from '../surroundings';
import type { JinjaSpot } from './jinja-spot';
import { pluginProposals } from './plugins';
import type { Proposal } from './suggestion';

/** The facts that tell systems apart, the most used first. */
export const SYSTEM_FACTS: readonly string[] = [
  'os_family',
  'distribution',
  'distribution_major_version',
  'distribution_version',
  'distribution_release',
  'pkg_mgr',
  'architecture',
  'service_mgr',
];

const RANKS = { local: 1, systemFact: 2, usedHere: 3, ofRole: 4, variable: 5, magic: 6, fact: 7, function: 8, otherSpelling: 9 } as const;

/** The file whose way of writing facts is followed: this one, else the role's first that has one. */
export function modelFile({ cursor, setup: { role, project } }: Surroundings): SourceFile {
  return readsFacts(cursor.file)
    ? cursor.file
    : ((role?.yamlFiles ?? []).flatMap((path) => project.read(path) ?? []).find(readsFacts) ?? cursor.file);
}

export function docOf(around: Surroundings, source: string, scopesOf?: Subject['scopesOf']): () => string {
  return () => joinBlocks(variableBlocks(around, subjectNamed(source, around.reached, scopesOf)));
}

function factProposals({ around, isCondition }: JinjaSpot): Proposal[] {
  const pattern = factReference('NAME', modelFile(around));
  const isInjected = around.setup.project.ansibleConfig?.injectFacts !== false;
  const patterns = pattern === 'ansible_NAME' ? [pattern, 'ansible_facts.NAME'] : [pattern, 'ansible_NAME'];
  const names = [...SYSTEM_FACTS, ...[...FACT_DOCS.keys()].filter((name) => !SYSTEM_FACTS.includes(name) && name !== 'ansible_local')];
  return patterns
    .filter((each) => isInjected || each !== 'ansible_NAME')
    .flatMap((each, spelling) =>
      names.map((name): Proposal => {
        const label = each.replace('NAME', name);
        const usual = SYSTEM_FACTS.includes(name) ? (isCondition ? RANKS.systemFact : RANKS.variable) : RANKS.fact;
        return {
          label,
          kind: 'fact',
          rank: spelling === 0 ? usual : RANKS.otherSpelling,
          detail: `fact, ${FACT_DOCS.get(name)?.type}`,
          doc: docOf(around, label),
        };
      }),
    );
}

/** Each name that some host has in scope, with its definition there. */
export function bindingsIn(views: readonly Viewpoint[], scopesOf: Subject['scopesOf']): Map<string, Binding> {
  const bindings = new Map<string, Binding>();
  for (const [index, scope] of views.flatMap((view) => scopesOf(view).slice(0, 1)).entries()) {
    // Hosts differ only in what they load or set as they run, and listing all the names of each would take too long.
    const { setFacts, includedVars, play } = scope.hostScope;
    const ofVarsFiles = play.flatMap(({ level, table }) => (level === 'vars file' ? [...table.keys()] : []));
    for (const name of index === 0 ? scope.names() : [...setFacts.namesAt(Infinity), ...includedVars.namesAt(Infinity), ...ofVarsFiles]) {
      const binding = bindings.has(name) ? undefined : scope.binding(name);
      if (binding) bindings.set(name, binding);
    }
  }
  return bindings;
}

/** What the text defines, though the plans may not have it yet; and the role's inputs. */
function writtenNames({ around }: JinjaSpot): [name: string, rank: number, detail: string][] {
  const {
    task,
    cursor,
    setup: { role, tasksFrom },
  } = around;
  const keyword = cursor.site?.keyword ?? '';
  const loop = /^(loop$|with_)/.test(keyword) ? undefined : task?.loop;
  const seesOwnResult = /^(until|changed_when|failed_when)$/.test(keyword);
  const results = registeringTasks(around).filter((each) => (each === task ? seesOwnResult : each.node.file.path === cursor.file.path));
  const options = optionsOf(role?.argumentSpec(tasksFrom)?.value);
  const named = (names: readonly (string | undefined)[], rank: number, detail: string): [string, number, string][] =>
    names.flatMap((name) => (name === undefined ? [] : [[name, rank, detail]]));
  return [
    ...named([loop?.variable, loop?.indexVariable], RANKS.local, 'loop'),
    ...named([...(cursor.owner?.vars.keys() ?? [])], RANKS.local, 'task var'),
    ...named(
      results.slice(0, 1).map(({ register }) => register),
      RANKS.local,
      'registered',
    ),
    ...named(
      results.slice(1).map(({ register }) => register),
      RANKS.usedHere,
      'registered',
    ),
    ...named(
      options.map(({ name }) => name),
      RANKS.ofRole,
      'role option',
    ),
  ];
}

function variableProposals(spot: JinjaSpot): Proposal[] {
  const { around, scopesOf } = spot;
  const {
    cursor,
    setup: { role },
  } = around;
  const used = new Set(cursor.file.text.match(/\w+/g));
  const inScope = [...bindingsIn(around.reached, scopesOf)].flatMap(([name, { level, definition }]): [string, number, string][] => {
    if ((level === 'fact' && name !== 'ansible_facts' && FACT_DOCS.has(name.slice('ansible_'.length))) || !/^[A-Za-z_]\w*$/.test(name))
      return [];
    // A variable cannot be made from itself.
    if (cursor.document?.root?.kind === 'map' && name === cursor.keys[0]) return [];
    const isOfRole = role !== undefined && definition.location?.file.path.startsWith(`${role.path}/`) === true;
    const rank =
      level === 'loop' && !MAGIC_VARIABLES.has(name)
        ? RANKS.local
        : used.has(name)
          ? RANKS.usedHere
          : isOfRole
            ? RANKS.ofRole
            : MAGIC_VARIABLES.has(name)
              ? RANKS.magic
              : RANKS.variable;
    return [[name, rank, level === 'loop' && !around.task?.loop ? 'local' : level]];
  });
  const magic = [...MAGIC_VARIABLES.keys()]
    .filter((name) => !name.startsWith('template_') || !cursor.document)
    .map((name): [string, number, string] => [name, CONNECTION_VARIABLES.has(name) ? RANKS.otherSpelling : RANKS.magic, 'magic']);
  return [...writtenNames(spot), ...inScope.sort(([a], [b]) => (a < b ? -1 : 1)), ...magic].map(([label, rank, detail]) => ({
    label,
    kind: 'variable',
    rank,
    detail,
    doc: docOf(around, label, scopesOf),
  }));
}

/** All that can stand where an expression begins. */
export function operandProposals(spot: JinjaSpot, isCalled: boolean): Proposal[] {
  return [
    ...variableProposals(spot),
    ...factProposals(spot),
    ...pluginProposals('function', FUNCTION_DOCS, spot.around, { bare: isCalled }).map((each) => ({ ...each, rank: RANKS.function })),
    ...['not', 'true', 'false', 'none'].map((label): Proposal => ({ label, kind: 'keyword', rank: RANKS.function })),
  ];
}
