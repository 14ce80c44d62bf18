"""A podcast network's catalog and request log. `facts` is the clean truth behind them: only the oracles see it."""

import datetime as dt
import random
from itertools import pairwise

SHOWS = {"Night Freight": 64, "The Long Division": 128, "Salt and Signal": 96, "Small Hours": 64, "Open Kiln": 192}
SPONSORS = ["Brightloom", "Harbor & Pine", "Quillpay", "Nordvale Coffee"]
PLAYERS = ["Castaway/4.2 (iOS)", "PodPocket/11 (Android)", "Mozilla/5.0"]
CRAWLERS = ["FeedBot/2.1", "indexbot (+crawl)"]
CHANGE = dt.date(2024, 5, 16)


def generate(rng):
    r = random.Random(int(rng.integers(2**32)))
    cpm = {sponsor: (r.randint(15, 25), r.randint(28, 45)) for sponsor in SPONSORS}
    rates = [
        {"sponsor": sponsor, "cpm_usd": float(rate), "valid_from": str(day)}
        for sponsor in SPONSORS
        for rate, day in zip(cpm[sponsor], [dt.date(2024, 1, 1), CHANGE], strict=True)
    ]
    episodes, requests, downloads = [], [], []
    for show_id, (title, kbps) in enumerate(SHOWS.items(), 1):
        slug, minute = title.lower().replace(" ", "-"), kbps * 7500
        for number in range(1, 13):
            minutes = r.randint(18, 59) if number % 2 else r.randint(61, 110)
            sponsor = [*SPONSORS, None][(number + show_id) % 5]
            episodes.append(
                {
                    "episode_id": len(episodes) + 501,
                    "show_id": show_id,
                    "number": number,
                    "length": length(r, minutes),
                    "notes": notes(r, sponsor),
                }
            )
            visits = {(f"L{r.randint(1, 900):04}", r.randint(1, 31)) for _ in range(r.randint(30, 110))}
            for listener, day in sorted(visits):
                crawler = r.random() < 0.08
                short, whole = r.randint(1, minute - 1), minutes * minute
                sent = r.choice([short, minute, whole, whole, r.randint(minute, whole)])
                cuts = sorted([0, sent, *(r.randint(0, sent) for _ in range(r.choice([0, 0, 1, 2])))])
                agent = r.choice(CRAWLERS if crawler else PLAYERS)
                for start, end in pairwise(cuts):
                    path = r.choice([f"/audio/{slug}/ep{number:03}.mp3", f"/v1/{slug}-{number}.mp3?src=rss{day}"])
                    at = dt.datetime(2024, 5, day) + dt.timedelta(seconds=r.randrange(86_400))
                    requests.append(
                        {
                            "requested_at": at,
                            "listener": listener,
                            "user_agent": agent,
                            "path": path,
                            "bytes_sent": end - start,
                        }
                    )
                if sent >= minute and not crawler:
                    rate = cpm[sponsor][day >= CHANGE.day] if sponsor else 0
                    episode = {"show": title, "number": number, "minutes": minutes, "sponsor": sponsor}
                    downloads.append({**episode, "listener": listener, "share": sent / whole, "cpm": rate})
    requests.sort(key=lambda request: request["requested_at"])
    shows = [{"show_id": n, "title": title, "kbps": kbps} for n, (title, kbps) in enumerate(SHOWS.items(), 1)]
    return {
        "catalog": {"shows": shows, "episodes": episodes, "rates": rates},
        "cdn": {"requests": requests},
        "facts": {"downloads": downloads},
    }


def length(r, minutes):
    hours, rest = divmod(minutes, 60)
    return r.choice([f"{minutes} min", f"{hours}:{rest:02}:00", f"{hours}h {rest}m" if hours else f"{rest}m"])


def notes(r, sponsor):
    sentences = [r.choice(["We talk to a lighthouse keeper.", "Your questions, answered.", "Recorded on the road."])]
    if r.random() < 0.4:
        former = r.choice([other for other in SPONSORS if other != sponsor])
        sentences.append(f"Thanks to {former}, who sponsored our first season.")
    if sponsor:
        spelled = r.choice([sponsor, sponsor.upper(), sponsor.replace("&", "and")])
        sentences.append(r.choice([f"This episode is brought to you by {spelled}.", f"Today's sponsor is {spelled}."]))
    return " ".join(sentences)
