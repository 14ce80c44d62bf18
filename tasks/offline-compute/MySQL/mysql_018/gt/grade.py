def rule_other_days_are_untouched(result):
    def others(tables):
        rows = tables["perf_digest_daily"].itertuples()
        return {
            (str(r.stat_date), r.cluster, r.digest, r.calls)
            for r in rows
            if str(r.stat_date) != result.params["stat_date"]
        }

    changed = others(result.expected) ^ others(result.outputs)
    assert not changed, f"{len(changed)} rows of other days differ"
