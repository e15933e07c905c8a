"""xacro to URDF, without a ROS installation."""

import ast
import io
import json
import os
import re
import resource
import sys
from pathlib import Path
from typing import Any
from xml.dom import minidom
from xml.sax.saxutils import quoteattr

import xacro
from xacro import substitution_args

_INTO_THE_INTERPRETER = ("_", "gi_", "cr_", "ag_", "f_", "tb_", "co_", "func_", "format", "mro")
_OUTSIDE = ("os.", "subprocess.", "socket.", "ctypes.", "shutil.")
_MOST_BYTES = 10**9


def checked_eval(expression: str, names: Any, local_names: Any = None) -> Any:
    """xacro's expressions are Python. Arithmetic and look-ups are let through, but no way to the interpreter."""
    for node in ast.walk(ast.parse(expression.strip(), mode="eval")):
        reaches_in = isinstance(node, ast.Attribute) and node.attr.startswith(_INTO_THE_INTERPRETER)
        if reaches_in or (isinstance(node, ast.Name) and node.id.startswith("__")):
            raise xacro.XacroException(f"the expression {expression[:60]!r} is more than arithmetic. Simplify it")
    return _safe_eval(expression, names, local_names)


_safe_eval = xacro.safe_eval


def confine(result: Path) -> None:
    """`vars` and `type` lead to the interpreter by name. Should anything else, it finds no way out of this process."""
    for name in ("vars", "type"):
        del xacro._global_symbols["python"][name]
    resource.setrlimit(resource.RLIMIT_DATA, (_MOST_BYTES, _MOST_BYTES))

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR) and str(arguments[0]) != str(result)
        if writes or (event.startswith(_OUTSIDE) and event not in ("os.listdir", "os.scandir")):
            raise PermissionError(f"it may not use {event}")

    sys.addaudithook(audit)


def calling(path: Path, macro: str, values: dict[str, str]) -> Any:
    """A file that calls `macro` on a link of its own, with no prefix and at the origin unless told otherwise."""
    defined = minidom.parse(str(path)).getElementsByTagName("xacro:macro")
    params = next(
        (element.getAttribute("params").split() for element in defined if element.getAttribute("name") == macro), []
    )
    usual = {
        name: "mount" if "parent" in name else ""
        for name in params
        if name.startswith(("parent", "prefix", "namespace"))
    }
    words = " ".join(f"{name}={quoteattr(value)}" for name, value in (usual | values).items() if name.isidentifier())
    blocks = "".join("<origin/>" for name in params if name.startswith("*"))
    include = f"<xacro:include filename={quoteattr(str(path))}/>"
    call = f"<link name='mount'/><xacro:{macro} {words}>{blocks}</xacro:{macro}>"
    return minidom.parse(io.StringIO(f"<robot name={quoteattr(macro)} xmlns:xacro='xacro'>{include}{call}</robot>"))


def main(request: dict[str, Any], result: Path) -> int:
    def find(package: str) -> str:
        if package not in request["packages"]:
            raise xacro.XacroException(f"there is no package {package}. Put its folder beside this file's package")
        return str(request["packages"][package])

    def evaluate(expression: str, context: dict[str, Any]) -> str:
        values = {name: substitution_args.convert_value(text, "auto") for name, text in context["arg"].items()}
        return str(checked_eval(expression, values | {"arg": values.get, "find": find, "true": True, "false": False}))

    xacro.safe_eval = checked_eval
    substitution_args._eval_find = find
    substitution_args._eval = evaluate
    path, macro = Path(request["path"]), request["macro"]
    confine(result)
    try:
        if not macro:
            document = xacro.process_file(str(path), mappings=dict(request["args"]))
            macros = [
                element.getAttribute("name") for element in minidom.parse(str(path)).getElementsByTagName("xacro:macro")
            ]
            if not document.getElementsByTagName("link") and len(macros) > 1:
                raise xacro.XacroException(f"it only defines macros. Add `urdf_macro:` with one of {', '.join(macros)}")
            macro = "" if document.getElementsByTagName("link") else "".join(macros)
        if macro:
            xacro.init_stacks(str(path))
            xacro.process_doc(document := calling(path, macro, request["args"]), mappings=dict(request["args"]))
        texts = " ".join(Path(name).read_text(errors="replace") for name in (path, *xacro.all_includes))
        known = re.findall(r"(?:<xacro:arg\s+name=[\"']|\$\(arg )(\w+)", texts)
        known += re.findall(r"\w+(?=:=|\s|$)", " ".join(re.findall(r"params=[\"']([^\"']*)", texts))) if macro else []
        for name in set(request["args"]) - set(known):
            raise xacro.XacroException(
                f"it has no argument {name}. Choose from: {', '.join(sorted(set(known))) or 'none'}"
            )
    except Exception as error:  # the library passes on whatever an expression or a parser raises
        while isinstance(getattr(error, "exc", None), xacro.XacroException):
            error = getattr(error, "exc")  # noqa: B009
        cause = " ".join(str(error).split()).rstrip(".")[:300] or "it takes too much memory"
        advice = ". Give it under `urdf_args`" if "Undefined" in cause else ""
        result.write_text(f"{cause}{advice}.", encoding="utf-8")
        return 2
    result.write_text(document.toxml(), encoding="utf-8")
    return 0


if __name__ == "__main__":
    sys.exit(main(json.load(sys.stdin), Path(sys.argv[1])))
