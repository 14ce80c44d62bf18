import pandas as pd

SUBJECTS = [
    "Joins",
    "Indexes",
    "Testing",
    "Git",
    "Regex",
    "Docker",
    "Queues",
    "Caching",
    "Logging",
    "Types",
    "Profiling",
    "Shell",
]
PARTS = ["Welcome", "The idea", "Demo", "Pitfalls", "Recap"]


def generate(rng, params):
    videos, beacons = [], []

    def beacon(user, video, *stretches):
        played = [{"from_ms": int(start), "to_ms": int(end), "speed": speed} for start, end, speed in stretches]
        beacons.append((len(beacons) + 1, user, video, str(rng.choice(["web", "ios", "tv"])), played))

    for video, subject in enumerate(SUBJECTS, 1):
        duration, count = int(rng.integers(400, 900)), [4, 5, 0, 3][video % 4]
        starts = [i and i * duration // count + int(rng.integers(-20, 20)) for i in range(count)]
        chapters = [{"title": PARTS[i], "start_s": starts[i]} for i in [*range(1, count), 0][:count]]
        videos.append((video, f"{subject} in practice", 900 + video % 3, duration, chapters or None))
        if video == 12:
            continue
        end = duration * 1000
        beacon(900 + video % 3, video, (0, end, None))
        beacon(800, video, (0, 200_000, None), (10_000, 20_000, 1.0), (60_000, 90_000, 0.5))
        beacon(801, video, (0, (starts[1] if count else duration) * 900, 2.0))
        beacon(802, video, (0, end + 1500, None))  # the player overshoots the end
        for user in rng.choice(120, 70 // video + 4, replace=False):
            position = 0
            for _ in range(int(rng.integers(1, 5))):
                stretches = []
                for _ in range(int(rng.integers(0, 4))):
                    stop = min(max(position + int(rng.integers(-15_000, 160_000)), 0), end)
                    stretches.append((position, stop, [None, None, None, 1.25, 2.0, 3.0][int(rng.integers(6))]))
                    position = min(max(stop + int(rng.choice([0, 0, -10_000, -120_000, 30_000])), 0), end)
                beacon(int(user), video, *stretches)

    return {
        "dim.video": pd.DataFrame(videos, columns=["video_id", "title", "author_id", "duration_s", "chapters"]),
        "ods.player_beacon": pd.DataFrame(beacons, columns=["beacon_id", "user_id", "video_id", "device", "stretches"]),
        "ods.video_comment": pd.DataFrame(
            {
                "video_id": rng.integers(1, 12, 80),
                "user_id": rng.integers(120, size=80),
                "position_s": rng.integers(400, size=80),
            }
        ),
    }
