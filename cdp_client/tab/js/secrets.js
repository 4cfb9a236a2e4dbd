// Which fields hold a secret: a password, an API key, a card's number or code, or a one-time code.

import {
  childElementsOf, descendants, dom, holdsAtMost, isText, isWithin, labelsOf, lettersOf, lineage,
  ownLabelText, referencedBy, textOf,
} from "./dom.js";
import { oncePerWalk } from "./once_per_walk.js";
import { fitsOneCharacter, focusedElement } from "./element_state.js";

const SECRET_TOKEN = /(^|\s)((current|new)-password|cc-number|cc-csc|one-time-code)(\s|$)/i;
const SECRET_TERMS = [
  "pass ?(word|wd|phrase|code)|passwort|kennwort|wachtwoord|lösenord|hasło|contraseña",
  "\\b(pwd|mot de passe|senha)|^(user )?(pass|pw)$|\\bpin$|^(card|security|atm|new) pin",
  "(card|\\bcc) ?(number|num|no|nr)|(credit|debit) ?card$|kartennummer|kaartnummer",
  "n[uú]m[eé]ro (de|do|della) (la )?(carte|tarjeta|cartão|carta)|номер карты",
  "\\b(cv[vcn]|csc)|(security|card) ?code|card verification|sicherheitscode|cryptogramme",
  "c[oó]digo de (seguridad|segurança|verificación|verificação)|code de (sécurité|vérification)",
  "\\b(t?otp|mfa|2 fa)|one ?time (code|pin)|\\bdigit code|bestätigungscode|код подтверждения",
  "(verification|verify|auth(entication|enticator)?|sms|log ?in|sign in|recovery|backup) ?code",
  "(two|2) (factor|step) code|\\bcode (that )?(we )?(sent|texted|emailed)|пароль",
  "\\b((api|private|secret( access)?) ?key|(api|access|auth|bearer|refresh) ?token" +
    "|(api|app|client|shared|signing|webhook) ?secret)(?! (id|header|path|file|lifetime)\\b)",
].join("|");
// "Password hint" and "Library card number" are about something else.
const NAMES_A_SECRET = new RegExp(
  `(?<!\\b(search|filter|library|loyalty|member(ship)?|id|identity)\\b.*)(${SECRET_TERMS})(?!\\p{L})` +
    "(?! (hint|question|reset|length|m(in|ax)\\w* (length|age)|policy|expir|name|label|e ?mail" +
    "|phone|user|url|issuer|attempts|timeout))" +
    "|密码|密碼|验证码|驗證碼|卡号|パスワード|カード番号|認証コード|セキュリティコード|비밀번호|인증번호",
  "u",
);
const NAMES_A_CARD = /\b(card|carte|karte|tarjeta|cartão|carta|kaart|pan|cc)\b|^(\w{4} ){3}\w{4}$/;
const NAMES_AN_OPEN_CODE =
  /\b(post ?(al|code)|zip|promo\w*|coupon|voucher|discount|referral|word|letter)\b/;
const FEWEST_BOXES = 4;
const MOST_BOXES = 8;

// Fields that stay secret whatever the page makes of them, such as a password that it reveals.
const secretFields = new WeakSet();
// Fields that were filled with a value that the caller called secret.
const givenSecrets = new WeakSet();

/**
 * "cardNumber2" and "Card number (2)" both give "card number 2".
 * @param {string | null} text
 */
const plainWords = (text) =>
  (text ?? "")
    .slice(0, 200)
    .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L})(?=\d)|(?<=\d)(?=\p{L})/gu, " ")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()
    .toLowerCase();

/**
 * Many forms put a label before a field, or before the box around it, and do not tie the two.
 * @param {Element} element
 */
function untiedLabels(element) {
  return [element, dom(element).parentElement]
    .map((one) => dom(one)?.previousElementSibling)
    .filter((one) => one instanceof HTMLLabelElement && !one.control)
    .filter((label) => !dom(label.parentNode).querySelectorAll("input,select,textarea")[1]);
}

/** @param {Element} element */
const wordingsOf = (element) =>
  [
    ...["name", "id", "aria-label", "placeholder", "title"].map((name) =>
      dom(element).getAttribute(name),
    ),
    ...[...referencedBy(element, "aria-labelledby"), ...labelsOf(element)].map(ownLabelText),
    ...untiedLabels(element).map(ownLabelText),
  ]
    .filter(Boolean)
    .map(plainWords);

/**
 * @param {Element} element
 * @returns {element is HTMLInputElement}
 */
