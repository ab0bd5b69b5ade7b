import { cached } from '../../base/cache';
import { packageModule } from '../../catalog/modules';
import { Unknown } from '../../jinja/unknown';
import { COMMAND_MODULES, type Run } from '../../plan/query/steps';
import { installedBy, isRemoval, textOfDeed, type Deed } from './past';
import { textArgument, wordsIn } from './uses';

/** `other` is one whose packages we do not know. */
export type Added = 'epel' | 'crb' | 'other';

const REPOSITORY_MODULES =
  /^(apt_repository|deb822_repository|apt_repo|yum_repository|zypper_repository|copr|dnf_config_manager|rhsm_repository)$/;
const WRITERS = /^(copy|template|get_url|uri|lineinfile|blockinfile|ini_file|replace|assemble|unarchive|file)$/;
const REPOSITORY_FILE = /repos\.d\b|sources\.list|\/apk\/repositories|\/pacman\.(conf|d)|\.(repo|sources)$/;
const RELEASE_PACKAGE = /(?<!lsb)[-_](release|repos?)\b|^pgdg/;
const ADDING_COMMAND = new RegExp(
  'add-apt-repository|apt-add-repository|config-manager|\\bcopr\\b|amazon-linux-extras|\\bcrb enable|zypper\\b.*\\s(ar|addrepo)\\s|' +
    'SUSEConnect|subscription-manager.*--enable|\\bextrepo\\b|\\bmodule\\s+(-\\S+\\s+)*(enable|install|switch-to)|-release\\S*\\.(rpm|deb)|' +
    '(curl|wget)\\b.*\\|\\s*(sudo\\s+(-\\S+\\s+)*)?(ba)?sh\\b|(>|\\b(tee|cp|mv|curl|wget|sed)\\s).*(repos\\.d|sources\\.list|apk/repositories|pacman\\.conf)',
);
/** Parts of the distribution that the tables already count as enabled. */
const STOCK =
  /^(base(os)?|appstream|extras(-common)?|updates|rhel-(\d+|\*)-(server-rpms|server-extras-rpms|for-.*-(baseos|appstream)-.*))$/i;

function kindsOf(text: string): Added[] {
  const isEpel = /epel/i.test(text);
  const isCrb = /\bcrb\b|powertools|codeready|optional-rpms/i.test(text);
  if (!isEpel && !isCrb) return STOCK.test(text) ? [] : ['other'];
  return [...(isEpel ? ['epel' as const] : []), ...(isCrb ? ['crb' as const] : [])];
}

/** The repositories that a task enables for itself alone. */
export function enabledFor(deed: Deed): Added[] {
  const { step, run } = deed;
  if (COMMAND_MODULES.has(step.module)) {
    return [
      ...textOfDeed(deed).matchAll(/\s(?:--enablerepo|--repo(?:sitory|frompath)?|--from|--target-release|-[tX])[=\s]+(\S+)/g),
    ].flatMap(([, ids]) => wordsIn(ids).flatMap(kindsOf));
  }
  const given = ['enablerepo', 'default_release', 'repository', 'conf_file'].map((key) => run.args?.get(key));
  return given.flatMap((value) => (value instanceof Unknown ? ['other' as const] : wordsIn(value).flatMap(kindsOf)));
}

function findAdded(deed: Deed): Added[] {
  const { step, run } = deed;
  const module = step.module.replace(/.*\./, '');
  if (isRemoval(deed)) return [];
  if (/^(dnf_config_manager|rhsm_repository)$/.test(module) && wordsIn(run.args?.get('name')).length > 0)
    return wordsIn(run.args?.get('name')).flatMap(kindsOf);
  if (REPOSITORY_MODULES.test(module)) return kindsOf(module === 'yum_repository' ? (textArgument(run, 'name') ?? '') : textOfDeed(deed));
  if (module === 'script') return ['other'];
  if (WRITERS.test(module)) {
    const target = textArgument(run, 'dest', 'path', 'name') ?? textOfDeed(deed);
    if (run.args?.get('state') === 'directory' || !REPOSITORY_FILE.test(target)) return [];
    return kindsOf(module === 'ini_file' ? (textArgument(run, 'section') ?? target) : target);
  }
  const lines = COMMAND_MODULES.has(module)
    ? textOfDeed(deed)
        .replaceAll('\\\n', ' ')
        .split(/\n|&&|;/)
    : [];
  const commands = lines.filter((line) => ADDING_COMMAND.test(line) && !/--(set-)?disabled?\b(?!.*--enable)/.test(line));
  const files = packageModule(step.module) && run.args?.has('deb') ? [textOfDeed(deed)] : [];
  const unknown = run.unknownPackages || (packageModule(step.module) && !run.args) ? [step.task.node.file.slice(step.task.node)] : [];
  const isRelease = (name: string): boolean => RELEASE_PACKAGE.test(name) || /^@.*:/.test(name);
  return [
    ...commands,
    ...[...installedBy(deed), ...files].filter(isRelease),
    ...unknown.filter((written) => /repo|release|epel/i.test(written)),
  ].flatMap(kindsOf);
}

const added = new WeakMap<Run, Added[]>();

/** The repositories that a task adds or enables for good, or may. */
export function addedBy(deed: Deed): readonly Added[] {
  return cached(added, deed.run, () => findAdded(deed));
}
