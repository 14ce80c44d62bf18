def measure(result):
    found, inputs = result.outputs["allocations"], result.inputs
    assert found.line_id.isin(inputs["bank_lines"].line_id).all(), "a line_id is not in bank_lines"

    def lines(rows):
        rows = rows[~rows.line_id.isin(inputs["confirmed"].line_id)].dropna()
        return {(line, frozenset(invoices)) for line, invoices in rows.groupby("line_id").invoice_id}

    found, true = lines(found), lines(result.truth["settled"])
    return 2 * len(found & true) / (len(found) + len(true))
