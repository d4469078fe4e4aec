"""A translation and its source in each format, with the ways that its platform allows a text."""

from typing import NamedTuple

from apeqe_core.formats import ReadOptions, open_file, read_document


class Sample(NamedTuple):
    path: str
    text: str
    source_path: str | None
    source: str | None
    texts: dict[str, tuple[str, str]]
    """By id, the source and the target. U+FFFC is written `◇`."""

    def read(self, text=None):
        options = ReadOptions("en", "de")
        return read_document(self.text if text is None else text, self.path, options, self.source)

    def written(self, folder):
        for name, text in ((self.source_path, self.source), (self.path, self.text)):
            if name:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(text.encode())
        return folder / self.path

    def opened(self, folder):
        return open_file(self.written(folder))


def texts(document):
    return {
        each.id: (each.pair.source.replace("\ufffc", "◇"), each.pair.target.replace("\ufffc", "◇"))
        for each in document.segments
    }


def unit(state, value):
    return f'{{"stringUnit" : {{\n "state" : "{state}",\n "value" : "{value}"\n}}}}'


def plural(state, **forms):
    members = ", ".join(f'"{name}" : {unit(state, text)}' for name, text in forms.items())
    return f'{{"variations" : {{"plural" : {{{members}}}}}}}'


def plist(*members):
    head = '<?xml version="1.0" encoding="UTF-8"?>\n<plist version="1.0">\n<dict>\n'
    return head + "".join(members) + "</dict>\n</plist>\n"


def rule(name, frame, **forms):
    strings = "".join(f"  <key>{key}</key><string>{text}</string>\n" for key, text in forms.items())
    return (
        f"<key>{name}</key>\n<dict>\n <key>NSStringLocalizedFormatKey</key>\n"
        f" <string>{frame}</string>\n <key>n</key>\n <dict>\n"
        "  <key>NSStringFormatSpecTypeKey</key><string>NSStringPluralRuleType</string>\n"
        f"{strings} </dict>\n</dict>\n"
    )


HOME = ("A nice home", "Ein schönes Haus")
NEW = ("New words", "")

