"""Writes server/src/catalog/module-specs/*.data.json: the options, choices, plugins and settings of each release of Ansible.

    python derive.py CLONES CACHE [SITE_PACKAGES...]

Run it with a Python that has ansible-core. CLONES holds git repositories as OWNER+NAME/repo: ansible/ansible, those in COLLECTIONS, and
ansible-community/ansible-build-data. Each SITE_PACKAGES holds an installed ansible-core that is newer than the tags in that clone.
CACHE keeps each release's snapshot between runs. server/src/catalog/module-specs.ts describes the output.

Semantic versioning removes things only in a major release, so the last release of each major version is enough.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
OUTPUT = HERE / "../../server/src/catalog/module-specs"
CORE = "ansible.builtin"
OLDEST_CORE = 13
# The `ansible` package of major version N holds ansible-core 2.(N + 7).
PACKAGE_TO_CORE = 7

COLLECTIONS = {
    name: f"ansible-collections+{name}"
    for name in """ansible.posix community.crypto community.docker community.general community.libvirt community.mysql
    community.postgresql community.rabbitmq kubernetes.core""".split()
} | {"containers.podman": "containers+ansible-podman-collections"}

# Their action plugins take any option, ignore unknown ones, or choose them from a module that is known only on the host.
UNCHECKED = """add_host async_status fetch gather_facts import_playbook import_role import_tasks include include_role include_tasks
meta package raw script set_fact synchronize validate_argument_spec""".split()
# Their action plugins hand the options on to these modules.
HANDS_OVER_TO = {"service": ["systemd", "sysvinit"], "shell": ["command"], "template": ["copy"], "assemble": ["copy"]}
# Their action plugins read these, and do not hand them to the module as they are.
TAKEN_BY_ACTION = {"dnf": ["use", "use_backend"], "dnf5": ["use", "use_backend"], "yum": ["use"], "service": ["use"], "template": ["follow"]}
# The docs list these as options.
PSEUDO_OPTIONS = {"free_form", "free-form", "others"}


def plain_option(added=""):
    return {"enforced": False, "flag": False, "choices": None, "added": added, "ends": ""}


def core_2_21(release):
    """From changelogs/CHANGELOG-v2.21.rst."""
    modules = release["modules"]
    modules["deb822_repository"]["options"].update(include=plain_option(), exclude=plain_option())
    modules["slurp"]["options"]["armor"] = plain_option()
    modules["apt_key"]["deprecated"] = modules["apt_repository"]["deprecated"] = True
    release["plugins"]["connection"].remove("paramiko_ssh")
    release["routing"]["connection"]["paramiko"] = {"tombstone": {"removal_version": "2.21"}}


def core_2_22(release):
    """From changelogs/CHANGELOG-v2.22.rst."""
    option = release["modules"]["uri"]["options"]["follow_redirects"]
    option["choices"] = [choice for choice in option["choices"] if choice not in ("yes", "no")]


# Releases whose source was not at hand: the one before, less what it said would go, with what the changelog adds.
FROM_CHANGELOGS = {"2.21": core_2_21, "2.22": core_2_22}


def numbers(version):
    return tuple((list(map(int, re.findall(r"\d+", version)[:3])) + [0, 0, 0])[:3])


def git(repository, *arguments):
    return subprocess.run(["git", "-C", repository, *arguments], check=True, capture_output=True).stdout


def last_of_each(names, line_of):
    return {line_of(name): name for name in sorted(names, key=numbers)}


def cached_snapshot(cache, collection, version, prepare):
    path = cache / f"{collection}-{version}.json"
    if not path.exists():
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, HERE / "snapshot.py", collection, prepare(Path(folder))]
            path.write_bytes(subprocess.run(command, check=True, stdout=subprocess.PIPE, stdin=subprocess.DEVNULL, cwd=folder).stdout)
    release = json.loads(path.read_text())
    real = sum(module["real"] for module in release["modules"].values())
    print(f"{collection} {version}: argument specs of {real} of {len(release['modules'])} modules, docs of the rest", file=sys.stderr)
    return release


def unpack(repository, tree, folder, *paths):
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["tar", "-x", "-C", folder], input=git(repository, "archive", tree, *paths), check=True)


def core_releases(clones, cache, installed):
    """A release is (the first version that it stands for, the version that was read, its snapshot)."""
    repository = clones / "ansible+ansible/repo"
    tags = [tag for tag in git(repository, "tag").decode().split() if re.fullmatch(r"v2\.\d+\.\d+(rc\d)?", tag)]
    sources = {
        minor: lambda folder, tag=tag: unpack(repository, f"{tag}:lib", folder) or folder
        for minor, tag in last_of_each(tags, lambda tag: numbers(tag)[1]).items()
        if minor >= OLDEST_CORE
    }
    for packages in installed:
        version = re.search(r"__version__ = '(.*)'", (packages / "ansible/release.py").read_text())[1]
        sources[numbers(version)[1]] = lambda _folder, packages=packages: packages
    releases = [(f"2.{minor}", f"2.{minor}", cached_snapshot(cache, CORE, f"2.{minor}", sources[minor])) for minor in sorted(sources)]
    for version, amend in FROM_CHANGELOGS.items():
        if numbers(version) <= numbers(releases[-1][0]):
            continue
        release = json.loads(json.dumps(releases[-1][2]))
        for module in release["modules"].values():
            module["options"] = {name: option for name, option in module["options"].items() if option["ends"] != version}
        amend(release)
        releases.append((version, version, release))
    return releases


def bundled_versions(clones):
    """By collection, then by the minor version of ansible-core: the version in the last `ansible` package with that core."""
    repository = clones / "ansible-community+ansible-build-data/repo"
    paths = re.findall(r"^\d+/ansible-\d+\.\d+\.\d+\.deps$", git(repository, "ls-tree", "-r", "--name-only", "HEAD").decode(), re.M)
    bundled = {}
    for major, name in last_of_each([path.split("/")[1] for path in paths], lambda name: numbers(name)[0]).items():
        for collection, version in re.findall(r"^(\S+): (\S+)$", git(repository, "show", f"HEAD:{major}/{name}").decode(), re.M):
            if major + PACKAGE_TO_CORE >= OLDEST_CORE:
                bundled.setdefault(collection, {})[major + PACKAGE_TO_CORE] = version
    return bundled


def collection_releases(clones, cache, collection, oldest):
    repository = clones / COLLECTIONS[collection] / "repo"
    tags = [tag for tag in git(repository, "tag").decode().split() if re.fullmatch(r"v?\d+\.\d+\.\d+", tag)]
    releases = []
    for major, tag in last_of_each(tags, lambda tag: numbers(tag)[0]).items():
        if major >= numbers(oldest)[0]:
            inside = Path("ansible_collections", *collection.split("."))
            prepare = lambda folder: unpack(repository, tag, folder / inside, "plugins", "meta") or folder
            releases.append((f"{major}.0.0", tag.lstrip("v"), cached_snapshot(cache, collection, tag, prepare)))
    return releases


def life_of(releases, find):
    """When a thing came, was deprecated and went. `find` gives its record in a snapshot, or None."""
    found = [find(release) for _, _, release in releases]
    present = [index for index, record in enumerate(found) if record is not None]
    first, last = present[0], present[-1]
    life = {}
    added = found[last].get("added", "")
    # The docs date an option within its major version, but say nothing of one that was an alias before.
    if re.fullmatch(r"[\d.]+", added) and numbers(releases[first][0]) < numbers(added) <= numbers(releases[first][1]):
        life["since"] = added
    elif first > 0:
        life["since"] = releases[first][0]
    if last + 1 < len(releases):
        life["until"] = releases[last + 1][0]
    is_deprecated = lambda record: record is not None and (record.get("ends") or record.get("deprecated"))
    if is_deprecated(found[last]):
        life["deprecated"] = next(read for (_, read, _), record in zip(releases, found) if is_deprecated(record))
    if found[last].get("aliasOf") and ("until" in life or "deprecated" in life):
        life["instead"] = found[last]["aliasOf"]
    return life


def options_in(release, name, collection):
    options = release["modules"].get(name, {}).get("options")
    if options is None or collection != CORE:
        return options
    others = [option for module in HANDS_OVER_TO.get(name, []) for option in release["modules"][module]["options"].items()]
    handed_over = {option: spec for option, spec in others if not options.get(option, {}).get("enforced")}
    return options | handed_over | {option: plain_option() for option in TAKEN_BY_ACTION.get(name, [])}


def module_row(collection, name, releases):
    releases = [(first, read, options_in(release, name, collection)) for first, read, release in releases]
    releases = [release for release in releases if release[2] is not None]
    row = {"options": [], "flags": [], "choices": {}, "lives": {}}
    for option in sorted({option for _, _, options in releases for option in options if not option.startswith("_")} - PSEUDO_OPTIONS):
        having = [(first, read, options[option]) for first, read, options in releases if option in options]
        enforced = [spec for _, _, spec in having if spec["enforced"]]
        row["flags" if enforced and all(spec["flag"] for spec in enforced) else "options"].append(option)
        row["lives"][option] = life_of(releases, lambda options: options.get(option))
        if enforced and all(spec["choices"] for _, _, spec in having):
            row["choices"][option] = sorted({choice for _, _, spec in having for choice in spec["choices"]})
            for choice in row["choices"][option]:
                row["lives"][f"{option}={choice}"] = life_of(having, lambda spec: {} if choice in spec["choices"] else None)
    row |= {"options": " ".join(row["options"]), "flags": " ".join(row["flags"]), "lives": {k: v for k, v in row["lives"].items() if v}}
    return {key: value for key, value in row.items() if value}


def plugin_lives(collection, releases):
    """By `kind name`: those that were deprecated, removed or moved, and modules that came later than the first release."""
    lives = {}
    for kind in ["modules", *releases[-1][2]["plugins"], "filter", "test"]:
        files = lambda release: release["modules"] if kind == "modules" else {name: {} for name in release["plugins"].get(kind, [])}
        routes = lambda release: release["routing"].get(kind) or {}
        for name in sorted({name for _, _, release in releases for name in [*files(release), *routes(release)] if "." not in name}):
            is_file = any(name in files(release) for _, _, release in releases)
            life = life_of(releases, lambda release: files(release).get(name)) if is_file else {}
            for _, read, release in releases:
                route = routes(release).get(name) or {}
                if "deprecation" in route:
                    life.setdefault("deprecated", read)
                if "tombstone" in route:
                    life["until"] = str(route["tombstone"].get("removal_version") or life.get("until") or read)
                    life.pop("moved", None)
                elif route.get("redirect") and not re.fullmatch(rf"{collection}\..+\.{name}", route["redirect"]):
                    life["moved"] = route["redirect"]
                advice = (route.get("tombstone") or route.get("deprecation") or {}).get("warning_text") or ""
                named = [each for each in re.findall(r"\b[a-z_]+\.[a-z_0-9]+\.[a-z_0-9]+\b", advice) if each != f"{collection}.{name}"]
                if named and not re.search("https?:", advice):
                    life["instead"] = named[0]
            if life and (kind == "modules" or set(life) != {"since"}):
                lives[f"{kind.replace('modules', 'module')} {name}"] = life
    return lives


def removed_settings(releases):
    settings = {}
    for key in sorted({key for _, _, release in releases for key in release["settings"]} - set(releases[-1][2]["settings"])):
        spellings = [spelling for _, _, release in releases for spelling in release["settings"].get(key, [])]
        instead = [spelling for spelling in spellings if spelling in releases[-1][2]["settings"]]
        until = life_of(releases, lambda release: {} if key in release["settings"] else None)["until"]
        settings[key] = {"until": until} | ({"instead": instead[0]} if instead else {})
    return settings


def take_redirects(lives):
    """Most of core's routes only lead a short name to a collection. Those to a collection that has a table are kept, as lists of names."""
    redirects = {}
    for key, life in list(lives.items()):
        kind, name = key.split()
        home, _, new_name = life.get("moved", "").rpartition(".")
        if set(life) == {"moved"} and (new_name == name or home not in (CORE, *COLLECTIONS)):
            del lives[key]
            if home in COLLECTIONS:
                redirects.setdefault(f"{kind} {home}", []).append(name)
    return {key: " ".join(names) for key, names in redirects.items()}


