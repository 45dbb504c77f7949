"""Private set intersection on GLS254 (Meadows 1986; Huberman, Franklin and Hogg 1999).

The client learns which of its items the server also has, and the size of the server's set. The
server learns the size of the client's set, and nothing else.

Threat model: both parties follow the protocol, and may study all that they see. The channel must
be authenticated and encrypted, as by TLS. Nothing stops a party from lying about its set, so a
client can test any guesses that it has: limit the size and the number of its requests. Each run
needs new Client and Server objects, or runs can be linked.
"""

from collections.abc import Iterable

from bincurve import gls254

# Hashing to the group has no domain tag, so each protocol brings its own.
DOMAIN = b"bincurve set intersection example, version 1\0"


def blind(secret: gls254.Scalar, items: Iterable[bytes]) -> bytes:
    return gls254.mul_many(secret, gls254.hash_many(DOMAIN + item for item in items))


def split(elements: bytes) -> list[bytes]:
    if len(elements) % 32:
        raise ValueError("the message is not a whole number of elements")
    return [elements[start : start + 32] for start in range(0, len(elements), 32)]


class Client:
    def __init__(self, items: Iterable[bytes]) -> None:
        self._items = list(dict.fromkeys(items))
        self._secret = gls254.Scalar.random()

    def request(self) -> bytes:
        """a·H(x) for each item x."""
        return blind(self._secret, self._items)

    def intersection(self, answers: bytes, server_set: bytes) -> set[bytes]:
        """The items x whose b·a·H(x) is among the a·b·H(y)."""
        theirs = set(split(gls254.mul_many(self._secret, server_set)))
        pairs = zip(self._items, split(answers), strict=True)
        return {item for item, element in pairs if element in theirs}


class Server:
    def __init__(self, items: Iterable[bytes]) -> None:
        self._items = set(items)
        self._secret = gls254.Scalar.random()

    def respond(self, request: bytes) -> tuple[bytes, bytes]:
        """b times the request, in order; and b·H(y) for each item y, sorted to hide their order."""
        own = sorted(split(blind(self._secret, self._items)))
        return gls254.mul_many(self._secret, request), b"".join(own)


def main() -> None:
    client = Client(b"user%d@example.com" % i for i in range(0, 3000, 3))
    server = Server(b"user%d@example.com" % i for i in range(0, 5000, 5))
    common = client.intersection(*server.respond(client.request()))
    print(f"{len(common)} items in common, such as {min(common).decode()}")


if __name__ == "__main__":
    main()
