from collections import Counter

import pandas as pd


def expected(inputs, params):
    day, rides = params["bizdate"], inputs["ods.ride_di"]
    rides = rides[~rides["rider_id"].isin(inputs["dim.staff_rider"]["rider_id"].dropna())]
    rides = rides[rides["ended_at"] - rides["started_at"] >= pd.Timedelta(seconds=60)]
    rows = [row for row in inputs["dws.city_rides_1d"].to_dict("records") if row["dt"] != day]
    for city in inputs["dim.city"].itertuples():
        own = rides[rides["city_id"] == city.city_id]
        own = own[own["started_at"].dt.tz_localize("UTC").dt.tz_convert(city.time_zone).dt.strftime("%Y-%m-%d") == day]
        if len(own):
            counts = {"ride_cnt": len(own), "member_cnt": own["rider_id"].nunique()}
            rows.append(
                {"city": city.city, **counts, "rides_by_bike": dict(Counter(sorted(own["bike_type"]))), "dt": day}
            )
    return {"dws.city_rides_1d": pd.DataFrame(rows)}
