"""Which language a page's pixels are read in, and whether this machine can read it."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple
from weakref import WeakKeyDictionary

import anyio.to_thread

from cdp_client.errors import InvalidInputError, UnsupportedError
from cdp_client.ocr.tesseract import installed_languages
from cdp_client.spelling import option
from cdp_client.tab.frames import Document
from cdp_client.tab.tab import Tab
from cdp_client.util.paging import brief

# What the model in RapidOCR's wheel reads. It lacks the accents of Greek and Vietnamese.
_BUILT_IN_TAGS = (
    "af az bs ca cs cy da de en es et eu fi fr ga gl hr hu id is it ja ku la lb lt lv mi ms mt nb "
    "nl nn no oc pl pt qu rm ro sk sl sq sv sw tl tr uz zh"
)
_BUILT_IN = frozenset(_BUILT_IN_TAGS.split())
_BUILT_IN_SCRIPTS = ("LATIN", "CJK", "HIRAGANA", "KATAKANA")
# By the first word of their letters' Unicode names: language tags, and Tesseract's names for them.
_BY_SCRIPT = {
    "ARABIC": "ar:ara fa:fas ps:pus sd:snd ug:uig ur:urd",
    "ARMENIAN": "hy:hye",
    "BENGALI": "bn:ben as:asm",
    "CYRILLIC": "ru:rus be:bel bg:bul kk:kaz ky:kir mk:mkd mn:mon sr:srp tg:tgk tt:tat uk:ukr",
    "DEVANAGARI": "hi:hin mr:mar ne:nep sa:san",
    "ETHIOPIC": "am:amh ti:tir",
    "GEORGIAN": "ka:kat",
    "GREEK": "el:ell",
    "GUJARATI": "gu:guj",
    "GURMUKHI": "pa:pan",
    "HANGUL": "ko:kor",
    "HEBREW": "he:heb iw:heb yi:yid",
    "KANNADA": "kn:kan",
    "KHMER": "km:khm",
    "LAO": "lo:lao",
    "LATIN": "vi:vie yo:yor",
    "MALAYALAM": "ml:mal",
    "MYANMAR": "my:mya",
    "ORIYA": "or:ori",
    "SINHALA": "si:sin",
    "TAMIL": "ta:tam",
    "TELUGU": "te:tel",
    "THAANA": "dv:div",
    "THAI": "th:tha",
    "TIBETAN": "bo:bod dz:dzo",
}


class Language(NamedTuple):
    tag: str
    # Tesseract's names for what it is to read, as in `rus+eng`. Empty for the built-in model.
    tesseract: str = ""
    scripts: tuple[str, ...] = _BUILT_IN_SCRIPTS


class MissingLanguageError(UnsupportedError):
    """A language is known, but is not installed."""


_NEED_TESSERACT = {
    pair[:2]: Language(pair[:2], pair[3:], (script, "LATIN"))
    for script, pairs in _BY_SCRIPT.items()
    for pair in pairs.split()
}
_COMMONEST = {"cyrl": "ru", "arab": "ar"}
_DEFAULT = Language("en")
# Refs to pixels are read again before each use, and must be read as they first were.
_chosen: WeakKeyDictionary[Document, Language] = WeakKeyDictionary()


async def choose_language(tab: Tab, given: str | None = None) -> Language:
    """The one given, which then holds for this document. Failing any, the page's own."""
    document = tab.frames.main.document
    if given is not None:
        language = _parse(given) if isinstance(given, str) else None
        if language is None:
            raise InvalidInputError(
                f"{brief(str(given), 60)} is not a language that can be read from pixels.",
                hint=f"Give one of: {' '.join(sorted(_BUILT_IN | _NEED_TESSERACT.keys()))}.",
            )
        _chosen[document] = await _installed(language, is_the_pages=False)
    elif document not in _chosen:
        declared = await document.world.evaluate(
            str, "document.querySelector(':root')?.getAttribute('lang') ?? ''"
        )
        language = _parse(declared) or _DEFAULT
        if not language.tesseract:
            # Not kept, since an app may set its `lang` later.
            return language
        _chosen[document] = await _installed(language, is_the_pages=True)
    return _chosen[document]


def _parse(text: str) -> Language | None:
    """A tag such as `ru` or `pt-BR`, or Tesseract's name for a language that needs it."""
    tag, *rest = re.split("[-_]", text.strip().lower())
    language = _NEED_TESSERACT.get(tag) or next(
        (one for one in _NEED_TESSERACT.values() if one.tesseract == tag), None
    )
    # One in a script that is not its usual, as in `uz-Cyrl`, is read as that script's commonest.
    for written in (_NEED_TESSERACT[_COMMONEST[one]] for one in rest if one in _COMMONEST):
        if not language or language.scripts != written.scripts:
            return written
    if language and ("latn" not in rest or language.scripts[0] == "LATIN"):
        return language
    return Language(tag) if language or tag in _BUILT_IN else None


async def _installed(language: Language, *, is_the_pages: bool) -> Language:
    name = language.tesseract
    if not name:
        return language
    installed = await anyio.to_thread.run_sync(installed_languages, abandon_on_cancel=True)
    if name in installed:
        # Names and codes in Latin letters turn up in every language.
        return language._replace(tesseract=f"{name}+eng") if "eng" in installed else language
    lacking = f"Tesseract's {name} data" if installed else "the program Tesseract"
    whose = "page's " if is_the_pages else ""
    other = f" If the pixels show another language, give a visual scan {_option()}."
    raise MissingLanguageError(
        f"Reading the {whose}language, {language.tag}, needs {lacking}, which is not installed.",
        hint=f"On Debian or Ubuntu, run: apt-get install tesseract-ocr tesseract-ocr-{name}. On "
        "macOS: brew install tesseract tesseract-lang. Elsewhere, put tesseract on the PATH and "
        f"{name}.traineddata in its tessdata folder.{other * is_the_pages}",
    )


def check_readable(words: str, language: Language) -> None:
    """Refuse to look for letters that the language lacks, as they could never be found."""
    scripts = {unicodedata.name(one, "?").split()[0] for one in words if one.isalpha()}
    if not language.tesseract and "LATIN" in scripts:
        # The built-in model has the plain Greek letters that formulas and units use.
        scripts.discard("GREEK")
    for script in sorted(scripts.difference(language.scripts)):
        if script in _BY_SCRIPT or script in _BUILT_IN_SCRIPTS:
            tag = _BY_SCRIPT.get(script, "zh" if script == "CJK" else "ja")[:2]
            raise InvalidInputError(
                f"{brief(words, 60)} has letters that are not read in the language {language.tag}.",
                hint=f"Give a visual scan {_option()}, such as {tag}.",
            )


def _option() -> str:
    return option("language", python="`language`")
