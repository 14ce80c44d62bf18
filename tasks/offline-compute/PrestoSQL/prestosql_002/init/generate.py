import pandas as pd

ARTISTS = [a + b for a in "林苏陈叶顾" for b in ("晚舟", "小满", "知秋", "一禾")]


def generate(rng, params):
    tracks = []
    for track in range(1, 201):
        artists = [str(a) for a in rng.choice(ARTISTS, 1 + (track % 4 == 0), replace=False)]
        status = "下架" if track % 5 == 0 else "待上架" if track % 23 == 0 else "上架"
        tracks.append((track, artists, int(rng.integers(120_000, 330_000)), status))
    versions = []
    for playlist in range(1, 181):
        last = 1 + playlist % 3
        for version in range(1, last + 1):
            ids = [int(t) for t in rng.integers(1, 215, 2 + min(40, int(rng.exponential(9))))]
            if playlist % 4 == 0:
                ids = [7, *ids, 7]
            if playlist % 19 == 0:
                ids = [] if playlist % 2 else [10, 25, 209]
            deleted = (playlist % 11 == 0 and version == last) or (playlist % 13 == 0 and version == 1)
            versions.append((playlist, version, ids, deleted))
    return {
        "ods.playlist_version": pd.DataFrame(versions, columns=["playlist_id", "version", "track_ids", "is_deleted"]),
        "dim.track": pd.DataFrame(tracks, columns=["track_id", "artists", "duration_ms", "status"]),
        "dws.playlist_follow": pd.DataFrame({"playlist_id": range(1, 181), "follower_cnt": rng.integers(0, 900, 180)}),
    }
