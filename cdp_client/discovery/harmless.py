"""The labels that are known to be harmless to press, and the words around them that keep them so.

No list of dangerous words can be complete, so whatever is not listed here is left to the caller.
"""

# ruff: noqa: RUF001

from __future__ import annotations

import re
from typing import NamedTuple

from cdp_client.discovery import vocabulary
from cdp_client.discovery.vocabulary import likeness, plain_words, stem, stems
from cdp_client.model import roles
from cdp_client.model.node import Node
from cdp_client.util.text import quote, shorten, squash

_FILLER = frozenset(plain_words("a an the this my your now please jetzt"))
_HINT_FILLER = _FILLER | {"click", "press", "button", "link", "yes"}
# Anything else that is no letter or digit, such as a picture of a bin, may carry the meaning.
_PLAIN = re.compile(r"[\w\s.,:!'’()/&|·…$€£¥+<>«»‹›←→✓✔🛒🔍\-–—]*")
_QUESTION = re.compile("[?？؟¿\u037e՞]")
_SECOND_ACTION = re.compile(r"(?i)[&+/,;]|\b(?:and|then|to|also|plus|with|without)\b")
_AND = re.compile(r"(?i) (?:&|and|then) ")
_LONGEST_FIELD_LABEL = 3


def _words(text: str, filler: frozenset[str] = _FILLER) -> tuple[str, ...]:
    return tuple(word for word in plain_words(text) if word not in filler)


def _labels(phrases: str) -> frozenset[tuple[str, ...]]:
    return frozenset(map(_words, phrases.split(",")))


# These say all that they do, wherever they are. None pays, sends, consents or discards.
_SELF_EXPLAINING = _labels(
    """add to cart, add to bag, add to basket, add to trolley, add to wishlist, add to wish list,
    view cart, view bag, view basket, go to cart, go to checkout, proceed to checkout,
    continue to checkout, continue shopping, shop, shop all, search, find, filter, apply filters,
    show results, log in, sign up, register, create account, get started, learn more, read more,
    find out more, show more, load more, see more, view more, see all, view all, view details,
    details, preview, next page, previous page, help, contact us, download,
    in den warenkorb, zum warenkorb, zur kasse, suchen, einloggen, registrieren, mehr erfahren,
    ajouter au panier, voir le panier, rechercher, se connecter, en savoir plus, añadir al carrito,
    agregar al carrito, añadir a la cesta, buscar, iniciar sesión, adicionar ao carrinho, pesquisar,
    aggiungi al carrello, cerca, accedi, in winkelwagen, zoeken, inloggen, do koszyka,
    dodaj do koszyka, szukaj, zaloguj się, lägg i varukorgen, sök, logga in, sepete ekle, в корзину,
    добавить в корзину, найти, войти, カートに入れる, カートに追加, 検索, ログイン, 加入购物车,
    搜索, 登录, 장바구니 담기, 검색, 로그인"""
)
# These keep what was filled in, unless they answer something.
_SAVES = _labels(
    """save, save changes, save draft, save settings, save profile, save preferences,
    save and continue, save and close, speichern, änderungen speichern, enregistrer, guardar,
    guardar cambios, salvar, salva, opslaan, zapisz, spara, kaydet, сохранить, 保存, 저장"""
)
# These do whatever the words around them propose.
_ANSWERS = _labels(
    """ok, okay, got it, done, continue, next, next step, proceed, submit, apply, start, finish,
    close, cancel, back, weiter, fertig, continuer, suivant, continuar, siguiente, continua, avanti,
    volgende, dalej, далее, продолжить, 次へ, 下一步, 다음"""
)
# A heading or a sentence that has only these words proposes nothing.
_TOPICS = frozenset(
    word
    for line in """
        about account add address and appearance at back basket below billing book cart checkout
        choose contact create date delivery details display edit email enter event fields fill
        filter for form general hello in information item language login method name new note
        notification of optional options or our password personal phone preferences profile
        required search select settings shipping signup size step task thank thanks theme time to
        us welcome you adresse anmelden einstellungen profil schritt von willkommen bienvenue étape
        paramètres sur ajustes bienvenido de dirección paso perfil""".splitlines()
    for word in stems(line)
)
_VERBS = frozenset(map(stem, vocabulary.RECORDED_ACTIONS.split()))
_FURNITURE = {"banner", "complementary", "contentinfo", "navigation"}


class Surroundings(NamedTuple):
    """What a person reads before pressing a control."""

    texts: list[str]
    is_dialog: bool = False
    has_fields: bool = False


def surroundings(root: Node, ref: str, *, is_covered: bool = False) -> Surroundings | None:
    """The dialog that it is in, or else its section and those that contain that one."""
    holders = _holders(root, ref)
    if not holders:
        return None
    dialog = next((node for node in holders if node.role in roles.DIALOGS), None)
    nodes = _readable(dialog or root, holders)
    if dialog is None:
        nodes = _sections_around(nodes, holders[-1])
    controls = [node for node in nodes if node.role in roles.CONTROLS]
    fields = [node for node in controls if node.role in roles.FIELDS]
    labels = {squash(node.name) for node in fields}
    texts = [holders[-1].description]
    for node in nodes:
        if node is root or node is holders[-1] or (node in controls and node not in fields):
            continue
        text = "" if node.name_is_content else squash(node.name)
        is_label = text in labels and len(text.split()) <= _LONGEST_FIELD_LABEL
        texts.append("" if is_label and not _QUESTION.search(text) else text)
    return Surroundings(list(filter(None, texts)), is_covered or dialog is not None, bool(fields))


