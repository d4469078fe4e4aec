"""What other parsers read in each format: every value of a file, under some name for its place."""

import html
import io
import json
import plistlib
import re

import javaproperties
import openstep_plist
import srt
import webvtt
import yaml
from fluent.syntax import FluentParser, ast
from lxml import etree
from ruamel.yaml import YAML


def leaves(tree, path=()):
    if isinstance(tree, dict | list):
        members = tree.items() if isinstance(tree, dict) else enumerate(tree)
        return {k: v for name, each in members for k, v in leaves(each, (*path, name)).items()}
    return {path: tree}


def both_yamls(text):
    """Versions 1.1 and 1.2 take different words for truths and numbers."""
    old = leaves(yaml.load(text, yaml.SafeLoader))
    new = leaves(YAML(typ="safe", pure=True).load(text))
    return {key: value if value == new[key] else (value, new[key]) for key, value in old.items()}


def android_text(element):
    """As the guide to string resources describes it, one character at a time."""
    characters = iter("".join(element.itertext()).strip(" \t\r\n"))
    text, is_quoted, was_space = "", False, False
    for character in characters:
        is_space = character.isspace() and character not in "\xa0\u2007\u202f" and not is_quoted
        assert is_quoted or character != "'", "the build would stop"
        if character == "\\":
            letter = next(characters)
            code = letter == "u" and int("".join(next(characters) for _ in range(4)), 16)
            text += chr(code) if letter == "u" else {"n": "\n", "t": "\t"}.get(letter, letter)
        elif character == '"':
            is_quoted = not is_quoted
        elif not (is_space and was_space):
            text += " " if is_space else character
        was_space = is_space
    return None if (element.text or "").lstrip()[:1] in ("@", "?") else text


def android(text):
    elements = etree.fromstring(text.encode()).iter("string", "item")
    return {
        each.get("name") or (each.getparent().get("name"), each.getparent().index(each)): (
            android_text(each)
        )
        for each in elements
    }


def resx(text):
    members = etree.fromstring(text.encode()).iter("data")
    return {each.get("name"): each.findtext("value") for each in members if not each.get("type")}


def fluent(text):
    def words(pattern):
        return "".join(
            each.value
            if isinstance(each, ast.TextElement)
            else getattr(each.expression, "value", "{}")
            for each in pattern.elements
        )

    found = {}
    for entry in FluentParser(with_spans=False).parse(text).body:
        assert not isinstance(entry, ast.Junk)
        if isinstance(entry, ast.Message | ast.Term):
            patterns = {(): entry.value, **{each.id.name: each.value for each in entry.attributes}}
            found |= {(entry.id.name, name): words(p) for name, p in patterns.items() if p}
    return found


def subrip(text):
    return {(cue.index, cue.start, cue.end): cue.content for cue in srt.parse(text)}


def web_video_text(text):
    cues = webvtt.from_buffer(io.StringIO(text, newline=None))
    return {(c.start, c.end): html.unescape(re.sub("<[^>]*>", "", c.raw_text)) for c in cues}


ORACLES = {
    **dict.fromkeys(("json", "chrome", "arb", "xcstrings"), lambda text: leaves(json.loads(text))),
    "android": android,
    "strings": lambda text: openstep_plist.loads(f"{{{text}\n}}"),
    "stringsdict": lambda text: leaves(plistlib.loads(text.encode())),
    "properties": javaproperties.loads,
    "yaml": both_yamls,
    "fluent": fluent,
    "resx": resx,
    "srt": subrip,
    "webvtt": web_video_text,
}
