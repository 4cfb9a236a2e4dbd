"""How far a label leads forward, in the commonest languages of the web. It only ranks."""

from __future__ import annotations

import re

from cdp_client.discovery.vocabulary import plain_words


def _spaced(text: str) -> str:
    return " ".join(plain_words(text))


def _any_of(phrases: str) -> re.Pattern[str]:
    """Whole words. Scripts without spaces match anywhere."""
    forms = []
    for phrase in map(str.strip, phrases.split(",")):
        words = re.escape(_spaced(phrase))
        forms.append(words if phrase[0] >= "\u3040" else rf"\b{words}\b")
    return re.compile("|".join(forms))


_COMMITS = _any_of(
    """buy, purchase, add to cart, add to bag, add to basket, checkout, check out, pay, order now,
    place order, place your order, book now, get started, kaufen, in den warenkorb, zur kasse,
    bestellen, acheter, ajouter au panier, commander, payer, comprar, añadir al carrito, pagar,
    acquista, aggiungi al carrello, kopen, in winkelwagen, kup, do koszyka, köp, купить, в корзину,
    購入, カートに入れる, 购买, 加入购物车, 구매"""
)
_AGREES = _any_of(
    """ok, okay, yes, confirm, continue, proceed, accept, agree, understand, sure, do it,
    submit, go ahead, apply, ja, bestätigen, weiter, fortfahren, akzeptieren, oui, confirmer,
    continuer, valider, accepter, sí, confirmar, continuar, aceptar, sim, conferma, continua,
    accetta, doorgaan, tak, да, подтвердить, продолжить, はい, 確認, 确定, 确认, 확인"""
)
_STAYS = re.compile(r"stay(?:$| here| on)")
_ADVANCES = _any_of(
    """save, send, next, start, try, signup, login, register, subscribe, join, create, add, book,
    reserve, order, download, install, donate, upgrade, publish, post, finish, done, complete,
    update, shop, get, request, search, choose, select, explore, discover,
    speichern, senden, absenden, anmelden, registrieren,
    enregistrer, envoyer, suivant, guardar, enviar, siguiente, salva, invia, opslaan, сохранить,
    отправить, далее, 保存, 送信, 次へ, 提交, 저장"""
)
_BACKS_OUT = _any_of(
    """cancel, close, dismiss, back, previous, skip, no, not now, later, never mind, decline,
    reject, keep, don't, do not, learn more, read more, more info, help, menu, share, wishlist,
    wish list, compare, forgot, continue shopping, abbrechen, schließen, zurück, nein, später,
    annuler, fermer, retour, non, cancelar, cerrar, volver, annulla, chiudi, annuleren, anuluj,
    отмена, закрыть, нет, キャンセル, 閉じる, 取消, 关闭, 취소"""
)


def starts_forward(label: str) -> bool:
    """Whether its first words offer something, as those of "Buy now" and "Start a trial" do."""
    words = _spaced(label).removeprefix("jetzt ")
    return bool(_COMMITS.match(words) or _ADVANCES.match(words))


def urgency(label: str) -> float:
    """1 for a purchase, less for another step forward, and -1 for a way out or aside."""
    words = _spaced(label)
    if _COMMITS.search(words):
        return 1.0
    if _STAYS.match(words):
        return -1.0
    forward = _AGREES.search(words) or _ADVANCES.search(words)
    out = _BACKS_OUT.search(words)
    # "Save and close" goes forward; "Don't save" and "Add to wishlist" do not.
    if out and not (forward and forward.start() < out.start() and out[0] == "close"):
        return -1.0
    return 0.7 if forward else 0.0
