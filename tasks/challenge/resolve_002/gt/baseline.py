"""条码对得上就用条码，否则取标题里出现的属性最多的单品。"""

import numpy as np


def run(inputs, params):
    listings, skus = inputs["ods_listing"], inputs["dim_sku"].sort_values("sku_id")
    score = 9 * (listings.barcode.to_numpy()[:, None] == skus.barcode.to_numpy())
    for column in ("brand", "series", "category", "flavor", "net_content"):
        values = skus[column].astype(str)
        found = {value: listings.title.str.contains(value, regex=False).to_numpy() for value in set(values)}
        score = score + np.stack([found[value] for value in values], 1)
    matched = listings[["listing_id"]].assign(sku_id=skus.sku_id.to_numpy()[score.argmax(1)])
    return {"listing_match": matched[score.max(1) >= 3]}
