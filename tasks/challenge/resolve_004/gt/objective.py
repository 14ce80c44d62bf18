def measure(result):
    found, owners, inputs = result.outputs["device_owner"], result.truth["owners"], result.inputs
    assert found.device_id.is_unique, "a device has more than one row"
    assert found.device_id.isin(inputs["devices"].device_id).all(), "a device_id is not in devices"
    scored = set(owners.device_id) - set(inputs["panel"].device_id)

    def pairs(rows):
        rows = rows[rows.device_id.isin(scored)].dropna()
        return set(zip(rows.device_id, rows.user_id, strict=True))

    found, true = pairs(found), pairs(owners)
    return 2 * len(found & true) / (len(found) + len(true))
