def rule_every_cent_is_accounted_for(result):
    wrong = result.sql("""
        SELECT order_id
        FROM (FROM ods.shop_order WHERE status <> 'CANCELLED')
        FULL JOIN (SELECT order_id, sum(credit_cents) AS credit FROM dwd.order_attribution GROUP BY ALL)
            USING (order_id)
        WHERE credit IS DISTINCT FROM amount_cents - coalesce(
            if(storefront = 'marketplace', refunds[-1].cents, list_sum([r.cents FOR r IN refunds])), 0
        )
    """)
    assert wrong.empty, f"the credit of {len(wrong)} orders is not their revenue"


def rule_channels_add_up_to_orders(result):
    channels = result.outputs["ads.channel_revenue"].credit_cents.sum()
    orders = result.outputs["dwd.order_attribution"].credit_cents.sum()
    assert channels == orders, f"the channels hold {channels} cents, and the orders {orders}"
