with receipts as (
    select *, doc_type = '入库' as is_inbound, audit_status = '已审核' as is_audited
    from {{ ref('stg_receipt') }}
    join {{ ref('stg_store') }} using (store_id)
    where receipt_date between date_trunc('month', {{ bizdate() }}) and {{ bizdate() }}
)

select
    supplier_id,
    supplier_name,
    status,
    count(distinct store_id) filter (where is_inbound) as store_cnt,
    {{ yuan('sum(case when is_audited then net_qty * price_fen else 0 end)') }} as audited_yuan,
    {{ yuan('sum(case when is_audited then 0 else qty * price_fen end)') }} as pending_yuan,
    {{ yuan('sum(reject_qty * price_fen / 10) filter (where is_inbound)') }} as penalty_yuan,
    -- 和老脚本一致：没有填类型的门店不计返点。
    round(
        sum(qty * price_fen) filter (where is_inbound and is_audited and entered_type <> '加盟') * rebate_rate / 100, 2
    ) as rebate_yuan
from receipts
join {{ ref('stg_supplier') }} using (supplier_id)
where is_inbound or is_audited
group by supplier_id, supplier_name, status, rebate_rate
