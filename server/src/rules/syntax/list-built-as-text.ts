import { perObject } from '../../base/cache';
import { moduleName, packageModule } from '../../catalog/modules';
import type { Semantics } from '../../catalog/semantics';
import { parseBack } from '../../jinja/python-literal';
import { Unknown } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import type { ExpressionSite } from '../../model/expressions';
import { builtinName } from '../../model/task-action';
import type { YamlScalar } from '../../yaml/nodes';
import type { Rule } from '../engine/rule';
import { expressionsOf, valueAt } from '../expressions/expression-index';
import { isSubexpression } from '../expressions/flow';
import { finderOf, wholeOf, type Subexpression } from '../expressions/subexpressions';
import { listUsesIn } from '../templating/list-uses';

interface Use {
  readonly expr: Subexpression;
  readonly by: string;
}

const MAPPING_FILTERS = new Set(['dict2items', 'combine', 'dictsort', 'items']);

const mappingFiltersIn = finderOf(['filter'], ({ name }) => MAPPING_FILTERS.has(builtinName(name)));
const attributesIn = finderOf(['attribute'], ({ object }) => object.kind === 'name');

/** The places that take a value apart as a list or mapping. */
function usesIn(site: ExpressionSite, semantics: Semantics): Use[] {
  const ofMappings = [
    ...mappingFiltersIn(site).map((expr) => ({ expr: expr.at(expr.node.input), by: expr.node.name })),
    ...attributesIn(site).map((expr) => ({ expr: expr.at(expr.node.object), by: `.${expr.node.name}` })),
  ];
  const task = site.owner?.kind === 'task' ? site.owner : undefined;
  const namesPackages =
    task && packageModule(moduleName(task.module, semantics))?.nameKeys.some((key) => task.arguments.get(key)?.node === site.scalar);
  const whole = namesPackages ? wholeOf(site) : undefined;
  return [...listUsesIn(site), ...ofMappings, ...(task && whole ? [{ expr: whole, by: task.module }] : [])];
}

const usesUnder = perObject((semantics: Semantics) => (site: ExpressionSite) => usesIn(site, semantics));

const STRING_METHODS = /^\.(split|replace|r?strip|lstrip|startswith|endswith|lower|upper|format|find|splitlines)$/;

/** Whether a template prints brackets or braces around its values, or prints something beside the one value that it builds. */
function mayBeBuiltAsText({ value }: YamlScalar): boolean {
  return typeof value === 'string' && /^(\[|\{\s*['"%]|\{ +\{|\{\{[^]*\}\}\s+$)/.test(value) && /\{[{%]/.test(value);
}

/** `{{ list }} + ['more']`, which no supported version adds up. */
const ADDS_AS_TEXT = /^(\{\{[^{}]*\}\}|\[[^\]]*\])\s*\+\s*(\[|\{[{%])/;

function suspectsIn({ scalar, mode }: ExpressionSite): YamlScalar[] {
  return mode === 'text' && scalar && (mayBeBuiltAsText(scalar) || ADDS_AS_TEXT.test(String(scalar.value))) ? [scalar] : [];
}

const isData = (value: Value): boolean => Array.isArray(value) || value instanceof Dict;

/** Where only a real run knows the parts, the brackets around them tell. */
function readsAsData(value: unknown, scalar: YamlScalar): boolean {
  if (typeof value === 'string') return isData(parseBack(value));
  return value instanceof Unknown && (value.traits.type ?? 'str') === 'str' && /^\[[^]*\]\s*$/.test(String(scalar.value));
}

export const listBuiltAsText: Rule = {
  id: 'list-built-as-text',
  manual: {
    summary: 'A template prints the text of a list or mapping, which ansible-core 2.19 no longer turns into one.',
    why: `
      Up to 2.18, text that read as a Python list or dict became one. From 2.19 it stays text, so \`join\` and \`for\` work on its characters
      without any error, and \`loop\` fails. Blanks around a list that is built with \`append\` make text of it too, and so does a \`+\` outside the braces. Under an older Ansible it
      is a hint.`,
    bad: `
      - debug:
          msg: "{{ endpoints | join(',') }}"
      #- vars/main.yml
      peers: [north, south]
      endpoints: "[{% for peer in peers %}'{{ peer }}:7400', {% endfor %}]"`,
    good: `
      - debug:
          msg: "{{ endpoints | join(',') }}"
      #- vars/main.yml
      peers: [north, south]
      endpoints: "{{ peers | product([7400]) | map('join', ':') }}"`,
    scenario: { hosts: ['debian-12'] },
  },
  check(context) {
    const expressions = expressionsOf(context);
    const { sites, flow } = expressions;
    // One in another file may still explain a fault in this one.
    const matters = (scalar: YamlScalar): boolean => context.wants(scalar.file.path) || expressions.faults.length > 0;
    const suspects = new Set(sites.find(suspectsIn).filter(matters));
    const { dialect, version } = context.setup.semantics;
    for (const { expr, by } of suspects.size === 0 ? [] : sites.find(usesUnder(context.setup.semantics))) {
      if (STRING_METHODS.test(by)) continue;
      for (const scalar of flow.values(expr)) {
        if (isSubexpression(scalar) || scalar.kind !== 'scalar' || !suspects.has(scalar)) continue;
        const isSum = ADDS_AS_TEXT.test(String(scalar.value));
        const isHit = (value: unknown): boolean => {
          if (isSum) return typeof value === 'string' && /^\[[^]*\]\s*\+\s*\[/.test(value);
          return dialect.native ? readsAsData(value, scalar) : String(scalar.value).startsWith('[') && Array.isArray(value);
        };
        const hits = expressions.hits(expr, 'evaluated', undefined, (visit) => isHit(valueAt(visit, expr)));
        if (hits.length === 0) continue;
        suspects.delete(scalar);
        const advice = 'Build it with filters such as `map`, or print only the value and trim the blanks with `{%-` and `-%}`.';
        expressions.report(hits, {
          location: scalar,
          severity: dialect.native || isSum ? 'error' : 'hint',
          message: (hosts) => {
            const fault = `This is text on ${hosts}, and \`${by}\` takes it for data`;
            if (isSum) return `${fault}: a \`+\` outside the braces is only printed. Put the whole sum inside one \`{{ }}\`.`;
            return dialect.native
              ? `${fault}: since 2.19, ansible-core does not turn text into a list or mapping. ${advice}`
              : `This text becomes a list in ansible-core ${version}, and will stay text from 2.19. ${advice}`;
          },
          related: [{ location: expr.location, message: 'It is taken apart here.' }],
        });
        expressions.explainTask(expr.site, 'loop');
        expressions.explain(expr.site.location);
      }
    }
  },
};
