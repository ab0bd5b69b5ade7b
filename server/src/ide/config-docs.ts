import { InputError } from '../base/errors';
import { codeSpan, escapeMarkdown, markdownTable } from '../base/markdown';
import { HOSTS, textFact, type Host } from '../catalog/hosts';
import { availableHosts } from '../plan/query/setup';
import schema from '../project/config-schema.json';
import type { Project } from '../project/project';
import type { Blocks } from './hover/layout';

// What hover and completion both say about `.rolecast.yml`.

interface Schema {
  readonly description?: string;
  readonly type?: string | readonly string[];
  readonly enum?: readonly unknown[];
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly additionalProperties?: Schema | boolean;
  readonly items?: Schema;
  readonly required?: readonly string[];
  readonly $ref?: string;
  readonly allOf?: readonly Schema[];
  readonly anyOf?: readonly Schema[];
}

const lookUp = (table: Schema['properties'], key: string): Schema | undefined => new Map(Object.entries(table ?? {})).get(key);

/** With references followed, and a list standing for its items. */
function resolved(node: Schema): Schema {
  const parts = [
    node.items,
    lookUp(schema.definitions, node.$ref?.replace(/.*\//, '') ?? ''),
    ...(node.allOf ?? []),
    ...(node.anyOf ?? []),
  ];
  return parts.reduce<Schema>((all, part) => (part ? { ...resolved(part), ...all } : all), node);
}

export function schemaAt(keys: readonly string[]): Schema | undefined {
  return keys.reduce<Schema | undefined>((node, key) => {
    const child = lookUp(node?.properties, key) ?? node?.additionalProperties;
    return typeof child === 'object' ? resolved(child) : undefined;
  }, schema);
}

/** While a custom host is half typed, the built-in ones. */
export function hostsFor(project: Project): readonly Host[] {
  try {
    return availableHosts(project);
  } catch (error) {
    if (error instanceof InputError) return HOSTS;
    throw error;
  }
}

const TELLING_FACTS = ['os_family', 'distribution', 'distribution_version', 'distribution_release', 'pkg_mgr', 'python_version'];

export function hostBlocks({ title, facts, supported }: Host): Blocks {
  const rows = TELLING_FACTS.map((name) => [codeSpan(name), codeSpan(textFact(facts, name), true)]);
  return [`**${escapeMarkdown(title)}**${supported ? '' : ', which no longer gets updates'}`, markdownTable(['Fact', 'Value'], rows)];
}
