"""Small English-to-German files."""


def po(*entries: tuple[str, str], language: str = "de") -> str:
    header = f'msgid ""\nmsgstr "Language: {language}\\n"\n'
    return header + "".join(f'\nmsgid "{source}"\nmsgstr "{text}"\n' for source, text in entries)


def long_po(count: int) -> str:
    """Each entry has one wrong word. They are told apart by letters, which no rule looks at."""
    return po(*((f"The {name(n)}", target(n)) for n in range(count)))


def name(number: int) -> str:
    return "".join(chr(ord("a") + int(digit)) for digit in f"{number:04}")


def target(number: int) -> str:
    return f"Das Haus {name(number)}"


def unit(source: str, text: str, attributes: str = 'id="1"') -> str:
    return f"<trans-unit {attributes}><source>{source}</source><target>{text}</target></trans-unit>"


def xliff(*bodies: str) -> str:
    files = "".join(
        f'<file original="f{n}" source-language="en" target-language="de" datatype="plaintext">'
        f"<body>{body}</body></file>\n"
        for n, body in enumerate(bodies)
    )
    return f'<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">\n{files}</xliff>\n'
