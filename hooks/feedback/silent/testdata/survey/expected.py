"""Print each file named on standard input, with the swallowed errors in its syntax tree."""

import ast
import sys


def kind(handler):
    if all(isinstance(s, ast.Pass) or isinstance(s, ast.Expr) and getattr(s.value, "value", None) is ... for s in handler.body):
        return "empty"
    if handler.type is None and not any(isinstance(s, ast.Raise) for s in handler.body):
        return "bare"
    return None


for path in sys.stdin.read().splitlines():
    try:
        with open(path, "rb") as file:
            source = file.read()
        nodes = ast.walk(ast.parse(source)) if b"except" in source else []
    except (SyntaxError, ValueError, RecursionError) as error:
        print(f"left out: {path}: {error}", file=sys.stderr)
        continue
    print(path, *(f"{n.lineno} {kind(n)}" for n in nodes if isinstance(n, ast.ExceptHandler) and kind(n)), sep="\t")
