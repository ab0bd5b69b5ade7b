import { contains, type Span } from '../../base/source';
import { clipped, oneLine } from '../../base/words';
import { isPlaybook, playsOf, type PlaybookItem } from '../../model/playbook';
import { metaOf, optionsOf, type RoleCall } from '../../model/role-meta';
import { builtinName } from '../../model/task-action';
import { taskTitle, tasksOf, type TaskItem } from '../../model/tasks';
import { mapOf, textOf, textsOf } from '../../model/values';
import type { Project } from '../../project/project';
import type { YamlMap, YamlNode } from '../../yaml/nodes';
import { kindOf } from '../../semantic/files';
import { occurrencesInDocument, sitesIn, type Occurrence } from '../../semantic/occurrences';
import { localsOf } from '../../semantic/template-locals';

export interface OutlineSymbol {
  readonly name: string;
  readonly kind: 'play' | 'role' | 'section' | 'block' | 'task' | 'include' | 'handler' | 'variable' | 'map' | 'package';
  /** A task's module and condition; a package's conditions; a variable's type. */
  readonly detail: string;
  readonly span: Span;
  readonly nameSpan: Span;
  readonly children: readonly OutlineSymbol[];
}

const MAX_DETAIL = 100;

/** What an alias brings in lies elsewhere, and a symbol must hold its name and its children. */
function symbol(
  kind: OutlineSymbol['kind'],
  name: string,
  detail: string,
  span: Span,
  nameSpan: Span | undefined,
  children: readonly OutlineSymbol[] = [],
): OutlineSymbol {
  const text = oneLine(detail);
  return {
    kind,
    span,
    name: oneLine(name) || `(${kind})`,
    detail: clipped(text, MAX_DETAIL),
    nameSpan: nameSpan && contains(span, nameSpan) ? nameSpan : { start: span.start, end: span.start },
    children: children.filter((child) => contains(span, child.span)),
  };
}

function conditionText(node: YamlNode | undefined): string {
  const parts = textsOf(node).map((text) =>
    text
      .trim()
      .replace(/^\{\{(.*)\}\}$/s, '$1')
      .trim(),
  );
  return parts.map((text) => (parts.length > 1 && /\sor\s/.test(text) ? `(${text})` : text)).join(' and ');
}

function when(node: YamlMap | undefined): string {
  const text = conditionText(node?.get('when'));
  return text && ` when ${text}`;
}

class Outliner {
  constructor(
    private readonly definitions: readonly Occurrence[],
    private readonly packageMaps: ReadonlySet<string>,
  ) {}

  /** The variables that are defined in a span, but for those in its children. */
  variables(within: Span, children: readonly OutlineSymbol[] = []): OutlineSymbol[] {
    const own = this.definitions.filter((each) => contains(within, each) && !children.some(({ span }) => contains(span, each)));
    return [...own.map((each) => this.variable(each)), ...children].sort((a, b) => a.span.start - b.span.start);
  }

  private variable(definition: Occurrence): OutlineSymbol {
    const { name, value, start, end } = definition;
    const span = { start, end: Math.max(end, value?.end ?? 0) };
    if (value?.kind !== 'map' || !this.packageMaps.has(name)) {
      // No values: they may be secrets.
      return symbol(
        'variable',
        name,
        value?.kind === 'seq' ? `list of ${value.items.length}` : value?.kind === 'map' ? 'dict' : '',
        span,
        definition,
      );
    }
    const packages = value.entries.map((entry) => {
      const detail = entry.value.kind === 'map' ? entry.value.entries.map(({ key }) => textOf(key)).join(', ') : conditionText(entry.value);
      return symbol('package', textOf(entry.key) ?? '', detail || 'always', entry.span, entry.key);
    });
    return symbol('map', name, `${packages.length} ${packages.length === 1 ? 'package' : 'packages'}`, span, definition, packages);
  }

