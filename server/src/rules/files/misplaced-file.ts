import { baseName, dirName } from '../../base/paths';
import { escapeRegExp } from '../../base/words';
import { isUsualFolder, placeInFolder } from '../../catalog/folders';
import { dropInFolderAt, type DropInFolder } from '../../catalog/names/drop-in-folders';
import { argumentTexts, UNKNOWN_PART } from '../../plan/query/effects';
import { findDataFile } from '../../plan/query/scope';
import { pathOf } from '../../project/file-lookup';
import type { Rule, RuleContext, Visit } from '../engine/rule';
import { replaceWith } from '../fixes/fix';
import { actsHere, byArguments, isRemoval, mayBeOn, PATH_KEYS, placeOfArgument, textArgument, WRITERS } from '../visits/arguments';
import { wantedVisits } from '../visits/peers';
import { reportFailure } from '../visits/report';
import { codeList } from '../wording';
import { checkArmoredKey } from './armored-key';

/** Named so on purpose, to keep it from being read. */
const SET_ASIDE = /[.-](bak|backup|disabled?|dist|example|new|off|old|orig|sample|save|template|te?mp)$|^README|^\./i;
const SYSTEM_FOLDER = /^(etc|usr\/(local|share|lib|s?bin)|var\/(lib|log|www|run))\//;

/** With its unknown parts marked. A file that is copied to a folder keeps its name, `.j2` included. */
function pathWrittenBy({ step, run }: Visit): string {
  const [path = ''] = argumentTexts(step, run, ...PATH_KEYS);
  const source = step.module === 'template' ? textArgument(run, 'src') : undefined;
  return source !== undefined && isUsualFolder(path) ? placeInFolder(path, source) : path;
}

/** Why the program passes over a file of this name. */
function reasonToSkip({ needs, reader }: DropInFolder, name: string): string | undefined {
  const [known, tail] = [name.replaceAll(UNKNOWN_PART, ''), name.split(UNKNOWN_PART).at(-1) ?? ''];
  if ('skips' in needs) {
    const isSkipped = needs.skips.test(known) && needs.skips.test(name.replaceAll(UNKNOWN_PART, '.conf'));
    return isSkipped ? `${reader} skips the files there whose names have ${needs.having}` : undefined;
  }
  const mayEndSo = (ending: string): boolean => name.endsWith(ending) || (tail !== name && ending.endsWith(tail));
  return needs.endings.some(mayEndSo) ? undefined : `${reader} reads only the files there that end in ${codeList(needs.endings, 'or')}`;
}

/** Another task or file may hand it to its reader by its path, as a unit's `EnvironmentFile` or a source's `signed-by` does. */
function isNamedElsewhere({ documents, templates }: RuleContext, { step }: Visit, path: string): boolean {
  const pattern = new RegExp(`${escapeRegExp(path)}(?![\\w.-])`, 'g');
  const { node } = step.task;
  return [...documents.map(({ file }) => file), ...templates].some((file) =>
    [...file.text.matchAll(pattern)].some(({ index }) => file !== node.file || index < node.start || index >= node.end),
  );
}

function checkName(context: RuleContext, visit: Visit, path: string): void {
  const [row, name] = [path.endsWith('/') ? undefined : dropInFolderAt(dirName(path)), baseName(path)];
  if (
    !row ||
    isRemoval(visit) ||
    SET_ASIDE.test(name) ||
    (row.family ?? visit.plan.host.facts.os_family) !== visit.plan.host.facts.os_family
  )
    return;
  const reason = reasonToSkip(row, name);
  if (reason === undefined || isNamedElsewhere(context, visit, path)) return;
  const why = (all: readonly (Visit & { readonly path: string })[]): string =>
    `nothing reads ${codeList(new Set(all.map((each) => each.path)), 'or')}, since ${reason}. Rename it`;
  // The items of a loop are one finding.
  reportFailure(context, { ...visit, path }, 'warning', why, {
    key: reason,
    outcome: 'Has no effect',
    location: placeOfArgument(visit.step, ...PATH_KEYS),
    evenIfHandled: true,
    onAnySystem: row.family === undefined,
  });
}

