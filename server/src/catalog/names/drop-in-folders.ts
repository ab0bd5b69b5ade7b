/** A folder from which a program reads only the files with certain names. */
export interface DropInFolder {
  readonly folder: RegExp;
  readonly reader: string;
  /** The ending that a file needs; or the names that are skipped, with what they have. */
  readonly needs: { readonly endings: readonly string[] } | { readonly skips: RegExp; readonly having: string };
  /** Set where other families' programs read any name. */
  readonly family?: string;
  /** A manual as Debian 12 ships it. A finding is a warning at most. */
  readonly source: string;
}

const CONF = { endings: ['.conf'] };
const WITH_DOT = { skips: /\./, having: 'a dot' };

const DROP_IN_FOLDERS: readonly DropInFolder[] = [
  { folder: /^(\/usr\/local)?\/etc\/sudoers\.d$/, reader: 'sudo', needs: WITH_DOT, source: 'sudoers(5)' },
  { folder: /^\/etc\/cron\.d$/, reader: 'cron', needs: WITH_DOT, family: 'Debian', source: 'cron(8)' },
  { folder: /^\/etc\/cron\.(hourly|daily|weekly|monthly)$/, reader: 'cron', needs: WITH_DOT, family: 'Debian', source: 'run-parts(8)' },
  { folder: /^\/etc\/apt\/sources\.list\.d$/, reader: 'apt', needs: { endings: ['.list', '.sources'] }, source: 'sources.list(5)' },
  {
    folder: /^\/etc\/apt\/apt\.conf\.d$/,
    reader: 'apt',
    needs: { skips: /\.(?!conf$)[^.]*$/, having: 'an extension other than `.conf`' },
    source: 'apt.conf(5)',
  },
  { folder: /^\/etc\/apt\/trusted\.gpg\.d$/, reader: 'apt', needs: { endings: ['.gpg', '.asc'] }, source: 'apt-key(8)' },
  { folder: /^\/etc\/yum\.repos\.d$/, reader: 'dnf', needs: { endings: ['.repo'] }, source: 'model-labelled' },
  { folder: /^\/etc\/sysctl\.d$/, reader: 'sysctl', needs: CONF, source: 'sysctl.d(5)' },
  { folder: /^\/etc\/modprobe\.d$/, reader: 'modprobe', needs: CONF, source: 'modprobe.d(5)' },
  { folder: /^\/etc\/modules-load\.d$/, reader: 'systemd', needs: CONF, source: 'modules-load.d(5)' },
  { folder: /^\/etc\/systemd\/system\/[^/]+\.(service|socket|timer)\.d$/, reader: 'systemd', needs: CONF, source: 'systemd.unit(5)' },
  { folder: /^\/etc\/udev\/rules\.d$/, reader: 'udev', needs: { endings: ['.rules'] }, source: 'udev(7)' },
  { folder: /^\/etc\/security\/limits\.d$/, reader: 'PAM', needs: CONF, source: 'pam_limits(8)' },
  {
    folder: /^\/usr\/local\/share\/ca-certificates$/,
    reader: 'update-ca-certificates',
    needs: { endings: ['.crt'] },
    family: 'Debian',
    source: 'update-ca-certificates(8)',
  },
];

export const dropInFolderAt = (folder: string): DropInFolder | undefined => DROP_IN_FOLDERS.find((each) => each.folder.test(folder));
