#!/usr/bin/env python3
"""Turns wrappers.def into C: gen_wrappers.py wrappers.def OUTPUT_DIRECTORY

function_list.h lists the functions for both libraries; wrappers.c holds the back end's wrappers.
"""
import re
import sys
from pathlib import Path
from typing import Dict, Iterator, List, NamedTuple, Tuple

# Wrappers of the first kinds have all their helpers inlined; the others are kept small.
FAST_KINDS = ("send", "receive", "post", "wait", "poll", "barrier", "collective", "reduction",
              "rma", "rma_sync")
KINDS = FAST_KINDS + ("local", "init", "finalize", "io", "manage")

LARGE_TYPES = {"COUNT": ("int", "MPI_Count"), "DISP": ("int", "MPI_Aint"),
               "EXTENT": ("MPI_Aint", "MPI_Count")}


class Rule(NamedTuple):
    """A clause NAME runs the C helper PHASE_NAME(&call, arguments...) in each of its phases.

    before  ahead of the call           after   if the call succeeded
    during  the same, but a snapshot    failed  if it did not
            shows the thread in it      always  after the call, whatever its result
    nested  alone, with no &call, if the call is not recorded

    A function with a `callbacks` clause runs its clauses in the program's callbacks too.
    """
    arguments: int
    phases: str = ""
    trait: str = ""
    needs: str = ""  # a clause that must come earlier


VOCABULARY = {
    # For the generator itself
    "by_hand": Rule(0),
    "alias": Rule(1),
    # clauses/objects.h
    "on": Rule(1, "before"),
    "on_window": Rule(1, "before"),
    "on_file": Rule(1, "before"),
    "creates": Rule(1, "after callbacks"),
    "creates_by_tag": Rule(2, "after callbacks", needs="on"),
    "creates_by_text": Rule(2, "after callbacks"),
    "duplicates": Rule(1, "after callbacks", needs="on"),
    "names": Rule(1, "after", needs="on"),
    "opens_window": Rule(1, "after", needs="on"),
    "opens_file": Rule(1, "after", needs="on"),
    "frees_comm": Rule(1, "before nested"),
    "frees_window": Rule(1, "before nested"),
    "frees_file": Rule(1, "before nested"),
    "frees_type": Rule(1, "before nested"),
    "calls_back": Rule(0, "after"),
    # clauses/error_handlers.h
    "sets_handler": Rule(1, "before nested"),
    "sets_file_handler": Rule(1, "before nested"),
    "handles_errors": Rule(1, "before nested"),
    "handles_codes": Rule(1, "before nested"),
    # clauses/messages.h
    "to": Rule(2, "before", "TRAIT_SENDS", needs="on"),
    "sends": Rule(2, "after"),
    "also_sends": Rule(3, "after", needs="on"),
    "in_parts": Rule(1, "after", needs="sends"),
    "receive_parts": Rule(5, "after", needs="on"),
    "from": Rule(2, "before", needs="on"),
    "expects": Rule(2, "after", needs="from"),
    "receives": Rule(1, "before after"),
    "probes": Rule(1, "before after", "TRAIT_PROBES", needs="from"),
    "if": Rule(1, "after"),
    "matches": Rule(1, "after", needs="probes"),
    "takes": Rule(1, "before"),
    # clauses/posting.h
    "starts": Rule(1, "after", "TRAIT_NONBLOCKING"),
    "plans": Rule(1, "before after", "TRAIT_NONBLOCKING"),
    "activates": Rule(2, "before after", "TRAIT_NONBLOCKING"),
    "cancels": Rule(1, "before nested"),
    "frees_request": Rule(1, "before nested"),
    # clauses/completion.h
    "only_looks": Rule(0, "before"),
    "completes": Rule(2, "before always callbacks"),
    "completes_all": Rule(3, "before always callbacks"),
    "completes_any": Rule(4, "before always callbacks", "TRAIT_AWAITS_ANY"),
    "completes_some": Rule(5, "before always callbacks", "TRAIT_AWAITS_ANY"),
    # clauses/collectives.h
    "root": Rule(1, "before", "TRAIT_ROOTED", needs="on"),
    "joins": Rule(0, "before", needs="on"),
    "synchronises": Rule(0, "during", needs="joins"),
    "broadcast": Rule(2, "after", needs="root"),
    "reduce": Rule(2, "after", needs="root"),
    "allreduce": Rule(2, "after", needs="joins"),
    "exscan": Rule(2, "after", needs="joins"),
    "reduce_scatter": Rule(2, "after", needs="joins"),
    "gather": Rule(5, "after", needs="root"),
    "scatter": Rule(5, "after", needs="root"),
    "allgather": Rule(5, "after", needs="joins"),
    "alltoall": Rule(5, "after", needs="joins"),
    "neighbours": Rule(4, "after", needs="joins"),
    # clauses/access.h
    "target": Rule(1, "before", needs="on_window"),
    "combines": Rule(3, "after"),
    "gets": Rule(2, "after"),
    "reads": Rule(1, "before after"),
    "settles": Rule(0, "failed"),
    "will_read": Rule(0, "after"),
}


