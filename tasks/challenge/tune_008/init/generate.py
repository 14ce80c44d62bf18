"""A province's plates. Large cities have more, letters come early in a serial, and drivers avoid the digit 4."""

import numpy as np
import pandas as pd

VEHICLES, DRAWN, REQUESTS = 1_000_000, 1_300_000, 4
SIGNS = np.array(list("0123456789ABCDEFGHJKLMNPQRSTUVWXYZ"))
CITIES = np.array(list("BASELTJCDGKHRMVWQUNFP"))
CITY_WEIGHTS = np.array([28, 26, 20, 18, 11, 10, 8, 7, 7, 7, 6, 6, 6, 5, 5, 4, 4, 4, 3, 3, 3])
DIGIT_WEIGHTS = np.array([10, 10, 10, 10, 3, 10, 12, 9, 13, 11])
LETTER_SHARES = [0.4, 0.3, 0.15, 0.1, 0.12]
COLOURS = np.array(["白", "黑", "灰", "银", "蓝", "红", "棕", "绿"])
COLOUR_WEIGHTS = np.array([42, 22, 12, 8, 7, 5, 3, 1])
TWINS = str.maketrans("08B25DZS", "DB8ZS025")


def draw(rng, weights, size):
    weights = weights * rng.uniform(0.9, 1.1, len(weights))
    return rng.choice(len(weights), size, p=weights / weights.sum())


def patterns(rng, plates):
    """Each position is hidden in half of the requests. The camera takes some signs for their twins."""
    masks = np.array([rng.permutation(6) < 3 for _ in range(len(plates) // 2)])
    for plate, hidden in zip(plates, [*masks, *~masks], strict=True):
        seen = [plate[1], *(sign.translate(TWINS) if rng.random() < 0.2 else sign for sign in plate[2:])]
        yield "粤" + "".join(np.where(hidden, "?", seen))


def generate(rng, params):
    signs = [np.full(DRAWN, "粤"), CITIES[draw(rng, CITY_WEIGHTS, DRAWN)]]
    for share in LETTER_SHARES:
        weights = np.r_[DIGIT_WEIGHTS / DIGIT_WEIGHTS.sum() * (1 - share), np.full(24, share / 24)]
        signs.append(SIGNS[draw(rng, weights, DRAWN)])
    drawn, first_seen = np.unique(np.stack(signs, axis=1).view("U7").ravel(), return_index=True)
    plates = drawn[first_seen < np.partition(first_seen, VEHICLES)[VEHICLES]].astype(object)
    closed = rng.random(VEHICLES) < 0.06
    return {
        "etc.vehicles": pd.DataFrame(
            {
                "plate": plates,
                "colour": COLOURS.astype(object)[draw(rng, COLOUR_WEIGHTS, VEHICLES)],
                "status": np.array(["正常", "欠费", "注销"], object)[np.where(closed, 2, rng.random(VEHICLES) < 0.03)],
            }
        ),
        "requests": pd.DataFrame({"pattern": list(patterns(rng, rng.choice(plates[~closed], REQUESTS)))}),
    }
