import { cached, perObject } from '../base/cache';
import { SourceFile, type Location, type Span } from '../base/source';
import { sharedName } from '../jinja/cache';
import { holds, HOLDS } from '../jinja/contents';
import { yamlDate } from '../jinja/datetime';
import { valueError } from '../jinja/errors';
import { isTemplated, Template } from '../jinja/template';
import { Unknown, type Cause } from '../jinja/unknown';
import { Dict, type Value } from '../jinja/values';
import type { YamlMap, YamlNode, YamlScalar } from '../yaml/nodes';
import { parseYaml } from '../yaml/parse';

/** Where a template's text is written: a YAML scalar, a `k=v` value inside one, or a whole file. */
export interface TemplateOrigin {
  readonly file: SourceFile;
  /** Set for a template file, which Jinja reads otherwise than a value. */
  readonly isWholeFile?: true;
  locate(span: Span): Location;
  indexAt(offset: number): number;
}

const VAULTED = new Unknown({ kind: 'vault', text: 'a vaulted value' }, { type: 'str' });

/** SOPS encrypts each value of a file, and leaves its names readable. */
const SOPS_VALUE = 'ENC[AES256_GCM,';
const BY_SOPS: Cause = { kind: 'vault', text: 'a value that SOPS encrypted' };
/** By how they end. Text has no entry, since it may be a template and give anything. */
const TYPED_BY_SOPS = new Map((['bool', 'int', 'float'] as const).map((type) => [`type:${type}]`, new Unknown(BY_SOPS, { type })]));
const ENCRYPTED_BY_SOPS = new Unknown(BY_SOPS);

/** A scalar's text as a template. The same scalar always gives the same object, which is what results are memoised on. */
export const templateOf = perObject((scalar: YamlScalar) => new Template(String(scalar.value), scalar));

export const fileTemplate = perObject((file: SourceFile) => {
  const origin: TemplateOrigin = {
    file,
    isWholeFile: true,
    locate: ({ start, end }) => ({ file, start, end }),
    indexAt: (offset) => offset,
  };
  return new Template(file.text, origin);
});

/** A part of a scalar's text as a template. */
export function sliceTemplate(scalar: YamlScalar, source: string, start: number): Template {
  const inScalar = (index: number): number => Math.min(Math.max(start + index, 0), String(scalar.value).length);
  const origin: TemplateOrigin = {
    file: scalar.file,
    locate: (span) => scalar.locate({ start: inScalar(span.start), end: inScalar(span.end) }),
    indexAt: (offset) => scalar.indexAt(offset) - start,
  };
  return new Template(source, origin);
}

export function originOf(template: Template | undefined): TemplateOrigin | undefined {
  return template?.origin as TemplateOrigin | undefined;
}

/** Where a span of a template, or all of it, is written. */
export function locate(template: Template | undefined, span?: Span): Location | undefined {
  return template && originOf(template)?.locate(span ?? { start: 0, end: template.source.length });
}

/** Where the statements of a body are written. Undefined if it has none. */
export function locateBody(template: Template, body: readonly Span[]): Location | undefined {
  const [first, last] = [body[0], body.at(-1)];
  return first && last && locate(template, { start: first.start, end: last.end });
}

const plainScalar = ({ value }: YamlScalar): Value => (typeof value === 'string' ? sharedName(value) : value);

const dateOf = perObject(({ value }: YamlScalar) => yamlDate(String(value)));

function scalarValue(scalar: YamlScalar): Value {
  if (scalar.tag === 'vault') return VAULTED;
  if (scalar.tag === 'date') return dateOf(scalar);
  if (typeof scalar.value === 'string' && scalar.value.startsWith(SOPS_VALUE))
    return TYPED_BY_SOPS.get(scalar.value.slice(scalar.value.lastIndexOf(',') + 1)) ?? ENCRYPTED_BY_SOPS;
  return typeof scalar.value === 'string' && scalar.tag !== 'unsafe' && isTemplated(scalar.value)
    ? templateOf(scalar)
    : plainScalar(scalar);
}

/** The keys that have been read and hold a template, by their text. A string does not carry where it was written. */
export const templatedKeys = new Map<string, Template>();

function writtenKey(key: YamlScalar): Value {
  const { value, tag } = key;
  if (typeof value === 'string' && tag !== 'unsafe' && isTemplated(value)) cached(templatedKeys, value, () => new Template(value));
  return plainScalar(key);
}

function convert(node: YamlNode, member: (node: YamlNode) => Value, key: (scalar: YamlScalar) => Value): Value {
  if (node.kind === 'scalar') return node.tag === 'date' ? dateOf(node) : node.value;
  return node.kind === 'seq' ? node.items.map(member) : new Dict(node.entries.map((entry) => [key(entry.key), member(entry.value)]));
}

const collectionValue = perObject((node: YamlNode) => convert(node, rawValue, writtenKey));

/** A node's data, with a `Template` for each string that Ansible would template. */
export function rawValue(node: YamlNode): Value {
  return node.kind === 'scalar' ? scalarValue(node) : collectionValue(node);
}

function plainValue(node: YamlNode): Value {
  return convert(node, plainValue, plainScalar);
}

/** For `from_yaml`: nothing in the result is templated. */
export function parseYamlValue(text: string): Value {
  const { root, problems } = parseYaml(new SourceFile('', text));
  if (problems[0]) throw valueError(`the text is not valid YAML: ${problems[0].message}`);
  return root ? plainValue(root) : null;
}

export const isEmpty = (node: YamlNode): boolean => node.kind === 'scalar' && node.value === null;

export function hasTemplates(raw: Value): boolean {
  return holds(raw, HOLDS.template);
}

/** The items of a node that may be a list, one item, or nothing. */
export function itemsOf(node: YamlNode | undefined): readonly YamlNode[] {
  if (!node || isEmpty(node)) return [];
  return node.kind === 'seq' ? node.items : [node];
}

/** A scalar's text as it is written, so that `8.10` stays `8.10`. */
export function textOf(node: YamlNode | undefined): string | undefined {
  if (node?.kind !== 'scalar' || node.value === null) return undefined;
  return typeof node.value === 'string' ? node.value : node.file.slice(node);
}

export function textsOf(node: YamlNode | undefined): string[] {
  return itemsOf(node).flatMap((item) => textOf(item) ?? []);
}

export function mapOf(node: YamlNode | undefined): YamlMap | undefined {
  return node?.kind === 'map' ? node : undefined;
}

/** The items of a list or of one value, with each text split at its commas. */
export function splitAtCommas(value: Value): Value[] {
  return [value].flat().flatMap((each): Value[] => (typeof each === 'string' ? each.split(',').map((part) => part.trim()) : [each]));
}
