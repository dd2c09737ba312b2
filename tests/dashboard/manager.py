"""A manager who runs a tournament through the API of a `live` or a hall."""


class Manager:
    """`settle` lets whatever follows from a change happen."""

    def __init__(self, client, names, settle=lambda: None, **plan):
        self.client, self.settle = client, settle
        self.url = (
            f"/api/tournaments/{self.post('/api/tournaments', name='Night', seeding='rating', **plan)['tournament']}"
        )
        size = 1 + plan.get("doubles", False)
        teams = [names[at : at + size] for at in range(0, len(names), size)]
        entries = [{"players": [{"name": it} for it in team], "rating": 2000 - n} for n, team in enumerate(teams)]
        self.post(f"{self.url}/entries", entries=entries)

    def post(self, url, **body):
        answer = self.client.post(url, json=body)
        assert answer.status_code == 200, answer.json
        self.settle()
        return answer.json

    def do(self, *steps, **fields):
        for step in steps:
            self.post(self.url, do=step, **fields)
        return self

    def card(self, fixture, *games, **fields):
        return self.do("card", fixture=fixture["id"], games=games, **fields)

    def play_round(self):
        """The first-named of each fixture wins."""
        for fixture in self.do("pair", "start").fixtures:
            if not fixture["score"]:
                self.card(fixture, *[(25, 7)] * (self.shown["plan"]["games"] // 2 + 1))
        return self

    @property
    def shown(self):
        return self.client.get(self.url).json

    @property
    def fixtures(self):
        return self.shown["rounds"][-1]["fixtures"]

    @property
    def points(self):
        return {line["name"]: line["points"] for line in self.shown["standings"][0]["lines"]}