  private section(node: YamlMap, key: string, children: readonly OutlineSymbol[]): OutlineSymbol[] {
    const entry = node.entry(key);
    return entry && children.length > 0 ? [symbol('section', key, '', entry.span, entry.key, children)] : [];
  }

  items(items: readonly TaskItem[], areHandlers: boolean): OutlineSymbol[] {
    return items.map((item) => {
      const { node } = item;
      if (item.kind === 'task') {
        const kind = areHandlers ? 'handler' : item.inclusion ? 'include' : 'task';
        const detail = `${item.name ? builtinName(item.module) : ''}${item.loop ? ', looped' : ''}${when(node)}`.replace(/^, /, '');
        return symbol(kind, taskTitle(item), detail, node, node.get('name') ?? item.moduleLocation, this.variables(node));
      }
      const others = (['rescue', 'always'] as const).flatMap((key) => this.section(node, key, this.items(item[key], areHandlers)));
      const children = this.variables(node, [...this.items(item.body, areHandlers), ...others]);
      return symbol('block', item.name || 'block', `${item.name ? 'block' : ''}${when(node)}`, node, node.get('name'), children);
    });
  }

  roles(calls: readonly RoleCall[]): OutlineSymbol[] {
    return calls.map(({ node, nameNode }) =>
      symbol('role', textOf(nameNode) ?? '', `role${when(mapOf(node))}`, node, nameNode, this.variables(node)),
    );
  }

  play(play: PlaybookItem): OutlineSymbol {
    const { node } = play;
    if (play.kind === 'import')
      return symbol('include', textOf(play.target) ?? '', `import_playbook${when(node)}`, node, play.target, this.variables(node));
    const lists = ['pre_tasks', 'tasks', 'post_tasks', 'handlers'].flatMap((key) =>
      this.section(node, key, this.items(tasksOf(node.get(key)), key === 'handlers')),
    );
    const children = this.variables(node, [...lists, ...this.section(node, 'roles', this.roles(play.roles))]);
    return symbol(
      'play',
      play.name,
      `hosts: ${textsOf(node.get('hosts')).join(', ')}`,
      node,
      node.get('name') ?? node.get('hosts'),
      children,
    );
  }

  meta(root: YamlMap): OutlineSymbol[] {
    const entryPoints = (mapOf(root.get('argument_specs'))?.entries ?? []).map(({ key, value, span }) => {
      const options = optionsOf(value).map((option) =>
        symbol(
          'variable',
          option.name,
          `${option.type ?? 'str'}${option.required ? ', required' : ''}`,
          { start: option.key.start, end: Math.max(option.key.end, option.node?.end ?? 0) },
          option.key,
        ),
      );
      return symbol('section', textOf(key) ?? '', 'entry point', span, key, options);
    });
    return [...this.section(root, 'dependencies', this.roles(metaOf(root).dependencies)), ...entryPoints];
  }
}

/** A file as Ansible sees it: plays, roles, blocks, tasks, variables and packages. It needs no plan. */
export function outlineOf(project: Project, path: string): OutlineSymbol[] {
  const file = project.read(path);
  const kind = kindOf(project, path);
  if (file && kind === 'template') {
    const locals = sitesIn(project, file).flatMap(localsOf);
    return locals.flatMap(({ name, writes: [span] }) => (span ? [symbol('variable', name, '', span, span)] : []));
  }
  const document = kind === 'yaml' ? project.workspace.document(path) : undefined;
  const root = document?.root;
  if (!document || !root) return [];
  const maps = root.kind === 'map' ? (project.roleOf(path)?.packageMaps ?? []) : [];
  const outliner = new Outliner(
    occurrencesInDocument(document).filter(({ access }) => access === 'write'),
    new Set(maps.map(({ definition }) => definition.name)),
  );
  if (root.kind === 'map') return /\/meta\/[^/]+$/.test(path) ? outliner.meta(root) : outliner.variables(root);
  if (isPlaybook(root)) return playsOf(root).map((play) => outliner.play(play));
  return outliner.items(tasksOf(root), path.includes('/handlers/'));
}
