import { cached, groupBy, perObject } from '../../base/cache';
import { encloses, type Location } from '../../base/source';
import { compareVersions } from '../../base/versions';
import { wordList } from '../../base/words';
import type { SettingRow } from '../../catalog/programs/setting-row';
import { mismatchOf, settingRows, type Mismatch } from '../../catalog/programs/settings';
import { filesOf, type Content, type HostFile, type Line } from '../../plan/query/files';
import { provenanceOfGuards } from '../../plan/query/provenance';
import { mayBeReached } from '../../plan/query/reach';
import { mayAct, type HostPlan, type Run } from '../../plan/query/steps';
import type { Rule, RuleContext, Severity, Visit } from '../engine/rule';
import { byArguments, PATH_KEYS, textArgument, WRITERS } from '../visits/arguments';
import { formatsOf, mayHoldConfig, type ConfigFormat } from './config-files';
import { installedVersion, type Installed } from './installed-version';
import { checkKeyTypes } from './key-types';

/** A setting in a file that some version of its program does not act on. */
interface Suspect {
  readonly written: string;
  readonly row: SettingRow;
  readonly line: Line;
}

interface Fault extends Suspect {
  readonly visit: Visit;
  readonly mismatch: Mismatch;
}

/** More settings than this that came or went with one release show that the whole file is for another version. */
const MOST_APART = 3;

/** Hosts that render the same text share its `Content`, and so this. */
const suspectsByFormat = perObject<Content, Map<ConfigFormat, readonly (readonly Suspect[])[]>>(() => new Map());

/** For each statement: the setting, then its values. */
function suspectsIn(content: Content, format: ConfigFormat): readonly (readonly Suspect[])[] {
  return cached(suspectsByFormat(content), format, () => {
    const rows = settingRows(format.table);
    const suspects = format.parse(content.lines).map(({ keys, line }) =>
      keys.flatMap(({ key, written }) => {
        const row = line.certain ? rows.get(key) : undefined;
        return row ? [{ written, row, line }] : [];
      }),
    );
    return suspects.filter((some) => some.length > 0);
  });
}

/** Its line, without the white space around it. */
function placeOf({ line, visit }: Fault): Location {
  const { file, start, end } = line.origin ?? visit.step.task.moduleLocation;
  const text = file.text.slice(start, end);
  const from = start + Math.max(0, text.search(/\S/));
  return { file, start: from, end: Math.max(from, start + text.trimEnd().length) };
}

function severityOf(mismatch: Mismatch, { matters }: SettingRow, { onUnknown }: ConfigFormat, { isAssumed }: Installed): Severity {
  if (mismatch === 'ignored' || isAssumed) return 'hint';
  return onUnknown === 'refuses' ? 'error' : onUnknown === 'warns' || matters ? 'warning' : 'hint';
}

function history(mismatch: Mismatch, { since, until }: SettingRow): string {
  if (mismatch === 'too new') return since === undefined ? 'is too new for it' : `came with ${since}`;
  if (mismatch === 'removed') return `is gone from ${until ?? ''} on`;
  if (mismatch === 'foreign') return 'is not something that it has';
  return mismatch === 'ignored' ? 'is obsolete' : 'is not in that distribution’s build';
}

/** The programs that can tell their own version, or that of their package. */
const TELLS_VERSION =
  /^(sshd?|sudo|visudo|systemctl|systemd|chrony[cd]|nginx|apache2(ctl)?|apachectl|httpd|psql|postgres|pg_\w+|mysqld?|mariadbd?|php[\w.-]*|postconf|dove(cot|conf)|named|haproxy|openvpn)$/;

/** Whether a task that only a real run decides on is reached whatever the program's version. */
function isReachedOnAnyVersion(visit: Visit): boolean {
  const { probes } = provenanceOfGuards(visit.step, visit.run);
  const asksProgram = [...probes].some(({ subjects }) => subjects.some(({ kind, name }) => kind === 'program' && TELLS_VERSION.test(name)));
  return !asksProgram && mayBeReached(visit);
}

