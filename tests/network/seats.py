"""A mesh with the plainest possible layer above it."""

import os
from collections import defaultdict
from functools import partial

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2p_universalis.network.addresses import Address
from p2p_universalis.network.discovery.adverts import Advert
from p2p_universalis.network.links.handshake import public
from p2p_universalis.network.mesh import Mesh
from p2p_universalis.network.pairing.codes import nameplate
from tests import loopback, waiting

LOOPBACK = [loopback.ADDRESS]

until = partial(waiting.until, timeout=30)


def new_key():
    return Ed25519PrivateKey.generate()


class Seat:
    """Admits whoever is in `admitted`, and whoever knocks."""

    def __init__(self, table=None, key=None, interfaces=LOOPBACK, codes=None, **options):
        self.table = table or os.urandom(32)
        self.key = key or new_key()
        self.id = public(self.key)
        self.admitted = set()
        self.opening = codes or {}
        self.events = []
        self.frames = defaultdict(list)
        self.knocks = []
        self.known = {}
        self.mesh = Mesh(self.key, self.table, self, interfaces, **options)

    @property
    def address(self):
        return Address(*self.mesh.addresses[0])

    def admit(self, *seats):
        self.admitted |= {seat.id for seat in seats}
        self.mesh.review()

    def advertise(self, title="A table", **fields):
        plates = tuple(map(nameplate, self.opening.values()))
        self.mesh.advertise(Advert(self.table, title, nameplates=plates, **fields))

    def peers(self):
        return self.admitted

    def format(self):
        return 1

    def met(self, peer, format):
        pass

    def sitting(self):
        return None

    def linked(self, peer):
        self.events.append(("linked", peer))

    def unlinked(self, peer):
        self.events.append(("unlinked", peer))

    def received(self, peer, frame):
        self.frames[peer].append(frame)

    def turned_away(self, peer):
        self.events.append(("turned_away", peer))

    def learned(self, known):
        self.known = known

    def codes(self):
        return self.opening

    def answer_join(self, peer, role, payload):
        self.knocks.append((peer, role, payload))
        self.admitted.add(peer)
        return b"welcome, " + payload
