import { baseName } from '../../base/paths';
import { hostTraits } from '../../catalog/host-traits';
import { distroPackageFor } from '../../catalog/names/lookup';
import type { Value } from '../../jinja/values';
import { hasTemplates } from '../../model/values';
import { gapIn, hasEffectBefore, UNKNOWN_PART } from '../../plan/query/effects';
import { isNoLog } from '../../plan/query/scope';
import { formatScalar, indentOf } from '../../yaml/edit';
import { fixIn } from '../engine/findings';
import type { Fix, Rule, RuleContext, Visit } from '../engine/rule';
import { visitsToTask } from '../visits/peers';
import { projectOf, systemWideVisits } from '../visits/pip';
import { reportAt, reportFailure } from '../visits/report';
import { codeList } from '../wording';

const PIP_FILES = new Set(['EXTERNALLY-MANAGED', 'pip.conf']);

/** Whether an earlier task removes Python's marker file or configures pip, or may have. */
function isUnlocked(visit: Visit): boolean {
  const setsVariable = (value: Value): boolean => typeof value === 'string' && value.includes('PIP_BREAK_SYSTEM_PACKAGES');
  return (
    gapIn(visit.step.before) !== undefined ||
    hasEffectBefore(
      visit,
      'file',
      ({ action, name, run }) =>
        PIP_FILES.has(baseName(name)) ||
        (action === 'remove' && name === UNKNOWN_PART) ||
        (name === '/etc/environment' && (run.args?.values() ?? []).some(setsVariable)),
    ) ||
    hasEffectBefore(
      visit,
      'program',
      ({ name, words }) =>
        (/^(pip|python)3?$/.test(name) && words.includes('config')) || words.some((word) => PIP_FILES.has(baseName(word))),
    )
  );
}

/** The host's own packages for all that a task asks of pip, if it has them and no version is asked for. They would give a `no_log` name away. */
function distroPackages({ plan, run }: Visit): string[] | undefined {
  const wanted = run.unknownPackages || run.args?.has('version') || isNoLog(run.scope) ? [] : (run.packages ?? []);
  const found = wanted.flatMap(({ name, state }) =>
    state === 'present' && name === projectOf(name) ? distroPackageFor(name, plan.host).slice(0, 1) : [],
  );
  return found.length > 0 && found.length === wanted.length ? found : undefined;
}

/** Offered where one list of names suits every host that runs the task. */
function packageFix(context: RuleContext, visit: Visit): Fix[] {
  const { task } = visit.step;
  const acting = visitsToTask(context, visit).filter(({ run }) => !run.skippedBy);
  const lists = new Set(acting.map((peer) => distroPackages(peer)?.join(', ')));
  const [list] = lists;
  const name = task.arguments.get('name');
  // A variable may hold other names on another run.
  const isPlain = !task.loop && !hasTemplates(task.args) && [...task.arguments.keys()].every((key) => key === 'name' || key === 'state');
  if (lists.size > 1 || list === undefined || !name?.node || !isPlain || /#/.test(task.node.file.slice(name.node))) return [];
  const isBlock = name.node.kind === 'seq' && !name.node.flow;
  const inline = list.includes(',') ? `[${list}]` : formatScalar(list);
  const text = isBlock ? `- ${list.replaceAll(', ', `${task.node.file.eol}${indentOf(name.node)}- `)}` : inline;
  return [
    fixIn(task.node, `Install \`${list}\` with \`package\``, false, [
      { start: task.moduleLocation.start, end: task.moduleLocation.end, text: task.module.replace(/pip$/, 'package') },
      { start: name.node.start, end: name.node.end, text },
    ]),
  ];
}

const isManaged = ({ plan }: Visit): boolean => hostTraits(plan.host).externallyManagedPython?.value === true;

export const pipExternallyManaged: Rule = {
  id: 'pip-externally-managed',
  manual: {
    summary: 'A system-wide `pip` install where the system’s Python is externally managed.',
    why:
      'Debian 12, Ubuntu 24.04 and other recent systems mark their Python as externally managed (PEP 668), and pip refuses to change it, with ' +
      '`--user` too. Install the distribution’s package, use a `virtualenv`, or set `break_system_packages`. The fix switches to the ' +
      'distribution’s package where the names are written out, and one suits all hosts.',
    falseAlarms:
      'Hosts whose image lacks the `EXTERNALLY-MANAGED` file, or whose inventory sets `ansible_python_interpreter` to a virtual environment.',
    bad: `
      - name: Install the YAML bindings
        pip:
          name: PyYAML`,
    good: `
      - name: Install the YAML bindings
        package:
          name: python3-yaml`,
    scenario: { hosts: ['debian-12', 'ubuntu-24.04'] },
  },
  check(context) {
    for (const visit of systemWideVisits(context)) {
      if (!isManaged(visit) || isUnlocked(visit)) continue;
      const packages = visit.step.task.loop ? undefined : distroPackages(visit);
      const way = packages ? `Install ${codeList(packages)} from the distribution` : 'Install the distribution’s package';
      const why = (): string =>
        `\`pip\` refuses to change the system’s Python, which is externally managed (PEP 668). ${way}, or use a virtualenv`;
      const modelLabelled = visit.plan.host.like !== 'debian-12';
      reportFailure(context, visit, 'error', why, { workedOnOlderRelease: true, modelLabelled, fixes: () => packageFix(context, visit) });
    }
  },
};

export const pipForDistroPackage: Rule = {
  id: 'pip-for-distro-package',
  manual: {
    summary: 'A system-wide `pip` install of something that the distribution has a package for.',
    why: 'pip overwrites or hides files that the package manager owns, and what it installs gets no security updates. Newer releases refuse it outright.',
    bad: `
      - name: Install the YAML bindings
        pip:
          name: PyYAML`,
    good: `
      - name: Install the YAML bindings
        package:
          name: python3-pyyaml`,
    scenario: { hosts: ['rocky-9'] },
  },
  check(context) {
    const visits = systemWideVisits(context);
    const refused = new Set(visits.filter(isManaged).map(({ step }) => step.task));
    for (const visit of visits) {
      const packages = refused.has(visit.step.task) || visit.plan.host.ostree ? undefined : distroPackages(visit);
      if (!packages) continue;
      reportAt(context, visit, {
        location: visit.step.task.moduleLocation,
        severity: 'hint',
        message: (hosts) =>
          `\`pip\` changes the system’s Python on ${hosts}. ` +
          `The distribution’s own package, such as ${codeList(packages)}, is safer and gets updates.`,
        fixes: () => packageFix(context, visit),
      });
    }
  },
};
