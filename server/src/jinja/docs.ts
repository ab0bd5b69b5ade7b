import { globalFunctions } from './globals';
import type { PluginKind } from './options';
import type { Plugin } from './plugin';
import { findPlugin, tablesOf } from './registry';

export interface PluginDoc {
  /** As it is written after the input: `default(default_value='', boolean=false)`. */
  readonly signature: string;
  /** One sentence of Markdown. */
  readonly doc: string;
  /** The minor version of ansible-core that brought it, if not all supported ones have it. */
  readonly since?: number;
}

function describe(name: string, { signature, doc, since }: Plugin): PluginDoc {
  return { signature: signature === '' ? name : `${name}(${signature})`, doc, since };
}

/** A map that is filled on first use, so that start-up does not pay for it. */
function lazyDocs(plugins: () => Iterable<[string, Plugin]>): ReadonlyMap<string, PluginDoc> {
  let docs: Map<string, PluginDoc> | undefined;
  return new Proxy(new Map<string, PluginDoc>(), {
    get(_, member): unknown {
      docs ??= new Map([...plugins()].map(([name, one]) => [name, describe(name, one)]));
      const value: unknown = Reflect.get(docs, member);
      return typeof value === 'function' ? value.bind(docs) : value;
    },
  });
}

function docsOf(kind: PluginKind): ReadonlyMap<string, PluginDoc> {
  return lazyDocs(() => Object.values(tablesOf(kind)).flatMap((table: ReadonlyMap<string, Plugin>) => [...table]));
}

/** By short name for Jinja's and ansible.builtin's, and by full name for other collections'. */
export const FILTER_DOCS = docsOf('filter');
export const TEST_DOCS = docsOf('test');
export const LOOKUP_DOCS = docsOf('lookup');
/** `lookup`, `range` and the other functions that every template can call. */
export const FUNCTION_DOCS = lazyDocs(globalFunctions);

/** Takes any spelling of the name, such as `ansible.builtin.default`. */
export function pluginDoc(kind: PluginKind, name: string): PluginDoc | undefined {
  const found = findPlugin(kind, name);
  return found && describe(name, found);
}
