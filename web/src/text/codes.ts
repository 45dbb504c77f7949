/** The library's codes, in English and in Ukrainian. A test fails if one is missing. */

import type { Pair } from "./labels.js";

export type Table = Record<string, Pair | undefined>;

/** With a few of the page's own. */
export const ERRORS: Table = {
  cancelled: ["Cancelled", "Скасовано"],
  unexpected: ["The file could not be processed", "Не вдалося обробити файл"],
  "file-changed": [
    "The file was changed or moved after you chose it. Choose it again",
    "Файл змінено або переміщено після того, як ви його вибрали. Виберіть його ще раз",
  ],
  "not-a-key": [
    "This is not a key file. One is usually named Key-6.dat, or ends in .pfx, .p12 or .jks",
    "Це не файл ключа. Зазвичай він має назву Key-6.dat або розширення .pfx, .p12 чи .jks",
  ],
  "not-a-certificate": [
    "This is not a certificate. One usually ends in .cer or .crt",
    "Це не сертифікат. Зазвичай він має розширення .cer або .crt",
  ],
  "no-key": [
    "This store holds certificates, and no key",
    "У цьому сховищі є лише сертифікати, а ключів немає",
  ],
  "no-usable-key": [
    "Its keys are all of other kinds, such as RSA. This page signs only with DSTU 4145 and other binary-curve keys",
    "Усі ключі в ньому інших типів (наприклад, RSA). Ця сторінка підписує лише ключами ДСТУ 4145 та іншими ключами на бінарних кривих",
  ],
  "password-required": ["This file needs a password", "Для цього файлу потрібен пароль"],
  "wrong-password": [
    "The password is wrong, or the file is damaged",
    "Пароль неправильний або файл пошкоджено",
  ],
  "key-password-required": [
    "The file’s password is right, and its key has a password of its own. Enter that too",
    "Пароль файлу правильний, але ключ має окремий пароль. Введіть і його",
  ],
  "wrong-key-password": ["The key’s own password is wrong", "Окремий пароль ключа неправильний"],
  "own-certificate-required": [
    "Add the key’s certificate, from the provider that issued the key",
    "Додайте сертифікат ключа від надавача, який видав ключ",
  ],
  "foreign-certificate": [
    "This certificate is not for any of your keys",
    "Цей сертифікат не належить жодному з ваших ключів",
  ],
  "unfit-certificate": [
    "This certificate does not allow this use",
    "Цей сертифікат не дозволяє такого використання",
  ],
  "certificate-required": ["The signer’s certificate is missing", "Немає сертифіката підписувача"],
  "certificate-mismatch": [
    "The key is not the one that the certificate gives",
    "Ключ не відповідає сертифікату",
  ],
  "entry-required": [
    "The file has several keys, and none was chosen",
    "У файлі кілька ключів, і жодного не вибрано",
  ],
  "unknown-entry": ["The file has no such key", "У файлі немає такого ключа"],
  "several-keys": [
    "The file holds several different keys or certificates",
    "У файлі кілька різних ключів або сертифікатів",
  ],
  "not-a-recipient": [
    "The file is encrypted for another key than the one that is open, or is damaged",
    "Файл зашифровано не для того ключа, який ви відкрили, або його пошкоджено",
  ],
  "sender-required": [
    "To open it, add the sender’s certificate. If your own certificate is added too, the page can tell whether the file is for you",
    "Щоб відкрити файл, додайте сертифікат відправника. Якщо додати й ваш сертифікат, сторінка визначить, чи призначено файл вам",
  ],
  altered: [
    "The encrypted file was changed on the way",
    "Зашифрований файл змінено під час передавання",
  ],
  "wrong-kind": [
    "This is another kind of file than is needed here",
    "Тут потрібен файл іншого типу",
  ],
  malformed: [
    "The file is damaged or cut short, or is of another kind",
    "Файл пошкоджено чи обрізано, або він іншого типу",
  ],
  unsupported: [
    "The file uses a format or an algorithm that is not supported, or is a PDF under a password",
    "Файл використовує формат чи алгоритм, який не підтримується, або це PDF із паролем",
  ],
  "unknown-oid": [
    "The file uses an algorithm that is not known",
    "Файл використовує невідомий алгоритм",
  ],
  "limit-exceeded": [
    "The file is too large or too complex for this page",
    "Файл завеликий або заскладний для цієї сторінки",
  ],
  "invalid-option": ["These choices do not go together", "Ці налаштування несумісні"],
  refused: ["Nothing was signed", "Нічого не підписано"],
  io: ["The file could not be read", "Не вдалося прочитати файл"],
  freed: ["The key is closed", "Ключ закрито"],
  "not-initialised": ["The page has not finished loading", "Сторінка ще не завантажилася"],
  random: ["The browser gave no random numbers", "Браузер не надав випадкових чисел"],
  "invalid-signature": ["The signature is not valid", "Підпис недійсний"],
  "unknown-backend": ["The chosen back end is not known", "Вибрана реалізація обчислень невідома"],
  "unsupported-backend": [
    "This device cannot run the chosen back end",
    "Цей пристрій не підтримує вибраної реалізації обчислень",
  ],
  "unknown-curve": ["The key’s curve is not known", "Крива ключа невідома"],
  "curve-not-built": [
    "The key’s curve is left out of this page",
    "Криву ключа не включено до цієї сторінки",
  ],
  "unusable-curve": ["The key’s curve is unfit for keys", "Крива ключа непридатна для ключів"],
  "curve-mismatch": ["The keys are on different curves", "Ключі використовують різні криві"],
  "field-mismatch": ["The values are in different fields", "Значення належать різним полям"],
  "curve-required": ["The key does not say which curve it is on", "У ключі не зазначено кривої"],
  "custom-curve": [
    "The key is on a curve that is in no standard",
    "Ключ використовує нестандартну криву",
  ],
  "invalid-parameters": [
    "The parameters of the key’s curve are wrong",
    "Параметри кривої ключа неправильні",
  ],
  "unknown-hash": ["The hash is not known", "Геш-функція невідома"],
  "digest-length": ["The digest has the wrong length", "Геш має неправильну довжину"],
  "message-too-long": [
    "The document is too long for this hash",
    "Документ задовгий для цієї геш-функції",
  ],
  length: ["A value in the file has the wrong length", "Значення у файлі має неправильну довжину"],
  "count-mismatch": ["Two lists differ in length", "Списки мають різну довжину"],
  "scalar-out-of-range": [
    "The private key is out of range",
    "Особистий ключ поза допустимими межами",
  ],
  "coordinate-out-of-range": [
    "The public key is out of range",
    "Відкритий ключ поза допустимими межами",
  ],
  "not-on-curve": [
    "The public key is not on its curve",
    "Відкритий ключ не лежить на своїй кривій",
  ],
  "not-in-subgroup": [
    "The public key is outside its curve’s group",
    "Відкритий ключ не належить групі своєї кривої",
  ],
  "point-at-infinity": ["The public key is empty", "Відкритий ключ порожній"],
  "invalid-element": ["A value is no element of its group", "Значення не є елементом своєї групи"],
  "division-by-zero": [
    "A value that must not be zero is zero",
    "Значення, яке не може бути нулем, дорівнює нулю",
  ],
  "key-mismatch": [
    "The public key in the file is not that of its private key",
    "Відкритий ключ у файлі не відповідає особистому",
  ],
};

