def rule_chargeback_adds_up_to_the_bill(result):
    charged = result.sql("SELECT coalesce(sum(total_cents), 0) AS cents FROM ads.team_chargeback")["cents"][0]
    billed = result.sql(f"""
        SELECT sum(invoiced_cents) AS cents FROM ods.cloud_invoice WHERE bill_month = '{result.params["month"]}'
    """)["cents"][0]
    assert charged == billed, f"{charged} cents are charged back, and the bill is {billed}"
