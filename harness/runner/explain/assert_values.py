"""The values that the parts of a failed `assert` had. Nothing is evaluated again.

pytest rewrites an `assert` so that each part is first put into a variable of its own, which the frame still has.
"""

import ast
import copy
from typing import Any

from _pytest.assertion.rewrite import AssertionRewriter

from harness.runner.explain.code_site import UNKNOWN, CodeSite


def value_in_assert(node: ast.expr, site: CodeSite) -> Any:
    """The value of this part of the site's `assert`, which must have been evaluated; or UNKNOWN."""
    copies: dict[int, Any] = {}
    rewriter = _Rewriter(None, None, b"")
    rewriter.visit(copy.deepcopy(site.statement, copies))  # The rewriter changes what it is given.
    variable = rewriter.results.get(copies[id(node)])
    if not isinstance(variable, ast.Name):
        return UNKNOWN
    return site.value_of(variable)


class _Rewriter(AssertionRewriter):
    """pytest's rewriter, which here notes what it puts in each part's place."""

    scope: tuple[ast.AST, ...] = ()  # Some versions of pytest set it only when they rewrite a whole module.

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.results: dict[ast.AST, ast.AST] = {}

    def visit(self, node: ast.AST) -> Any:
        result = super().visit(node)
        if isinstance(node, ast.expr):
            self.results[node] = result[0]
        return result
