import pandas as pd


def expected(inputs, params):
    """Last night's table, with a new period wherever the newest version ever seen has another tier."""
    ever, tonight = inputs["crm.guests__ever"], inputs["crm.guests"]
    earlier = inputs.get("dim_guest_tiers")
    rows = [] if earlier is None else earlier.sort_values("valid_from").to_dict("records")
    current = {row["guest_id"]: row for row in rows}
    newest = ever.groupby("guest_id").updated_at.max()
    for guest in tonight.drop_duplicates().itertuples():
        tier = guest.tier.strip().lower() if isinstance(guest.tier, str) else ""
        last = current.get(guest.guest_id)
        if guest.updated_at == newest[guest.guest_id] and (last is None or last["tier"] != (tier or "none")):
            if last:
                last["valid_to"] = guest.updated_at
            rows.append(
                {"guest_id": guest.guest_id, "tier": tier or "none", "valid_from": guest.updated_at, "valid_to": pd.NaT}
            )
    return {"dim_guest_tiers": pd.DataFrame(rows)}