SAMPLES = {
    "json": Sample(
        "locales/de.json",
        '{\n  "home": "Ein schönes Haus",\n  "menu": {"say": "\\"A\\"\\n\\u00e4\\ud83d\\ude0b\\/", '
        '"n": 3},\n  "days": ["Mo", "Di"],\n  "file_one": "{{count}} Datei",\n'
        '  "file_other": "{{count}} Dateien",\n  "old": ""\n}\n',
        "locales/en.json",
        '{"home": "A nice home", "new": "New words", "menu": {"say": "Say", "n": 3}, '
        '"days": ["Mon", "Tue"], "file_one": "{{count}} file", "file_other": "{{count}} files"}',
        {
            "home": HOME,
            "new": NEW,
            "menu.say": ("Say", '"A"\nä😋/'),
            "days[0]": ("Mon", "Mo"),
            "days[1]": ("Tue", "Di"),
            "file_one": ("{{count}} file", "{{count}} Datei"),
            "file_other": ("{{count}} files", "{{count}} Dateien"),
            "old": ("", ""),
        },
    ),
    "chrome": Sample(
        "_locales/de/messages.json",
        '{"home": {"message": "Ein schönes Haus", "description": "Titel"},\n'
        ' "hi": {"message": "Hallo $WHO$", "placeholders": {"who": {"content": "$1"}}}}',
        "_locales/en_US/messages.json",
        '{"home": {"message": "A nice home", "description": "A title"},\n'
        ' "hi": {"message": "Hello $WHO$"}}',
        {"home": HOME, "hi": ("Hello $WHO$", "Hallo $WHO$")},
    ),
    "arb": Sample(
        "l10n/app_de.arb",
        '{\r\n\t"@@locale": "de",\r\n\t"home": "Ein sch\\u00f6nes Haus"\r\n}',
        "l10n/app_en.arb",
        '{"home": "A nice home", "@home": {"description": "A title"}, "new": "New words"}',
        {"home": HOME, "new": NEW},
    ),
    "android": Sample(
        "res/values-de/strings.xml",
        '<?xml version="1.0" encoding="utf-8"?>\n'
        '<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2">\n'
        '    <string name="home">Ein schönes Haus</string>\n'
        '    <string name="say">\n      Geht\\\'s\\n&amp;  so\\u0021\n    </string>\n'
        '    <string name="quoted">" Geht\'s  so "</string>\n'
        '    <string name="rich"><b>Von</b> <xliff:g id="who">%s</xliff:g></string>\n'
        '    <string name="raw"><![CDATA[<i>Da</i> \\"ist\\"]]></string>\n'
        '    <string name="none"/>\n'
        '    <plurals name="files"><item quantity="one">Eine</item>\n'
        '      <item quantity="other">%d Stück</item></plurals>\n'
        '    <string-array name="days"><item>Mo</item></string-array>\n'
        "</resources>\n",
        "res/values/strings.xml",
        '<resources>\n<!-- A title -->\n<string name="home">A nice home</string>'
        '<string name="new">New words</string><string name="id" translatable="false">x</string>'
        '<string name="link">@string/home</string><string name="say">Say</string>'
        '<string name="quoted">Quoted</string><string name="rich"><b>By</b> %s</string>'
        '<string name="raw">&lt;i>Raw&lt;/i></string><string name="none">None</string>'
        '<plurals name="files"><item quantity="one">One</item><item quantity="other">%d</item>'
        '</plurals><string-array name="days"><item>Mon</item></string-array></resources>',
        {
            "home": HOME,
            "new": NEW,
            "say": ("Say", "Geht's\n& so!"),
            "quoted": ("Quoted", " Geht's  so "),
            "rich": ("◇By◇ %s", "◇Von◇ %s"),
            "raw": ("<i>Raw</i>", '<i>Da</i> "ist"'),
            "none": ("None", ""),
            "files[one]": ("One", "Eine"),
            "files[other]": ("%d", "%d Stück"),
            "days[0]": ("Mon", "Mo"),
        },
    ),
    "strings": Sample(
        "de.lproj/Localizable.strings",
        '/* "no" = "key"; */\n"home" = "Ein schönes Haus"; // so\n'
        '"a \\"b\\"" /* c */ = "Zwei\nZeilen\\t\\U00e4\\"";\nbare = Wort;\n',
        "Base.lproj/Localizable.strings",
        '/* A title */\n"home" = "A nice home";\n"new" = "New words";\n'
        '"a \\"b\\"" = "Two";\nbare = word;',
        {"home": HOME, "new": NEW, 'a "b"': ("Two", 'Zwei\nZeilen\tä"'), "bare": ("word", "Wort")},
    ),
    "stringsdict": Sample(
        "de.lproj/Localizable.stringsdict",
        plist(rule("home", "%#@n@ &amp; mehr", one="Ein schönes Haus", other="%d Bauten")),
        "en.lproj/Localizable.stringsdict",
        plist(rule("home", "%#@n@ and more", one="A nice home", other="%d homes")),
        {
            "home": ("%#@n@ and more", "%#@n@ & mehr"),
            "home.n[one]": HOME,
            "home.n[other]": ("%d homes", "%d Bauten"),
        },
    ),
    "xcstrings": Sample(
        "Localizable.xcstrings",
        '{"sourceLanguage" : "en", "strings" : {\n"A nice home" : {"comment" : "A title", '
        f'"localizations" : {{"de" : {unit("needs_review", "Ein schönes Haus")}}}}},\n'
        f'"n" : {{"localizations" : {{"de" : {plural("translated", one="Eine", other="%d Stück")},'
        f'\n"en" : {plural("new", one="One", other="%d items")}}}}}\n}}, "version" : "1.0"}}',
        None,
        None,
        {
            "de/A nice home": HOME,
            "de/n[one]": ("One", "Eine"),
            "de/n[other]": ("%d items", "%d Stück"),
        },
    ),
    "properties": Sample(
        "messages_de.properties",
        "# a = b\r\nhome = Ein schönes Haus\r\n  a\\ b:\\ Zwei \\\r\n     Zeilen\\u2026\\:\r\n"
        "spaced Wort\r\n! c\r\nbare",
        "messages.properties",
        "# A title\nhome=A nice home\nnew=New words\na\\ b=Two\nspaced=Word\nbare=Bare\n",
        {
            "home": HOME,
            "new": NEW,
            "a b": ("Two", " Zwei Zeilen…:"),
            "spaced": ("Word", "Wort"),
            "bare": ("Bare", ""),
        },
    ),
    "yaml": Sample(
        "config/locales/shop.de.yml",
        "---\nde:\n  home: Ein schönes Haus # so\n  menu:\n    single: 'Geht''s\n      so'\n"
        '    double: "A\\t\\u00e4 \\\n      b\n\n      c"\n    long: Zwei\n      Zeilen\n'
        "    literal: | # so\n      Eins\n        Zwei\n\n    folded: >-\n      Eins\n      Zwei\n"
        "\n      Drei\n    none:\n    size: 3\n  days: [Mo, 'Di']\n  list:\n  - !!str Eins\n",
        "config/locales/shop.en.yml",
        "en:\n  # A title\n  home: A nice home\n  new: New words\n  menu: {single: a, double: b,\n"
        "    long: c, literal: d, folded: e, none: f, size: 3}\n"
        "  days: [Mon, Tue]\n  list: [One]\n",
        {
            "home": HOME,
            "new": NEW,
            "menu.single": ("a", "Geht's so"),
            "menu.double": ("b", "A\tä b\nc"),
            "menu.long": ("c", "Zwei Zeilen"),
            "menu.literal": ("d", "Eins\n  Zwei\n"),
            "menu.folded": ("e", "Eins Zwei\nDrei"),
            "menu.none": ("f", ""),
            "days[0]": ("Mon", "Mo"),
            "days[1]": ("Tue", "Di"),
            "list[0]": ("One", "Eins"),
        },
    ),
    "fluent": Sample(
        "locales/de/app/main.ftl",
        "home = Ein schönes Haus\n    .title = Titel\n-brand = Marke\n    .gender = feminine\n"
        'block =\n    Eins\n      Zwei\n\n    Drei\nnone = {""}\n',
        "locales/en-US/app/main.ftl",
        "# A title\nhome = A nice home\n  .title = Title\nnew = New words\n-brand = Brand\n"
        "block = Block\nnone = None\n",
        {
            "home": HOME,
            "home.title": ("Title", "Titel"),
            "new": NEW,
            "-brand": ("Brand", "Marke"),
            "block": ("Block", "Eins\n  Zwei\n\nDrei"),
            "none": ("None", ""),
        },
    ),
    "resx": Sample(
        "Properties/Resources.de.resx",
        '<root>\r\n  <!-- <data name="x"><value>y</value></data> -->\r\n'
        '  <data name="home" xml:space="preserve">\r\n    <value>Ein schönes Haus</value>\r\n'
        '  </data>\r\n  <data name="two"><value>A &amp;\r\nB</value></data>\r\n'
        '  <data name="none"><value /></data>\r\n'
        '  <data name="size" type="System.Drawing.Size"><value>1, 2</value></data>\r\n</root>',
        "Properties/Resources.resx",
        '<root><data name="home"><value>A nice home</value><comment>A title</comment></data>'
        '<data name="new"><value>New words</value></data><data name="two"><value>Two</value></data>'
        '<data name="none"><value>None</value></data>'
        '<data name="&gt;&gt;button.Name"><value>button</value></data></root>',
        {"home": HOME, "new": NEW, "two": ("Two", "A &\nB"), "none": ("None", "")},
    ),
    "srt": Sample(
        "film.de.srt",
        "1\r\n00:00:01,000 --> 00:00:04,000\r\nEin schönes Haus\r\n\r\n"
        "2\r\n00:00:10,000 --> 00:00:12,000\r\n<i>Es war\r\neinmal</i>\r\n\r\n"
        "3\r\n00:00:12,100 --> 00:00:15,000\r\nein Kind.\r\n",
        "film.en.srt",
        "1\n00:00:01,000 --> 00:00:04,000\nA nice home\n\n"
        "2\n00:00:10,000 --> 00:00:15,000\n<i>Once</i> there was a child.\n",
        {
            "1": HOME,
            "2-3": ("<i>Once</i> there was a child.", "<i>Es war\neinmal</i>\n\nein Kind."),
        },
    ),
    "webvtt": Sample(
        "de/film.vtt",
        "WEBVTT\n\nNOTE no\ncue\n\nstart\n00:01.000 --> 00:04.000 align:left\nEin schönes Haus\n\n"
        "00:10.000 --> 00:15.000\n<i>Tom</i> &amp; ich\ngehen.\n",
        "en/film.vtt",
        "WEBVTT\n\n00:01.000 --> 00:04.000\n<v Ann>A nice home\n\n"
        "00:10.000 --> 00:12.000\n<i>Tom</i> and I\n\n00:12.000 --> 00:15.000\nare leaving.\n",
        {"1": HOME, "2": ("◇Tom◇ and I\n\nare leaving.", "◇Tom◇ & ich\ngehen.")},
    ),
}
