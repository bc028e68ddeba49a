"""The import graph of docs/architecture.md. Imports inside functions and behind `TYPE_CHECKING` count."""

import ast
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name

import pytest
from helpers import ROOT

# From the top. Packages in one layer do not import each other.
LAYERS = [
    "__main__",
    "cli",
    "output",
    "nltk spacy charts",
    "lesk synonym",
    "inventory",
    "languages",
    "text",
    "inputs",
    "storage",
    "arrays parallel statistics",
    "progress report build_info",
    "__init__",
    "errors",
]
LAYER_INDEX = {package: index for index, layer in enumerate(LAYERS) for package in layer.split()}


def parse_modules(package_directory):
    """Return each module's syntax tree. A package's includes its stub, which lists its lazy imports."""
    modules = {}
    for path in sorted([*package_directory.rglob("*.py"), *package_directory.rglob("*.pyi")]):
        parts = path.relative_to(package_directory.parent).with_suffix("").parts
        tree = ast.parse(path.read_text("utf-8"))
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom):
                node.module = resolve_name("." * node.level + (node.module or ""), ".".join(parts[:-1]))
        modules.setdefault(".".join(parts).removesuffix(".__init__"), ast.Module([])).body += tree.body
    return modules


def find_imports(node, modules):
    """Return those of `modules` that are imported anywhere under `node`."""
    imported = set()
    for child in ast.walk(node):
        if isinstance(child, ast.Import):
            imported |= {alias.name for alias in child.names}
        elif isinstance(child, ast.ImportFrom):
            names = (f"{child.module}.{alias.name}" for alias in child.names)
            imported |= {name if name in modules else child.module for name in names}
    return imported & modules.keys()


def build_import_graph(modules):
    return {name: find_imports(tree, modules) for name, tree in modules.items()}


def find_cycle(graph):
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1]
    return []


def get_package(module):
    return f"{module}.__init__".split(".")[1]


MODULES = parse_modules(ROOT / "wordsense")
GRAPH = build_import_graph(MODULES)


def test_package_has_no_import_cycle():
    assert find_cycle(GRAPH) == []


def test_cycle_through_local_conditional_and_lazy_imports_is_detected(write, tmp_path):
    write("", "app/__init__.py")
    write("from .first import First as First", "app/__init__.pyi")
    write("if TYPE_CHECKING:\n    from app import second", "app/first.py")
    write("def load():\n    from app import First", "app/second.py")
    assert set(find_cycle(build_import_graph(parse_modules(tmp_path / "app")))) == {"app", "app.first", "app.second"}


@pytest.mark.parametrize("package", sorted(set(map(get_package, MODULES))))
def test_package_imports_only_lower_layers(package):
    """The exception is `_repr_html_`, which a notebook calls on a result, and which imports its renderer."""
    assert package in LAYER_INDEX, "add the package to LAYERS and to docs/architecture.md"
    for module in (module for module in MODULES if get_package(module) == package):
        hooks = [node for node in ast.walk(MODULES[module]) if getattr(node, "name", None) == "_repr_html_"]
        for imported in GRAPH[module].difference(*(find_imports(hook, MODULES) for hook in hooks)):
            other = get_package(imported)
            assert other == package or LAYER_INDEX[other] > LAYER_INDEX[package], f"{module} imports {imported}"


def test_only_inventory_loader_imports_languages():
    importers = {module for module, imported in GRAPH.items() if "languages" in map(get_package, imported)}
    assert {module for module in importers if get_package(module) != "languages"} == {"wordsense.inventory.loader"}


def test_pipeline_imports_no_implementation_even_indirectly():
    reachable, pending = set(), ["wordsense.lesk.pipeline"]
    while pending:
        imported = GRAPH[pending.pop()] - reachable
        reachable |= imported
        pending += imported
    prefixes = ("wordsense.lesk.scorers", "wordsense.lesk.features", "wordsense.languages")
    assert {module for module in reachable if module.startswith(prefixes)} == {"wordsense.lesk.scorers.base"}


def test_only_cli_prints_or_exits():
    calls = [
        f"{module}:{node.lineno}"
        for module, tree in MODULES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("print", "exit", "sys.exit")
        if get_package(module) != "cli"
    ]
    assert calls == []