def write_table(collection, releases, bundled):
    names = sorted({name for _, _, release in releases for name in release["modules"]} - set(UNCHECKED))
    table = {"oldest": releases[0][0], "newest": releases[-1][1], "bundled": bundled, "plugins": plugin_lives(collection, releases)}
    if collection == CORE:
        table |= {"redirects": take_redirects(table["plugins"]), "settings": removed_settings(releases)}
    table["modules"] = {name: row for name in names if (row := module_row(collection, name, releases))}
    compact = lambda value: json.dumps(value, separators=(",", ":"))
    lines = lambda rows: "{\n" + ",\n".join(f"{compact(str(key))}:{compact(row)}" for key, row in rows.items()) + "\n}"
    parts = [f'"{key}":{lines(value) if isinstance(value, dict) and key != "bundled" else compact(value)}' for key, value in table.items()]
    (OUTPUT / f"{collection}.data.json").write_text("{" + ",\n".join(parts) + "}\n")


def main(clones, cache, *installed):
    cache.mkdir(parents=True, exist_ok=True)
    write_table(CORE, core_releases(clones, cache, installed), {})
    bundled = bundled_versions(clones)
    for collection in COLLECTIONS:
        write_table(collection, collection_releases(clones, cache, collection, bundled[collection][OLDEST_CORE]), bundled[collection])


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
