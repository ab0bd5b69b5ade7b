import { cached, KeyedCache, perObject } from '../../base/cache';
import type { Location } from '../../base/source';
import { clipped } from '../../base/words';
import { filesOf, withGapsAs, writtenBy, type Content, type Line } from '../../plan/query/files';
import { dependsOnSystem, provenanceOf, provenanceOfArguments, provenanceOfVariable } from '../../plan/query/provenance';
import { isNoLog } from '../../plan/query/scope';
import { secretsBehind } from '../../plan/query/secrets';
import { renderedText } from '../../plan/query/sources';
import type { Rule } from '../engine/rule';
import { findingsAt } from '../findings-at';
import { isBlank, isUsers, readsUnsetOption } from '../placeholders';
import { formatOf, type Format } from './formats';
import { checkJoinedLines } from './joined-lines';
import { faultOfUnitTemplate } from './unit-format';

const MAX_QUOTED_LENGTH = 80;

/** A longer file that is copied as it is comes from a tool, such as a dashboard, and takes long to parse. */
const MAX_COPIED_LENGTH = 20_000;

/** Stands for an unknown value: it is valid in each format, in quotes and out of them. */
const ANY_VALUE = '1';

/** Whether what only a real run knows could give the file another structure from this line on. */
function isOpenEnded({ text, gaps, certain }: Line): boolean {
  return (
    !certain ||
    gaps.some(
      ({ marker }) =>
        text.trimStart().startsWith(marker) || /^\s*[[{]$/.test(text.slice(0, text.indexOf(marker)).split(/[:=]/).pop() ?? ''),
    )
  );
}

function findFault({ lines }: Content, format: Format): { line: Line; message: string } | undefined {
  const fault = format.firstFault(lines.map((line) => withGapsAs(line, ANY_VALUE)).join(''));
  if (!fault) return undefined;
  const at = Math.min(fault.line, lines.length - 1);
  const line = lines[at];
  // A parser may blame the line before the one at which it stopped, and an unknown value may hold line breaks.
  const next = lines.findIndex(({ text }, index) => index > at && text.trim() !== '');
  const isUnquoted = ({ text, gaps }: Line): boolean =>
    gaps.some(({ marker }) => text.slice(0, text.indexOf(marker)).split('"').length % 2 === 1);
  const isInDoubt = lines.slice(0, Math.max(at, next) + 1).some(isOpenEnded) || lines.slice(Math.max(0, at - 1), at + 1).some(isUnquoted);
  return line && !isInDoubt && !(fault.isLiteral && line.gaps.length > 0) ? { line, message: fault.message } : undefined;
}

/** Without its indentation. */
function wholeLine({ file, start }: Location): Location {
  const line = file.lineSpan(file.positionAt(start).line);
  return { file, start: line.end - file.slice(line).trimStart().length, end: line.end };
}

const faultsOf = perObject<Content, Map<Format, ReturnType<typeof findFault>>>(() => new Map());

export const invalidRenderedFile: Rule = {
  id: 'invalid-rendered-file',
  manual: {
    summary:
      'A JSON, YAML, TOML or INI file, or a systemd service, that does not parse as some host gets it; or two settings that a tag joins into one line.',
    why:
      'Ansible writes whatever a template gives, and the program that reads the file fails later. A branch that only some hosts take can leave ' +
      'a comma too many, and `{{ list }}` prints Python, not JSON. A YAML key that stands twice counts, and so does a ' +
      'service’s command with a `\\` too few or too many, or its setting under another section. The format is told by `dest`. A file that is copied as it is counts up to 20,000 characters. `rolecast render` shows the file.\n\n' +
      'Jinja drops the line break after a `{% %}` tag. So in a template of any format, a setting whose line ends in one runs into the next setting. The fix keeps the break.',
    falseAlarms: 'A program that reads a looser dialect, or a file that is only a part of what the program reads.',
    bad: `
      - name: Configure Docker
        template: { src: daemon.json.j2, dest: /etc/docker/daemon.json }
      #- templates/daemon.json.j2
      {
        "live-restore": true,
      {% if ansible_facts.os_family == 'RedHat' %}
        "selinux-enabled": true
      {% endif %}
      }`,
    good: `
      - name: Configure Docker
        template: { src: daemon.json.j2, dest: /etc/docker/daemon.json }
      #- templates/daemon.json.j2
      {
      {% if ansible_facts.os_family == 'RedHat' %}
        "selinux-enabled": true,
      {% endif %}
        "live-restore": true
      }`,
    scenario: { hosts: ['debian-12', 'rocky-9'] },
  },
  checkFile(context) {
    const { file, document, report } = context;
    if (document) return;
    checkJoinedLines(context);
    const fault = faultOfUnitTemplate(file.text);
    if (fault) report({ location: wholeLine({ file, ...file.lineSpan(fault.line) }), severity: 'warning', message: fault.message });
  },
  check(context) {
    const verdicts = new KeyedCache<boolean>();
    // It spares finding where each line comes from.
    const isSound = (format: Format, text: string | undefined): boolean =>
      text !== undefined && verdicts.get([format, text], () => !format.firstFault(text));
    for (const visit of context.visitsTo('template', 'copy')) {
      const { plan, step, run } = visit;
      if (!context.wantsLinesOf(step)) continue;
      const dest = run.args?.get('dest');
      const named = typeof dest === 'string' ? formatOf(dest) : undefined;
      if (named && isSound(named, renderedText(step, run))) continue;
      const mayHaveFormat = typeof dest !== 'string' || dest.endsWith('/') || named !== undefined;
      const file = mayHaveFormat ? writtenBy(step, run) : undefined;
      if (file?.base === 'copy' && (file.source?.text.length ?? 0) > MAX_COPIED_LENGTH) continue;
      const format = file && formatOf(file.dest);
      const fault = format && cached(faultsOf(file.written), format, () => findFault(file.written, format));
      // A later task may finish the file.
      if (!fault || filesOf(plan).some((each) => each.run === run && each.edits.length > 0)) continue;
      const { template } = file;
      const secrets = template && secretsBehind(template.scope, (templar) => void template.trace(templar));
      const provenance = template ? provenanceOf(template.scope, template.trace) : provenanceOfArguments(step, run);
      const text = fault.line.text.trim();
      const location = wholeLine(fault.line.origin ?? step.task.node);
      if (findingsAt(context, location).some(({ rule }) => rule === invalidRenderedFile.id)) continue;
      const printed = location.file.slice(location).match(/(?<=\{\{-?\s*)\w+/g) ?? [];
      const isUnset = (name: string): boolean =>
        (isUsers(run.scope, name) && isBlank(run.scope.find(name))) || readsUnsetOption(run.scope, provenanceOfVariable(run.scope, name));
      const quoted =
        isNoLog(run.scope) || text === '' || text.includes('`')
          ? ''
          : `, at \`${clipped(secrets?.mask(text) ?? text, MAX_QUOTED_LENGTH)}\``;
      context.reportOn(visit, {
        key: fault.message,
        location,
        severity: 'warning',
        awaitsUser: printed.some(isUnset),
        evenIfHandled: true,
        onAnySystem: !dependsOnSystem(provenance),
        despite: ({ kind }) => kind === 'inventory',
        message: (hosts) => `On ${hosts}, \`${file.dest}\` is not valid ${format.name}${quoted}. ${fault.message}`,
      });
    }
  },
};
