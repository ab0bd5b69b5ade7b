"""Prints, as JSON, what one release of ansible-core or of a collection accepts. derive.py runs it once for each release.

    snapshot.py ansible.builtin FOLDER     FOLDER holds the package `ansible`
    snapshot.py NAMESPACE.NAME FOLDER      FOLDER holds `ansible_collections`

A module's `main` runs only until it constructs AnsibleModule, and may neither start a program nor open a socket.
"""

import ast
import contextlib
import importlib
import json
import re
import sys
import warnings
from pathlib import Path

import yaml

PLUGIN_KINDS = "become cache callback connection inventory lookup strategy vars".split()


class Captured(BaseException):
    pass


def forbid_actions(event, _arguments):
    if event in ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "socket.connect", "socket.bind", "socket.getaddrinfo"):
        raise OSError(f"{event} is not allowed here")


def load_yaml(text):
    return yaml.load(text, Loader=yaml.CSafeLoader) or {}


def string_constant(path, name="DOCUMENTATION"):
    found = re.search(rf"""^\s*{name}\s*=\s*(r?(\"\"\"|''').*?\2)""", path.read_text("utf8"), re.S | re.M) if path.is_file() else None
    return load_yaml(ast.literal_eval(found[1])) if found else {}


def documented_options(doc, root):
    options = {}
    fragments = doc.get("extends_documentation_fragment") or []
    for fragment in [fragments] if isinstance(fragments, str) else fragments:
        parts = fragment.split(".")
        name, *section = parts[2:] if len(parts) > 2 else parts
        core = Path(importlib.import_module("ansible").__file__).parent
        for folder in (root, core) if len(parts) > 2 else (core,):
            path = folder / "plugins/doc_fragments" / f"{name}.py"
            options.update(string_constant(path, section[0].upper() if section else "DOCUMENTATION").get("options") or {})
    return {**options, **(doc.get("options") or {})}


def argument_spec(python_name):
    from ansible.module_utils import basic

    def capture(_self, argument_spec, *_rest, add_file_common_args=False, **_others):
        raise Captured({**(basic.FILE_COMMON_ARGUMENTS if add_file_common_args else {}), **argument_spec})

    basic.AnsibleModule.__init__ = capture
    basic._ANSIBLE_ARGS, basic._ANSIBLE_PROFILE = b'{"ANSIBLE_MODULE_ARGS": {}}', "legacy"
    try:
        importlib.import_module(python_name).main()
    except Captured as captured:
        return captured.args[0]
    except (Exception, SystemExit):
        return None


def read_module(path, root, base):
    doc = string_constant(path)
    documented = documented_options(doc, root)
    real = argument_spec(".".join(path.relative_to(base).with_suffix("").parts))
    options = {}
    for name in {**documented, **(real or {})}:
        told, spec = documented.get(name, {}), (real or {}).get(name)
        choices = (told if spec is None else spec).get("choices")
        option = {
            "enforced": spec is not None,
            "flag": (spec or {}).get("type") == "bool",
            "choices": sorted(map(str, choices)) if choices and all(isinstance(choice, (str, bool)) for choice in choices) else None,
            "added": str(told.get("version_added", "")),
            "ends": str((spec or {}).get("removed_in_version") or ""),
        }
        old = {alias["name"]: str(alias.get("version") or "") for alias in (spec or {}).get("deprecated_aliases", [])}
        options[name] = option
        for alias in [*told.get("aliases", []), *(spec or {}).get("aliases", [])]:
            options[alias] = {**option, "added": "", "ends": old.get(alias, option["ends"]), "aliasOf": name}
    return {"options": options, "real": real is not None, "added": str(doc.get("version_added", "")), "deprecated": "deprecated" in doc}


def settings_of(root):
    """`section key` of each setting that ansible.cfg can hold, with the other keys of the same setting."""
    definitions = list(load_yaml((root / "config/base.yml").read_text("utf8")).values())
    for path in (root / "plugins").glob("*/*.py"):
        definitions += (string_constant(path).get("options") or {}).values()
    spellings = [[f"{ini['section']} {ini['key']}" for ini in each.get("ini") or []] for each in definitions if isinstance(each, dict)]
    return {key: keys for keys in spellings for key in keys}


def snapshot(collection, base):
    is_core = collection == "ansible.builtin"
    root = base / "ansible" if is_core else base.joinpath("ansible_collections", *collection.split("."))
    runtime = root / ("config/ansible_builtin_runtime.yml" if is_core else "meta/runtime.yml")
    folder = root / ("modules" if is_core else "plugins/modules")
    paths = sorted(path for path in folder.rglob("[a-z]*.py") if path.stem != "async_wrapper")
    return {
        "modules": {path.stem: read_module(path, root, base) for path in paths},
        "plugins": {kind: sorted(path.stem for path in (root / "plugins" / kind).glob("[a-z]*.py")) for kind in PLUGIN_KINDS},
        "routing": load_yaml(runtime.read_text("utf8")).get("plugin_routing") or {},
        "settings": settings_of(root) if is_core else {},
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sys.dont_write_bytecode = True
    sys.path.insert(0, sys.argv[2])
    # From 2.19 it tests its own patch of getaddrinfo on import.
    importlib.import_module("ansible.module_utils.basic")
    sys.addaudithook(forbid_actions)
    with contextlib.redirect_stdout(sys.stderr):
        result = snapshot(sys.argv[1], Path(sys.argv[2]))
    json.dump(result, sys.stdout, default=str)
