"""A line from a payer with a customer's name settles the oldest run of its open invoices with that amount."""

import pandas as pd


def run(inputs, params):
    invoices = inputs["invoices"].merge(inputs["customers"]).sort_values("invoice_id")
    waiting = {name: list(rows.itertuples()) for name, rows in invoices.groupby(invoices.name.str.upper().str[:14])}
    found = []
    for line in inputs["bank_lines"].sort_values("line_id").itertuples():
        own = waiting.get(line.payer_name, [])
        issued = [invoice for invoice in own if invoice.issued_on <= line.booked_on]
        runs = (issued[start : start + count] for start in range(len(issued)) for count in range(1, 9))
        for invoice in next((each for each in runs if sum(i.total_cents for i in each) == line.amount_cents), []):
            found.append((line.line_id, invoice.invoice_id))
            own.remove(invoice)
    return {"allocations": pd.DataFrame(found, columns=["line_id", "invoice_id"])}
