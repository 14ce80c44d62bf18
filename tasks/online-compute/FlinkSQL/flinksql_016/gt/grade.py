def rule_every_install_appears_once(result):
    wanted = sorted(result.inputs["app_installs"]["install_id"])
    found = sorted(result.outputs["install_attribution"]["install_id"])
    assert found == wanted, f"there are {len(wanted)} installs, and the {len(found)} rows are not those"


def rule_no_touch_is_paid_twice(result):
    twice = result.sql(
        "SELECT touch_id FROM install_attribution WHERE payout > 0 GROUP BY network, touch_id HAVING count(*) > 1"
    )
    assert twice.empty, f"touches {twice['touch_id'].head(5).tolist()} are paid more than once"


def rule_network_totals_match_the_installs(result):
    wrong = result.sql(
        """SELECT network FROM network_payouts FULL JOIN (
             SELECT network, count(*) AS installs, sum(payout) AS paid FROM install_attribution
             WHERE network IS NOT NULL GROUP BY network) USING (network)
           WHERE credited_installs IS DISTINCT FROM coalesce(installs, 0)
              OR coalesce(abs(total_payout - coalesce(paid, 0)), 1) > 0.0001"""
    )
    assert wrong.empty, f"the two tables disagree about {wrong['network'].tolist()}"
