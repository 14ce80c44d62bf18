from collections import Counter

import pandas as pd


def expected(inputs, params):
    owner = {account: frozenset([account]) for account in inputs["dim_account"].account_id}
    for account, other in inputs["dim_account"].dropna().itertuples(index=False):
        both = owner[account] | owner[other]
        owner.update(dict.fromkeys(both, both))
    listed = inputs["ods_ballot_mark"].sort_values("position").groupby("ballot_id").option_id.agg(list)
    receipts = inputs["ods_receipt"].merge(inputs["ods_ballot"]).itertuples()
    backwards = {receipt.client for receipt in receipts if listed[receipt.ballot_id][0] != receipt.first_choice}
    rows = []
    for poll, cast in inputs["ods_ballot"].merge(inputs["dim_poll"]).sort_values("cast_at").groupby("poll_id"):
        ballots = {}
        for ballot in cast[cast.cast_at < cast.closes_at].itertuples():
            ranked = listed.get(ballot.ballot_id, [])
            ballots[owner[ballot.account_id]] = ranked[::-1] if ballot.client in backwards else ranked
        rounds = []
        running = set(inputs["dim_option"].query("poll_id == @poll and not is_withdrawn").option_id)
        for number in range(1, len(running) + 1):
            votes = Counter(left[0] for ranked in ballots.values() if (left := [o for o in ranked if o in running]))
            [(leader, most)] = votes.most_common(1)
            if 2 * most > votes.total():
                rows += [(poll, number, o, votes[o], "elected" if o == leader else "defeated") for o in running]
                break
            rounds.append(votes)
            tied = running
            for count in reversed(rounds):
                tied = [o for o in tied if count[o] == min(count[other] for other in tied)]
            last = max(tied)
            rows += [(poll, number, o, votes[o], "eliminated" if o == last else "continues") for o in running]
            running.remove(last)
    return {"runoff_round": pd.DataFrame(rows, columns=["poll_id", "round_no", "option_id", "votes", "outcome"])}