class Clause(NamedTuple):
    name: str
    arguments: List[str]


class Function(NamedTuple):
    name: str
    parameters: List[str]
    kind: str
    clauses: List[Clause]


class Mistake(Exception):
    """A fault in one entry of wrappers.def."""


def split_list(text: str) -> List[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def parameter_names(parameters: List[str]) -> List[str]:
    names = []
    for parameter in parameters:
        match = re.fullmatch(r"\w[\w ]*[ *]+(\w+)(\[\d*\])*", parameter)
        if not match:
            raise Mistake(f"'{parameter}' is not a type and a name")
        names.append(match[1])
    return names


def parse_clause(name: str, arguments: List[str], parameters: List[str]) -> Clause:
    if name not in VOCABULARY:
        raise Mistake(f"unknown clause '{name}'")
    if len(arguments) != VOCABULARY[name].arguments:
        raise Mistake(f"'{name}' takes {VOCABULARY[name].arguments} argument(s)")
    for argument in arguments:
        if name != "alias" and not argument.isdigit() and argument.lstrip("&") not in parameters:
            raise Mistake(f"'{argument}' in '{name}' is not a parameter")
    return Clause(name, arguments)


def check_order(names: List[str]) -> None:
    for place, name in enumerate(names):
        needed = VOCABULARY[name].needs
        if needed and needed not in names[:place]:
            raise Mistake(f"'{name}' needs '{needed}' before it")


def parse_entry(text: str) -> Function:
    match = re.fullmatch(r"(\w+)\(([^()]*)\)\s+(\w+)((?:\s+\w+(?:\([^()]*\))?)*)\s*", text)
    if not match:
        raise Mistake("expected NAME(PARAMETERS) and, indented, KIND CLAUSE...")
    name, declared, kind, meaning = match.groups()
    if kind not in KINDS:
        raise Mistake(f"unknown kind '{kind}'")
    # On the supported processors, a first variadic pointer travels as a named one does.
    parameters = ["const void *extra" if parameter == "..." else parameter
                  for parameter in split_list(declared) if parameter != "void"]
    names = parameter_names(parameters)
    clauses = [parse_clause(clause, split_list(arguments), names)
               for clause, arguments in re.findall(r"(\w+)(?:\(([^()]*)\))?", meaning)]
    check_order([clause.name for clause in clauses])
    return Function(name, parameters, kind, clauses)


def forms(function: Function) -> Iterator[Function]:
    """The function itself, its aliases and its large-count form."""
    def typed(form: int) -> List[str]:
        words = re.compile("|".join(LARGE_TYPES))
        return [words.sub(lambda word: LARGE_TYPES[word[0]][form], parameter)
                for parameter in function.parameters]

    aliases = [clause.arguments[0] for clause in function.clauses if clause.name == "alias"]
    for name in [function.name] + aliases:
        yield function._replace(name=name, parameters=typed(0))
    if typed(0) != typed(1):
        yield function._replace(name=function.name + "_c", parameters=typed(1))


def entries(source: str) -> List[Tuple[int, str]]:
    """Each entry's first line number and its text, with the indented lines joined on."""
    found: List[Tuple[int, str]] = []
    for number, line in enumerate(source.splitlines(), 1):
        line = line.partition("#")[0].rstrip()
        if line[:1].isspace() and found:
            found[-1] = (found[-1][0], found[-1][1] + line)
        elif line:
            found.append((number, line))
    return found


def read_functions(path: Path) -> List[Function]:
    functions: Dict[str, Function] = {}
    for number, text in entries(path.read_text(encoding="utf-8-sig")):
        try:
            for function in forms(parse_entry(text)):
                if function.name in functions:
                    raise Mistake(f"{function.name} is defined twice")
                functions[function.name] = function
        except Mistake as mistake:
            sys.exit(f"{path}:{number}: {mistake}")
    return list(functions.values())


def helper_calls(function: Function, phase: str, indent: int) -> List[str]:
    context = [] if phase == "nested" else ["&call"]
    return [f"{' ' * indent}{phase}_{clause.name}({', '.join(context + clause.arguments)});"
            for clause in function.clauses if phase in VOCABULARY[clause.name].phases.split()]


def parameter_list(function: Function) -> str:
    return ", ".join(function.parameters) or "void"


def argument_list(function: Function) -> str:
    return ", ".join(parameter_names(function.parameters))


def call_and_outcome(function: Function) -> List[str]:
    failed = helper_calls(function, "failed", 8)
    return [f"    if (call_stop(&call, REAL({function.name})({argument_list(function)}))) {{",
            *helper_calls(function, "after", 8),
            *(["    } else {", *failed] if failed else []),
            "    }",
            *helper_calls(function, "always", 4)]


def callback_wrapper(function: Function) -> List[str]:
    return [
        f"static COLD int in_callback_{function.name}({parameter_list(function)}) {{",
        "    Call call;",
        "    if (!callback_begin(&call))",
        f"        return REAL({function.name})({argument_list(function)});",
        *helper_calls(function, "before", 4),
        *call_and_outcome(function),
        "    return call.returned;",
        "}",
        "",
    ]


def wrapper(function: Function) -> List[str]:
    in_callbacks = bool(helper_calls(function, "callbacks", 0))
    unrecorded = f"in_callback_{function.name}" if in_callbacks else f"REAL({function.name})"
    speed = "FAST_WRAPPER" if function.kind in FAST_KINDS else "SMALL_WRAPPER"
    return [
        *(callback_wrapper(function) if in_callbacks else []),
        f"{speed} int wrap_{function.name}({parameter_list(function)}) {{",
        "    Call call;",
        f"    if (!CALL_BEGIN(&call, FUNCTION_{function.name}, KIND_{function.kind.upper()})) {{",
        *helper_calls(function, "nested", 8),
        f"        return {unrecorded}({argument_list(function)});",
        "    }",
        *helper_calls(function, "before", 4),
        "    call_start(&call);",
        *helper_calls(function, "during", 4),
        *call_and_outcome(function),
        "    return call_end(&call);",
        "}",
        "",
    ]


def is_rare(function: Function) -> bool:
    """Such wrappers go last, so that their pages stay out of most ranks' memory."""
    clauses = {clause.name for clause in function.clauses}
    return (function.name.endswith("_c") or function.kind in ("io", "rma", "rma_sync")
            or bool(clauses & {"plans", "neighbours"}) or {"joins", "starts"} <= clauses)


def wrappers_source(functions: List[Function]) -> List[str]:
    lines = ['#include "pmpi/clauses/all.h"', ""]
    for function in sorted(functions, key=is_rare):
        if Clause("by_hand", []) not in function.clauses:
            lines += wrapper(function)
    return lines


def function_list(functions: List[Function]) -> List[str]:
    lines = ["/* Applies `each` to every function's name, kind, traits and parameters. */",
             "#define MPI_FUNCTIONS(each) \\"]
    for function in functions:
        traits = [VOCABULARY[clause.name].trait for clause in function.clauses]
        lines.append(f"    each({function.name}, KIND_{function.kind.upper()}, "
                     f"{' | '.join(filter(None, traits)) or 0}, ({parameter_list(function)})) \\")
    return lines + [""]


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    functions = read_functions(Path(sys.argv[1]))
    for name, lines in (("function_list.h", function_list(functions)),
                        ("wrappers.c", wrappers_source(functions))):
        text = "\n".join(["/* Generated from wrappers.def. */"] + lines) + "\n"
        Path(sys.argv[2], name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
