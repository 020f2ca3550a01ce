"""Properties that are not written with `@property`. A starter has them in that form, so that each stays a property."""

import ast

from harness.assignment.names import is_public, last_name

_MAKERS = ("property", "cached_property")
_PARAMETERS = ("fget", "fset", "fdel", "doc")  # Those of `property`.


def makes_a_property(decorator: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    """Whether one of the module's own functions turns the method that it decorates into a property."""
    return any(last_name(node) in _MAKERS for node in ast.walk(decorator) if isinstance(node, ast.expr))


def property_stubs(statement: ast.stmt, body: str) -> str:
    """For `size = property(...)` in a class, a getter with this body, and a setter and a deleter if it has them."""
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call() as call) if last_name(call) in _MAKERS:
            return _stubs(name, call, body) if is_public(name) else ""
    return ""


def _stubs(name: str, call: ast.Call, body: str) -> str:
    arguments: dict[str | None, ast.expr] = dict(zip(_PARAMETERS, call.args, strict=False))
    arguments |= {keyword.arg: keyword.value for keyword in call.keywords}
    present = {parameter for parameter, value in arguments.items() if ast.unparse(value) != "None"}
    docstring = ""
    if isinstance(doc := arguments.get("doc"), ast.Constant) and "doc" in present:
        docstring = f"    {doc.value!r}\n"
    stubs = [f"@property\ndef {name}(self):\n{docstring}    {body}"]
    if "fset" in present:
        stubs.append(f"@{name}.setter\ndef {name}(self, value):\n    {body}")
    if "fdel" in present:
        stubs.append(f"@{name}.deleter\ndef {name}(self):\n    {body}")
    return "\n\n".join(stubs)
