import type { PluginDoc } from '../../jinja/docs';
import { pluginBlocks } from '../hover/expressions';
import { joinBlocks } from '../hover/layout';
import type { Surroundings } from '../surroundings';
import type { Proposal } from './suggestion';

/** What is mostly wanted, by the kind of plugin and the type of its input. */
const USUAL = new Map(
  Object.entries({
    filter: 'default bool int length lower join list map selectattr',
    'filter str': 'default bool int lower length replace split regex_replace regex_search trim upper quote',
    'filter bool': 'bool default ternary',
    'filter int': 'int default string',
    'filter list':
      'length join map select selectattr reject rejectattr first last unique sort flatten difference intersect union list default',
    'filter dict': 'dict2items combine default length to_json to_nice_yaml',
    test: 'defined undefined version match search truthy none',
    'test result': 'succeeded failed changed skipped defined',
    'test str': 'defined version match search',
    lookup: 'env file first_found template vars fileglob pipe',
    function: 'lookup query range',
  }).map(([key, names]) => [key, names.split(' ')]),
);

const SNIPPETS = new Map(
  Object.entries({
    default: 'default($1)',
    version: "version('$1', '${2:>=}')",
    lookup: "lookup('$1')",
    query: "query('$1')",
    map: 'map($1)',
  }),
);

function callText(name: string, { signature }: PluginDoc, kind: string): string | undefined {
  const needsArgument = /\([a-z_]+[,)]/.test(signature) || /^(select|reject)attr$/.test(name) || kind === 'function';
  return SNIPPETS.get(name) ?? (needsArgument ? `${name}($1)` : undefined);
}

/** `bare`: the name alone is written, since the parentheses are there already or it stands in a string. */
export function pluginProposals(
  kind: 'filter' | 'test' | 'lookup' | 'function',
  docs: ReadonlyMap<string, PluginDoc>,
  around: Surroundings,
  { bare, input }: { bare: boolean; input?: string | undefined },
): Proposal[] {
  const usual = USUAL.get(`${kind} ${input}`) ?? USUAL.get(kind) ?? [];
  return [...docs]
    .filter(([name, { since = 0 }]) => /^\w/.test(name) && since <= around.setup.semantics.minor)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([label, doc]) => {
      const text = bare ? undefined : callText(label, doc, kind);
      const rank = usual.includes(label) ? usual.indexOf(label) / usual.length : label.includes('.') ? 2 : 1;
      const detail = doc.signature.slice(label.length) || undefined;
      return {
        label,
        kind: 'function',
        rank,
        text,
        detail,
        isSnippet: text !== undefined,
        continues: text?.includes("'$1'"),
        doc: () => joinBlocks(pluginBlocks(kind, doc)),
      };
    });
}

/** The named parameters of a call that are not given yet. */
export function parameterProposals(doc: PluginDoc | undefined, given: readonly string[]): Proposal[] {
  const names = [...(doc?.signature.matchAll(/[(, ](\w+)=/g) ?? [])].map((match) => match[1] ?? '');
  return (doc?.signature.startsWith('map(') ? ['attribute'] : names)
    .filter((name) => !given.includes(name))
    .map((name) => ({ label: `${name}=`, kind: 'property', rank: 5, detail: 'parameter' }));
}
