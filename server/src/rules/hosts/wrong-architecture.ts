import { textFact } from '../../catalog/hosts';
import { str } from '../../jinja/python';
import { Template } from '../../jinja/template';
import { Unknown } from '../../jinja/unknown';
import { provenanceOfVariable } from '../../plan/query/provenance';
import { expandQuietly, namesReadBy } from '../../plan/query/scope';
import type { Rule, RuleContext, Severity, Visit } from '../engine/rule';
import { actsHere, isRemoval, placeOfArgument } from '../visits/arguments';
import { reportAt } from '../visits/report';

/** What dpkg calls the kernel's architectures, after wiki.debian.org/Multiarch/Tuples. */
const DEBIAN_NAMES = new Map([
  ['x86_64', 'amd64'],
  ['aarch64', 'arm64'],
  ['armv7l', 'armhf'],
  ['armv6l', 'armhf'],
  ['ppc64le', 'ppc64el'],
]);

/** By module, the option that may hold a line of sources.list. */
const SOURCE_OPTIONS = new Map([
  ['apt_repository', 'repo'],
  ['copy', 'content'],
  ['lineinfile', 'line'],
  ['deb822_repository', 'architectures'],
]);
const DOWNLOAD_OPTIONS = new Map([
  ['get_url', 'url'],
  ['unarchive', 'src'],
  ['apt', 'deb'],
  ['dnf', 'name'],
  ['yum', 'name'],
  ['yum_repository', 'baseurl'],
]);

/** A role need not support an architecture that nobody has asked for. */
const severityOn = ({ plan }: Visit): Severity => (plan.assumptions.some(({ kind }) => kind === 'arch') ? 'hint' : 'warning');

function architecturesOf({ step, run }: Visit, option: string): string[] {
  const values = [run.args?.get(option) ?? []].flat();
  const text = values.some((value) => value instanceof Unknown) ? '' : values.map(str).join();
  const listed = step.module === 'deb822_repository' ? text : /^deb\s+\[[^\]]*\barch=([\w,]+)/m.exec(text)?.[1];
  return listed?.match(/[^, ]+/g) ?? [];
}

function checkSource(context: RuleContext, visit: Visit, option: string, own: string): void {
  const given = architecturesOf(visit, option);
  const kernelName = given.find((name) => DEBIAN_NAMES.has(name));
  if (given.length === 0 || given.includes(own) || given.includes('all') || (kernelName === undefined && own === 'amd64')) return;
  const why =
    kernelName === undefined
      ? 'the repository is limited to another architecture. Leave `arch` out, or take it from the host'
      : `apt knows no architecture \`${kernelName}\`, and calls it \`${DEBIAN_NAMES.get(kernelName) ?? ''}\`. Translate the name, or leave it out`;
  reportAt(context, visit, {
    key: String(kernelName === undefined),
    location: placeOfArgument(visit.step, option),
    evenIfHandled: true,
    severity: kernelName === undefined ? severityOn(visit) : 'warning',
    message: (hosts) => `apt finds no packages in this repository on ${hosts}: ${why}.`,
  });
}

function checkDownload(context: RuleContext, visit: Visit, option: string, architecture: string): void {
  const url = visit.run.args?.get(option);
  const [built] = typeof url === 'string' && url.includes('://') ? (/(?<![a-z\d])(amd64|x86[_-]64|x64)(?![a-z\d])/i.exec(url) ?? []) : [];
  if (built === undefined) return;
  reportAt(context, visit, {
    location: placeOfArgument(visit.step, option),
    severity: severityOn(visit),
    message: (hosts) =>
      `On ${hosts} this fetches a build for ${built}, which cannot run on ${architecture}. Choose the file by the \`architecture\` fact.`,
  });
}

/** A variable of the URL whose branches are all for other processors. */
function checkEmptyPart(context: RuleContext, visit: Visit, option: string): void {
  const { step, run } = visit;
  const url = step.task.args.get(option);
  for (const name of url instanceof Template ? namesReadBy(run.scope, (templar) => templar.expand(url)) : []) {
    const { value, node } = run.scope.binding(name)?.definition ?? {};
    const isEmpty = ['', null].some((empty) => empty === expandQuietly(run.scope, value));
    if (!node || !isEmpty || !provenanceOfVariable(run.scope, name).traits.has('architecture')) continue;
    reportAt(context, visit, {
      location: node,
      severity: 'warning',
      related: [{ location: step.task.node, message: 'This task needs it.' }],
      message: (hosts) => `\`${name}\` comes out empty on ${hosts}, so a download gets a wrong URL. Add a branch for this architecture.`,
    });
  }
}

export const wrongArchitecture: Rule = {
  id: 'wrong-architecture',
  manual: {
    summary: 'A download or an apt repository for another processor than the host has.',
    why:
      'Ansible says `x86_64` and `aarch64` where apt says `amd64` and `arm64`, so a repository that takes the fact as it is stays empty. A download ' +
      'that always names `amd64` succeeds on an ARM host, and the program then does not start. That is a warning where such a host was chosen, ' +
      'and otherwise a hint.',
    falseAlarms: 'A file that is only kept for other hosts, as on a mirror.',
    bad: `
      - name: Add the vendor's repository
        apt_repository:
          repo: deb [arch={{ ansible_facts.architecture }}] https://packages.example.org stable main`,
    good: `
      - name: Add the vendor's repository
        apt_repository:
          repo: deb https://packages.example.org stable main`,
    scenario: { hosts: ['debian-12'] },
  },
  check(context) {
    for (const visit of context.visitsTo(...SOURCE_OPTIONS.keys(), ...DOWNLOAD_OPTIONS.keys())) {
      const { plan, step, run } = visit;
      const { host } = plan;
      const architecture = textFact(host.facts, 'architecture');
      const [own, source, download] = [DEBIAN_NAMES.get(architecture), SOURCE_OPTIONS.get(step.module), DOWNLOAD_OPTIONS.get(step.module)];
      if (own === undefined || !actsHere(visit) || run.obstacle || isRemoval(visit)) continue;
      if (source !== undefined && host.facts.pkg_mgr === 'apt') checkSource(context, visit, source, own);
      if (download === undefined || architecture === 'x86_64') continue;
      checkDownload(context, visit, download, architecture);
      checkEmptyPart(context, visit, download);
    }
  },
};
