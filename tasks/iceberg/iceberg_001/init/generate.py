"""A helpdesk's log over three applied batches, the batch to apply and one that waits."""

import json
import random
from datetime import date, datetime, timedelta

import pyarrow as pa

EPOCH = datetime(1970, 1, 1)
START = datetime(2024, 9, 2, 8)
UNAVAILABLE = "__debezium_unavailable_value"
QUEUES = ["billing"] * 5 + ["technical"] * 3 + ["returns"]
AGENTS = ["amara", "bjorn", "chen", "dolores", "emeka", None]
SUBJECTS = ["The invoice", "My parcel", 'The "Pro" plan', "The login page", "Our export"]
FAULTS = ["is wrong again", "never arrived", "shows error 502", "was charged twice"]
# What happens to a ticket in the batch before, and in the batch to apply. "again" is a redelivery of its first change.
STORIES = [
    ("", "rewrite touch"),
    ("", "erase touch"),
    ("", "touch touch"),
    ("", "touch delete"),
    ("", "create touch"),
    ("", "create delete"),
    ("", "delete create"),
    ("touch delete", "again"),
    ("touch rewrite", "again"),
    ("rewrite rewrite", "again touch"),
]


class Helpdesk:
    def __init__(self, r):
        self.r, self.tickets, self.position = r, {}, 0

    def text(self):
        return f"{self.r.choice(SUBJECTS)} {self.r.choice(FAULTS)}. See order {self.r.randint(10000, 99999)}."

    def fields(self):
        r = self.r
        return {
            "queue": r.choice(QUEUES),
            "status": r.choice(["open", "open", "pending", "solved"]),
            "assignee": r.choice(AGENTS),
            "due_on": r.choice([None, *(START.date() + timedelta(r.randint(1, 30)) for _ in range(3))]),
        }

    def change(self, action, ticket_id):
        """Does it, and gives the message."""
        self.position += 8 * self.r.randint(20, 400)
        lsn = f"{self.position >> 32:X}/{self.position & 0xFFFFFFFF:X}"
        message = {"source_table": "public.tickets", "lsn": lsn, "record_key": json.dumps({"id": ticket_id})}
        if action == "delete":
            del self.tickets[ticket_id]
            return {**message, "op": "d", "after_image": None}
        if action == "create":
            opened_at = START - timedelta(microseconds=self.r.randrange(10**12))
            self.tickets[ticket_id] = {"ticket_id": ticket_id, "opened_at": opened_at}
        row = self.tickets[ticket_id]
        row.update(self.fields(), source_lsn=lsn)
        if action != "touch":
            row["description"] = None if action == "erase" else self.text()
        image = {
            "id": ticket_id,
            **{name: row[name] for name in ("queue", "status", "assignee")},
            "description": UNAVAILABLE if action == "touch" and row["description"] else row["description"],
            "due_on": row["due_on"] and (row["due_on"] - date(1970, 1, 1)).days,
            "opened_at": (row["opened_at"] - EPOCH) // timedelta(microseconds=1),
        }
        return {**message, "op": "c" if action == "create" else "u", "after_image": json.dumps(image)}


def generate(rng, params):
    r = random.Random(int(rng.integers(2**62)))
    batch, desk = int(params["batch"]), Helpdesk(r)
    ids = r.sample(range(20000, 29000), 700)
    stories = {ids.pop(): story for story in STORIES * 4}
    ordinary = [ids.pop() for _ in range(400)]
    desk.position = 0xF_F0000000
    for ticket_id in ordinary + [n for n, (_, now) in stories.items() if not now.startswith("create")]:
        desk.change("create", ticket_id)
    log, first_change, mirror = [], {}, []
    for number in range(batch - 3, batch + 2):
        if number == batch:
            mirror = [dict(row) for row in desk.tickets.values()]
        messages = [dict(m) for m in r.sample(log, len(log) // 30) if m["op"]]
        for half in (0, 1):
            if (number, half) == (batch, 1):  # From F/F... to 10/...: as text, the newer position sorts first.
                desk.position = 0x10_00000000
            for ticket_id, story in stories.items():
                actions = story[number - batch + 1].split() if number in (batch - 1, batch) else []
                for action in actions[half : half + 1]:
                    message = dict(first_change[ticket_id]) if action == "again" else desk.change(action, ticket_id)
                    first_change.setdefault(ticket_id, message)
                    messages.append(message)
            for _ in range(70):
                action = r.choices(["touch", "rewrite", "erase", "create", "delete"], [60, 15, 3, 14, 8])[0]
                if action == "create":
                    ordinary.append(ids.pop())
                ticket_id = ordinary[-1] if action == "create" else ordinary[int(len(ordinary) * r.random() ** 3)]
                messages.append(desk.change(action, ticket_id))
                if action == "delete":
                    ordinary.remove(ticket_id)
        messages += [{**m, "op": None, "lsn": None} for m in messages if m["op"] == "d"]
        for ticket_id in r.sample(ordinary, 8):  # The training copy of the helpdesk uses the same ids.
            sandbox = Helpdesk(r)
            sandbox.position = desk.position
            messages.append({**sandbox.change("create", ticket_id), "source_table": "training.tickets"})
            desk.position = sandbox.position
        r.shuffle(messages)
        landed = START + timedelta(hours=number - batch + 3)
        log += [{**m, "batch_id": number, "received_at": landed + timedelta(seconds=n)} for n, m in enumerate(messages)]
    beats = [{"connector": "helpdesk", "beat_at": START + timedelta(minutes=10 * n)} for n in range(30)]
    tables = {"raw.helpdesk_changes": log, "raw.connector_heartbeats": beats, "lake.tickets": mirror}
    return {name: pa.Table.from_pylist(rows) for name, rows in tables.items()}
