"""The chain's systems tonight, and two more nights of stock movements."""

import runpy
from datetime import date
from pathlib import Path

PROJECT = runpy.run_path(str(Path(__file__).parents[2] / "projects/xiandao/generate.py"))
MOVES = "ods.stock_move"


def generate(rng, params):
    chain = PROJECT["Chain"](rng, date.fromisoformat(params["bizdate"]))
    moves = chain.rows[MOVES]
    moves += [(*row[:-1], chain.today) for row in moves[100:110]]
    yield PROJECT["frames"](chain.rows)
    for night in (1, 2):
        sent = len(moves)
        chain.moves(night, night, 45)
        for late in (night - 1, -4, -12):
            chain.moves(late, night, 4)
        # A sale and its return arrive late. They change their own day, and no later balance.
        for kind in ("销售", "顾客退货"):
            chain.add(MOVES, night, 1, kind, 3, chain.day(-8), chain.day(night))
        again = [moves[n] for n in rng.permutation(sent)[:20]] + moves[sent - 5 : sent + 5]
        rows = moves[sent:] + [(*row[:-1], chain.day(night)) for row in again]
        yield {
            "params": {"bizdate": chain.day(night).isoformat()},
            "expire": {MOVES: "true"},
            "arrive": PROJECT["frames"]({MOVES: rows}),
        }
