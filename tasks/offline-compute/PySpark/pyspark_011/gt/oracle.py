"""Marks every millisecond that each learner played."""

import numpy as np
import pandas as pd


def expected(inputs, params):
    beacons, rows = inputs["ods.player_beacon"], []
    for video in inputs["dim.video"].itertuples():
        chapters = (
            [(0, video.title)] if video.chapters is None else sorted((c["start_s"], c["title"]) for c in video.chapters)
        )
        edges = [1000 * start for start, _ in chapters] + [1000 * video.duration_s]
        learners = []
        for _, own in beacons[(beacons.video_id == video.video_id) & (beacons.user_id != video.author_id)].groupby(
            "user_id"
        ):
            played = np.zeros(edges[-1], dtype=bool)
            for stretch in (s for stretches in own.stretches for s in stretches):
                if stretch["speed"] is None or stretch["speed"] <= 2:
                    played[stretch["from_ms"] : stretch["to_ms"]] = True
            learners.append([np.count_nonzero(part) for part in np.split(played, edges[1:-1])])
        for i, (_, title) in enumerate(chapters):
            covered = [int(learner[i]) for learner in learners]
            completers = sum(10 * ms >= 9 * (edges[i + 1] - edges[i]) for ms in covered)
            rows.append((video.video_id, i + 1, title, sum(ms > 0 for ms in covered), completers, sum(covered)))
    return {
        "dws.chapter_reach": pd.DataFrame(
            rows, columns=["video_id", "chapter_no", "title", "viewers", "completers", "covered_ms"]
        )
    }
