import { pathGetter } from '../access';
import { spend } from '../budget';
import { known, listOf, mappingOf, textOf } from '../coerce';
import { TemplateError, valueError } from '../errors';
import type { PluginKind } from '../options';
import { excludesOf, fromListing, keepMembers, listingOf, mapMembers } from '../partial';
import { invoke, NO_KEYWORDS, plugin, type Context, type Plugin, type Plugins } from '../plugin';
import { not, truthy } from '../python';
import { pluginFor } from '../registry';
import type { Dict, Value } from '../values';

/** Applies the filter or test that the first argument names. As in Jinja, it is looked up only when there is an item. */
function applier(context: Context, kind: PluginKind, [name = null, ...args]: Value[], options: Dict): (item: Value) => Value {
  const keywords = options.size === 0 ? NO_KEYWORDS : new Map(options.entries().map(([key, value]) => [textOf(key), value]));
  const text = textOf(name);
  let callee: Plugin | undefined;
  return (item) => {
    spend(1);
    try {
      callee ??= pluginFor(context, kind, text);
    } catch (error) {
      throw error instanceof TemplateError && !context.dialect.native ? valueError(error.message) : error;
    }
    return invoke(context, text, callee, item, args, keywords);
  };
}

function map(context: Context, value: Value, args: Value, named: Value): Value {
  if (truthy(value) === false) return [];
  const [given, options] = [listOf(args), mappingOf(named)];
  if (given.length > 0) return fromListing(mapMembers(listingOf(value), applier(context, 'filter', given, options)));
  if (!options.has('attribute')) throw valueError('map needs a filter, or an attribute');
  const other = options.keys().find((key) => key !== 'attribute' && key !== 'default');
  if (other !== undefined) throw valueError(`map with an attribute has no argument '${textOf(other)}'`);
  return fromListing(mapMembers(listingOf(value), pathGetter(context, known(options.get('attribute') ?? null), options.get('default'))));
}

function selection(byAttribute: boolean, keeps: boolean, doc: string): Plugin {
  const run = (context: Context, value: Value, args: Value, options: Value): Value => {
    if (truthy(value) === false) return [];
    const given = listOf(args);
    if (byAttribute && given.length === 0) throw valueError('the name of an attribute is missing');
    const get = pathGetter(context, byAttribute ? known(given[0] ?? null) : null);
    const rest = given.slice(byAttribute ? 1 : 0);
    const test = rest.length > 0 ? applier(context, 'test', rest, mappingOf(options)) : (item: Value): Value => item;
    const listing = listingOf(value);
    return fromListing(
      keepMembers(listing, (item) => (keeps ? truthy(test(get(item))) : not(truthy(test(get(item)))))),
      excludesOf(listing),
    );
  };
  return plugin(byAttribute ? '*attribute_test_args, **options' : '*test_args, **options', 'list', doc, run, { unknowns: true });
}

export const selectFilters = (): Plugins => ({
  map: plugin('*filter_args, **options', 'list', 'Each item put through a filter, or with `attribute=` one member of each.', map, {
    unknowns: true,
  }),
  select: selection(false, true, 'The items that pass a test, or the truthy ones.'),
  reject: selection(false, false, 'The items that fail a test, or the falsy ones.'),
  selectattr: selection(true, true, 'The items whose attribute passes a test, or is truthy.'),
  rejectattr: selection(true, false, 'The items whose attribute fails a test, or is falsy.'),
});
