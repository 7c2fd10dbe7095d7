"""What the public headers declare, as Clang reads them, one fact on each line."""

import json
import re
from pathlib import Path

from support import run

INCLUDE = Path(__file__).parents[2] / "include"


def clang(include, header, *options):
    language = ("-xc++", "-std=c++20") if header.endswith("hpp") else ("-xc",)
    return run(*language, "-I", include, *options, include / "heddle" / header, program="clang-19").stdout


def trees(include, header):
    text = clang(include, header, "-fsyntax-only", "-Xclang", "-ast-dump=json", *tree_filter(header))
    return json.loads("[" + re.sub(r"^}\n(?=\{)", "},", text, flags=re.MULTILINE) + "]")


def tree_filter(header):
    return ("-Xclang", "-ast-dump-filter=heddle::") if header.endswith("hpp") else ()


def type_of(node):
    return node["type"]["qualType"]


def c_facts(include=INCLUDE):
    for node in trees(include, "host_code.h")[0]["inner"]:
        if node["kind"] == "EnumDecl":
            for value in node["inner"]:
                yield f"{value['name']} = {value['inner'][0]['value']}"
        elif node["kind"] in ("FunctionDecl", "TypedefDecl") and node["name"].startswith("heddle_"):
            yield f"{node['name']}: {type_of(node)}"
    macros = clang(include, "host_code.h", "-E", "-dM")
    yield from (f"{name} = {value}" for name, value in re.findall(r"#define (HEDDLE_\w+) (\w+)$", macros, re.MULTILINE))
    yield from c_layouts(include)


def c_layouts(include):
    """A struct that begins with its size may grow, so only the others have theirs pinned."""
    dump = clang(include, "host_code.h", "-fsyntax-only", "-Xclang", "-fdump-record-layouts-complete")
    for name, fields, size in re.findall(r"0 \| struct (heddle_\w+)\n(.*?)\| \[sizeof=(\d+)", dump, re.DOTALL):
        for offset, field in re.findall(r"(\d+) \|  +(.*)", re.sub(r"\(unnamed.*?\)", "", fields)):
            yield f"{name} at {offset}: {field}"
        if not fields.lstrip().startswith("0 |   uint64_t size\n"):
            yield f"{name} has {size} bytes"


def cpp_facts(include=INCLUDE):
    for node in trees(include, "heddle.hpp"):
        yield from cpp_facts_of(node, "")


def cpp_facts_of(node, scope):
    kind, name, inner = node["kind"], node.get("name", ""), node.get("inner", [])
    if node.get("isImplicit") or (node.get("previousDecl") and not inner) or name == "detail":
        return
    if kind in ("FunctionTemplateDecl", "ClassTemplateDecl"):
        yield from cpp_facts_of(next(child for child in inner if child.get("name") == name), scope)
    elif kind in ("CXXRecordDecl", "EnumDecl"):
        is_public, fields = node.get("tagUsed") != "class", 0
        for child in inner:
            if child["kind"] == "AccessSpecDecl":
                is_public = child["access"] == "public"
            elif is_public and child["kind"] == "FieldDecl":
                # Initializers depend on the order.
                yield f"{scope}{name} field {fields}: {type_of(child)} {child['name']}"
                fields += 1
            elif is_public:
                yield from cpp_facts_of(child, f"{scope}{name}::")
    elif kind in ("EnumConstantDecl", "ConceptDecl"):
        yield scope + name
    elif kind.endswith("Decl") and "type" in node and name:
        defaults = sum("init" in child for child in inner if child["kind"] == "ParmVarDecl")
        yield f"{scope}{name}: {type_of(node)}" + f", the last {defaults} optional" * bool(defaults)
