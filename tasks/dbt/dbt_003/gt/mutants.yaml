- name: resent-revision-wins
  class: late-correction
  why: An outdated revision that is sent again replaces the newer one that is stored.
  find: select {{ columns }} from {{ this }}
  replace: select {{ columns }} from {{ this }} where posting_id not in (select posting_id from {{ ref('int_postings') }})
- name: history-keeps-old-rates
  class: point-in-time
  why: A rate that is entered late changes postings that the source no longer has.
  find: and stored.amount_eur is not distinct from valued.amount_eur
  replace: ""
- name: corrections-appended
  class: unsafe-write
  why: A corrected posting is added beside its earlier revision.
  find: incremental_strategy='delete+insert'
  replace: incremental_strategy='append'
