"""Asks real programs which settings they take, where their source is too large to clone. Nothing here starts a server.

Each reader yields (version, names), as those of from_source.py do.
"""

import gzip
import re
import subprocess
import tempfile
from pathlib import Path

from from_source import acted_on, numbers


def output(*command):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return done.stdout.decode("latin1")


def installations(roots, name):
    return sorted(((path.name.split("-")[-1], path) for path in roots.glob(f"{name}-*")), key=lambda each: numbers(each[0]))


def postgresql(roots):
    found = installations(roots, "postgresql")
    listed = {}
    for version, root in found:
        sample = next(root.glob("share/**/postgresql.conf.sample")).read_text()
        names = re.findall(r"^(\w+)\t", output(root / "bin/postgres", "--describe-config"), re.M) + re.findall(r"^#?(\w+) = ", sample, re.M)
        listed[version] = {name.lower() for name in names if not name.startswith("include")}
    everything = set().union(*listed.values())
    for version, root in found:
        # Neither list has all that it takes. It names each line of a file that it does not know.
        with tempfile.TemporaryDirectory() as folder:
            Path(folder).chmod(0o755)
            unknown = set()
            for name in everything - listed[version]:
                Path(folder, "postgresql.conf").write_text(f"{name} = 1\n")
                if "unrecognized configuration parameter" in output(root / "bin/postgres", "-C", "port", "-D", folder):
                    unknown.add(name)
        yield version, acted_on(everything - unknown)


def server_options(command):
    text = output(*command, "--verbose", "--help")
    # Only some builds have NDB.
    return {name.replace("-", "_") for name in re.findall(r"^  (?:-\w, )?--([a-z][\w-]+)", text, re.M) if "ndb" not in name}


def mysql_commands(roots):
    return [(version, [root / "bin/mysqld", "--no-defaults"]) for version, root in installations(roots, "mysql")]


def mysql(roots):
    for version, command in mysql_commands(roots):
        yield version, acted_on(server_options(command))


def mariadb(roots):
    """It passes over many of MySQL's options and of its own former ones with a warning, and refuses the rest."""
    commands = [["chroot", root, "/usr/sbin/mariadbd", "--no-defaults"] for _, root in installations(roots, "debian")]
    everything = set().union(*map(server_options, commands + [command for _, command in mysql_commands(roots)]))
    for command in commands:
        listed = server_options(command)
        tried = lambda name: output(*command, f"--{name}=1", "--verbose", "--help")
        said = {name: tried(name) for name in everything - listed}
        names = {name: "was removed" not in text and "compatible option" not in text for name, text in said.items() if "unknown variable" not in text}
        yield re.search(r"Ver (\d+\.\d+)", output(*command, "--version"))[1], acted_on(listed) | names


def dovecot(roots):
    found = [root for _, root in installations(roots, "debian")]

    def doveconf(root, text, *flags):
        (root / "tmp/dovecot.conf").write_text(text)
        return output("chroot", root, "doveconf", *flags, "-c", "/tmp/dovecot.conf")

    versions = [re.match(r"\d+\.\d+\.\d+", output("chroot", root, "/usr/sbin/dovecot", "--version"))[0] for root in found]
    heads = [f"dovecot_config_version = {version}\ndovecot_storage_version = {version}\n" * (version >= "2.4") for version in versions]
    listed = [set(re.findall(r"^(\w+) =", doveconf(root, head, "-a"), re.M)) for root, head in zip(found, heads)]
    everything = set().union(*listed)
    for root, version, head, own in zip(found, versions, heads, listed):
        others = {name for name in everything - own if "Unknown setting" not in doveconf(root, f"{head}{name} = no\n", "-n")}
        yield version, acted_on(own | others)


SYSTEMD_PAGES = {
    "systemd": "systemd.unit systemd.service systemd.socket systemd.timer systemd.path systemd.kill systemd.exec systemd.resource-control",
    "journald": "journald.conf",
}


def systemd_since(roots, table):
    """By setting: the version that the newest manual gives, where NEWS first names it then too. The manual alone dates many by a rewrite."""
    root = installations(roots, "debian")[-1][1]
    since = {}
    for page in SYSTEMD_PAGES[table].split():
        text = gzip.decompress((root / f"usr/share/man/man5/{page}.5.gz").read_bytes()).decode()
        open_entries = []
        lines = text.splitlines()
        for index, line in enumerate(lines):
            if line.startswith(".RS"):
                open_entries.append(re.findall(r"\\fI([A-Z]\w+)=", lines[index - 1]))
            elif line == ".RE":
                added = re.match(r"Added in version (\d+)", lines[index - 1])
                names = open_entries.pop()
                # An entry for several settings gives the version of the first.
                for name in names if not open_entries else []:
                    since[name] = min(since.get(name, 999), int(added[1]) if added else 0)
    news = re.split(r"^CHANGES WITH (\d+).*$", gzip.decompress((root / "usr/share/doc/systemd/NEWS.gz").read_bytes()).decode(), flags=re.M)
    first_named = {name: int(version) for version, text in zip(news[1::2], news[2::2]) for name in re.findall(r"\b[A-Z]\w+", text)}
    return {name: version for name, version in since.items() if first_named.get(name) == version}
