import { groupBy } from '../../base/cache';
import type { Location } from '../../base/source';
import { SEVERITIES } from '../../rules/engine/findings';
import type { Finding } from '../../rules/engine/rule';
import type { YamlNode } from '../../yaml/nodes';
import type { Row } from './messages';
import type { Line } from './table';

const holds = (outer: Location, inner: Location): boolean =>
  outer.file.path === inner.file.path && outer.start <= inner.start && inner.start < outer.end;

/** Which findings concern which rows. */
export class Marks {
  private readonly byFile: Map<string, { finding: Finding; location: Location }[]>;

  constructor(findings: readonly Finding[]) {
    const places = findings.flatMap((finding) => [finding, ...finding.related].map(({ location }) => ({ finding, location })));
    this.byFile = groupBy(places, ({ location }) => location.file.path);
  }

  /** Those written in the row's task or package, and those at the place where it fails. A heading has only what lies outside its tasks. */
  of({ locations, task, package: ofPackage, row }: Line): Finding[] {
    if (this.byFile.size === 0 || row.kind === 'play') return [];
    const steps = (task?.cells ?? ofPackage?.cells.map((cell) => cell?.step) ?? []).flatMap((step) => (step?.deciding.fault ? step : []));
    const faults = new Set(steps.flatMap((step) => [step.task.node, step.deciding.fault?.location ?? step.task.node]));
    const failing = new Set(steps.map(({ scope }) => scope.host.id));
    const within = (outer: Location): Finding[] =>
      (this.byFile.get(outer.file.path) ?? [])
        .filter(({ location }) => holds(outer, location) && !(row.kind === 'block' && isInBody(outer, location)))
        .filter(({ finding, location }) => location === finding.location || finding.hosts.length > 0)
        .map(({ finding }) => finding);
    const isFailure = ({ severity, hosts }: Finding): boolean =>
      severity === 'error' && (hosts.length === 0 || hosts.some((id) => failing.has(id)));
    const found = [...locations.flatMap(within), ...[...faults].flatMap(within).filter(isFailure)];
    return [...new Set(found)].sort((a, b) => SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity));
  }

  marked(line: Line, hosts: readonly string[]): Row {
    const findings = this.of(line);
    if (findings.length === 0) return line.row;
    const marks = hosts.map((id) => findings.find((finding) => finding.hosts.includes(id))?.severity.charAt(0) ?? '-').join('');
    return {
      ...line.row,
      marks: /[^-]/.test(marks) ? marks : undefined,
      mark: findings.find((finding) => finding.hosts.length === 0)?.severity,
    };
  }
}

function isInBody(block: Location, location: Location): boolean {
  const node = block as YamlNode;
  return (
    node.kind === 'map' &&
    ['block', 'rescue', 'always'].some((key) => ((body) => body !== undefined && holds(body, location))(node.get(key)))
  );
}
