with recursive account as (
    select member_id, nickname, member_id as person_id
    from {{ ref('stg_member') }}
    where merged_to is null

    union all

    select merged.member_id, merged.nickname, account.person_id
    from {{ ref('stg_member') }} as merged
    join account on account.member_id = merged.merged_to
)

select * from account
