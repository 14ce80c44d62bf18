import pandas as pd


def expected(inputs, params):
    playable = {t.track_id: t for t in inputs["dim.track"].itertuples() if t.status == "上架"}
    latest = {v.playlist_id: v for v in inputs["ods.playlist_version"].sort_values("version").itertuples()}
    rows = []
    for playlist, version in latest.items():
        if version.is_deleted:
            continue
        tracks = [playable[t] for t in dict.fromkeys(version.track_ids) if t in playable]
        artists = list(dict.fromkeys(a for t in tracks for a in t.artists))[:3]
        seconds = sum(t.duration_ms for t in tracks) // 1000
        rows.append((playlist, len(tracks), seconds, tracks[0].track_id if tracks else None, artists))
    columns = ["playlist_id", "track_cnt", "total_seconds", "first_track_id", "top_artists"]
    return {"ads.playlist_card": pd.DataFrame(rows, columns=columns)}
