import { nearest } from '../../base/nearest';
import { rawOf } from '../../model/keywords';
import { fitsParts, literalParts } from '../../model/name-pattern';
import { rawValue, textOf } from '../../model/values';
import { trailOf } from '../../plan/query/scope';
import type { Step } from '../../plan/query/steps';
import type { Project } from '../../project/project';
import { rolesToFetch } from '../../project/third-party';
import { handlerMentionsIn, type HandlerMention } from '../../semantic/handlers';
import { replaceInScalar } from '../../yaml/edit';
import { scalarsOf } from '../../yaml/query';
import { fixIn } from '../engine/findings';
import type { Rule, RuleContext } from '../engine/rule';

const filesWithHandlers = (project: Project): string[] =>
  project.files.filter((path) => /\.ya?ml$/.test(path) && (path.includes('/handlers') || project.mayBePlaybook(path)));

/** A role may be called beside any other, and from any play, so a handler of theirs would do as well. */
function mayBeAnsweredElsewhere({ project, role }: RuleContext, notification: string): boolean {
  const name = notification.replace(/^\S+ : /, '');
  const answers = ({ keyword, scalar }: HandlerMention): boolean => {
    const parts = keyword === 'name' ? literalParts(rawValue(scalar)) : [String(scalar.value)];
    return keyword !== 'notify' && parts.join('') !== '' && fitsParts(parts, name);
  };
  const others = role ? project.derive(filesWithHandlers).filter((path) => !role.files('handlers').includes(path)) : [];
  return others.flatMap((path) => project.load(path) ?? []).some((document) => handlerMentionsIn(document).some(answers));
}

/** Without a playbook to show its company, one of a project's roles may run beside any role that is yet to be installed. */
function mayRunBesideAbsentRole({ project, role, setup }: RuleContext): boolean {
  return role !== undefined && role.path !== project.root && !setup.callSite && project.derive(rolesToFetch).length > 0;
}

const digitsOf = (text: string): string => text.replace(/\D/g, '');

const isIncluded = ({ frame }: Step): boolean => trailOf(frame)[0]?.kind === 'include';

/** A handler whose name is near. One with other digits is for another version of something. */
function meantBy(handlers: readonly Step[], name: string): string | undefined {
  const names = handlers.filter((step) => !isIncluded(step)).flatMap(({ task }) => [task.name, ...task.listen]);
  const candidates = names.filter((each) => !each.includes('{{') && digitsOf(each) === digitsOf(name));
  return nearest(name, candidates, Math.ceil(name.length / 4));
}

function adviceFor(handlers: readonly Step[], name: string): string {
  const isInGroup = ({ frame }: Step): boolean => trailOf(frame).some(({ kind, title }) => title === name && /^(block|import)$/.test(kind));
  if (handlers.some(isInGroup)) return 'The name of a block or import cannot be notified. Let each of its tasks `listen` to that name.';
  if (handlers.some((step) => isIncluded(step) && step.task.name === name))
    return 'A task in a file that a handler includes cannot be notified. Notify that handler, or use `import_tasks`.';
  const computed = handlers.find(({ task }) => task.name.includes('{{') && fitsParts(literalParts(rawOf(task.node, 'name')), name));
  return computed
    ? `Ansible templates \`${computed.task.name}\` without the host’s variables. Give that handler a fixed name, or a topic to \`listen\` to.`
    : 'Add it, or let a handler `listen` to that name.';
}

export const missingHandler: Rule = {
  id: 'missing-handler',
  manual: {
    summary: 'A `notify` that no handler answers to.',
    why: `
      The run stops as soon as the task changes something, which may be long after the mistake was made. A handler's name is templated
      without facts or inventory variables, and a topic under \`listen\` is not templated at all. In a role, a name is left alone if another
      role or play of the project has such a handler. Where a role that may bring it is not in the project, only a near miss is reported,
      as a hint. It is a hint too where no playbook calls the role, and a role of \`requirements.yml\` is yet to be installed.`,
    falseAlarms: 'A role that expects its user’s playbook to bring the handler.',
    bad: `
      - name: Write the settings
        copy: { dest: /etc/site.conf, content: "on" }
        notify: Restart {{ 'apache2' if ansible_facts.os_family == 'Debian' else 'httpd' }}
      #- handlers/main.yml
      - name: Restart apache2
        debug:`,
    good: `
      - name: Write the settings
        copy: { dest: /etc/site.conf, content: "on" }
        notify: Restart the web server
      #- handlers/main.yml
      - name: Restart the web server
        debug:`,
    scenario: { hosts: ['debian-12', 'rocky-9'] },
  },
  check(context) {
    const isFatal = context.project.ansibleConfig?.errorOnMissingHandler !== false;
    for (const visit of context.visits) {
      const { plan, step, run } = visit;
      const { names = [], isCertain = false } = run.unanswered ?? {};
      for (const name of names) {
        if (isCertain) context.claim(run);
        const handlers = plan.steps.filter(({ frame }) => frame.inHandlers);
        const meant = meantBy(handlers, name);
        if ((!(isFatal && isCertain) && meant === undefined) || mayBeAnsweredElsewhere(context, name)) continue;
        const notify = step.task.node.get('notify');
        const written = scalarsOf(notify).find((item) => textOf(item) === name);
        const advice = meant === undefined ? adviceFor(handlers, name) : `Write \`${meant}\`.`;
        context.reportOn(visit, {
          key: name,
          location: written ?? notify ?? step.task.moduleLocation,
          evenIfHandled: true,
          onAnySystem: written !== undefined,
          despite: ({ kind }) => kind === 'result' || written !== undefined,
          severity: !isCertain || (meant === undefined && mayRunBesideAbsentRole(context)) ? 'hint' : isFatal ? 'error' : 'warning',
          message: (hosts) =>
            `${isFatal ? `Fails on ${hosts} once the task changes something` : `Notifies nothing on ${hosts}`}: there is no handler \`${name}\`. ${advice}`,
          fixes: () =>
            meant !== undefined && written
              ? [fixIn(written, `Write \`${meant}\``, false, replaceInScalar(written, { start: 0, end: name.length }, meant))]
              : [],
        });
      }
    }
  },
};
