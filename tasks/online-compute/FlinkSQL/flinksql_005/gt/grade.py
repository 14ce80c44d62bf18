def rule_each_curve_runs_unbroken_to_the_last_hour(result):
    for line, points in result.outputs["ads_gmv_curve"].groupby("biz_line"):
        hours = sorted(int(hour) for hour in points["stat_hour"])
        assert hours == list(range(hours[0], 25)), f"{line} has points at {hours}, not at every hour up to 24"


def rule_cumulative_payments_and_buyers_never_fall(result):
    falls = result.sql(
        """SELECT a.biz_line, b.stat_hour FROM ads_gmv_curve a JOIN ads_gmv_curve b
           ON a.biz_line = b.biz_line AND b.stat_hour = a.stat_hour + 1
           WHERE b.pay_amount < a.pay_amount OR b.buyers < a.buyers"""
    )
    assert falls.empty, f"the curve falls at {falls.head(3).values.tolist()}"
