"""Words in labels and addresses that tell what a control does."""

# ruff: noqa: RUF001

from __future__ import annotations

import re
import unicodedata
from urllib.parse import unquote_plus, urlsplit

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def _plain(text: str) -> str:
    """In lower case, without accents, and with a space between words however they were joined."""
    text = unicodedata.normalize("NFKD", _HUMP.sub(" ", text[:2000]).casefold())
    return " ".join(
        re.sub(r"[-_/.,:;=&?#!+()'’]", " ", re.sub("[\u0300-\u036f]", "", text)).split()
    )


def _any_of(phrases: str) -> re.Pattern[str]:
    """Whole words, or with `*` their starts. Scripts from Arabic on match anywhere."""
    forms = []
    for phrase in map(str.strip, phrases.split(",")):
        words = re.escape(_plain(phrase.rstrip("*"))).replace(r"\ ", " ?")
        end = "" if phrase.endswith("*") else r"(?![^\W\d])"
        forms.append(words if phrase[0] >= "\u0590" else rf"(?<![^\W\d]){words}{end}")
    return re.compile("|".join(forms))


_ENDS = _any_of(
    """log out*, log off*, sign out*, sign off, log me out, sign me out, end session, disconnect,
    exit, quit, delete, remove, destroy, erase, purge, wipe, revoke, unsubscribe, deactivate,
    terminate, uninstall, discard, close account, move to trash, empty trash, shut down,
    abmeld*, ausloggen, lösch*, loesch*, entfern*, déconn*, quitter, supprim*, effac*, retirer,
    cerrar sesión, cerrar la sesión, salir, desconect*, elimin*, borrar, quitar, sair,
    terminar sessão, encerrar, excluir, apagar, remover, esci, disconnett*, cancella, rimuovi,
    tanca la sessió, surt, suprimeix, esborra, uitloggen, afmelden, verwijder*, wissen, logga ut,
    logg ut, log ud, ta bort, radera, slet, slett, fjern, kirjaudu ulos, poista, logi välja,
    kustuta, útskrá*, skrá út, eyða, wyloguj*, usuń, skasuj, odhlásit*, odhlásiť*, smazat, vymaz*,
    zmazať, odstran*, odjav*, izbriši, obriši, ukloni, kijelentkez*, kilép*, törl*, töröl*,
    deconect*, ieșire, șterge*, atsijung*, ištrinti, pašalinti, iziet, izrakstīties, dzēst, çıkış*,
    oturumu kapat, sil, kaldır, keluar, hapus, padam, đăng xuất, xóa, thoát, ondoka, toka, futa,
    mag-sign out, burahin, tanggalin, allgofnodi, dileu, выйти, выход, удал*, стереть, вийти, вихід,
    видал*, изход, изтри*, одјав*, обриши, избриши, αποσύνδεση, έξοδος, διαγραφ*, κατάργηση,
    התנתק, יציאה, מחק, מחיקה, הסר, خروج, حذف, إزالة, لاگ آؤٹ, लॉग आउट, लॉगआउट, साइन आउट, हटा, मिटा,
    লগ আউট, মুছ, வெளியேறு, நீக்கு, ออกจากระบบ, ลบ, გასვლა, წაშლა, ログアウト, サインアウト, 削除,
    退会, 退出, 登出, 注销, 註銷, 删除, 刪除, 移除, 로그아웃, 삭제, 탈퇴, 🗑, 🚪, ⏻, ❌, ✕, ✖, ✗"""
)
# Those that the words above are from.
_LANGUAGES = """en de fr es pt it ca nl sv no nb da fi et is pl cs sk sl hr bs hu ro lt lv tr id
    ms vi sw tl fil cy ru uk bg sr el he ar fa ur hi bn ta th ka ja zh ko"""
_CHANGES = _any_of(
    """accept, activate, add to, apply, approve, archive, assign, ban, block, buy, cancel, clear,
    clone, close, complete, confirm, decline, deploy, disable, dismiss, drop, duplicate, empty,
    enable, execute, finish, flag, flush, follow, hide, impersonate, install, join, kill, leave,
    like, lock, mark, merge, move, mute, pause, pay, pin, publish, refund, regenerate, reject,
    renew, resend, reset, restart, restore, resume, retry, revert, run, send, set, star, start,
    stop, submit, subscribe, suspend, switch, sync, toggle, trash, trigger, unblock, undo, unfollow,
    del, unlink, unlock, unpublish, upvote, downvote, vote, watch, unwatch, unstar, unlike, unpin,
    unmute, unhide, unban, unarchive, unassign, favorite, favourite, unfavorite, unfavourite,
    bookmark, reopen, resolve, snooze, acknowledge, ×, x"""
)
_SHOWS = _any_of(
    """view, show, open, detail, details, edit, change, add, new, history, overview, preview,
    settings, summary, activity, billing, password, security, general, info, about, help, more,
    read, index, list, page, search, dashboard, id, tab, sort, filter, profile,
    category, anzeigen, ansehen, bearbeiten, voir, modifier, ver, editar, modifica, bekijken,
    bewerken, открыть, изменить, редактировать, 詳細, 編集, 查看, 编辑, 详情, 보기"""
)
_MARKS_AS_READ = re.compile(
    r"\bmark\b.*\b(read|seen)\b|als gelesen|comme lu|como (leid|lid)|come lett|als gelezen"
    r"|прочитанн|既読|已读|已讀"
)
# The whole label of a button that shows more, and does nothing else.
_OPENS = _any_of(
    """menu, open menu, main menu, more, more options, more actions, show more, details,
    show details, view details, settings, open settings, preferences, options, advanced, filters,
    show filters, help, about, menü, einstellungen, hilfe, paramètres, aide, ajustes, configuración,
    ayuda, impostazioni, instellingen, меню, настройки, メニュー, 設定, 菜单,
    设置, 메뉴, 설정, ☰, ⋮, ⋯"""
)


def is_unlisted_language(tag: str) -> bool:
    return bool(tag) and re.split("[-_]", tag.strip().lower())[0] not in _LANGUAGES.split()


def ends_something(text: str) -> bool:
    """Whether it speaks of signing out or of deleting."""
    return bool(_ENDS.search(_plain(text)))


def address_ends_something(url: str) -> bool:
    parts = urlsplit(url)
    return ends_something(unquote_plus(f"{parts.path} {parts.query} {parts.fragment}"))


def starts_with_change(text: str) -> bool:
    return bool(_CHANGES.match(_plain(text)))


def marks_as_read(label: str) -> bool:
    return bool(_MARKS_AS_READ.search(_plain(label)))


def is_word_for_showing(text: str) -> bool:
    return bool(_SHOWS.fullmatch(_plain(text)))


def names_an_opener(label: str) -> bool:
    """By custom in every language, a label ends in an ellipsis if it asks before it acts."""
    asks_first = label.rstrip().endswith(("…", "...")) and not starts_with_change(label)
    return asks_first or bool(_OPENS.fullmatch(_plain(label)))
