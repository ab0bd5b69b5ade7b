const PACKAGE_FILE = /\.(rpm|deb|apk|whl|zip|tgz|tar(\.\w+)?)$/;
const RPM_ARCHITECTURE = /\.(x86_64|noarch|i[3-6]86|aarch64|ppc64le|s390x|armv7hl)$/;

/** dnf reads `name-1.2.3` and `name-1:1.2-3.el9` as a version, but `dotnet-sdk-8.0` and `libdbus-1-3` are names. */
const RPM_VERSION = /-(\d+:\d[\w.~^+]*(-[\w.]+)?|\d[\w.~^+]*-\d+\.[a-z][\w.]*|\d+\.\d+\.\d[\w.~^+]*(-\d[\w.]*)?)$/;

function withoutVersion(spec: string, manager: string): string {
  const name = spec.replace(/\s*(==?|[<>!~]=?).*$/s, '');
  switch (manager) {
    case 'pip':
      return name.replace(/\s*[[;].*$/s, '');
    case 'apt':
      return name.replace(/:(any|all|native|amd64|i386|arm64|armhf|armel|ppc64el|s390x|riscv64)$/, '');
    case 'apk':
      return name.replace(/(?<=.)@[\w-]+$/, '');
    case 'pacman':
    case 'swupd':
      return name;
    default:
      return name.replace(RPM_ARCHITECTURE, '').replace(RPM_VERSION, '');
  }
}

/**
 * The package's name without a version pin or an architecture. Undefined for what is not a name: a glob, group, module,
 * path, URL or capability. `manager` is the module that acts, such as `apt`, `dnf` or `pip`.
 */
export function bareName(spec: string, manager: string): string | undefined {
  const trimmed = spec.trim();
  if (trimmed.length > 200 || PACKAGE_FILE.test(trimmed)) return undefined;
  const name = withoutVersion(trimmed, manager);
  // To apt, a trailing "-" asks for removal.
  return /^[A-Za-z0-9][\w.+-]*$/.test(name) && !name.endsWith('-') ? name : undefined;
}
