"""A device belongs to whoever signed in on it, or else to the user whose phone was most often at its addresses."""

import pandas as pd


def run(inputs, params):
    plays, users = inputs["plays"][["device_id", "ip"]], inputs["users"]
    phones = plays.merge(users, left_on="device_id", right_on="phone_id").groupby(["ip", "user_id"]).size()
    others = plays[~plays.device_id.isin(users.phone_id)].drop_duplicates()
    shared = others.merge(phones.rename("plays").reset_index()).groupby(["device_id", "user_id"]).plays.sum()
    guesses = shared.sort_values(ascending=False, kind="stable").reset_index()
    owners = pd.concat([inputs["sign_ins"].sort_values("signed_in_at"), guesses])
    return {"device_owner": owners.drop_duplicates("device_id")[["device_id", "user_id"]]}
