import type { TypeName } from '../jinja/unknown';
import { readFields } from './module-docs/entry';
import { COMMON_RESULTS, MODULE_RESULTS } from './module-docs/results';

export interface ResultField {
  readonly doc: string;
  readonly type: TypeName;
  /** It is there whenever the task ran once (no loop, no `async`, no check mode) and succeeded. */
  readonly always: boolean;
  /** The keys of a dict, or of each item of a list. */
  readonly fields?: ReadonlyMap<string, ResultField>;
}

const TABLES = new Map(
  Object.entries(MODULE_RESULTS).flatMap(([modules, table]) => modules.split(' ').map((name) => [name, table] as const)),
);

/** A line named `stat.exists` describes a key of the field `stat`, which comes before it. */
function buildFields(table: string): Map<string, ResultField> {
  const fields = new Map<string, ResultField & { fields?: Map<string, ResultField> }>();
  for (const { name, doc, type, optional } of readFields(table)) {
    const [outer = name, inner] = name.split('.');
    const parent = inner === undefined ? undefined : fields.get(outer);
    (parent ? (parent.fields ??= new Map()) : fields).set(inner ?? name, { doc, type, always: !optional });
  }
  return fields;
}

const built = new Map<string, ReadonlyMap<string, ResultField>>();

/** What `register` holds after a module, its own fields first. A result may have more. */
export function resultFields(name: string): ReadonlyMap<string, ResultField> {
  const table = TABLES.get(name) ?? '';
  let fields = built.get(table);
  if (!fields) {
    const own = buildFields(table);
    built.set(table, (fields = new Map([...own, ...[...buildFields(COMMON_RESULTS)].filter(([field]) => !own.has(field))])));
  }
  return fields;
}

type FactTypes = Readonly<Record<string, TypeName>>;

const FACTS_SET = new Map<string, FactTypes>([
  ['package_facts', { packages: 'dict' }],
  ['service_facts', { services: 'dict' }],
  ['getent', { 'getent_*': 'dict' }],
  ['mount_facts', { mount_points: 'dict', aggregate_mounts: 'list' }],
  ['hostname', { hostname: 'str', nodename: 'str', fqdn: 'str', domain: 'str' }],
]);

/** The modules that list a host's software, each with the fact that it fills. */
export const LISTING_FACTS: ReadonlyMap<string, string> = new Map([
  ['package_facts', 'packages'],
  ['service_facts', 'services'],
]);

export const listerOf = (fact: string): string | undefined => [...LISTING_FACTS].find(([, each]) => each === fact)?.[0];

/** The keys that a module other than `setup` adds to `ansible_facts`. A final `*` stands for any text. */
export function factsSetBy(name: string): FactTypes | undefined {
  return FACTS_SET.get(name);
}
