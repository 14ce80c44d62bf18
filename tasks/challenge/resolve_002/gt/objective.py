def measure(result):
    found, truth = result.outputs["listing_match"], result.truth["true_match"]
    assert found.listing_id.is_unique, "每条链接最多一行"
    assert found.listing_id.isin(truth.listing_id).all(), "有 ods_listing 里不存在的 listing_id"

    def pairs(rows):
        rows = rows[~rows.listing_id.isin(result.inputs["qa_checked"].listing_id)].dropna()
        return set(zip(rows.listing_id, rows.sku_id, strict=True))

    found, truth = pairs(found), pairs(truth)
    return 2 * len(found & truth) / (len(found) + len(truth))
