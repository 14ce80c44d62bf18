import pandas as pd


def expected(inputs, params):
    send = pd.Timestamp(params["send_date"])
    contacts, consents, events = (
        inputs[name].assign(email=inputs[name].email.str.strip().str.lower())
        for name in ("crm_contact", "crm_consent", "esp_event")
    )
    consents = consents[(consents.decided_at < send) & consents.topic.isin(["newsletter", "all"])]
    decided = {row.email: row.decision for row in consents.sort_values(["decided_at", "decision"]).itertuples()}
    events = events[events.occurred_at < send]
    bounced = set(events[(events.event == "bounce") & (events.smtp_code.fillna(0) >= 500)].email)
    delivered = events[(events.event == "delivered") & (events.occurred_at >= send - pd.Timedelta(days=7))]
    recent = delivered.groupby("email").message_id.nunique()
    newest = {
        row.email: row.contact_id for row in contacts[contacts.deleted_at.isna()].sort_values("created_at").itertuples()
    }
    rows = [
        (email, contact, recent.get(email, 0))
        for email, contact in newest.items()
        if decided.get(email) == "opt_in" and email not in bounced and recent.get(email, 0) < 3
    ]
    return {"campaign_audience": pd.DataFrame(rows, columns=["email", "contact_id", "recent_messages"])}
