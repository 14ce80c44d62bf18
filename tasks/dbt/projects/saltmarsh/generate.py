"""A hotel group's systems from the month before the parameter `month` to the month after it."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pandas as pd

COLUMNS = {
    "pms.properties": "property_id name city currency utc_offset_hours audit_hour is_training",
    "pms.rooms": "room_id property_id room_type opened_on retired_on",
    "pms.room_blocks": "block_id room_id reason_code first_night last_night",
    "pms.reservation_events": "reservation_id version op guest_id property_id room_id channel_code rate_code status"
    " arrival departure booked_at loaded_at",
    "pms.folio_postings": "posting_id revision reservation_id property_id charge_code amount_minor posted_at is_void"
    " loaded_at",
    "pms.payments": "payment_id reservation_id method amount_minor status paid_at",
    "pms.housekeeping": "task_id room_id day minutes outcome",
    "crm.guests": "guest_id full_name email country tier updated_at",
    "crm.reviews": "review_id reservation_id score out_of submitted_at",
    "finance.fx_rates": "currency rate_date eur_per_unit",
    "finance.channel_contracts": "channel_code property_id valid_from valid_to commission_pct",
    "finance.calendar": "day",
}
PROPERTIES = [
    (1, "The Saltmarsh", "Galway", "EUR", 0, 3, False),
    (2, "Netloft House", "Whitby", "GBP", 0, 4, False),
    (3, "Fjara Lodge", "Akureyri", "ISK", 0, 2, False),
    (4, "Meltemi Court", "Chania", "EUR", 2, 4, False),
    (9, "Front Desk School", "Galway", "EUR", 0, 3, True),
]
NIGHTLY_RATE = {"EUR": 14000, "GBP": 12000, "ISK": 21000}
GUESTS = 160
TIERS = ["gold", "silver", "Silver", None, "bronze", "GOLD ", None]


def frames(rows):
    return {name: pd.DataFrame(rows[name], columns=COLUMNS[name].split(), dtype=object) for name in rows}


def generate(rng, params):
    return frames(Hotels(rng, date.fromisoformat(params["month"] + "-01")).rows)


class Hotels:
    def __init__(self, rng, first):
        self.rng, self.first = rng, first
        self.rows = {name: [] for name in COLUMNS} | {"pms.properties": PROPERTIES}
        self.reservations = 0
        self.finance()
        self.guests()
        for hotel in PROPERTIES:
            self.rooms(hotel)

    def number(self, low, high):
        return int(self.rng.integers(low, high + 1))

    def day(self, offset):
        return None if offset is None else self.first + timedelta(days=offset)

    def at(self, offset, hour):
        return datetime.combine(self.day(offset), time()) + timedelta(hours=hour, minutes=self.number(0, 59))

    def add(self, table, *values):
        """Add a row with the table's next id, and return that."""
        row_id = len(self.rows[table]) + 1
        self.rows[table].append((row_id, *values))
        return row_id

    def finance(self):
        self.rows["finance.calendar"] = [(self.day(offset),) for offset in range(-40, 70)]
        for currency, millionths in [("GBP", 1_170_000), ("ISK", 6_700)]:
            for offset in range(-50, 70):
                if self.day(offset).weekday() < 5:
                    rate = Decimal(millionths * self.number(970, 1030) // 1000) / 10**6
                    self.rows["finance.fx_rates"].append((currency, self.day(offset), rate))
        for channel, hotel, start, end in [
            ("BKG", None, -400, -21),
            ("BKG", None, -20, None),
            ("BKG", 2, -30, -10),
            ("EXP", None, -400, None),
            ("EXP", 3, -15, None),
            ("TOUR", None, -25, None),
        ]:
            percent = Decimal(self.number(0, 9) + 10 * len(self.rows["finance.channel_contracts"]) + 110) / 10
            self.rows["finance.channel_contracts"].append((channel, hotel, self.day(start), self.day(end), percent))

    def guests(self):
        given, family = ["Aoife", "Tom", "Sigrun", "Nikos", "Mara", "Ines"], ["Byrne", "Hale", "Jonsdottir", "Petrakis"]
        for n in range(GUESTS):
            name = f"{self.rng.choice(given)} {self.rng.choice(family)}"
            email = None if n % 23 == 0 else f"{'Guest' if n % 2 else 'guest'}{n % 149}@example.com"
            country, tier = str(self.rng.choice(["IE", "GB", "DE", "US"])), TIERS[self.number(0, len(TIERS) - 1)]
            self.add("crm.guests", name, email, country, tier, self.at(-self.number(5, 80), 12))

    def rooms(self, hotel):
        for n in range(3 if hotel[6] else 10):
            opened, retired = self.number(8, 14) if n == 7 else -900, self.number(15, 22) if n == 8 else None
            kind = "PM" if n == 9 else ["DBL", "TWN", "STE"][n % 3]
            room = self.add("pms.rooms", hotel[0], kind, self.day(opened), self.day(retired))
            start = self.number(3, 12)
            blocks = {
                3: [("OOO", start, start + 5), ("REN", start + 3, start + 8)],
                4: [("OOS", start, start + 3)],
                5: [("OOO", start + 14, None)],
                8: [("REN", 12, 27)],
            }.get(n, [])
            for reason, begin, end in blocks:
                self.add("pms.room_blocks", room, reason, self.day(begin), self.day(end))
            closed = {night for _, begin, end in blocks for night in range(begin, 99 if end is None else end + 1)}
            night = max(opened, self.number(-16, -12))
            while night < (retired or 40):
                nights = [1, 2, 3, 1, 2, 0, 4, 2, 9, 3, 1][self.reservations % 11]
                if not closed & set(range(night, night + nights + 1)) and night + nights <= (retired or 99):
                    self.reserve(hotel, room, night, nights)
                    if self.reservations % 13 == 0:  # Two guests share the room, each with a reservation.
                        self.reserve(hotel, room, night, nights)
                    self.add("pms.housekeeping", room, self.day(night + nights), self.number(15, 50), "done")
                night += max(nights, 1) + self.number(0, 1)

    def reserve(self, hotel, room, arrival, nights):
        self.reservations += 1
        n, departure = self.reservations, arrival + nights
        status = "CHECKED_OUT" if departure < 34 else "IN_HOUSE" if arrival < 34 else "BOOKED"
        status = {4: "CANCELLED", 11: "NO_SHOW"}.get(n % 17, status)
        if n % 41 == 7 and status == "CHECKED_OUT":  # The desk has not closed the folio.
            status = "IN_HOUSE"
        rate = {3: "COMP", 9: "HOUSE", 14: None, 15: "CORP", 16: "CORP"}.get(n % 19, "BAR")
        channel = ["WEB", "BKG", "EXP", "BKG", "DESK", "TOUR", "BKG"][n % 7]
        booked = -21 if n % 7 == 1 and n % 3 == 0 else arrival - self.number(1, 45)
        same = (
            int(self.rng.zipf(1.3)) % GUESTS + 1 if n % 2 else self.number(1, GUESTS),
            hotel[0],
            room,
            channel,
            rate,
        )
        booked_at = self.at(booked, self.number(0, 23))
        versions = [("I", "BOOKED", departure + n % 2), ("U", status, departure)]
        if n % 29 == 5:  # It was entered by mistake.
            versions.append(("D", status, departure))
        for version, (op, state, end) in enumerate(versions, 1):
            event = (n, version, op, *same, state, self.day(arrival), self.day(end), booked_at)
            self.rows["pms.reservation_events"].append((*event, self.at(departure + version, 1)))
            if n % 6 == version:  # The feed sends an event again.
                self.rows["pms.reservation_events"].append((*event, self.at(departure + 9, 1)))
        if status in ("CHECKED_OUT", "IN_HOUSE"):
            self.stay(hotel, arrival, nights, paying=rate not in ("COMP", "HOUSE"))
        elif status == "NO_SHOW":
            self.post(hotel, "NOSHOW", 1, arrival, 23)

    def stay(self, hotel, arrival, nights, paying):
        n = self.reservations
        for night in range(arrival, min(arrival + max(nights, 1), 34)) if paying else ():
            self.post(hotel, "ROOM", 1, night, 22 + self.number(0, hotel[5] + 1))
        extras = [("FOOD", 0.3, 3), ("SPA", 0.5, 8), ("UPGRADE", 0.2, 10), ("REBATE", -0.1, 12)]
        for code, share, every in extras:
            if n % every == 0 and (paying or code == "FOOD"):
                self.post(hotel, code, share, arrival, 19)
        paid = NIGHTLY_RATE[hotel[3]] * nights
        for state in ["declined", "captured"] if n % 9 == 0 else ["captured"]:
            self.add("pms.payments", n, "card" if n % 4 else "cash", paid, state, self.at(arrival + nights, 9))
        if n % 3 == 0:
            out_of = 5 if n % 2 else 10
            self.add("crm.reviews", n, self.number(2, out_of), out_of, self.at(arrival + nights + 2, 18))

    def post(self, hotel, code, share, night, local_hour):
        postings = self.rows["pms.folio_postings"]
        posting = postings[-1][0] + 1 if postings else 1
        posted_at = self.at(night, local_hour - hotel[4])
        for revision in (1, 2) if posting % 9 == 0 else (1,):
            amount = int(NIGHTLY_RATE[hotel[3]] * share * self.number(80, 130) / 100)
            row = (posting, revision, self.reservations, hotel[0], code, amount, posted_at)
            postings.append((*row, revision == 2 and posting % 27 == 0, self.at(night + revision, 6)))
        if posting % 18 in (0, 5):
            postings.append((*postings[-2 if posting % 18 == 0 else -1][:-1], self.at(night + 4, 6)))
