from datetime import date
from decimal import ROUND_HALF_UP, Decimal

import pandas as pd


def yuan(amounts, rate=1):
    """Null where there is nothing to add up, as in SQL."""
    if not len(amounts) or rate is None:
        return None
    return (Decimal(int(sum(amounts))) * rate / 100).quantize(Decimal("0.01"), ROUND_HALF_UP)


def settlement(supplier, rows):
    inbound, audited = rows[rows.doc_type == "入库"], rows[rows.audit_status == "已审核"]
    pending, rejected = inbound[inbound.audit_status == "待审核"], inbound.dropna(subset="reject_qty")
    rebated = audited[(audited.doc_type == "入库") & (audited.store_type == "直营")]
    return {
        "supplier_id": supplier.supplier_id,
        "supplier_name": supplier.supplier_name,
        "status": supplier.status,
        "store_cnt": inbound.store_id.nunique(),
        "audited_yuan": yuan([0, *audited.amount_fen]),
        "pending_yuan": yuan([0, *pending.qty * pending.price_fen]),
        "penalty_yuan": yuan(rejected.reject_qty * rejected.price_fen // 10),
        "rebate_yuan": yuan(rebated.qty * rebated.price_fen, supplier.rebate_pct and supplier.rebate_pct / 100),
    }


def expected(inputs, params):
    today, suppliers = date.fromisoformat(params["bizdate"]), inputs["ods.supplier"]
    receipts = inputs["ods.receipt"].merge(inputs["ods.store"], on="store_id").query("store_type != '测试'")
    accepted = receipts.qty - receipts.reject_qty.fillna(0)
    receipts["net_qty"] = accepted.where(receipts.doc_type == "入库", -receipts.qty)
    receipts["amount_fen"] = receipts.net_qty * receipts.price_fen
    month = receipts[receipts.receipt_date.between(today.replace(day=1), today)].query("audit_status != '已作废'")

    active = suppliers.query("status == '合作中'")
    active = active.assign(rebate_rate=[(percent or Decimal(0)) / 100 for percent in active.rebate_pct])
    categories = inputs["ods.category"].set_index("category_id")

    def top(category):
        parent = categories.parent_id[category]
        return categories.category_name[category] if pd.isna(parent) else top(parent)

    skus = inputs["ods.sku"].join(categories, on="category_id").merge(active, how="left", on="supplier_id")
    skus["top_category"] = skus.category_id.map(top)
    details = ["receipt_id", "supplier_id", "store_id", "sku_id", "net_qty", "price_fen", "receipt_date", "amount_fen"]
    return {
        "ads_supplier_settlement": pd.DataFrame(
            [settlement(each, month[month.supplier_id == each.supplier_id]) for each in suppliers.itertuples()]
        ),
        "dwd_receipt": receipts.query("audit_status == '已审核'")[details],
        "dim_store": inputs["ods.store"].fillna({"store_type": "直营"}).query("store_type != '测试'"),
        "dim_supplier": active[["supplier_id", "supplier_name", "rebate_rate"]],
        "dim_sku": skus[["sku_id", "sku_name", "category_name", "top_category", "supplier_name"]],
    }