/** `alike` are the further settings that this one's finding stands for. */
function report(context: RuleContext, format: ConfigFormat, installed: Installed, fault: Fault, alike: readonly Fault[]): void {
  const { visit, mismatch, written, row } = fault;
  const isRefused = mismatch !== 'ignored' && format.onUnknown === 'refuses';
  const effect = isRefused ? 'refuses the file' : row.matters ? 'does not work as meant' : 'ignores the line';
  const ofOne = row.instead ?? (mismatch === 'ignored' ? 'Remove it' : 'Leave it out there');
  const caveat = installed.isAssumed ? ', if it is the distribution’s own' : '';
  context.reportOn(
    { ...visit, version: installed.version, others: alike.length },
    {
      key: `${written} ${mismatch} ${caveat} ${alike.length > 0}`,
      location: placeOf(fault),
      related: alike.map((each) => ({ location: placeOf(each), message: `\`${each.written}\` too. ${each.row.instead ?? ''}`.trim() })),
      severity: severityOf(mismatch, row, format, installed),
      despite: () => isReachedOnAnyVersion(visit),
      needsNewerRelease: mismatch === 'too new',
      workedOnOlderRelease: mismatch === 'removed' || mismatch === 'ignored',
      modelLabelled: !installed.isMeasured,
      message: (hosts, all) => {
        const versions = wordList([...new Set(all.map(({ version }) => version))].sort(compareVersions), 'or');
        const fewest = Math.min(...all.map(({ others }) => others));
        const count = all.every(({ others }) => others === fewest) ? fewest : `at least ${fewest}`;
        const way = fewest === 0 ? ofOne : `The same goes for ${count} more of its settings. Give that version a file of its own`;
        return `${format.title} ${versions} ${effect} on ${hosts}${caveat}: \`${written}\` ${history(mismatch, row)}. ${way}.`;
      },
    },
  );
}

/** The task that puts a line in the file. */
function writerOf(file: HostFile, { origin }: Line): Run {
  return file.edits.findLast(({ step }) => origin !== undefined && encloses(step.task.node, origin))?.run ?? file.run;
}

function checkFile(context: RuleContext, plan: HostPlan, file: HostFile, visits: ReadonlyMap<Run, Visit>): void {
  for (const format of formatsOf(file.dest)) {
    const statements = suspectsIn(file.content, format);
    const installed = statements.length > 0 || format.program === 'sudo-rs' ? installedVersion(plan, format.program, file.dest) : undefined;
    if (!installed) continue;
    const faults = statements.flat().flatMap((suspect): Fault[] => {
      const [visit, mismatch] = [visits.get(writerOf(file, suspect.line)), mismatchOf(suspect.row, installed, plan.host)];
      return visit && mismatch ? [{ ...suspect, visit, mismatch }] : [];
    });
    const causeOf = ({ visit, mismatch, row }: Fault): string => {
      const series = (mismatch === 'too new' ? row.since : (row.until ?? row.ignored))?.split('.', 2).join('.') ?? '';
      return `${visit.step.task.node.start} ${mismatch} ${series} ${severityOf(mismatch, row, format, installed)}`;
    };
    for (const [first, ...alike] of groupBy(faults, causeOf).values()) {
      if (!first) continue;
      if (alike.length >= MOST_APART) report(context, format, installed, first, alike);
      else for (const fault of [first, ...alike]) report(context, format, installed, fault, []);
    }
    return;
  }
}

function writesConfig({ run }: Visit): boolean {
  const dest = textArgument(run, ...PATH_KEYS);
  return dest === undefined || mayHoldConfig(dest);
}

export const settingForOtherVersion: Rule = {
  id: 'setting-for-other-version',
  manual: {
    summary: 'A setting in a file that the role writes, which the host’s version of the program does not take.',
    why:
      'sshd, nginx or PostgreSQL does not start on a setting that is too new or was removed. Rolecast renders the files that a plan writes or ' +
      'edits, and compares them with [the version that the release ships](../hosts.md#programs-and-their-settings). A setting that is only ' +
      'passed over is a hint, unless the service depends on it. Four or more in a file that came or went with one release are one finding. ' +
      'A task that makes a DSA key for OpenSSH counts too.\n\n' +
      'Guard the line with the release, or with the version that `package_facts` gives. Nothing is said where the plan adds the maker’s ' +
      'repository or a module stream, unless a package or folder is named for the version.',
    falseAlarms: 'The program comes from another source than the plan shows, or the distribution has backported the setting.',
    bad: `
      - name: Allow only strong key exchanges
        copy:
          dest: /etc/ssh/sshd_config.d/exchange.conf
          content: KexAlgorithms mlkem768x25519-sha256,curve25519-sha256`,
    good: `
      - name: Allow only strong key exchanges
        copy:
          dest: /etc/ssh/sshd_config.d/exchange.conf
          content: KexAlgorithms {{ 'mlkem768x25519-sha256,' if ansible_facts.distribution_major_version | int >= 13 else '' }}curve25519-sha256`,
    scenario: { hosts: ['debian-12', 'debian-13'] },
  },
  check(context) {
    checkKeyTypes(context);
    const isConfig = byArguments(writesConfig);
    const writers = context
      .visitsTo(...WRITERS)
      .filter((visit) => mayAct(visit.run) && visit.run.delegate === undefined && context.wantsLinesOf(visit.step) && isConfig(visit));
    const visits = new Map(writers.map((visit) => [visit.run, visit]));
    for (const plan of new Set(writers.map((visit) => visit.plan))) {
      for (const file of filesOf(plan)) {
        const isOurs = visits.has(file.run) || file.edits.some(({ run }) => visits.has(run));
        if (isOurs && file.fate === 'stays') checkFile(context, plan, file, visits);
      }
    }
  },
};
