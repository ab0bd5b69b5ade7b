import { groupBy } from '../../base/cache';
import { codeSpan } from '../../base/markdown';
import { factsFor, textFact } from '../../catalog/hosts';
import { moduleInfo, type ModuleOption } from '../../catalog/modules';
import { hostsOf, type Surroundings } from '../surroundings';
import type { ValueProposal } from './values';
import type { Proposal } from './suggestion';

export interface OfferedOption extends ModuleOption {
  /** For an option that `package` only hands on: the hosts whose own module takes it. */
  readonly only?: string;
}

function optionsAt(around: Surroundings): Map<string, OfferedOption> {
  const options = new Map<string, OfferedOption>(moduleInfo(around.module)?.options);
  if (around.module !== 'package') return options;
  const backends = groupBy(hostsOf(around.reached), (host) => textFact(factsFor(host, around.setup.semantics), 'pkg_mgr'));
  const handedOn = [...backends].flatMap(([backend, hosts]) =>
    [...(moduleInfo(backend)?.options ?? [])].map(([name, option]) => ({ name, option, hosts })),
  );
  for (const [name, same] of groupBy(handedOn, (each) => each.name)) {
    const hosts = same.flatMap((each) => each.hosts);
    if (same[0] && !options.has(name))
      options.set(name, { ...same[0].option, only: around.describe(around.hosts.filter((host) => hosts.includes(host))) });
  }
  return options;
}

export function optionOf(around: Surroundings, name: string): OfferedOption | undefined {
  const options = optionsAt(around);
  return options.get(name) ?? [...options.values()].find(({ aliases }) => aliases?.includes(name));
}

/** Red Hat's extension knows a module's own options, but not those that `package` hands on. */
const isOurs = ({ manners }: Surroundings, option: OfferedOption): boolean => !manners.besideAnsibleExtension || option.only !== undefined;

export function optionProposals(around: Surroundings): Proposal[] {
  const given = around.task?.arguments;
  const missing = [...optionsAt(around)].filter(
    ([name, option]) => isOurs(around, option) && ![name, ...(option.aliases ?? [])].some((each) => given?.has(each)),
  );
  return missing.map(([label, { type, doc, only, choices }]) => ({
    label,
    kind: 'property',
    rank: only === undefined ? 0 : 1,
    detail: only === undefined ? type : `on ${only}`,
    continues: choices !== undefined || type === 'bool',
    doc: () => doc + (choices ? ` One of ${choices.map((choice) => codeSpan(choice)).join(', ')}.` : ''),
  }));
}

export function choiceProposals(around: Surroundings, name: string): ValueProposal[] {
  const option = optionOf(around, name);
  if (!option || !isOurs(around, option)) return [];
  return (option.choices ?? (option.type === 'bool' ? ['true', 'false'] : [])).map((label) => ({
    label,
    isText: option.type !== 'bool',
    kind: 'value',
    rank: 0,
  }));
}
