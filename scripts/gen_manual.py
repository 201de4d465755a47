#!/usr/bin/env python3
"""Prints the man page, made from the tool's own help so that the two cannot disagree.

Usage: gen_manual.py TOOL TEMPLATE
"""
import re
import subprocess
import sys
from typing import Iterator, List

OPTION = re.compile(r"  (?:(-\w), )? *(--[\w-]+)(?: (\S+))? +(\S.*)")
SETTING = re.compile(r"^  (MPIPROF_\w+)=(.*)\n +(.*)", re.MULTILINE)


def output_of(*command: str) -> str:
    return subprocess.check_output(command, universal_newlines=True)


def escaped(text: str) -> str:
    """Text that roff prints as it is, even at the start of a line."""
    for character, glyph in ("\\", r"\e"), ("-", r"\-"), ("'", r"\(aq"), ("`", r"\(ga"):
        text = text.replace(character, glyph)
    return r"\&" + text


def entry(term: str, meaning: str) -> List[str]:
    return [".TP", ".B " + escaped(term).replace('"', r"\(dq"), escaped(meaning)]


def help_as_roff(lines: List[str]) -> Iterator[str]:
    """Options become a list, other indented lines keep their layout, and the rest is filled."""
    for line in lines:
        option = OPTION.fullmatch(line)
        if option:
            letter, name, value, meaning = option.groups()
            if name != "--help":
                term = (letter + ", " if letter else "") + name + (" " + value if value else "")
                yield from entry(term, meaning)
        elif line.startswith(" "):
            yield from (".nf", escaped(line), ".fi")
        elif line in ("", "Options:"):
            yield ".PP"
        else:
            yield escaped(line)


def commands(tool: str, overview: str) -> Iterator[str]:
    for name in re.findall(r"^  ([a-z]+) ", overview, re.MULTILINE):
        usage, _, *body = output_of(tool, name, "--help").splitlines()
        yield '.SS "' + escaped(usage[len("Usage: "):]) + '"'
        yield from help_as_roff(body)


def settings(overview: str) -> Iterator[str]:
    for name, value, meaning in SETTING.findall(overview):
        yield from entry(name + "=" + value, meaning)


def main(tool: str, template: str) -> None:
    overview = output_of(tool, "--help")
    with open(template, encoding="utf-8") as file:
        page = file.read()
    page = page.replace("@VERSION@", output_of(tool, "--version").strip())
    page = page.replace("@COMMANDS@", "\n".join(commands(tool, overview)))
    page = page.replace("@SETTINGS@", "\n".join(settings(overview)))
    sys.stdout.write(re.sub(r"(\.PP\n)+(?=\.(PP|TP|SS|SH))", "", page))


if __name__ == "__main__":
    main(*sys.argv[1:])
