"""Writes server/src/catalog/programs/settings.data.json: when each setting of a program came and went.

    python3 derive.py CLONES ROOTS [TABLE...]

CLONES holds the repositories in FROM_SOURCE, as OWNER+NAME/repo. ROOTS holds installed programs:
  debian-11, debian-12...     `mmdebstrap --variant=extract` with /lib linked to /usr/lib, and dovecot-imapd, mariadb-server-core and systemd.
                              It needs root, for chroot
  postgresql-9.5, -10...      a conda-forge environment for each major version
  mysql-5.7, mysql-8.0...     likewise
With TABLE, only those tables are made anew. server/src/catalog/programs/settings.ts describes the output.
"""

import json
import sys
from pathlib import Path

import from_binaries
import from_source
from from_source import numbers

OUTPUT = Path(__file__).parent / "../../server/src/catalog/programs/settings.data.json"
# That of EL 7, the oldest on any host.
OLDEST_SYSTEMD = 219

FROM_SOURCE = {
    "sshd": ("openssh+openssh-portable", from_source.openssh("servconf.c", "servconf.h")),
    "ssh": ("openssh+openssh-portable", from_source.openssh("readconf.c", "readconf.h")),
    "nginx": ("nginx+nginx", from_source.nginx),
    "apache": ("apache+httpd", from_source.apache),
    "bind": ("isc-projects+bind9", from_source.bind),
    "chrony": ("mlichvar+chrony", from_source.chrony),
    "postfix": ("vdukhovni+postfix", from_source.postfix),
    "sudo": ("sudo-project+sudo", from_source.sudo),
    "sudo-rs": ("trifectatechfoundation+sudo-rs", from_source.sudo_rs),
    "selinux-policy": ("fedora-selinux+selinux-policy", from_source.selinux_policy),
    "container-selinux": ("containers+container-selinux", from_source.container_selinux),
}
FROM_BINARIES = {name: getattr(from_binaries, name) for name in ("postgresql", "mysql", "mariadb", "dovecot")}
# Only some of their releases are read, so the one in which a setting came is not known.
SAMPLED = {"mysql", "mariadb", "dovecot", "selinux-policy"}


def history(table, releases, also=()):
    """A row for each name that not every release acts on. `also` has names that a user may expect of it, from a sister program."""
    versions = [version for version, _ in releases]
    rows = {}
    for name in sorted({*also, *(name for _, names in releases for name in names)}):
        states = [names.get(name) for _, names in releases]
        known = [index for index, state in enumerate(states) if state is not None]
        if not known:
            rows[name] = {"never": versions[0]}
            continue
        row = {}
        if known[0] > 0:
            row = {"after": versions[known[0] - 1]} if table in SAMPLED else {"since": versions[known[0]]}
        if not states[known[-1]]:
            row["ignored"] = versions[max((index + 1 for index in known if states[index]), default=known[0])]
        if known[-1] + 1 < len(versions):
            row["until"] = versions[known[-1] + 1]
        if row or table == "container-selinux":
            rows[name] = row
    return rows


def derive(table, clones, roots):
    if table in from_binaries.SYSTEMD_PAGES:
        since = from_binaries.systemd_since(roots, table)
        return {name: {"since": str(version)} for name, version in sorted(since.items()) if version > OLDEST_SYSTEMD}
    if table in FROM_BINARIES:
        releases = list(FROM_BINARIES[table](roots))
    else:
        repository, read = FROM_SOURCE[table]
        releases = sorted(read(clones / repository / "repo"), key=lambda release: numbers(release[0]))
    also = ()
    if table == "sudo-rs":
        also = list(from_source.sudo(clones / FROM_SOURCE["sudo"][0] / "repo"))[-1][1]
    if table == "mariadb":
        also = {name for _, names in from_binaries.mysql(roots) for name in names}
    print(table, *(f"{version}:{len(names)}" for version, names in releases[:: max(1, len(releases) // 12)]), file=sys.stderr)
    return history(table, releases, also)


def main(clones, roots, *wanted):
    tables = json.loads(OUTPUT.read_text()) if wanted and OUTPUT.exists() else {}
    for table in wanted or [*FROM_SOURCE, *FROM_BINARIES, *from_binaries.SYSTEMD_PAGES]:
        tables[table] = derive(table, Path(clones), Path(roots))
    lines = lambda rows: ",\n".join(f"{json.dumps(name)}:{json.dumps(row, separators=(',', ':'))}" for name, row in rows.items())
    OUTPUT.write_text("{" + ",\n".join(f'"{table}":{{\n{lines(rows)}\n}}' for table, rows in sorted(tables.items())) + "}\n")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