const takesShortText = (element) =>
  element instanceof HTMLInputElement && /^(text|tel|number|password)$/.test(element.type);

/** @param {Element} element */
export const isDrawnAsBullets = (element) =>
  (getComputedStyle(element).webkitTextSecurity || "none") !== "none";

/** @param {HTMLInputElement} field */
function isMarkedSecret(field) {
  const autocomplete = field.getAttribute("autocomplete") ?? "";
  if (SECRET_TOKEN.test(autocomplete) || isDrawnAsBullets(field)) return true;
  const wordings = wordingsOf(field);
  if (wordings.some((words) => NAMES_A_SECRET.test(words))) return true;
  return /^(\d[ -]?){13,19}$/.test(field.value) && wordings.some((one) => NAMES_A_CARD.test(one));
}

/**
 * The row of boxes, one for each character of a code, that this field is in; else none.
 * @param {Element} field
 */
export function boxesAround(field) {
  /** @param {Element} one */
  const isBox = (one) =>
    takesShortText(one) &&
    (one.maxLength === 1 || (one.value.length <= 1 && !!one.offsetWidth && fitsOneCharacter(one)));
  if (!takesShortText(field) || field.value.length > 1) return [];
  let boxes = [];
  for (let up = field, left = 4; left-- && (up = dom(up).parentElement);) {
    const inputs = dom(up).getElementsByTagName("input");
    // Many more of them are a puzzle or a table.
    if (inputs[MOST_BOXES * 2]) return boxes.length && !isBox(inputs[MOST_BOXES * 2]) ? boxes : [];
    if (boxes.length) break;
    const shown = [...inputs].filter((one) => one.type !== "hidden");
    if (shown.length < FEWEST_BOXES) continue;
    boxes = shown.filter(isBox);
    if (boxes.length < FEWEST_BOXES || boxes.length > MOST_BOXES) return [];
  }
  return boxes.includes(field) ? boxes : [];
}

/** @param {HTMLInputElement} field */
function isCodeBox(field) {
  const boxes = boxesAround(field);
  if (!boxes.length) return false;
  if (boxes.some(isMarkedSecret)) return true;
  const group = lineage(field).find((up) => boxes.every((box) => isWithin(box, up)));
  const texts = [group, dom(group).previousElementSibling].map((one) => one && textOf(one, 200));
  const wordings = [...texts.map(plainWords), ...[group, ...boxes].flatMap(wordingsOf)];
  if (wordings.some((words) => NAMES_A_SECRET.test(words))) return true;
  return (
    boxes.every((box) => box.maxLength === 1) &&
    !wordings.some((words) => NAMES_AN_OPEN_CODE.test(words))
  );
}

const looksSecret = oncePerWalk(
  (/** @type {HTMLInputElement} */ field) => isMarkedSecret(field) || isCodeBox(field),
);

/**
 * The one definition of a field whose value is masked.
 * @param {Element} element
 */
export function isSecret(element) {
  if (takesShortText(element) && element.type === "password") secretFields.add(element);
  if (secretFields.has(element) || givenSecrets.has(element)) return true;
  return takesShortText(element) && looksSecret(element);
}

/**
 * To a field that the page has drawn in its place, or has moved the focus on to.
 * @param {Element} from
 * @param {Element} to
 */
export function passSecrecy(from, to) {
  if (givenSecrets.has(from)) givenSecrets.add(to);
  else if (isSecret(from)) secretFields.add(to);
}

/** @param {Element} element */
export const keepSecret = (element) => void givenSecrets.add(element);

/**
 * Masked even from one who asks for its value.
 * @param {Element} field
 */
export const isConcealed = (field) => givenSecrets.has(field) || dom(field).type === "password";

/**
 * Some pages hide a code's one field, and draw its characters in boxes of their own.
 * @param {Element} field
 */
export function echoesOf(field) {
  const value = lettersOf(dom(field).value);
  /** @param {Element} element */
  const isSmall = (element) => holdsAtMost(element, MOST_BOXES * 6);
  const near = value ? lineage(field).slice(1, 4).filter(isSmall) : [];
  const drawn = near
    .flatMap((up) => [up, ...childElementsOf(up)])
    .find((one) => lettersOf(dom(one).textContent) === value);
  return drawn && isSecret(field) ? [...descendants(drawn)].filter(isText) : [];
}

// What the focused field holds, if it is a secret one; true if the focus is inside a frame.
export const focusedSecret = () => {
  const field = focusedElement();
  if (field instanceof HTMLIFrameElement || field instanceof HTMLFrameElement) return true;
  return field && isSecret(field) ? String(dom(field).value ?? "") : null;
};
