import { cached, perObject } from '../../base/cache';
import { baseName, joinPath } from '../../base/paths';
import type { SourceFile } from '../../base/source';
import { isTemplated } from '../../jinja/template';
import { checkSchema, type SchemaProblem } from '../../model/schema-check';
import { textOf } from '../../model/values';
import { filesBelow } from '../../project/yaml-files';
import { formatScalar } from '../../yaml/edit';
import type { YamlNode } from '../../yaml/nodes';
import { stringOf } from '../../yaml/query';
import type { FileContext, Fix, Rule } from '../engine/rule';
import { replaceWith } from '../fixes/fix';
import { mistakeIn } from './always-true-text';
import { packageMapsIn, type CheckedMap } from './maps';

const TEXTS = { type: 'array', minItems: 1, items: { type: 'string' } };
const closed = (properties: object): object => ({ type: 'object', additionalProperties: false, properties });
const DISTRIBUTIONS = { type: 'object', additionalProperties: closed({ major_versions: TEXTS, versions: TEXTS, releases: TEXTS }) };
const ENTRY = closed({ enabled: {}, groups: TEXTS, os: closed({ families: TEXTS, distributions: DISTRIBUTIONS }) });
const STRUCTURED_FORM = { type: 'object', additionalProperties: { ...ENTRY, type: ['object', 'null'] } };

const parsedSchema = perObject(({ text }: SourceFile): object | undefined => {
  try {
    const schema: unknown = JSON.parse(text);
    return typeof schema === 'object' && schema !== null ? schema : undefined;
  } catch {
    return undefined;
  }
});

/** A JSON Schema under `files/` that a task validates the map with, or that is named after it. */
function shippedSchema({ project, role }: FileContext, { name }: CheckedMap): SourceFile | undefined {
  const paths = role ? filesBelow(project.workspace, joinPath(role.path, 'files')).filter((path) => path.endsWith('.json')) : [];
  if (!role || paths.length === 0) return undefined;
  const tasks = role.tasks.map(({ node }) => node.file.slice(node));
  const validations = tasks.filter((text) => text.includes('validate') && text.split(/[^\w.-]+/).includes(name));
  const isNamedAfter = (path: string): boolean => baseName(path).replace(/[-_.]schema\.json$/, '/') === `${name}/`;
  const path = paths.find((each) => validations.some((text) => text.includes(baseName(each)))) ?? paths.find(isNamedAfter);
  return path === undefined ? undefined : project.read(path);
}

const problemsOf = perObject<YamlNode, Map<object, SchemaProblem[]>>(() => new Map());

/** A role may read more keys than the usual form has, or convert the numbers itself. */
function isRolesOwnWay({ readers }: CheckedMap, { keyword, node }: SchemaProblem): boolean {
  const others = readers.map((text) => text.replace(node.file.text, ''));
  if (keyword === 'additionalProperties') return others.some((text) => text.split(/\W+/).includes(textOf(node) ?? ''));
  const converts = /versions\b.*map\(['"](string|int)['"]|\|\s*(int|float)\)?\s+in\b.*versions\b/;
  return node.kind === 'scalar' && typeof node.value !== 'string' && others.some((text) => converts.test(text));
}

/** A number or a boolean where text is wanted. */
const lacksQuotes = ({ node, types }: SchemaProblem): boolean =>
  types?.includes('string') === true && node.kind === 'scalar' && node.value !== null && typeof node.value !== 'string';

function fixesFor(problem: SchemaProblem): Fix[] {
  const { keyword, node, meant, types = [] } = problem;
  const written = node.file.slice(node);
  const replace = (title: string, text: string): Fix[] => replaceWith(node, text, title);
  if (node.kind !== 'scalar' || written.includes('\n')) return [];
  if (meant !== undefined) return replace(`Write \`${meant}\``, formatScalar(meant));
  if (keyword !== 'type') return [];
  if (lacksQuotes(problem)) return replace('Put it in quotes', `"${written}"`);
  if (node.value === null) return types[0] === 'object' && written === '' ? replace('Write `{}`', ' {}') : [];
  const item = typeof node.value === 'string' ? formatScalar(node.value, node.style, true) : `"${written}"`;
  return types[0] === 'array' && !written.includes(',') ? replace('Make it a list', `[${item}]`) : [];
}

const example = (versions: string): string => `
      - name: Install the packages of this system
        package:
          name: "{{ item.key }}"
        loop: "{{ pkgs | dict2items }}"
        when: ansible_facts.distribution_major_version in item.value.os.distributions[ansible_facts.distribution].major_versions
      #- vars/main.yml
      pkgs:
        gnupg:
          os:
            distributions:
              Debian:
                major_versions: [${versions}]`;

export const packageMapSchema: Rule = {
  id: 'package-map-schema',
  manual: {
    summary: 'An entry of a package map that does not fit the structured form, or the schema that the role ships.',
    why: `
      The structured form (\`enabled\`, \`groups\`, \`os\`) is compared with facts, which are text. A number never matches, and a misspelt key
      is never read, so the package silently goes to the wrong hosts. A JSON Schema under \`files/\` is used instead if a task validates the
      map with it, or if it is named \`MAP-schema.json\`.`,
    bad: example('12'),
    good: example('"12"'),
    scenario: { hosts: ['debian-12'] },
  },
  checkFile(context) {
    for (const map of packageMapsIn(context)) {
      const file = shippedSchema(context, map);
      const shipped = file && parsedSchema(file);
      const schema = shipped ?? (map.form === 'structured' ? STRUCTURED_FORM : undefined);
      for (const problem of schema ? cached(problemsOf(map.node), schema, () => checkSchema(map.node, schema)) : []) {
        const { node, keyword, message } = problem;
        // What a template gives is not what is written. Text in the place of a condition has a rule of its own.
        const text = stringOf(node);
        const isComputed = text !== undefined && (isTemplated(text) || (problem.owner === 'enabled' && mistakeIn(node)));
        if ((isComputed && keyword !== 'additionalProperties') || (!shipped && isRolesOwnWay(map, problem))) continue;
        const why = lacksQuotes(problem) ? ' Facts are text, so it matches no host as it is.' : '';
        context.report({
          location: problem,
          severity: shipped && keyword !== 'limit' ? 'error' : 'warning',
          message: `In \`${map.name}\`: ${message}${why}`,
          related: shipped && file ? [{ location: { file, start: 0, end: 0 }, message: "The role's schema." }] : [],
          fixes: () => fixesFor(problem),
        });
      }
    }
  },
};
