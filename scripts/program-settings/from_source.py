"""Reads the names of settings from the tagged releases of a program's repository.

Each reader yields (version, names), oldest first. `names` maps `SETTING` or `SETTING=VALUE` to whether the program acts on it.
"""

import re
import subprocess


def git(repository, *arguments):
    return subprocess.run(["git", "-C", repository, *arguments], capture_output=True).stdout.decode("latin1")


def numbers(version):
    return tuple(map(int, re.findall(r"\d+", version)))


def releases(repository, pattern, oldest, parts=3):
    """The last tag of each version. The pattern's group is the version."""
    tags = sorted((numbers(found[1]), tag) for tag in git(repository, "tag").split() if (found := re.fullmatch(pattern, tag)))
    last = {version[:parts]: tag for version, tag in tags if version >= numbers(oldest)}
    return [(".".join(map(str, version)), tag) for version, tag in last.items()]


def lines_with(repository, tag, pattern, *paths):
    return git(repository, "grep", "-hE", "-A1", pattern, tag, "--", *paths)


def acted_on(names):
    return dict.fromkeys(names, True)


def ssh_algorithms(repository, tag):
    def table(name, *paths):
        text = "".join(git(repository, "show", f"{tag}:{path}") for path in paths)
        body = re.search(rf"\b{name}\[\] = \{{(.*?)\n\}};", text, re.S)
        return re.findall(r'^\s*\{\s*"?([\w@.-]+)', body[1], re.M) if body else []

    macros = dict(re.findall(r'#define\s+(KEX_\w+)\s+"(.*)"', git(repository, "show", f"{tag}:kex.h")))
    in_files = re.findall(r'\.name = \*/\s*"(.*)"', lines_with(repository, tag, r"\.name = ", "ssh-*.c"))
    algorithms = {
        "ciphers": table("ciphers", "cipher.c"),
        "macs": table("macs", "mac.c"),
        "kexalgorithms": [macros.get(name, "NULL") for name in table("kexalgs", "kex.c", "kex-names.c")],
        "hostkeyalgorithms": table("keytypes", "sshkey.c") + in_files,
    }
    return acted_on(f"{setting}={name}" for setting, names in algorithms.items() for name in names if name != "NULL" and "xmss" not in name)


def ssh_keywords(repository, tag, source, header):
    rows = re.findall(r'^\s*\{\s*"(\w+)",\s*[so]([A-Z]\w+)', git(repository, "show", f"{tag}:{source}"), re.M)
    # Later releases list them as macros, in which the keyword is the first word with a capital.
    macros = re.findall(r"^SSHCONF_([A-Z_]+)\((?:[a-z_0-9]+, )*([A-Z]\w+)(.*)", git(repository, "show", f"{tag}:{header}"), re.M)
    names = {}
    for name, kind in rows + [(name, "Ignore" if "IGNORE" in rest else kind) for kind, name, rest in macros]:
        names[name.lower()] = names.get(name.lower()) or kind not in ("Deprecated", "DEPRECATE")
    return names


def openssh(source, header):
    def read(repository):
        for version, tag in releases(repository, r"V_(\d+_\d+)_P\d", "7.4"):
            yield version, ssh_keywords(repository, tag, source, header) | ssh_algorithms(repository, tag)

    return read


def nginx(repository):
    for version, tag in releases(repository, r"release-([\d.]+)", "1.12"):
        text = lines_with(repository, tag, r'\{ ngx_string\("', "src")
        yield version, acted_on(re.findall(r'\{ ngx_string\("(\w+)"\),\s+NGX_\w+_(?:CONF|LOC|SRV)\b', text))


def apache(repository):
    for version, tag in releases(repository, r"(2\.2\.34|2\.4\.\d+)", "2.2.34"):
        text = lines_with(repository, tag, "AP_INIT_|SSL_CMD_", "modules", "server", "os/unix", "include")
        names = re.findall(r'AP_INIT_\w+\s*\(\s*"(\w+)"', text) + [f"SSL{name}" for name in re.findall(r"SSL_CMD_[A-Z]+\((\w+),", text)]
        # Distributions ship mod_http2 and mod_md on their own, in newer versions.
        yield version, acted_on(name.lower() for name in names if not re.match("H2|MD|TLS", name))


def bind(repository):
    """By stable series: distributions backport much within one. It keeps the names that it refuses, to say so."""
    for version, tag in releases(repository, r"v(9\.(?:11|1[468]|2[02468])\.\d+)", "9.11", parts=2):
        text = git(repository, "show", f"{tag}:lib/isccfg/namedconf.c")
        names = {}
        for table in re.findall(r"cfg_clausedef_t\s+\w+\[\] = \{(.*?)\};", text, re.S):
            for name, flags in re.findall(r'\{\s*"([\w-]+)",([^{}]*)\}', table):
                if "ANCIENT" not in flags:
                    names[name] = names.get(name) or "OBSOLETE" not in flags
        yield version, names


def chrony(repository):
    for version, tag in releases(repository, r"(\d\.[\d.]+)", "3.2"):
        text = git(repository, "show", f"{tag}:conf.c")
        dropped = "".join(re.findall(r'else if \(([^{]*)\{\s*LOG\([^;]*no longer supported', text))
        names = {name.lower(): f'"{name}"' not in dropped for name in re.findall(r'strcasecmp\(command, "(\w+)"', text)}
        # Some options of a source share their names with the flags that select it.
        options = re.findall(r'strcasecmp\((?:cmd|option), "(\w+)"', git(repository, "show", f"{tag}:cmdparse.c"))
        yield version, names | acted_on(f"server={option}" for option in options)


def postfix(repository):
    for version, tag in releases(repository, r"v(\d\.\d+\.\d+)", "2.10", parts=2):
        # The settings of lmtp and tlsproxy copy those of smtp, and were often documented years late.
        yield version, acted_on(re.findall(r"^%PARAM (?!lmtp_|tlsproxy_)(\w+)", git(repository, "show", f"{tag}:postfix/proto/postconf.proto"), re.M))


def sudo(repository):
    for version, tag in releases(repository, r"v(1\.\d\.\d+)(?:p\d)?", "1.8.23"):
        yield version, acted_on(re.findall(r"^([a-z]\w+)$", git(repository, "show", f"{tag}:plugins/sudoers/def_data.in"), re.M))


def sudo_rs(repository):
    for version, tag in releases(repository, r"v([\d.]+)", "0.2.8"):
        text = git(repository, "show", f"{tag}:src/defaults/mod.rs")
        yield version, acted_on(re.findall(r"^    (\w+)\s+= ", text.split("defaults! {")[1].split("\n}")[0], re.M))


def booleans_at(repository, tag):
    return acted_on(re.findall(r"gen_(?:tunable|bool)\(\s*`?(\w+)", lines_with(repository, tag, "gen_(tunable|bool)", "*.te", "*global_*")))


def selinux_policy(repository):
    """Numbered as the packages are: EL 9 has 38, and EL 10 has 40."""
    for version, branch in [("38", "c9s"), ("40", "c10s")]:
        yield version, booleans_at(repository, branch)


def container_selinux(repository):
    for version, tag in releases(repository, r"v(2\.\d+\.\d+)", "2.0", parts=2):
        yield version, booleans_at(repository, tag)
