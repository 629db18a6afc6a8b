"""Players who hear of each other only by file, so that a test decides who has seen what."""

import shutil
from itertools import combinations

from p2p_universalis import bundles, commands, rules
from p2p_universalis.storage.seats import find_seat


class Player:
    """One laptop, and all that it has ever shown as settled."""

    def __init__(self, post, session, home):
        self.post, self.session, self.home = post, session, home
        self.name = session.info.name
        self.settled, self.rolls = [], set()

    @property
    def table(self):
        return self.session.table

    @property
    def state(self):
        return self.table.state

    @property
    def awaited(self):
        return self.session.view.awaited

    @property
    def news(self):
        return {notice.news for notice in self.table.notices}

    @property
    def wealth(self):
        return rules.funds(self.state, self.session.view.seat)

    def look(self):
        table = self.table
        assert table.rewind is None, f"{self.name} is asked about a rewind"
        story = [table.passage(number) for number in range(table.length)]
        readable = story + [passage for scene in table.cut_scenes() for passage in scene]
        self.rolls |= {e for p in readable for e in p.events if type(e).__name__ == "OutcomeBegan"}
        # The lobby is the host's draft until the start is settled.
        started = [p.number for p in story if isinstance(p.action, rules.Start)]
        settled = story[: table.settled + 1] if started and table.settled >= started[0] else []
        assert settled[: len(self.settled)] == self.settled, f"{self.name} lost a settled move"
        self.settled = settled

    def tries(self, *lines):
        view = self.session.view
        for line in lines:
            action = commands.parse(line, view.state, view.seat)
            if not isinstance(action, rules.Action) or view.submit(action):
                return False
            self.look()
        return True

    def does(self, *lines):
        for line in lines:
            assert self.tries(line), f"{self.name} cannot {line}"

    async def writes(self):
        path = await bundles.write(self.session, self.post.new_file())
        self.look()
        return path

    async def reads(self, path):
        """How much was news."""
        try:
            imported = await bundles.import_into(self.session, path)
        except bundles.BadFile as refused:
            assert refused.flaw is bundles.FileFlaw.FOREIGN
            return 0
        assert not imported.rejected
        self.look()
        return imported.new

    async def sends(self, *others):
        path = await self.writes()
        return sum([await other.reads(path) for other in others])

    async def copied(self, home):
        """Close the game, copy the data folder to `home`, and open the game again."""
        await self.session.close()
        shutil.copytree(self.post.laptops.folder / self.home, self.post.laptops.folder / home)
        self.session = (await self.post.open(self.home)).session


class Post:
    def __init__(self, laptops):
        self.laptops, self._files = laptops, 0

    def new_file(self):
        self._files += 1
        return self.laptops.stick / f"{self._files}.universalis"

    async def open(self, home):
        self.laptops.use(home)
        return Player(self, await self.laptops.open(find_seat()), home)

    async def lobby(self, *names):
        return [Player(self, s, s.info.name) for s in await self.laptops.lobby(*names)]

    async def start(self, *names):
        players = await self.lobby(*names)
        players[0].does("/start")
        await exchange(*players)
        return players

    async def bidding(self, *names):
        players = await self.start(*names)
        for player in players:
            player.does("/pass")
            await exchange(*players)
        return players

    async def seat(self, name, present):
        bundles.admit(present[0].session, self.laptops.ask(name))
        await carry(*present)
        newcomer = Player(self, await self.laptops.arrive(present[0].session, name), name)
        await exchange(*present, newcomer)
        return newcomer


async def exchange(*players):
    """Pass files until nobody learns anything new."""
    for _ in range(30):
        news = [await one.sends(*(p for p in players if p is not one)) for one in players]
        if not any(news):
            return
    raise AssertionError("the news never ends")


async def carry(*players):
    """Vote for the open motion until it is decided."""
    await exchange(*players)
    for player in players:
        if player.state.phase == "vote" and player.awaited:
            player.does("/vote yes")
            await exchange(*players)


async def frame(framer, *others):
    """`framer` wins the auction, and sets a scene with a character called hero and its number."""
    for player in framer, *others:
        if player.awaited:
            player.does(f"/bid {4 if player is framer else 0}")
    await exchange(framer, *others)
    number = framer.state.scene_number
    framer.does(f"/place place{number}", "/time now", f"/character hero{number}")
    await exchange(framer, *others)


async def end_scene(framer, *others):
    if framer.state.phase == "scene":
        framer.tries("/interrupt")
        framer.does("/end")
        await exchange(framer, *others)


def assert_one_story(*players):
    """Nobody was shown as settled what another was not, and all that is left is settled."""
    for one, other in combinations(players, 2):
        shared = min(len(one.settled), len(other.settled))
        assert one.settled[:shared] == other.settled[:shared], f"{one.name} and {other.name} differ"
    furthest = max(players, key=lambda player: len(player.settled))
    seated = {furthest.state.players[seat].name for seat in furthest.state.order}
    for player in (player for player in players if player.name in seated):
        assert player.table.tip_id == furthest.table.tip_id, f"{player.name} has another story"
        assert player.table.settled == player.table.length - 1, f"{player.name} is unsettled"
