from collections import deque

import pandas as pd

COLUMNS = ["caller_app", "provider_app", "switch_time", "new_state", "call_cnt", "fail_cnt", "slow_cnt", "owner_team"]


def expected(inputs, params):
    calls = inputs["dwd_rpc_call"].sort_values("seq")
    behind = calls["finish_time"].cummax() - calls["finish_time"]
    calls = calls[(behind < pd.Timedelta(seconds=30)) & (calls["call_result"] != "本地限流")]
    owners = {app.app_name.lower(): app.owner_team for app in inputs["dim_app"].itertuples()}
    switches = []
    for (caller, provider), own in calls.sort_values("finish_time").groupby(["caller_app", "provider_app"]):
        recent, state = deque(maxlen=20), "正常"
        for call in own.itertuples():
            timeout = 1000 if pd.isna(call.timeout_ms) or call.timeout_ms == 0 else call.timeout_ms
            failed = call.call_result in ("超时", "连接异常", "系统异常")
            recent.append("failed" if failed else "slow" if call.cost_ms * 5 >= timeout * 4 else "fine")
            seen, fails, slow = len(recent), recent.count("failed"), recent.count("slow")
            now = "熔断" if seen >= 10 and (fails * 2 >= seen or (fails + slow) * 10 >= seen * 7) else "正常"
            if now != state:
                state = now
                owner = owners.get(provider.lower(), "待认领")
                switches.append((caller, provider, call.finish_time, state, seen, fails, slow, owner))
    return {"dwd_breaker_switch": pd.DataFrame(switches, columns=COLUMNS)}
