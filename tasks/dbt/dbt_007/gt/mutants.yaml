- name: version-sorted-as-text
  class: unit-or-format
  why: As text, version 9 comes after version 11.
  file: models/stg/stg_order.sql
  find: cast(version as integer) desc
  replace: version desc
- name: one-merge-only
  class: chain-cut-short
  why: An account may be merged into one that was merged again.
  file: models/dim/dim_member.sql
  find: merged.nickname, account.person_id
  replace: merged.nickname, account.member_id
- name: line-counted-for-each-refund
  class: join-fan-out
  why: A line that is refunded in parts has several refunds.
  file: models/dwd/dwd_order.sql
  find: select item_id, sum(qty) as qty from {{ ref('stg_refund') }} group by item_id
  replace: select item_id, qty from {{ ref('stg_refund') }}
- name: same-day-is-a-repurchase
  class: time-boundary
  why: A second order on the first day is no repurchase.
  file: models/ads/ads_member_repurchase.sql
  find: select distinct person_id
  replace: select person_id