export const FINDINGS: Table = {
  "signature-invalid": [
    "the signature does not match the document or the certificate",
    "підпис не відповідає документу або сертифікату",
  ],
  "required-signer-absent": [
    "no signer has this certificate",
    "жоден підписувач не має цього сертифіката",
  ],
  "certificate-signature-invalid": [
    "the certificate was not signed by the issuer that it names",
    "сертифікат підписано не тим видавцем, якого в ньому зазначено",
  ],
  expired: ["the certificate has expired", "строк дії сертифіката минув"],
  "not-yet-valid": ["the certificate is not yet valid", "строк дії сертифіката ще не настав"],
  revoked: ["the certificate was revoked", "сертифікат скасовано"],
  "on-hold": ["the certificate is on hold", "сертифікат заблоковано"],
  "key-usage": [
    "the certificate does not allow this use of its key",
    "сертифікат не дозволяє такого використання ключа",
  ],
  "not-a-ca": [
    "the certificate issued another, but is not an authority’s",
    "сертифікатом підписано інший, хоча він не належить центру сертифікації",
  ],
  "path-too-long": [
    "the path is longer than this authority allows",
    "ланцюжок довший, ніж дозволяє цей центр сертифікації",
  ],
  "not-a-time-stamp-server": [
    "the certificate is not a time-stamp server’s",
    "сертифікат не призначено для позначок часу",
  ],
  "imprint-mismatch": ["the time-stamp is over other data", "позначка часу стосується інших даних"],
  "reference-mismatch": [
    "a reference does not match the certificate that it names",
    "посилання не відповідає зазначеному в ньому сертифікату",
  ],
  "content-missing": [
    "the document is separate from this signature, and was not given",
    "документ зберігається окремо від підпису, і його не надано",
  ],
  "second-pass-needed": [
    "the document must be read again, with another hash",
    "документ потрібно прочитати ще раз, з іншою геш-функцією",
  ],
  "certificate-missing": [
    "the certificate that signed is not in the file",
    "у файлі немає сертифіката, яким зроблено підпис",
  ],
  "no-path": [
    "there is no path to a root that you trust",
    "немає ланцюжка до кореня, якому ви довіряєте",
  ],
  "no-revocation-data": [
    "there is no usable data on whether the certificate was revoked",
    "немає придатних даних про те, чи не скасовано сертифікат",
  ],
  "revocation-in-doubt": [
    "the certificate is listed as revoked, in data that cannot be relied on",
    "сертифікат зазначено як скасований у даних, на які не можна покластися",
  ],
  "delta-unavailable": [
    "the delta revocation list could not be had",
    "не вдалося отримати частковий список відкликаних сертифікатів",
  ],
  "server-lapsed": [
    "the server’s certificate held at the time, but no longer does",
    "сертифікат сервера був чинним на той час, але вже не є чинним",
  ],
  weak: ["a weak algorithm is used", "використано слабкий алгоритм"],
  unsupported: [
    "a signature, key or time-stamp is of a kind that is not supported",
    "такий тип підпису, ключа або позначки часу не підтримується",
  ],
  "custom-curve": [
    "a key is on a curve that is in no standard",
    "ключ використовує нестандартну криву",
  ],
  malformed: ["a part cannot be read", "частину даних неможливо прочитати"],
  "unknown-critical-extension": ["a critical extension is unknown", "невідоме критичне розширення"],
  "name-constraints": [
    "a CA above this certificate may not certify its name",
    "центр сертифікації не має права засвідчувати таке ім’я",
  ],
  "policy-constraints": [
    "the certificate’s policies do not meet a CA’s constraints",
    "політики сертифіката не відповідають обмеженням центру сертифікації",
  ],
  "reference-unmatched": [
    "a reference matches none of the data that comes with it",
    "посилання не відповідає жодним із доданих даних",
  ],
  "over-budget": [
    "the check stopped at its limit of work",
    "перевірку зупинено через обмеження складності",
  ],
  "fetch-failed": ["a server gave no usable answer", "сервер не дав придатної відповіді"],
  "line-ends-changed": [
    "what was signed is this text with Windows line ends",
    "підписано цей текст із закінченнями рядків Windows",
  ],
  "revocation-waived": ["revocation data was not required", "дані про скасування не вимагалися"],
  "weak-allowed": ["a weak algorithm was allowed", "слабкий алгоритм було дозволено"],
  "revoked-later": ["the certificate was revoked later", "сертифікат скасовано пізніше"],
  "time-stamp-in-future": [
    "the time-stamp is dated after the time of this check",
    "позначка часу пізніша за час перевірки",
  ],
  "revocation-data-stale": [
    "some revocation data is out of date",
    "деякі дані про скасування застаріли",
  ],
  "revocation-data-after-expiry": [
    "some revocation data was issued after the certificate expired",
    "деякі дані про скасування видано після завершення строку дії сертифіката",
  ],
  "revocation-data-unusable": [
    "some revocation data was set aside",
    "деякі дані про скасування не враховано",
  ],
  "path-not-checked": ["the path to a trusted root", "ланцюжок до довіреного кореня"],
  "dates-not-checked": ["the dates of certificates", "строки дії сертифікатів"],
  "key-usage-not-checked": [
    "key usage and other extensions",
    "призначення ключа та інші розширення",
  ],
  "revocation-not-checked": ["whether the certificate was revoked", "чи не скасовано сертифікат"],
  "delta-not-checked": [
    "the delta revocation list, which was not given",
    "частковий список відкликаних сертифікатів, якого не надано",
  ],
  "nonce-absent": ["the freshness of an OCSP answer", "актуальність відповіді OCSP"],
  "time-stamp-not-checked": ["the time-stamp of the signature", "позначка часу підпису"],
  "content-time-stamp-not-checked": ["the time-stamp of the content", "позначка часу документа"],
  "stamped-data-not-checked": [
    "the data that the time-stamp is over, which was not given",
    "дані, яких стосується позначка часу: їх не надано",
  ],
  "countersignature-not-checked": ["a countersignature", "контрпідпис"],
  "references-not-checked": [
    "references to certificates or revocation data",
    "посилання на сертифікати або дані про скасування",
  ],
  "signing-time-not-checked": [
    "the time that the signer claims",
    "час, який зазначив сам підписувач",
  ],
  "attribute-not-checked": ["an attribute of the signature", "атрибут підпису"],
  "value-not-checked": [
    "a certificate or revocation data in the file",
    "сертифікат або дані про скасування у файлі",
  ],
  "wrapping-not-checked": [
    "what surrounds the signed message",
    "оболонка підписаного повідомлення",
  ],
  "anchor-not-checked": [
    "a limit in the root, which is trusted as given",
    "обмеження в кореневому сертифікаті, якому довіряють без перевірки",
  ],
  "other-document": [
    "the document is not the one that was signed",
    "це не той документ, який було підписано",
  ],
  "pdf-byte-range": ["the signature does not cover the whole PDF", "підпис охоплює не весь PDF"],
  "changed-after-signing": [
    "the PDF was changed after it was signed",
    "PDF змінено після підписання",
  ],
  "change-unclear": [
    "something was added to the PDF after it was signed, and it may look different now",
    "після підписання до PDF щось додано, і тепер він може мати інший вигляд",
  ],
  "pdf-certified": [
    "the author of this PDF allows no more signatures in it; choose another format",
    "автор цього PDF заборонив додавати до нього підписи; виберіть інший формат",
  ],
  "time-stamp-unbound": [
    "the time-stamp does not name its server’s certificate",
    "позначку часу не прив’язано до сертифіката її сервера",
  ],
  "digest-mismatch": [
    "a document or a part of it was changed after it was signed",
    "документ або його частину змінено після підписання",
  ],
  "file-not-signed": [
    "the container has a file that nobody signed",
    "у контейнері є файл, якого ніхто не підписав",
  ],
  "properties-not-signed": [
    "the signature does not cover its own properties",
    "підпис не охоплює власних властивостей",
  ],
  "nothing-signed": [
    "the signature does not cover what it should",
    "підпис не охоплює того, що мав би",
  ],
  ambiguous: ["the file can be read in more than one way", "файл можна прочитати по-різному"],
  "unfit-name": [
    "a document cannot go into a container under this name; rename it",
    "документ із такою назвою не можна додати до контейнера; перейменуйте його",
  ],
  "signed-part-absent": [
    "a file or a part that was signed is missing",
    "бракує підписаного файлу або його частини",
  ],
  unreadable: [
    "the file cannot be read as a signed document",
    "файл неможливо прочитати як підписаний документ",
  ],
  "no-signer": ["nobody signed this file", "цей файл ніхто не підписав"],
  "time-stamp-alone": [
    "this is a time-stamp, which anyone can get, and not a signature",
    "це позначка часу, яку може отримати будь-хто, а не підпис",
  ],
  "empty-stream": ["the document gave no bytes", "з документа не вдалося прочитати жодного байта"],
  "would-break": [
    "another signature would break what is in the file already",
    "ще один підпис зробив би недійсним те, що вже є у файлі",
  ],
  "no-time-stamp-server": [
    "the certificate names no time-stamp server",
    "у сертифікаті не зазначено сервера позначок часу",
  ],
  "revocation-data-too-old": [
    "the revocation data is older than the time-stamp",
    "дані про скасування старіші за позначку часу",
  ],
  "server-unchecked": [
    "the time-stamp would save a revoked certificate, but its server’s own revocation is not checked",
    "позначка часу могла б підтвердити підпис скасованим сертифікатом, але статус її сервера не перевірено",
  ],
  "time-stamp-order": [
    "the time-stamp is older than one that it covers",
    "позначка часу старіша за ту, яку вона охоплює",
  ],
  "time-stamp-other-server": [
    "the time-stamp names another server than its certificate does",
    "у позначці часу зазначено інший сервер, ніж у її сертифікаті",
  ],
  "matches-as-text": [
    "the document differs only in its line ends",
    "документ відрізняється лише закінченнями рядків",
  ],
  "no-content-time-stamp": [
    "the signature has no time-stamp over the content",
    "підпис не має позначки часу документа",
  ],
  "time-stamp-set-aside": [
    "a time-stamp that could not be checked was set aside",
    "позначку часу, яку не вдалося перевірити, не враховано",
  ],
  "server-retired": [
    "the server was closed in good order, so its earlier time-stamps hold",
    "сервер виведено з роботи в плановому порядку, тож його попередні позначки часу чинні",
  ],
  "time-stamping-not-critical": [
    "the server’s certificate does not mark its purpose as critical",
    "у сертифікаті сервера призначення не позначено як критичне",
  ],
  "part-not-signed": ["a part that no signature covers", "частина, якої не охоплює жоден підпис"],
  "archive-time-stamp-not-checked": ["the archive time-stamp", "архівна позначка часу"],
  "nested-not-checked": [
    "the signed message inside this one",
    "підписане повідомлення всередині цього",
  ],
};

