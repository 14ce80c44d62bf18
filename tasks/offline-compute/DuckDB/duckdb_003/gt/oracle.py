import pandas as pd


def expected(inputs, params):
    refunds = inputs["ods_refund"]
    refunded = set(refunds[refunds.status == "APPROVED"].sale_id.dropna())
    names = dict(zip(inputs["dim_author"].author_id, inputs["dim_author"].author_name, strict=True))
    totals = {}
    for row in inputs["ods_sale"].merge(inputs["dim_contract"], on="book_id").itertuples():
        day = row.sold_at.date()
        if row.sale_id in refunded or day < row.valid_from or (pd.notna(row.valid_to) and day > row.valid_to):
            continue
        copies, gross, royalty = totals.get(row.author_id, (0, 0, 0))
        totals[row.author_id] = (copies + row.copies, gross + row.amount, royalty + row.amount * row.rate)
    rows = [(author, names[author], *total) for author, total in totals.items()]
    return {"author_royalty": pd.DataFrame(rows, columns=["author_id", "author_name", "copies", "gross", "royalty"])}
