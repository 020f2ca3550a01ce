"""Collects, from a test's file, the statements that ran before one of its statements."""

import ast
from collections.abc import Iterator

from harness.runner.explain.code_site import CodeSite, fixtures_in, given_value
from harness.runner.explain.patch_source import decorator_patches, is_patch, started_patch


def statements_before(site: CodeSite) -> Iterator[tuple[ast.stmt, bool]]:
    """Each statement, with whether the test caught an exception from it.

    A loop that the site lies in comes without its body. A patch in a decorator or a `with` is a statement of its own.
    """
    if site.function is not None:
        yield from ((statement, False) for statement in _of_fixtures(site.function, fixtures_in(site.path[0])))
        yield from ((statement, False) for statement in decorator_patches(site.function))
    yield from ((statement, False) for statement in site.set_up_statements())
    found = [(statement.lineno, statement, False) for statement in site.earlier_statements()]
    for node, inner in zip(site.path, site.path[1:], strict=False):
        if isinstance(node, ast.For):
            found.append((node.lineno, ast.For(node.target, node.iter, [], []), False))
        elif isinstance(node, ast.With):
            patches = [item for item in node.items if is_patch(item.context_expr)]
            found += ((node.lineno, started_patch(item.context_expr, item.optional_vars), False) for item in patches)
        elif isinstance(node, ast.Try) and isinstance(inner, ast.ExceptHandler):
            found += ((statement.lineno, statement, True) for statement in node.body[:1])
    for _, statement, was_caught in sorted(found, key=lambda entry: entry[0]):
        yield statement, was_caught


def _of_fixtures(
    function: ast.FunctionDef | ast.AsyncFunctionDef, unused: dict[str, ast.FunctionDef]
) -> Iterator[ast.stmt]:
    """The statements of the function's plain fixtures, each fixture's once. Its value is assigned to its name."""
    for parameter in function.args.args:
        fixture = unused.pop(parameter.arg, None)
        if fixture is None or not _is_plain(fixture):
            continue
        yield from _of_fixtures(fixture, unused)
        for statement in fixture.body:
            if value := given_value(statement):
                yield ast.copy_location(ast.Assign([ast.Name(fixture.name, ast.Store())], value), statement)
                break
            yield statement


def _is_plain(fixture: ast.FunctionDef) -> bool:
    """One with a wider scope, or with parameters, depends on more than its own text."""
    return any(ast.unparse(decorator).endswith(("fixture", "fixture()")) for decorator in fixture.decorator_list)