export const CAUSES: Table = {
  "issuer-missing": ["its issuer’s certificate is missing", "немає сертифіката його видавця"],
  "untrusted-root": [
    "it ends at a root that you do not trust",
    "він закінчується коренем, якому ви не довіряєте",
  ],
  "too-many-certificates": ["the chain is too long", "ланцюжок задовгий"],
  "may-not-sign": ["it may not sign", "ним не можна підписувати"],
  "may-not-sign-certificates": [
    "it may not sign certificates",
    "ним не можна підписувати сертифікати",
  ],
  "may-not-sign-crls": [
    "this CA may not sign revocation lists",
    "цей центр не має права підписувати списки відкликаних сертифікатів",
  ],
  "server-only": [
    "it is a server’s, and not for signing documents",
    "він призначений для сервера, а не для підписання документів",
  ],
  "bad-signature": ["its signature is wrong", "підпис на цих даних недійсний"],
  "signer-unknown": [
    "the certificate of whoever signed it is missing",
    "немає сертифіката того, хто їх підписав",
  ],
  "not-a-responder": [
    "whoever signed it may not speak for this CA",
    "той, хто їх підписав, не уповноважений цим центром",
  ],
  "signer-not-good": [
    "it was issued after its CA had expired or been revoked",
    "їх видано, коли сертифікат центру вже не був чинним",
  ],
  "own-word": ["a certificate cannot vouch for itself", "сертифікат не може засвідчувати сам себе"],
  "out-of-scope": [
    "the list does not cover this certificate",
    "список не охоплює цього сертифіката",
  ],
  "some-reasons": [
    "the lists cover only some reasons for revocation",
    "списки охоплюють не всі причини скасування",
  ],
  "delta-without-base": [
    "a delta list needs its complete list",
    "до часткового списку потрібен повний",
  ],
  "unknown-extension": [
    "it has an unknown critical extension",
    "вони мають невідоме критичне розширення",
  ],
  "in-future": ["it is dated in the future", "вони датовані майбутнім часом"],
  "dates-out-of-order": ["its dates are out of order", "їхні дати суперечать одна одній"],
  "status-unknown": [
    "the server does not know the certificate",
    "сервер не знає цього сертифіката",
  ],
  "wrong-nonce": ["it answers another request", "це відповідь на інший запит"],
  "not-fetched": [
    "it came with the document, and not from the CA",
    "вони надійшли з документом, а не від центру сертифікації",
  ],
};

/** Why a certificate was revoked. */
export const REASONS: Table = {
  "key-compromise": ["its key was compromised", "ключ скомпрометовано"],
  "ca-compromise": ["its CA’s key was compromised", "ключ центру сертифікації скомпрометовано"],
  "aa-compromise": [
    "its attribute authority’s key was compromised",
    "ключ центру атрибутів скомпрометовано",
  ],
  "affiliation-changed": ["its holder’s details changed", "змінилися дані власника"],
  superseded: ["it was replaced by another", "його замінено іншим"],
  "cessation-of-operation": ["it is no longer needed", "у ньому більше немає потреби"],
  "privilege-withdrawn": ["its holder’s rights were withdrawn", "повноваження власника відкликано"],
};

export const ROLES: Table = {
  "time-stamp": ["Time-stamp", "Позначка часу"],
  "content-time-stamp": ["Time-stamp of the content", "Позначка часу документа"],
  countersignature: ["Countersignature", "Контрпідпис"],
  "ocsp-responder": ["OCSP server", "Сервер OCSP"],
  "archive-time-stamp": ["Archive time-stamp", "Архівна позначка часу"],
};
