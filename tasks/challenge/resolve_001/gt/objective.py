def measure(result):
    customers, people = result.outputs["customers"], result.truth["people"]
    assert customers.notna().all(axis=None), "customers has a null"
    assert sorted(customers.record_id) == sorted(people.record_id), "each record needs exactly one row"
    rows = customers.merge(people[~people.record_id.isin(result.inputs["steward_labels"].record_id)])
    found, true = (set(map(tuple, rows.groupby(column).indices.values())) for column in ("customer_id", "person_id"))
    return 2 * len(found & true) / (len(found) + len(true))
