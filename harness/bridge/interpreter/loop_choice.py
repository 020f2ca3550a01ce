"""What a file's text says about the loops at a line: which of them can go on for ever."""

import ast

from harness.bridge.interpreter.parsed_files import parsed_file


def loops_around(path: str, line: int) -> list[ast.For | ast.While]:
    """The loops that hold a line within its own function, from the innermost."""
    node: ast.AST = parsed_file(path)
    loops: list[ast.For | ast.While] = []
    while inner := [child for child in ast.iter_child_nodes(node) if _holds(child, line)]:
        node = inner[0]
        if isinstance(node, (ast.For, ast.While)):
            loops.insert(0, node)
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            loops = []
    return loops


def is_sure_to_end(loop: ast.For | ast.While) -> bool:
    match loop:
        case ast.For(iter=ast.Call(func=ast.Name(id="range"))):
            return True
    return False


def _holds(node: ast.AST, line: int) -> bool:
    return isinstance(node, (ast.stmt, ast.ExceptHandler)) and node.lineno <= line <= (node.end_lineno or 0)
