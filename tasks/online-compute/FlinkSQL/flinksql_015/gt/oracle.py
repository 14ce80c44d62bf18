import pandas as pd


def episodes_of(readings, thresholds):
    episodes, hot, cool, before, alarming = [], [], 0, None, False
    for reading in readings.sort_values("collect_time").itertuples():
        now = reading.collect_time
        celsius = reading.temp_value if reading.temp_unit == "C" else (reading.temp_value - 32) * 5 / 9
        lines = [t for t in thresholds if t.room_name == reading.room_name and t.effect_time <= now]
        if before is not None and now - before > pd.Timedelta(minutes=3):
            hot, cool = [], 0
        before = now
        hot = [*hot, (now, celsius)] if lines and celsius > lines[-1].alarm_line else []
        cool = cool + 1 if lines and celsius < lines[-1].recover_line else 0
        if alarming:
            episodes[-1]["peak_celsius"] = max(episodes[-1]["peak_celsius"], celsius)
            if cool == 2:
                episodes[-1]["recover_time"], alarming = now, False
        elif len(hot) == 3:
            alarming = True
            flap = bool(episodes) and now - episodes[-1]["recover_time"] <= pd.Timedelta(minutes=15)
            episodes.append(
                {
                    "room_name": reading.room_name,
                    "rack_id": reading.rack_id,
                    "fire_time": now,
                    "start_time": hot[0][0],
                    "recover_time": pd.NaT,
                    "peak_celsius": max(value for _, value in hot),
                    "is_flap": flap,
                }
            )
    return episodes


def expected(inputs, params):
    readings = inputs["ods_rack_temp"].sort_values("collect_time")
    boots = (readings.groupby("rack_id")["sample_no"].diff() < 0).groupby(readings["rack_id"]).cumsum()
    readings = readings.assign(boot=boots).drop_duplicates(["rack_id", "boot", "sample_no"])
    readings = readings.assign(temp_unit=readings["temp_unit"].mask(readings["firmware"] == "3.1", "F"))
    thresholds = list(inputs["ods_room_threshold"].sort_values("effect_time").itertuples())
    sound = readings[readings["self_check"].fillna("通过") == "通过"]
    episodes = pd.DataFrame([e for _, own in sound.groupby("rack_id") for e in episodes_of(own, thresholds)])
    rooms = []
    for room in sorted(set(readings["room_name"])):
        own = episodes[episodes["room_name"] == room]
        at_once = [int(((own["fire_time"] <= t) & ~(own["recover_time"] <= t)).sum()) for t in own["fire_time"]]
        rooms.append((room, len(own), int(own["recover_time"].isna().sum()), sum(racks >= 3 for racks in at_once)))
    return {
        "dwd_rack_overheat": episodes.drop(columns="room_name").astype({"peak_celsius": float}),
        "ads_room_overheat": pd.DataFrame(rooms, columns=["room_name", "alerts", "open_alerts", "cluster_alerts"]),
    }