def _holders(root: Node, ref: str) -> list[Node]:
    """From the root down to the node itself."""
    path: list[Node] = []
    for node, depth in root.walk_with_depth():
        path[depth:] = [node]
        if node.ref == ref:
            return path
    return []


def _readable(top: Node, holders: list[Node]) -> list[Node]:
    """In order, without the page's furniture and the insides of controls."""
    found, stack = [], [top]
    while stack:
        node = stack.pop()
        if node.role in _FURNITURE and node not in holders and top is holders[0]:
            continue
        found.append(node)
        if node in holders[:-1] or not (node.role in roles.CONTROLS or node is holders[-1]):
            stack += node.children[::-1]
    return found


def _sections_around(nodes: list[Node], control: Node) -> list[Node]:
    sections: list[tuple[int, list[Node]]] = [(0, [])]
    is_reached = False
    for node in nodes:
        if node.role == "heading":
            if is_reached:
                break
            level = int(node.states.get("level", 2))
            sections = [*(one for one in sections if one[0] < level), (level, [])]
        sections[-1][1].append(node)
        is_reached |= node is control
    return [node for _, own in sections for node in own]


def _is_listed(label: str, labels: frozenset[tuple[str, ...]]) -> bool:
    return bool(_PLAIN.fullmatch(label)) and _words(label) in labels


def explains_itself(label: str) -> bool:
    """A count or a price may follow, as in "Add to cart (2)"."""
    return _is_listed(re.sub(r"[\d\W]*\d[\d\s.,)€$£]*$", "", label), _SELF_EXPLAINING)


def depends_on_surroundings(label: str) -> bool:
    return _is_listed(label, _SAVES) or _is_listed(label, _ANSWERS)


def joins_actions(label: str) -> bool:
    """Whether it may do more than its first word says, as "Save and delete others" does."""
    return bool(_SECOND_ACTION.search(label))


def _proposes_nothing(text: str) -> bool:
    if explains_itself(text) or depends_on_surroundings(text):
        return True
    is_short = len(text) < 200 and bool(_PLAIN.fullmatch(text.replace("*", "")))
    return is_short and all(word.isdigit() or stem(word) in _TOPICS for word in _words(text))


def doubt_about(label: str, around: Surroundings | None) -> str | None:
    """Why pressing it is not known to be harmless; None if it is."""
    if explains_itself(label):
        return None
    if not depends_on_surroundings(label):
        return "Its label is not known to be harmless."
    if around is None or (around.is_dialog and not around.texts):
        return "Nothing says what it would do here."
    unknown = [text for text in around.texts if _QUESTION.search(text)]
    if around.is_dialog or not (around.has_fields and _is_listed(label, _SAVES)):
        unknown += [text for text in around.texts if not _proposes_nothing(text)]
    if unknown:
        return f"It may say yes to {quote(shorten(unknown[0]))}, which is not known to be harmless."
    return None


def does_more_than(label: str, hint: str) -> bool:
    """Whether the hint has only its object or one of its actions: "invoice", for "Void invoice"."""
    if len(label.split()) < 2 or explains_itself(label) or depends_on_surroundings(label):
        return False
    starts = (word for part in _AND.split(label) for word in _words(part)[:1] if word.isalpha())
    asked = stems(hint)
    shares_a_word = not set(asked).isdisjoint(map(stem, _words(label)))
    return shares_a_word and not all(
        any(likeness(one, stem(word)) for one in asked) for word in starts
    )


def does_no_more(label: str, former: str) -> bool:
    """Whether a control that was called `former` can be pressed under its new label."""
    new, old = ([word for word in _words(one) if not word.isdigit()] for one in (label, former))
    if new and new[0] in old[:1] and set(new) <= set(old):
        return True
    are_saves = _is_listed(label, _SAVES) and _is_listed(former, _SAVES)
    is_same = re.sub(r"\d", "", label) == re.sub(r"\d", "", former)
    return is_same or are_saves or explains_itself(label)


def is_asked_for(label: str, hint: str, around: Surroundings | None = None) -> bool:
    """Whether the hint is the whole label, or starts with the verb that says what it does."""
    asked, own = _words(hint, _HINT_FILLER), _words(label, _HINT_FILLER)
    if squash(hint).casefold() == squash(label).casefold() or (own and asked == own):
        return True
    # "save" asks for no more than saving, so not for "Save over the original".
    if not asked or stem(asked[0]) not in _VERBS or asked[0] == "add":
        return False
    if depends_on_surroundings(asked[0]) or explains_itself(asked[0]):
        return False
    if around and (not own or depends_on_surroundings(label)):
        return any(asked[0] in _words(text) for text in around.texts)
    is_same = bool(own) and likeness(stem(asked[0]), stem(own[0])) >= 0.75
    return is_same and not joins_actions(re.sub(r"(?i)^yes\W+", "", label))