function checkRoot(context: RuleContext, visit: Visit, path: string): void {
  const location = placeOfArgument(visit.step, ...PATH_KEYS);
  const at = location.file.slice(location).indexOf(path.slice(0, path.indexOf('/') + 1));
  if (at < 0 || at > 1 || visit.run.scope.find('ansible_connection') === 'local' || visit.step.frame.play?.node.get('connection')) return;
  const start = location.start + at;
  reportFailure(context, visit, 'warning', 'the path has no leading `/`, so it lies in the home of the user who logs in', {
    outcome: 'Misses its file',
    location,
    evenIfHandled: true,
    onAnySystem: true,
    fixes: () => replaceWith({ file: location.file, start, end: start }, '/', 'Add the `/`'),
  });
}

/** A `src` with the very path of one of the role's own files has a `/` too many. */
function checkSource(context: RuleContext, visit: Visit): void {
  const { step, run } = visit;
  const name = step.task.args.get('src');
  if (typeof name !== 'string' || !name.startsWith('/') || mayBeOn(run, 'remote_src')) return;
  if (pathOf(findDataFile(run.scope, name.slice(1), step.module === 'template' ? 'templates' : 'files')) === undefined) return;
  const location = placeOfArgument(step, 'src');
  const start = location.start + location.file.slice(location).indexOf('/');
  reportFailure(context, visit, 'warning', 'with its leading `/`, this is a file of the controller, and not the project’s', {
    outcome: 'Misses its file',
    location,
    onAnySystem: true,
    fixes: () => replaceWith({ file: location.file, start, end: start + 1 }, '', 'Remove the `/`'),
  });
}

export const misplacedFile: Rule = {
  id: 'misplaced-file',
  manual: {
    summary: 'A file whose name keeps its program from reading it, or a path with a leading `/` too few or too many.',
    why:
      'The task succeeds, and nothing comes of it. sudo skips the names with a dot in `/etc/sudoers.d`, and so does cron on Debian and Ubuntu, ' +
      'though not on Red Hat. apt, dnf, systemd, sysctl and others read only the files with their own extension. A template whose `dest` is a ' +
      'folder keeps its `.j2`. A repository’s key that is text must not end in `.gpg`: only apt 3 takes that, and only under `signed-by`.',
    falseAlarms: 'A file that is only kept in such a folder, and that another role reads by its path.',
    bad: `
      - name: Clean up every day
        copy: { content: "#!/bin/sh\\nfind /srv/spool -mtime +7 -delete\\n", dest: /etc/cron.daily/clean-up.sh, mode: "0755" }`,
    good: `
      - name: Clean up every day
        copy: { content: "#!/bin/sh\\nfind /srv/spool -mtime +7 -delete\\n", dest: /etc/cron.daily/clean-up, mode: "0755" }`,
    scenario: { hosts: ['debian-12', 'rocky-9'] },
  },
  check(context) {
    const mayMatter = byArguments(({ run }) => !/^\/(?!etc\/|usr\/(local|share\/keyrings)\/)/.test(textArgument(run, ...PATH_KEYS) ?? ''));
    for (const visit of wantedVisits(context, ...WRITERS, 'get_url', 'file')) {
      if (!actsHere(visit)) continue;
      if (visit.step.module === 'template' || visit.step.module === 'copy') checkSource(context, visit);
      if (!mayMatter(visit)) continue;
      const path = pathWrittenBy(visit);
      checkArmoredKey(context, visit, path);
      if (SYSTEM_FOLDER.test(path)) checkRoot(context, visit, path);
      else if (visit.step.module !== 'file') checkName(context, visit, path);
    }
  },
};
