"""Runs the cases of verdict_cases.py, and their relatives. It takes that script's arguments."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

import verdict_cases as vc
from verdict_cases import AT, FAILED, PASSED, ROOT, Cert, answer, check, entry, ext, seq

OPEN = "indeterminate"
Unsigned = Callable[[bytes], list[bytes]]


def anchors() -> None:
    ca = ROOT.sub()
    ee = ca.ee()
    check("x.anchor.ca", "a CA as the anchor", PASSED, ee, crls=[ca.crl()], anchor=ca)
    for name, lists, answers in [
        ("listed", [ROOT.crl(entry(ca))], []),
        ("answer", [], [answer(ROOT, ca, vc.revoked(), embed=False)]),
    ]:
        given = {"crls": [ca.crl(), *lists], "answers": answers, "certs": [ROOT], "anchor": ca}
        check(f"x.anchor.{name}", "its issuer has revoked it", FAILED, ee, **given)
    forged = [ca.crl(), ROOT.crl(entry(ca), spoil=True)]
    check("x.anchor.forged", "by a forged list", PASSED, ee, crls=forged, certs=[ROOT], anchor=ca)
    check("x.anchor.itself", "a root on its own list", FAILED, ROOT.ee(), [ROOT.crl(entry(ROOT))])
    for name, options in [("no-constraints", {"bc": b""}), ("usage", {"ku": vc.usage(0, 6)})]:
        top = Cert(None, "Top", ca=True, **options)
        check(f"x.anchor.{name}", "it may not issue", FAILED, top.ee(), anchor=top)
    alice = Cert(None, "Alice")
    check("x.anchor.person", "it vouches for itself", PASSED, alice, anchor=alice)
    bound = Cert(None, "Bound", vc.limit([vc.directory(vc.dn("OU=Own"))]), ca=True)
    inside = bound.ee(name=vc.dn("OU=Own", "CN=EE"))
    check("x.anchor.inside", "within its name constraints", PASSED, inside, anchor=bound)


def constraints() -> None:
    def address(*octets: int) -> Any:
        return vc.tlv(0x87, bytes(octets))

    net = ROOT.sub(vc.limit([address(10, 0, 0, 0, 255, 0, 0, 0)]))
    check("x.names.address", "an address inside", PASSED, net.ee(vc.alt(address(10, 1, 2, 3))))
    check("x.names.outside", "an address outside", FAILED, net.ee(vc.alt(address(11, 1, 2, 3))))
    check("x.names.unreadable", "names that are not", OPEN, net.ee(ext(17, b"\x30\x03\x87\x09")))
    other = vc.tlv(0x88, b"\x2a\x03")
    odd = ROOT.sub(vc.limit(exclude=[other]))
    check("x.names.other", "a form that cannot be compared", OPEN, odd.ee(vc.alt(other)))
    check("x.names.other-absent", "and no name of that form", PASSED, odd.ee())
    check("x.names.damaged", "not critical, and unreadable", OPEN, ROOT.sub(ext(30, b"\5\0")).ee())
    # A tree would have 20 to the 12th leaves.
    every = range(1, 21)
    step = {"policies": every, "maps": [(a, b) for a in every for b in every], "explicit": 0}
    check("x.policy.mesh", "each policy maps to each", PASSED, vc.chain(*[step] * 12).ee())


def lists() -> None:
    ca, sibling = ROOT.sub(), ROOT.sub()
    ee = ca.ee()

    def case(name: str, title: str, right: str, *own: bytes, certs: Sequence[Any] = ()) -> None:
        check(f"x.crl.{name}", title, right, ee, own, certs=certs)

    def lister(parent: Any = ROOT, **options: Any) -> Any:
        return parent.ee(name=ca.name, **{"ku": vc.usage(6), **options})

    for name, key, crl, more in [
        ("sibling", lister(sibling), {}, [sibling.crl()]),
        ("stranger", lister(Cert(None, "Stranger", ca=True)), {}, []),
        ("no-usage", lister(ku=b""), {}, []),
        ("expired", lister(end="2021-01-01"), {"this": "2020-06-01", "next": "2099-01-01"}, []),
        ("own-word", ca.renew(), {}, []),
    ]:
        title = "a list by another key of that name"
        case(f"key-{name}", title, OPEN, key.crl(**crl), *more, certs=[key, key.parent])
    fake = lister(sibling)
    lists = ca.crl(), fake.crl(entry(ee)), sibling.crl()
    case("sibling-revokes", "nor does it revoke", PASSED, *lists, certs=[fake, sibling])

    days = [f"2025-{month:02}-{day:02}" for month in range(1, 13) for day in range(1, 29)]
    case("many", "each of 336 revokes", FAILED, *(ca.crl(entry(ee), this=day) for day in days))
    holds = [ca.crl(entry(ee, vc.HOLD, "2025-01-01"), this=day) for day in days]
    case("many-holds", "336 hold, and the newest does not", PASSED, *holds, ca.crl())
    hold = ca.crl(entry(ee, vc.HOLD), this="2026-05-26")
    case("hold-newest", "the newest list holds", FAILED, ca.crl(), hold)
    later = {"this": "2026-05-27", "number": 3}
    for name, lifter in [
        ("forged", ca.crl(spoil=True, **later)),
        ("weak", ca.crl(hash="sha1", **later)),
        ("future", ca.crl(this="2034-01-01", next="2034-02-01")),
        ("delta", ca.crl(base=2, **later)),
        ("scope", ca.crl(extra=vc.scope(cas=1), **later)),
        ("reasons", ca.crl(extra=vc.scope(reasons=[1, 2]), **later)),
    ]:
        case(f"hold-{name}", "a silent list that lifts nothing", FAILED, ca.crl(), hold, lifter)
    final = ca.crl(entry(ee), this="2026-01-02")
    case("final", "nothing lifts a revocation", FAILED, final, ca.crl(entry(ee, vc.REMOVE)))
    for name, when, right in ("within", "12:04:59", FAILED), ("beyond", "12:05:01", PASSED):
        case(name, "the five minutes", right, ca.crl(entry(ee, when=f"2026-06-01T{when}")))
    good = answer(ca, ee, embed=False)
    check("x.ocsp.lifts", "good since the hold", PASSED, ee, [hold], answers=[good])
    stale = answer(ca, ee, produced="2026-05-01", embed=False)
    check("x.ocsp.older", "good before the hold", FAILED, ee, [hold], answers=[stale])
    early = answer(ca, ee, produced="2026-05-01", this="2026-06-01T11:59:00", embed=False)
    check("x.ocsp.order", "thisUpdate after producedAt", OPEN, ee, [], answers=[early])


def purposes() -> None:
    for numbers, right in [
        ((2,), PASSED),
        ((1, 4), PASSED),
        ((1, 2), FAILED),
        ((8,), FAILED),
        ((2, 9), FAILED),
    ]:
        ee = ROOT.ee(vc.purposes(*numbers))
        name = "-".join(map(str, numbers))
        der = vc.message([vc.signer(ee)], [ee])
        vc.document(f"x.cms.purposes-{name}", "extended key usage", right, der, ee.lists())


def server(issuer: Any, **options: Any) -> Any:
    return issuer.ee(vc.purposes(8, critical=True), name="TSA", **options)


def stamps() -> None:
    ca, clocks = ROOT.sub(), ROOT.sub()
    tsa, ee, old = server(clocks), ca.ee(), ca.ee(end="2025-01-01")
    then = {"this": "2024-06-02", "next": "2024-07-02"}
    rest, stamp = [ROOT.crl(), clocks.crl()], vc.stamp(tsa)

    def case(
        name: str, right: str, who: Any, unsigned: Unsigned, *data: bytes, **more: Any
    ) -> None:
        der = vc.message([vc.signer(who, unsigned=unsigned)], [who, ca])
        vc.document(f"x.ts.{name}", "a time-stamp", right, der, data, **more)

    stranger = vc.stamp(server(Cert(None, "Stranger", ca=True)))
    case("stranger-revoked", OPEN, ee, stranger, *rest, ca.crl(entry(ee)))
    case("stranger-and-good", PASSED, old, vc.both(stranger, stamp), *rest, ca.crl(**then))
    case("wrong-alone", FAILED, ee, vc.stamp(tsa, spoil=True), *rest, ca.crl())
    case("wrong-and-stranger", FAILED, ee, vc.both(vc.stamp(tsa, spoil=True), stranger), *rest)
    case("future-spare", PASSED, ee, vc.stamp(tsa, when="2034-01-01"), *rest, ca.crl())
    case(
        "own-name",
        PASSED,
        ee,
        vc.stamp(tsa, fields=vc.ctx(0, vc.directory("tsa"))),
        *rest,
        ca.crl(),
    )
    case("unchecked-expired", PASSED, old, stamp, ROOT.crl(), ca.crl(**then))
    case("unchecked-stale", OPEN, ee, stamp, ROOT.crl(), clocks.crl(**then), ca.crl(entry(ee)))
    direct = vc.stamp(server(ROOT), when="2024-07-01")
    case("one-checked", PASSED, ee, vc.both(stamp, direct), ROOT.crl(), ca.crl(entry(ee)))
    for name, right, *entries in [
        ("retired-unspecified", PASSED, entry(tsa, 0)),
        ("retired-no-reason", OPEN, seq(vc.integer(tsa.serial), vc.time("2026-01-01"))),
        ("retired-then-lost", OPEN, entry(tsa, vc.CESSATION, "2025-01-01"), entry(tsa)),
        ("retired-before", FAILED, entry(tsa, vc.CESSATION, "2024-01-01")),
    ]:
        case(name, right, old, stamp, ROOT.crl(), clocks.crl(*entries), ca.crl(**then))

    hold = entry(ee, vc.HOLD, "2024-01-01")
    before = ca.crl(hold, this="2024-01-02")
    case("hold-before", PASSED, ee, stamp, *rest, before, ca.crl())
    case("hold-during", FAILED, ee, stamp, *rest, ca.crl(hold, **then), ca.crl())
    removal = ca.crl(entry(ee, vc.REMOVE, "2024-07-01"), this="2024-07-01")
    case("hold-until-later", FAILED, ee, stamp, *rest, before, removal, ca.crl())
    case("current-now", PASSED, ee, stamp, *rest, ca.crl(this="2024-05-01", next="2026-07-01"))
    early = ROOT.crl(this="2024-05-03", next="2024-06-02")
    case("ca-current-then", PASSED, old, stamp, early, ca.crl(**then))
    for name, right, dates in [
        ("newer-responder", PASSED, {"start": "2026-01-01"}),
        ("older-responder", OPEN, {"end": "2026-01-01"}),
    ]:
        responder = ca.ee(vc.purposes(9), name="Responder", **dates)
        case(name, right, ee, stamp, *rest, answers=[answer(responder, ee)])
    lost = ROOT.crl(entry(ca, vc.CA_COMPROMISE, "2025-01-01"))
    case("ca-lost-answer", OPEN, ee, stamp, lost, clocks.crl(), answers=[answer(ca, ee)])
    case("ca-lost-since", PASSED, ee, stamp, lost, clocks.crl(), ca.crl(**then))


def members(der: bytes) -> list[bytes]:
    """The elements inside one."""

    def lengths(data: bytes) -> tuple[int, int]:
        extra = max(data[1] - 128, 0)
        return 2 + extra, int.from_bytes(data[2 : 2 + extra], "big") if extra else data[1]

    rest, found = der[lengths(der)[0] :], []
    while rest:
        end = sum(lengths(rest))
        found.append(rest[:end])
        rest = rest[end:]
    return found


def archived(info: bytes, certs: Sequence[Any], crls: Sequence[bytes], tsa: Any, when: str) -> Any:
    """The SignerInfo with one more archive time-stamp, as ETSI EN 319 122-1, 5.5.3 has it."""
    *fields, unsigned = members(info)
    values = [
        kind + value for kind, each in map(members, members(unsigned)) for value in members(each)
    ]
    covered = [cert.der for cert in certs], crls, values
    index = seq(vc.hash_id(), *(seq(*(vc.octets(vc.digest(x)) for x in part)) for part in covered))
    data = vc.oid(vc.DATA) + vc.digest(vc.DOCUMENT) + b"".join(fields) + index
    own = [seq(vc.oid("0.4.0.19122.1.5"), vc.set_of(index))]
    token = vc.token(tsa, data, when, unsigned=lambda _: own)
    attribute = seq(vc.oid("0.4.0.1733.2.4"), vc.set_of(token))
    return seq(*fields, vc.tlv(0xA1, *members(unsigned), attribute))


def archives() -> None:
    ca = ROOT.sub()
    ee = ca.ee(end="2022-01-01")
    first, second, third = (server(ROOT, end=f"{year}-01-01") for year in (2023, 2025, 2030))
    then = {"this": "2021-06-02", "next": "2021-07-02"}
    certs, crls = [ee, ca], [ROOT.crl(**then), ca.crl(**then)]
    content = [vc.attribute("16.2.20", vc.token(first, vc.DOCUMENT, "2021-06-01"))]
    plain = vc.signer(ee, signed=content, unsigned=vc.stamp(first, when="2021-06-01"))
    once = archived(plain, certs, crls, second, "2022-06-01")
    twice = archived(once, certs, crls, third, "2024-06-01")

    def case(
        name: str, right: str, info: bytes, *given: bytes, at: str = AT, **inside: Any
    ) -> None:
        der = vc.message([info], **{"certs": certs, "crls": crls, **inside})
        vc.document(f"x.archive.{name}", "an archive time-stamp", right, der, given, at=at)

    case("none", OPEN, plain, at="2024-01-01T00:00:00")
    case("outlives-first", PASSED, once, at="2024-01-01T00:00:00")
    case("lapsed", OPEN, once)
    case("renewed", PASSED, twice)
    case("renewed-late", OPEN, archived(once, certs, crls, third, "2025-06-01"))
    case("too-late", OPEN, archived(plain, certs, crls, third, "2023-06-01"))
    keeps, lost = ext(60, vc.gtime("2020-01-01")), entry(first, when="2022-09-01")
    case("lost-since", PASSED, twice, ROOT.crl(lost, extra=keeps))
    case("lost-since-unchecked", OPEN, twice, ROOT.crl(lost))
    case("lost-before", OPEN, twice, ROOT.crl(entry(first, when="2022-01-01"), extra=keeps))
    stranger = server(Cert(None, "Stranger", ca=True))
    case("stranger", OPEN, archived(once, certs, crls, stranger, "2024-06-01"))
    case("spare-stranger", PASSED, archived(twice, certs, crls, stranger, "2025-06-01"))
    other = [crls[0], ca.crl(number=2, **then)]
    case("other-list", FAILED, twice, crls=other)
    *fields, unsigned = members(twice)
    for n in range(2):
        rest = [each for i, each in enumerate(members(unsigned)) if i != n]
        case(f"without-token-{n}", FAILED, seq(*fields, vc.tlv(0xA1, *rest)))


if __name__ == "__main__":
    for make in anchors, constraints, lists, purposes, stamps, archives:
        make()
    sys.exit(vc.main())
