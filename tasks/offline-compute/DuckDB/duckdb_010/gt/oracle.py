import pandas as pd


def expected(inputs, params):
    people = inputs["dim_login"].query("account_kind != 'Bot'").login
    ready = inputs["ods_pull_request"].dropna(subset="ready_at")
    ready = ready[ready.author.isin(people)].merge(inputs["dim_team_member"], left_on="author", right_on="login")
    ready = ready[(ready.joined_at <= ready.ready_at) & ~(ready.left_at <= ready.ready_at)].set_index("pr_id")
    reviews = inputs["ods_review"].join(ready, on="pr_id", how="inner")
    counts = (
        reviews.reviewer.isin(people)
        & (reviews.reviewer != reviews.author)
        & (reviews.submitted_at >= reviews.ready_at)
    )
    ready["wait"] = (reviews[counts].groupby("pr_id").submitted_at.min() - ready.ready_at).dt.total_seconds() / 3600
    rows = [(team, len(wait), wait.isna().sum(), round(wait.median(), 2)) for team, wait in ready.groupby("team").wait]
    return {
        "team_review_wait": pd.DataFrame(rows, columns=["team", "pull_requests", "unreviewed", "median_wait_hours"])
    }
