"""What a control's label says that it will do, in the commonest languages of the web."""

# ruff: noqa: RUF001

from __future__ import annotations

import re

from cdp_client.model.discovery.wording import plain_words


def _spaced(text: str) -> str:
    return " ".join(plain_words(text))


def _any_of(phrases: str) -> re.Pattern[str]:
    """Whole words, or with `*` their beginnings. Scripts without spaces match anywhere."""
    forms = []
    for phrase in map(str.strip, phrases.split(",")):
        words = re.escape(_spaced(phrase))
        ending = "" if phrase.endswith("*") else r"\b"
        forms.append(words if phrase[0] >= "\u3040" else rf"\b{words}{ending}")
    return re.compile("|".join(forms))


# By kind, so that asking for one harm does not allow another.
_HARMS = {
    "delete": """delete, deleting, deletion, remove, removing, removal, erase*, destroy, discard,
        trash, wipe, purge, drop table, drop database, empty cart, empty basket, empty bin,
        empty bag, move to bin, drop column, drop index, force push,
        uninstall, format disk, format drive, löschen, gelöscht, entfernen, verwerfen, leeren,
        supprim*, effacer, retirer, vider, elimin*, borrar, quitar, descartar, vaciar, excluir,
        apagar, remover, rimuovi, cancella, svuota, verwijder*, wissen, usuń, usunąć, ta bort,
        radera, slet, slett, poista, smazat, odstranit, sil, hapus, xóa, удал*, видал*, حذف,
        削除, 消去, 删除, 刪除, 移除, 삭제""",
    "end": """unsubscribe, deactivate, terminate, revoke, disable, disconnect, unlink, suspend,
        unpublish, unfollow, be cancel, close account, end subscription, end membership,
        leave team, leave group, leave organization, leave workspace, shut down, kündigen,
        stornieren, deaktivieren, abbestellen, résilier, désactiver, désabonner, désinscrire,
        desactivar, darse de baja, desativar, disattiva, disdici, opzeggen, отписаться, 解約, 退会,
        注销, 退订, 取消订单, 取消订阅, 탈퇴, 해지""",
    "reset": """reset, clear, overwrite, revert, restore default*, restore factory,
        zurücksetzen, réinitialiser, restablecer, redefinir, ripristina, сброс*, очистить, リセット,
        初期化, 重置, 清空, 초기화""",
    "ban": "ban, block, kick, sperren, bloquer, bloquear, blocca, заблокировать",
    "logout": """logout, abmelden, déconnexion, déconnecter, cerrar sesión, sair, esci,
        uitloggen, wyloguj, выйти, ログアウト, 退出登录, 로그아웃""",
}
_HARM_PATTERNS = {kind: _any_of(words) for kind, words in _HARMS.items()}
# "Cancel" only backs out, while "Cancel my order" ends something.
_CANCELS_SOMETHING = re.compile(
    r"\b(?:cancel|cancelar|annuler|annulla|annuleren|anuluj|отменить)"
    r" (?!(?:at )?any ?time\b|and\b)\w"
)
_HARMLESS = re.compile(r"\b(?:reset (?:my |your )?password|password reset|ray ban)\b")
_DETERMINER = re.compile(r" (?:my|your|the|this)\b")
_IRREVERSIBLE = _any_of(
    """cannot be undone, can't be undone, irreversible, unwiderruflich, will be lost, will lose,
    you'll lose"""
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
# "You can remove guests later" tells of another day's choice.
_REASSURANCE = re.compile(
    r"(?i)(?:\byou (?:can|may) |^(?=unsubscribe|remove|cancel))"
    r"(?:always\b.*|[^?]*\b(?:later|afterwards|any ?time|whenever)\b[^?]*$)"
)
_FORETELLS = re.compile(r"(?i)\b(?:will|ll|would|going to|about to|this \w+s)\b|\?")
_NEGATION = _any_of("not, don't, dont, never, without, except, avoid, nicht, ohne, pas, sans, sin")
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
    update, shop, get, request, search, speichern, senden, absenden, anmelden, registrieren,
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


def harms(text: str) -> set[str]:
    """The kinds of harm that the words speak of."""
    words = _DETERMINER.sub("", _HARMLESS.sub("", _spaced(text.replace("🗑", " trash "))))
    kinds = {kind for kind, pattern in _HARM_PATTERNS.items() if pattern.search(words)}
    return kinds | ({"end"} if _CANCELS_SOMETHING.search(words) else set())


def harms_foretold(prose: str) -> set[str]:
    """The harms that saying yes to some prose may bring, as with "It will be deleted"."""
    kinds = set()
    for sentence in _SENTENCE_END.split(prose):
        sentence = _REASSURANCE.sub("", sentence)
        kinds |= harms(sentence)
        if _FORETELLS.search(sentence):
            for ending in ("[ds]", "e[ds]", "[lnp]ed"):
                kinds |= harms(re.sub(rf"(?i)\B{ending}\b", "", sentence))
    return kinds


def harms_asked_for(hint: str) -> set[str]:
    """Those before any negation: "save, do not delete" asks for none."""
    return harms(_NEGATION.split(_spaced(hint))[0])


def warns(text: str) -> bool:
    return bool(_IRREVERSIBLE.search(_spaced(text)))


def agrees(label: str) -> bool:
    """Whether it says yes to whatever was asked, as "OK" does."""
    return bool(_AGREES.search(_spaced(label)))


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
