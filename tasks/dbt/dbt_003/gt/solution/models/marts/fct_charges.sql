{{ config(materialized='incremental', unique_key='posting_id', incremental_strategy='delete+insert', full_refresh=false) }}

{% set columns %}
    posting_id, revision, reservation_id, property_id, charge_code, business_date, is_void, currency, amount_local
{% endset %}

-- The source no longer has the old postings, so they are read from this table and valued again.
with known as (
    select {{ columns }} from {{ ref('int_postings') }}
    {% if is_incremental() %}
    union all
    select {{ columns }} from {{ this }}
    {% endif %}
),

postings as (
    select distinct on (posting_id) * from known order by posting_id, revision desc
),

valued as (
    select postings.*, postings.amount_local * fx.eur_per_unit as amount_eur
    from postings
    left join {{ ref('int_daily_fx') }} as fx on fx.currency = postings.currency and fx.day = postings.business_date
)

select * from valued
{% if is_incremental() %}
where not exists (
    select 1 from {{ this }} as stored
    where stored.posting_id = valued.posting_id
        and stored.revision = valued.revision
        and stored.amount_eur is not distinct from valued.amount_eur
)
{% endif %}
